"""The functions that stay bytecode under every back end, and the reason for each."""

import ast

from fixtrig_compiler.analysis.constants import is_const_call
from fixtrig_compiler.analysis.function import Function
from fixtrig_compiler.analysis.names import Names
from fixtrig_compiler.analysis.scopes import (
    Comprehension,
    all_parameters,
    assigned_by_walrus,
    evaluated_nodes,
    is_bare_super,
    outer_parts,
    stored_names,
)
from fixtrig_compiler.errors import StaysBytecode

# In terms: names, numbers, operators and statements. So many make more code than a Pico can load.
LARGEST_FUNCTION = 50_000
MOST_ARGUMENTS = 100
_MOST_SPREAD_ARGUMENTS = 30  # the firmware marks those with a `*` in the bits of a small int
# A lambda, a def, a class or an import costs a call of some bytecode: see `outlines.py`. Building
# this many other terms saves about as much time.
_TERMS_PER_OUTLINE = 12
_NOT_IN_MICROPYTHON = (ast.Match, ast.TryStar, ast.AsyncFor, ast.AsyncWith, ast.Await)
_LOOPS = (ast.For, ast.While, ast.comprehension)


def count_terms(nodes: list[ast.AST]) -> int:
    """The names, numbers, operators and statements among some nodes."""
    return len([node for node in nodes if isinstance(node, ast.expr | ast.stmt)])


def check_definition(node: ast.FunctionDef, names: Names) -> None:
    """Raise StaysBytecode if a function should not even be analysed."""
    if count_terms(list(ast.walk(node))) > LARGEST_FUNCTION:
        raise StaysBytecode(f"it has over {LARGEST_FUNCTION} terms, which no board could load")
    if len(all_parameters(node)) > MOST_ARGUMENTS:
        raise StaysBytecode(f"it has over {MOST_ARGUMENTS} parameters")
    for decorator in node.decorator_list:
        if names.is_emitter(decorator) and not names.is_replaced(decorator):
            raise StaysBytecode(f"it has @{ast.unparse(decorator)}, and so is left to MicroPython")


def check(function: Function, tree: ast.Module) -> None:
    """Raise StaysBytecode unless a function of the file `tree` can be built, and would gain."""
    statements = {node.value for node in function.nodes if isinstance(node, ast.Expr)}
    for node in function.nodes:
        if isinstance(node, ast.Yield) and node not in statements:
            raise StaysBytecode("it is a generator that is sent values")
        if reason := _reason_in(node, function):
            raise StaysBytecode(reason)
    _check_consts(function, tree)
    definitions = [
        node for node in function.outlines if not isinstance(node, ast.Raise | ast.Name)
    ]
    has_loop = any(isinstance(node, _LOOPS) for node in function.nodes)
    if has_loop or function.promises or function.buffers:
        return
    if count_terms(function.nodes) < _TERMS_PER_OUTLINE * len(definitions):
        raise StaysBytecode("it does little but define or import, and so would be no faster")


def _is_invalid(node: ast.AST) -> bool:
    """Whether MicroPython refuses a node. Left as it is, it gets MicroPython's own message."""
    match node:
        case ast.Tuple(items, ast.Load()) | ast.List(items, ast.Load()) | ast.Set(items):
            return any(isinstance(item, ast.Starred) for item in items)
        case ast.Dict(keys):
            return None in keys
        case ast.alias("*"):
            return True
    return isinstance(node, _NOT_IN_MICROPYTHON)


def _has_nested_walrus(outer: Comprehension) -> bool:
    """MicroPython takes the target of such a `:=` for a variable of the outer comprehension."""
    inner = (node for node in ast.walk(outer) if isinstance(node, Comprehension))
    return any(assigned_by_walrus(node) for node in inner if node is not outer)


def _reason_in(node: ast.AST, function: Function) -> str:
    match node:
        case _ if _is_invalid(node):
            return "it has a construct that MicroPython may not take"
        case _ if isinstance(node, Comprehension) and _has_nested_walrus(node):
            return "it has := within two comprehensions, where MicroPython differs from Python"
        case ast.YieldFrom():
            return "it has yield from"
        case ast.Call(_, arguments, keywords) if len(arguments + keywords) > MOST_ARGUMENTS:
            return f"it has a call with over {MOST_ARGUMENTS} arguments"
        case ast.Call(_, arguments):
            if any(isinstance(late, ast.Starred) for late in arguments[_MOST_SPREAD_ARGUMENTS:]):
                return f"it has a * after {_MOST_SPREAD_ARGUMENTS} arguments"
            if is_bare_super(node) and not (function.is_in_class and function.node.args.args):
                return "it has super() outside a method"
        case ast.Try(finalbody=final):
            if any(isinstance(p, ast.Raise) and not p.exc for p in evaluated_nodes(final)):
                return "it has a bare raise within a finally"
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            parts = evaluated_nodes(outer_parts(node))
            if any(is_bare_super(p) or isinstance(p, ast.Yield | ast.YieldFrom) for p in parts):
                return "it has super() or yield in the head of a definition"
    return ""


def _check_consts(function: Function, tree: ast.Module) -> None:
    """MicroPython's parser applies a const to the text after it, which a build would move."""
    node, built = function.node, set(function.nodes)
    assert node.end_lineno is not None
    if function.names.const_names.intersection(function.free_names):
        raise StaysBytecode("it uses a const of the function around it")
    for part in ast.walk(node):
        if isinstance(part, ast.Name) and function.names.is_hidden_const(part.id):
            raise StaysBytecode(f"only MicroPython knows the value of {part.id}")
        if isinstance(part, ast.Assign) and is_const_call(part.value):
            names = stored_names(part)
            uses = (use for use in ast.walk(tree) if isinstance(use, ast.Name) and use.id in names)
            if part not in built or any(use.lineno > node.end_lineno for use in uses):
                raise StaysBytecode("it defines a const for other code")
