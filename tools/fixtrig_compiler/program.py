"""What the back ends share. A built file is a preamble, then the user's text, line for line."""

import ast
from collections.abc import Sequence

from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.errors import MESSAGE_FORMAT, Failure

# It returns the exception, so that its own frame is in no traceback. A hard interrupt has no heap
# on which to write the function's name and the line.
_ERROR = """def {prefix}error(failure, line, kinds=({kinds},)):
    message = {messages}[failure]
    try:
        for start, name in {starts}:
            if start <= line:
                return kinds[failure]({template!r} % (name, line, message))
    except MemoryError:
        return kinds[failure](message)
"""
# A decorator that discards its function and gives the built one, for other decorators to wrap.
INSTEAD = "{prefix}instead = lambda built: lambda _: built\n"
# Bytecode serves one soft callback at each jump, of the 8 that can wait, and gives up the GIL
# after 32 jumps. Each round here has 8, and an rp2 needs only one round, as it has no GIL.
# With no `time`, `int` stands in for a stopped clock, and so every safepoint serves.
SERVING = """try:
    from utime import ticks_us as {prefix}clock
except ImportError:
    {prefix}clock = int
def {prefix}serve(n=1 if __import__("sys").platform == "rp2" else 4):
    while n and n and n and n and n and n and n and n:
        n -= 1
"""
# An int of a subclass is taken as its value only if no operator of its own would be passed over.
IS_PLAIN_INT = (
    "lambda v, isinstance=isinstance, int=int, dir=dir, type=type: isinstance(v, int) and not ["
    "n for n in dir(type(v)) if n[:2] == '__' and n[2:-2] not in "
    "'class name module qualname bases dict init new repr str hash doc'.split()]"
)


def error_maker(module: Module, failures: Sequence[Failure]) -> str:
    """The source of the function that makes a built file's exceptions.

    That function takes an index into `failures`, and the line on which the failure happened.
    """
    starts = sorted(((f.node.lineno, f.node.name) for f in module.functions), reverse=True)
    return _ERROR.format(
        prefix=module.prefix,
        kinds=", ".join(failure.exception for failure in failures),
        messages=tuple(failure.message for failure in failures),
        starts=tuple(starts),
        template=MESSAGE_FORMAT,
    )


def binding(module: Module, node: ast.FunctionDef, value: str) -> list[str]:
    """The lines that bind a function's name to the expression `value`, through its decorators."""
    if len(node.decorator_list) <= 1:  # it has only @fast
        return [f"{node.name} = {value}"]
    return [f"@{module.prefix}instead({value})", f"def {node.name}(): pass"]


def with_bindings(module: Module, bindings: dict[ast.FunctionDef, list[str]]) -> str:
    """The user's text, with each function replaced by its `bindings`, from its `@fast` on.

    Blank lines make up the difference, so every other line keeps its number.
    """
    lines = list(module.lines)
    for node, new in bindings.items():
        first = node.decorator_list[-1].lineno - 1
        while not lines[first].lstrip().startswith("@"):
            first -= 1
        indent = lines[first].partition("@")[0]
        assert node.end_lineno is not None
        padding = [""] * (node.end_lineno - first - len(new))
        lines[first : node.end_lineno] = [indent + line for line in new] + padding
    return "\n".join(lines)
