"""What the back ends share. A built file is a preamble, then the user's text, line for line."""

import ast
import re
from collections.abc import Sequence

from fixtrig_compiler.analysis import top_level
from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.errors import PLACE, Failure, Refusal

# It returns the exception, so that its own frame is in no traceback. A hard interrupt has no heap
# on which to write the place.
_ERROR = """def _fast_error(failure, line, kinds=({kinds},)):
    message = {messages}[failure]
    try:
        for start, name in {starts}:
            if start <= line:
                return kinds[failure]({place!r} % (name, line, message))
    except MemoryError:
        return kinds[failure](message)
"""
INSTEAD = "_fast_instead = lambda built: lambda _: built\n"


def error_maker(module: Module, failures: Sequence[Failure]) -> str:
    """The source of `_fast_error`, which takes a failure's place in this list, and a line."""
    starts = sorted(((f.node.lineno, f.node.name) for f in module.functions), reverse=True)
    return _ERROR.format(
        kinds=", ".join(failure.exception for failure in failures),
        messages=tuple(failure.message for failure in failures),
        starts=tuple(starts),
        place=PLACE,
    )


def binding(node: ast.FunctionDef, value: str) -> list[str]:
    """The lines that give a function's name a value, through any other decorators that it has."""
    if not node.decorator_list[1:]:
        return [f"{node.name} = {value}"]
    return [f"@_fast_instead({value})", f"def {node.name}(): pass"]


def with_bindings(module: Module, bindings: dict[ast.FunctionDef, list[str]]) -> str:
    """The user's text, with these lines in place of each function's, from its `@fast` on."""
    lines = list(module.lines)
    for node, new in bindings.items():
        first = node.decorator_list[-1].lineno - 1
        while not lines[first].lstrip().startswith("@"):
            first -= 1
        indent, count = lines[first].partition("@")[0], (node.end_lineno or 0) - first
        lines[first : first + count] = [indent + line for line in new] + [""] * (count - len(new))
    return "\n".join(lines)


def refuse_clashes(module: Module, preamble: str) -> None:
    """SyntaxError if the user has a name that the preamble has too."""
    ours = set(re.findall(rf"\b{top_level.PREFIX}\w+", preamble))
    refusals = [
        Refusal(node, f"the name {name}, which built code uses", "rename it")
        for node, name in top_level.taken_names(module.tree)
        if name in ours
    ]
    if refusals:
        raise module.refused(refusals)
