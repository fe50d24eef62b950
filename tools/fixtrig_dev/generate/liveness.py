"""Which names hold a value that is still to be read."""

import ast


def names_in(node: ast.AST, context: type[ast.expr_context]) -> set[str]:
    """The names that are loaded, or stored. A keyword only renames, so it does neither."""
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, context) else set()
    if isinstance(node, ast.keyword):
        return set()
    return {name for child in ast.iter_child_nodes(node) for name in names_in(child, context)}


def live_after(body: list[ast.stmt]) -> dict[ast.stmt, set[str]]:
    """For each simple statement of a function's body, the names that may be read after it."""
    found: dict[ast.stmt, set[str]] = {}

    def before(block: list[ast.stmt], live: set[str], jumps: dict[type, set[str]]) -> set[str]:
        for statement in reversed(block):
            if isinstance(statement, ast.If):
                either = before(statement.body, live, jumps) | before(
                    statement.orelse, live, jumps
                )
                live = either | names_in(statement.test, ast.Load)
            elif isinstance(statement, ast.While | ast.For):
                head = statement.test if isinstance(statement, ast.While) else statement.iter
                top = before(statement.orelse, live, jumps) | names_in(head, ast.Load)
                for _ in range(2):  # the second pass knows what the next time round reads
                    top |= before(statement.body, top, {ast.Break: live, ast.Continue: top})
                live = top
            else:
                ends = isinstance(statement, ast.Return | ast.Raise)
                found[statement] = live = set() if ends else set(jumps.get(type(statement), live))
                if isinstance(statement, ast.Assign):
                    live = live - names_in(statement, ast.Store)
                elif isinstance(statement, ast.AugAssign):
                    live = live | names_in(statement, ast.Store)
                live = live | names_in(statement, ast.Load)
        return live

    before(body, set(), {})
    return found
