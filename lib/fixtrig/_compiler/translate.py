"""A user's file as `fixtrig build` compiles it. This runs the passes, in order."""

import ast
import re

from fixtrig._compiler import ir
from fixtrig._compiler.inline import Imports, inline
from fixtrig._compiler.ir import PREFIX, Set, Var
from fixtrig._compiler.kinds import Function, parameters, takes_keywords
from fixtrig._compiler.liveness import prune
from fixtrig._compiler.module import Module
from fixtrig._compiler.ranges import Words
from fixtrig._compiler.simplify import simplify
from fixtrig._compiler.slots import Slots, allocate
from fixtrig._compiler.statements import lower
from fixtrig._compiler.subset import Refusal
from fixtrig._compiler.support import support_for
from fixtrig._compiler.viper import Printer

_MOST_SLOTS = 200  # ARMv6-M reaches 256 words of stack, and expressions need some


def _slot_names(slots: Slots, function: Function) -> list[str]:
    """Each slot is named after a local of the user's in it, and hides no global that is used."""
    names = [""] * len(slots.holders)
    for var, at in slots.numbers.items():
        names[at] = names[at] or (var.name if var.name.isidentifier() else "")
    stems = [
        name or ("item" if slots.holders[at].is_object else "t") for at, name in enumerate(names)
    ]
    mark = "_"
    while any(re.search(mark + r"\d+$", name) for name in function.names.used):
        mark += "_"
    return ["%s%s%d" % (stem, mark, at) for at, stem in enumerate(stems)]


def _viper(function: Function, name: str, imports: Imports, wide: bool) -> str:
    given, block, returns = lower(function, wide)
    words = Words(wide)
    block = simplify(prune(block)[0], given, words)  # this finds the ranges of calls' arguments
    block = inline(block, imports)
    for _ in range(2):  # a loop that is gone after one round leaves more for the next
        block = simplify(prune(block)[0], given, words)
    arrivals = [Var(var.name, var.is_object) for var in given]
    copies: ir.Block = [Set(var, arrival) for var, arrival in zip(given, arrivals, strict=True)]
    block = prune(copies + block)[0]

    slots = allocate(block, arrivals)
    if len(slots.holders) > _MOST_SLOTS:
        what = "over %d values that are needed at once" % _MOST_SLOTS
        raise Refusal(function.node, what, "keep them in a buffer, or split the function")
    names = _slot_names(slots, function)
    signature = ", ".join(
        names[at] + ("" if var.is_object else ": int") for at, var in enumerate(given)
    )
    lines = ["@micropython.viper", "def %s(%s) -> %s:" % (name, signature, returns)]
    if rebound := sorted(function.names.changing):
        lines.append("    global " + ", ".join(rebound))
    return "\n".join(lines + Printer(slots, names).body(block, len(given))) + "\n"


def _binding(node: ast.FunctionDef, name: str) -> str:
    """One line that gives the built function its place, with its defaults and keywords."""
    if not takes_keywords(node):
        return "%s = %s" % (node.name, name)
    bare = ast.parse("def _(%s): pass" % ast.unparse(node.args)).body[0]
    assert isinstance(bare, ast.FunctionDef)
    for parameter in parameters(bare):
        parameter.annotation = None
    passed = ", ".join(parameter.arg for parameter in parameters(node))
    return "def %s(%s): return %s(%s)" % (node.name, ast.unparse(bare.args), name, passed)


def _replace(lines: list[str], node: ast.FunctionDef, name: str) -> None:
    """Put a function's binding in place of its lines, and keep any other decorators."""
    first = node.decorator_list[-1].lineno - 1
    while not lines[first].lstrip().startswith("@"):
        first -= 1
    indent, binding = lines[first].partition("@")[0], _binding(node, name)
    if takes_keywords(node):
        new = ["@micropython.native", binding]
    elif node.decorator_list[1:]:
        new = ["@%sinstead(%s)" % (PREFIX, name), "def %s(): pass" % node.name]
    else:
        new = [binding]
    count = (node.end_lineno or 0) - first
    lines[first : first + count] = [indent + line for line in new] + [""] * (count - len(new))


def translate(source: str, filename: str, wide: bool = False) -> tuple[str, str]:
    """The viper for a file's `@fast` functions, and the file, line for line, to follow that.

    With `wide`, the viper is right for words of 64 bits too. SyntaxError for what is refused.
    """
    module = Module(source, filename)
    lines, imports, functions = source.split("\n"), Imports(), []
    for node in module.scopes:
        if any(map(module.names.is_fast, node.decorator_list)):
            with module.working_on(node):
                function = module.function(node)
                name = "%s%s_%d" % (PREFIX, node.name, node.lineno)
                functions.append(_viper(function, name, imports, wide))
            _replace(lines, function.node, name)
    if not functions:
        return "", source
    viper, body = "\n\n".join(functions), "\n".join(lines)
    return "%s\n\n%s\n\n" % (support_for(viper + body, imports), viper), body
