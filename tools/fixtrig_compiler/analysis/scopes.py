"""Queries on Python's syntax tree, mostly about which names belong to which scope."""

import ast
from collections.abc import Iterator

Scope = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Lambda
Comprehension = ast.ListComp | ast.GeneratorExp | ast.SetComp | ast.DictComp


def own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    """The nodes within a module or a function, each before its children.

    An inner function or class is among them, but the nodes within that are not.
    """
    # This keeps its own stack, since a long expression is too deep for recursion.
    stack = _children_in_reverse(scope)
    while stack:
        node = stack.pop()
        yield node
        if not isinstance(node, Scope):
            stack += _children_in_reverse(node)


def _children_in_reverse(node: ast.AST) -> list[ast.AST]:
    return list(reversed(list(ast.iter_child_nodes(node))))


def plain_name(node: ast.AST) -> str | None:
    """The name that a node consists of, or None if it is anything else, such as `a.b`."""
    return node.id if isinstance(node, ast.Name) else None


def defined_name(node: ast.AST) -> str | None:
    """The name that a `def`, a `class` or an `except ... as` binds. None for any other node."""
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.ExceptHandler):
        return node.name
    return None


def stored_names(target: ast.AST) -> list[str]:
    """The names that the target of an assignment or a `for` assigns to."""
    names = (node for node in ast.walk(target) if isinstance(node, ast.Name))
    return [name.id for name in names if not isinstance(name.ctx, ast.Load)]


def bound_names(scope: ast.AST) -> list[str]:
    """The names that are local to a function, in the order in which they first appear."""
    names = []
    declared_global = set()
    for node in own_nodes(scope):
        match node:
            case ast.Name(name, ast.Store() | ast.Del()) | ast.arg(name):
                names.append(name)
            case ast.alias(module, asname):
                names.append(asname or module.partition(".")[0])
            case ast.Global():
                declared_global.update(node.names)
            case _ if defined := defined_name(node):
                names.append(defined)
    return [name for name in dict.fromkeys(names) if name not in declared_global]


def parameters(function: ast.FunctionDef) -> list[ast.arg]:
    """A function's parameters in order, apart from any `*args` and `**kwargs`."""
    return function.args.posonlyargs + function.args.args + function.args.kwonlyargs


def defaults(function: ast.FunctionDef) -> list[ast.expr | None]:
    """The default of each of a function's `parameters`, or None for one that is required."""
    arguments = function.args
    required_count = len(arguments.posonlyargs) + len(arguments.args) - len(arguments.defaults)
    no_defaults = [None] * required_count
    return [*no_defaults, *arguments.defaults, *arguments.kw_defaults]


def body_of(function: ast.FunctionDef) -> list[ast.stmt]:
    """A function's statements, without its docstring."""
    if ast.get_docstring(function) is None:
        return function.body
    return function.body[1:]


def elif_chain(node: ast.If) -> list[ast.If]:
    """An `if` and each of its `elif`s. The last one has the `else`."""
    chain = [node]
    while True:
        match chain[-1].orelse:
            case [ast.If() as following]:
                chain.append(following)
            case _:
                return chain


def separate_comprehensions(function: ast.FunctionDef) -> None:
    """Rename each comprehension's variables, so that they can be locals of the function.

    `x` becomes a name such as `x.0`, which no source can have. This changes the tree.
    """
    nodes = (node for statement in function.body for node in ast.walk(statement))
    comprehensions = [node for node in nodes if isinstance(node, Comprehension)]
    # The innermost go first, so that an outer one cannot capture their variables.
    for number, comprehension in enumerate(reversed(comprehensions)):
        clauses = comprehension.generators
        variables = {name for clause in clauses for name in stored_names(clause.target)}
        in_outer_scope = set(ast.walk(clauses[0].iter))  # Python evaluates the first one outside
        for node in ast.walk(comprehension):
            if isinstance(node, ast.Name) and node.id in variables and node not in in_outer_scope:
                node.id += f".{number}"
