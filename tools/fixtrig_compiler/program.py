"""What the back ends share. A built file is a preamble, then the user's text, line for line."""

import ast
from collections.abc import Sequence
from typing import Any

from fixtrig_compiler.analysis.function import Function
from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.analysis.source import source_of
from fixtrig_compiler.errors import MESSAGE_FORMAT, Failure

Bindings = dict[ast.AST, list[str]]  # the lines that replace each built function's `def`

# It returns the exception, so that its own frame is in no traceback. A hard interrupt has no heap
# on which to write the function's name and the line.
_ERROR = """def {prefix}error(failure, line, places{default}, kinds=({kinds},)):
    message = {messages}[failure]
    try:
        for start, end, name, first in places:
            if start <= line <= end:
                return kinds[failure]({template!r} % (name, line - start + first, message))
    except MemoryError:
        return kinds[failure](message)
"""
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
# The int that the firmware takes an object for where it needs one, as in `range`; or else None.
PLAIN_INT = (
    "lambda v, isinstance=isinstance, hasattr=hasattr, int=int: "
    "int(v) if isinstance(v, int) or hasattr(v, '__int__') else None"
)


def places(module: Module) -> str:
    """The source of a file's table of lines, for errors.

    Each row has a range of the lines that its code reports, the function that they are in, and the
    real number of the first. That differs for a line that is borrowed from another file.
    """
    nodes = [function.node for function in reversed(module.functions)]  # so inner ones are first
    rows = [(node.lineno, node.end_lineno, node.name, node.lineno) for node in nodes]
    for place in module.borrowed:
        rows.append((module.borrow(place), module.borrow(place), place.function, place.line))
    return repr(tuple(rows))


def error_maker(prefix: str, failures: Sequence[Failure], only_places: str = "") -> str:
    """The source of the function that makes built code's exceptions.

    That function takes an index into `failures`, the line on which the failure happened, and the
    `places` of its file. If it serves only one file, those may be given here.
    """
    return _ERROR.format(
        prefix=prefix,
        default=f"={only_places}" if only_places else "",
        kinds=", ".join(failure.exception for failure in failures),
        messages=tuple(failure.message for failure in failures),
        template=MESSAGE_FORMAT,
    )


def binding(module: Module, node: ast.FunctionDef, value: str) -> list[str]:
    """The line that binds a function's name to the expression `value`, through its decorators."""
    for decorator in reversed(module.names.other_decorators(node)):
        value = f"({source_of(decorator, module.names)})({value})"
    return [f"{node.name} = {value}"]


def lines_of(module: Module, node: ast.FunctionDef) -> range:
    """The indexes of the lines that a function takes in its file, with its decorators."""
    first = node.lineno - 1
    if node.decorator_list:
        first = node.decorator_list[0].lineno - 1
        while not module.lines[first].lstrip().startswith("@"):
            first -= 1
    assert node.end_lineno is not None
    return range(first, node.end_lineno)


def with_bindings(module: Module, bindings: Bindings) -> str:
    """The user's text, with each function replaced by its binding.

    Blank lines make up the difference, so every other line keeps its number.
    """
    lines = list(module.lines)
    for function in reversed(module.functions):  # so that an outer function replaces an inner
        span = lines_of(module, function.node)
        first = module.lines[span.start]
        indent = first.removesuffix(first.lstrip())
        new = [indent + line for line in bindings[function.node]]
        lines[span.start : span.stop] = new + [""] * (len(span) - len(new))
    return "\n".join(lines)


def outline_name(prefix: str, function: Function, node: ast.AST) -> str:
    """The name of the global that defines the outline for a node of a function."""
    return f"{prefix}line{function.node.lineno}_{list(function.outlines).index(node)}"


def _outline(module: Module, function: Function, node: ast.AST, bindings: Bindings) -> str:
    """The source of one outline. If it shares variables, this is a function that makes it."""
    outline = function.outlines[node]
    name = outline_name(module.prefix, function, node)
    shared = ", ".join(function.shared_with(outline))
    parameters = [f"{module.prefix}{number}" for number in range(len(outline.arguments))]
    replacements = dict(bindings)
    for argument, parameter in zip(outline.arguments, parameters, strict=True):
        replacements[argument] = [parameter]
    body = list(outline.statements)
    if function.global_names:
        body.insert(0, ast.Global(function.global_names))
    if shared:
        body.insert(0, ast.Nonlocal([shared]))
    definition: Any = ast.parse(f"def {name}({', '.join(parameters)}): pass").body[0]
    definition.body = body
    if shared:
        maker: Any = ast.parse(f"def {name}(_): return {name}").body[0]
        maker.args.args[0].arg = shared
        maker.body.insert(0, definition)
        definition = maker
    return source_of(definition, module.names, replacements) + "\n"


def outlines(module: Module, bindings: Bindings) -> str:
    """The source of every outline of a file. A built function within one has its binding there."""
    return "".join(
        _outline(module, function, node, bindings)
        for function in module.functions
        for node in function.outlines
    )
