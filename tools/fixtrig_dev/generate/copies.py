"""Copies of kernels, checked to act as calls would."""

import ast
from copy import deepcopy

from fixtrig_dev.generate import sources
from fixtrig_dev.generate.expand import body_of, can_expand, expand
from fixtrig_dev.generate.liveness import live_after, names_in
from fixtrig_dev.generate.unparse import unparse

_LONGEST_SWAP = 3  # MicroPython builds a tuple to assign more names than this at once


class Refused(Exception):
    """A marker that cannot be filled. The message says what to change."""


class _Replacer(ast.NodeTransformer):
    def __init__(self, old: ast.AST, new: ast.expr | list[ast.stmt]) -> None:
        self.old, self.new = old, new

    def visit(self, node: ast.AST) -> object:
        return self.new if node is self.old else self.generic_visit(node)


class _Untupler(ast.NodeTransformer):
    """Drops `x` from `x, y = x, z`, which is what a kernel with several results ends in."""

    def visit_Assign(self, node: ast.Assign) -> ast.stmt | None:
        target, value = node.targets[0], node.value
        if not (isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple)):
            return node
        pairs = zip(target.elts, value.elts, strict=True)
        moves = [(to, of) for to, of in pairs if ast.unparse(to) != ast.unparse(of)]
        if len(moves) > _LONGEST_SWAP:
            raise Refused(f"`{ast.unparse(node)}` would allocate; give the results the same names")
        if len(moves) == 1:
            node.targets, node.value = [moves[0][0]], moves[0][1]
        target.elts, value.elts = [to for to, _ in moves], [of for _, of in moves]
        return node if moves else None


def _kernel_call(statement: ast.stmt) -> ast.Call | None:
    """The outermost call of a kernel in a statement."""
    calls = (node for node in ast.walk(statement) if isinstance(node, ast.Call))
    return next((call for call in calls if ast.unparse(call.func) in sources.kernels()), None)


def flattened(kernel: ast.FunctionDef) -> ast.FunctionDef:
    """A kernel with the kernels that it calls copied into it."""
    kernel = deepcopy(kernel)
    for statement, live in live_after(kernel.body).items():
        _Replacer(statement, _copy(statement, live)).visit(kernel)
    return kernel


def _renaming(kernel: ast.FunctionDef, call: ast.Call) -> tuple[dict[str, ast.expr], set[str]]:
    """What stands for each of a kernel's names in a copy, and the names that the copy writes."""
    parameters = [parameter.arg for parameter in kernel.args.args]
    if len(parameters) != len(call.args):
        raise Refused(f"{kernel.name} takes ({', '.join(parameters)})")
    assigned = names_in(kernel, ast.Store)
    names: dict[str, ast.expr] = {name: ast.Name(name, ast.Load()) for name in assigned}
    for keyword in call.keywords:
        if keyword.arg is None or keyword.arg not in assigned or keyword.arg in parameters:
            raise Refused(f"{kernel.name} has no local {keyword.arg}")
        names[keyword.arg] = keyword.value
    names.update(zip(parameters, call.args, strict=True))

    for name in sorted(assigned):
        if not isinstance(names[name], ast.Name):
            raise Refused(f"{kernel.name} assigns to its {name}, so that must be given as a name")
    for statement, live in live_after(kernel.body).items():
        for name in names_in(statement, ast.Store):
            for other in sorted((live & names.keys()) - {name}):
                if ast.unparse(names[name]) in names_in(names[other], ast.Load):
                    raise Refused(f"in {kernel.name}, {name} would overwrite {other}; rename one")
    return names, {ast.unparse(names[name]) for name in assigned}


def _copy(statement: ast.stmt, live: set[str]) -> list[ast.stmt]:
    """A statement with its kernels copied in. The `live` names are read after it."""
    statement = deepcopy(statement)
    call = _kernel_call(statement)
    if call is None:
        return [statement]
    kernel = flattened(sources.kernels()[ast.unparse(call.func)])
    names, written = _renaming(kernel, call)
    needed = (
        live if isinstance(statement, ast.AugAssign) else live - names_in(statement, ast.Store)
    )
    is_whole_value = getattr(statement, "value", None) is call

    if is_whole_value and isinstance(statement, ast.Return | ast.Expr):
        block = expand(kernel, names, None)
    elif is_whole_value and isinstance(statement, ast.Assign) and can_expand(kernel):
        block = expand(kernel, names, statement.targets[0])
        needed = needed | names_in(statement.targets[0], ast.Load)
    else:
        # Within an expression, the kernel's work goes first, and its result replaces the call.
        *block, result = expand(kernel, names, None)
        returns = [node for node in ast.walk(kernel) if isinstance(node, ast.Return)]
        if len(returns) != 1 or not (isinstance(result, ast.Return) and result.value):
            raise Refused(f"to be used so, {kernel.name} must have one return, at its end")
        needed = needed | _read_beside(call, statement)
        _Replacer(call, result.value).visit(statement)
        block.append(statement)

    if written & needed:
        lost = ", ".join(sorted(written & needed))
        raise Refused(f"{kernel.name} would overwrite {lost}, which is read later; rename it")
    # The arguments, and the rest of the statement, may call kernels too.
    module = ast.Module(block, [])
    for inner, live_within in live_after(block).items():
        _Replacer(inner, _copy(inner, live_within | needed)).visit(module)
    _Untupler().visit(module)
    return module.body


def _read_beside(call: ast.Call, statement: ast.stmt) -> set[str]:
    """The names that a statement reads outside one of its calls."""
    call, statement = deepcopy((call, statement))
    rest = names_in(_Replacer(call, ast.Constant(0)).generic_visit(statement), ast.Load)
    return rest | names_in(statement, ast.Store) if isinstance(statement, ast.AugAssign) else rest


def copies(module: ast.Module, lines: set[int]) -> dict[int, str]:
    """The text that stands for the statement on each of these lines, if it calls a kernel."""
    made = {}
    for function in ast.walk(module):
        if isinstance(function, ast.FunctionDef):
            for statement, live in live_after(body_of(function)).items():
                try:
                    if statement.lineno in lines and _kernel_call(statement):
                        made[statement.lineno] = unparse(_copy(statement, live))
                except Refused as error:
                    raise Refused(f"line {statement.lineno}: {error}") from None
    return made
