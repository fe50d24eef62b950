"""Queries on Python's syntax tree, mostly about which names belong to which scope."""

import ast
from collections.abc import Container, Iterable, Iterator

Scope = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Lambda
Comprehension = ast.ListComp | ast.GeneratorExp | ast.SetComp | ast.DictComp
OWN_CLASS_NAME = "__class__"  # a variable that a class shares with its methods, for `super()`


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


def imported_name(alias: ast.alias) -> str:
    """The name that one part of an `import` binds."""
    return alias.asname or alias.name.partition(".")[0]


def outer_parts(scope: Scope | Comprehension) -> list[ast.expr]:
    """The parts of a scope's text that the scope around it evaluates, in order."""
    if isinstance(scope, Comprehension):
        return [scope.generators[0].iter]
    decorators = [] if isinstance(scope, ast.Lambda) else scope.decorator_list
    if isinstance(scope, ast.ClassDef):
        return [*decorators, *scope.bases, *(keyword.value for keyword in scope.keywords)]
    return [*decorators, *scope.args.defaults, *filter(None, scope.args.kw_defaults)]


def inner_parts(scope: Scope | Comprehension) -> list[ast.AST]:
    """The parts of a scope's text that it evaluates itself."""
    if isinstance(scope, ast.Lambda):
        return [scope.body]
    if isinstance(scope, Scope):
        return list(scope.body)
    first = scope.generators[0]
    return [first.target, *first.ifs, *(c for c in ast.iter_child_nodes(scope) if c is not first)]


def evaluated_nodes(
    roots: Iterable[ast.AST], inline: Container[ast.AST] = ()
) -> Iterator[ast.AST]:
    """Some nodes and those within them, as far as one scope evaluates them.

    That leaves out annotations, and the `inner_parts` of any scope that is not `inline`.
    """
    stack = list(reversed(list(roots)))
    while stack:
        node = stack.pop()
        yield node
        if isinstance(node, Scope | Comprehension) and node not in inline:
            stack += reversed(outer_parts(node))
        elif isinstance(node, ast.AnnAssign):
            stack += filter(None, [node.value, node.target])
        else:
            stack += _children_in_reverse(node)


def declared(scope: Scope, kind: type[ast.Global | ast.Nonlocal]) -> list[str]:
    """The names in a scope's `global` statements, or in its `nonlocal` statements."""
    statements = (node for node in evaluated_nodes(inner_parts(scope)) if isinstance(node, kind))
    return list(dict.fromkeys(name for statement in statements for name in statement.names))


def assigned_by_walrus(node: ast.AST) -> list[str]:
    """The targets of each `:=` within a comprehension, which belong to the function around it."""
    return [part.target.id for part in own_nodes(node) if isinstance(part, ast.NamedExpr)]


def bound_names(scope: Scope | Comprehension) -> list[str]:
    """The names that are local to a scope, in the order in which they first appear."""
    if isinstance(scope, Comprehension):
        return [name for clause in scope.generators for name in stored_names(clause.target)]
    names = [] if isinstance(scope, ast.ClassDef) else [p.arg for p in all_parameters(scope)]
    for node in evaluated_nodes(inner_parts(scope)):
        match node:
            case ast.Name(name, ast.Store() | ast.Del()):
                names.append(name)
            case ast.alias():
                names.append(imported_name(node))
            case _ if isinstance(node, Comprehension):
                names += assigned_by_walrus(node)
            case _ if defined := defined_name(node):
                names.append(defined)
    elsewhere = {*declared(scope, ast.Global), *declared(scope, ast.Nonlocal)}
    return [name for name in dict.fromkeys(names) if name not in elsewhere]


def is_bare_super(node: ast.AST) -> bool:
    """Whether a node is `super()`. MicroPython goes by the spelling."""
    match node:
        case ast.Call(ast.Name("super"), [], []):
            return True
    return False


def mentioned_names(roots: Iterable[ast.AST]) -> set[str]:
    """The names that some code, or any scope within it, may look for in its own scope."""
    names = set()
    for node in evaluated_nodes(roots):
        if isinstance(node, ast.Name):
            names.add(node.id)
        elif isinstance(node, ast.Nonlocal):
            names.update(node.names)
        elif isinstance(node, Scope | Comprehension):
            names |= free_names(node)
    return names


def free_names(scope: Scope | Comprehension) -> set[str]:
    """The names that a scope may look for in those around it. For a class, there may be more."""
    parts = inner_parts(scope)
    names = mentioned_names(parts)
    if isinstance(scope, ast.ClassDef):
        return names - {OWN_CLASS_NAME}
    if any(map(is_bare_super, evaluated_nodes(parts))):
        names.add(OWN_CLASS_NAME)
    if isinstance(scope, Scope):
        names.difference_update(declared(scope, ast.Global))
    return names.difference(bound_names(scope))


def all_parameters(function: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> list[ast.arg]:
    """A function's parameters in order, but with any `*args` and `**kwargs` last."""
    given = function.args
    stars = filter(None, [given.vararg, given.kwarg])
    return [*given.posonlyargs, *given.args, *given.kwonlyargs, *stars]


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


def paired(target: ast.expr, value: ast.expr) -> list[tuple[ast.expr, ast.expr]]:
    """Each target with its own expression, in an assignment such as `a, b = b, a`.

    The list is empty unless both sides are written out, with the same number of items and no `*`.
    """
    if not isinstance(target, ast.Tuple | ast.List) or not isinstance(value, ast.Tuple | ast.List):
        return []
    items = [*target.elts, *value.elts]
    if len(target.elts) != len(value.elts) or any(isinstance(i, ast.Starred) for i in items):
        return []
    return list(zip(target.elts, value.elts, strict=True))
