"""Which names belong to which scope."""

import ast
from collections.abc import Iterator

SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.GeneratorExp, ast.SetComp, ast.DictComp)


def own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    """The nodes of a module or a function, in order, without the insides of those within it."""
    waiting = list(ast.iter_child_nodes(scope))[::-1]
    while waiting:
        node = waiting.pop()
        yield node
        if not isinstance(node, SCOPES):
            waiting += list(ast.iter_child_nodes(node))[::-1]


def stored_names(target: ast.AST) -> list[str]:
    """The names that a target assigns to."""
    names = (node for node in ast.walk(target) if isinstance(node, ast.Name))
    return [name.id for name in names if not isinstance(name.ctx, ast.Load)]


def bound_names(scope: ast.AST) -> list[str]:
    """The names that are local to a function, in the order in which they appear."""
    names, declared = [], set()
    for node in own_nodes(scope):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.append(node.id)
        elif isinstance(node, ast.arg):
            names.append(node.arg)
        elif isinstance(node, ast.alias):
            names.append(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Global):
            declared.update(node.names)
        elif isinstance(node, (*SCOPES, ast.ExceptHandler)):
            names.append(getattr(node, "name", ""))
    return [name for name in dict.fromkeys(names) if name not in declared]


def parameters(function: ast.FunctionDef) -> list[ast.arg]:
    """All of a function's parameters, in order."""
    return function.args.posonlyargs + function.args.args + function.args.kwonlyargs


def defaults(function: ast.FunctionDef) -> list[ast.expr | None]:
    """The default of each of a function's parameters."""
    arguments = function.args
    required = len(arguments.posonlyargs + arguments.args) - len(arguments.defaults)
    return [*[None] * required, *arguments.defaults, *arguments.kw_defaults]


def body_of(function: ast.FunctionDef) -> list[ast.stmt]:
    """A function's statements, less its docstring."""
    return function.body[1:] if ast.get_docstring(function) is not None else function.body


def elif_chain(node: ast.If) -> list[ast.If]:
    """An `if` and each of its `elif`s. The last one has the `else`."""
    chain = [node]
    while len(chain[-1].orelse) == 1 and isinstance(chain[-1].orelse[0], ast.If):
        chain.append(chain[-1].orelse[0])
    return chain


def separate_comprehensions(function: ast.FunctionDef) -> None:
    """Rename each comprehension's variables, so that they can be locals of the function."""
    nodes = (node for statement in function.body for node in ast.walk(statement))
    found = [node for node in nodes if isinstance(node, COMPREHENSIONS)]
    for number, node in enumerate(reversed(found)):  # the innermost first
        own = {name for loop in node.generators for name in stored_names(loop.target)}
        outside = set(ast.walk(node.generators[0].iter))
        for name in ast.walk(node):
            if isinstance(name, ast.Name) and name.id in own and name not in outside:
                name.id += f".{number}"
