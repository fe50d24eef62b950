"""What concerns a file as a whole: its constants, and how it reaches `@fast`."""

import ast
from collections.abc import Iterator

from fixtrig_compiler.analysis.constants import MOST_BITS, Constants, is_const_call
from fixtrig_compiler.analysis.names import FAST, Names
from fixtrig_compiler.analysis.scopes import plain_name
from fixtrig_compiler.errors import Refusal

_FOLDED_MODULES = ("errno", "math", "uctypes")  # MicroPython may know their constants


def _is_foldable(node: ast.expr, names: Names) -> bool:
    """False only where no MicroPython takes this in a const()."""
    match node:
        case ast.Attribute(ast.Name(module)):
            return module in _FOLDED_MODULES
        case ast.Name(name):
            return name in names.const_names
        case ast.Call() | ast.Attribute() | ast.Subscript() | ast.List() | ast.Dict():
            return False
    parts = (part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr))
    return all(_is_foldable(part, names) for part in parts)


def is_doubtful_fast(node: ast.expr, tree: ast.Module, names: Names) -> bool:
    """Whether a decorator that looks like ours may be ours, though the file does not show it."""
    last_name = node.attr if isinstance(node, ast.Attribute) else plain_name(node)
    meaning = names.meaning(node)
    if last_name != "fast" or meaning == FAST:
        return False
    imports = (part for part in ast.walk(tree) if isinstance(part, ast.ImportFrom))
    has_ours = any(part.module == "fixtrig.fast" for part in imports)
    is_the_users = isinstance(meaning, ast.FunctionDef) or (meaning is None and not has_ours)
    return not (is_the_users and names.defines("fast"))


def passed_to_fast(tree: ast.Module, names: Names) -> list[ast.expr]:
    """The argument of each call such as `fast(f)`, which a build cannot follow."""
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    return [call.args[0] for call in calls if call.args and names.is_fast(call.func)]


def refusals(tree: ast.Module, names: Names) -> Iterator[Refusal]:
    """Each constant that no board could take, in a file whose globals are `names`."""
    nodes = list(ast.walk(tree))
    constants = Constants(names.const)
    for node in reversed(nodes):  # the innermost first, so that a long sum needs no deep recursion
        if isinstance(node, ast.BinOp):
            constants.integer(node)
    for node in constants.huge:
        yield Refusal(node, f"a constant of over {MOST_BITS} bits", "no board could hold it")
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name)], ast.Call(args=[value]) as call) if is_const_call(
                call
            ) and not _is_foldable(value, names):
                what = "this const(), since MicroPython takes only literals and other consts there"
                yield Refusal(node, what, f"write `{name}: Final = {ast.unparse(value)}`")
