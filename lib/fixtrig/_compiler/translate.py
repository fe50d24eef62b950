"""A user's file as `fixtrig build` compiles it. This runs the passes, in order."""

import ast
import re

from fixtrig._compiler import ir
from fixtrig._compiler.buffers import fuse
from fixtrig._compiler.inline import Imports, inline
from fixtrig._compiler.ir import PREFIX, Set, Var
from fixtrig._compiler.kinds import Function, parameters, takes_keywords
from fixtrig._compiler.liveness import prune
from fixtrig._compiler.merge import merge
from fixtrig._compiler.module import Module
from fixtrig._compiler.neighbours import group
from fixtrig._compiler.peel import peel
from fixtrig._compiler.ranges import Words
from fixtrig._compiler.reuse import hoist, share
from fixtrig._compiler.simplify import simplify
from fixtrig._compiler.slots import REGISTERS, Slots, allocate
from fixtrig._compiler.statements import lower
from fixtrig._compiler.subset import Refusal
from fixtrig._compiler.support import support_for
from fixtrig._compiler.viper import Printer

_MOST_SLOTS = 200  # ARMv6-M reaches 256 words of stack, and expressions need some
_USES_TO_REPAY_A_CALL = 400  # a register saves 2 cycles on each, and the call costs up to 800


def _slot_names(slots: Slots, function: Function) -> list[str]:
    """A slot with one local of the user's is named after it. None hides a global that is used."""
    sharers: list[set[str]] = [set() for _ in slots.holders]
    for var, at in slots.numbers.items():
        sharers[at].add(var.name if var.name.isidentifier() else "")
    stems = [
        (min(names) if len(names) == 1 else "") or ("item" if holder.is_object else "t")
        for names, holder in zip(sharers, slots.holders, strict=True)
    ]
    mark = "_"
    while any(re.search(mark + r"\d+$", name) for name in function.names.used):
        mark += "_"
    return ["%s%s%d" % (stem, mark, at) for at, stem in enumerate(stems)]


def _optimised(block: ir.Block, given: list[Var], imports: Imports, wide: bool) -> ir.Block:
    def simpler(block: ir.Block) -> ir.Block:
        return prune(simplify(prune(block)[0], given, Words(wide)))[0]

    block = simpler(peel(simpler(block)))  # this finds the ranges of calls' arguments
    block = simpler(inline(group(block), imports))
    for _ in range(3):  # what one round finds to be constant or steady leaves more for the next
        block = simpler(share(hoist(block)))
    return merge(fuse(block))


def _placed(block: ir.Block, parameters: list[Var]) -> tuple[ir.Block, Slots]:
    """A body that starts by taking these parameters, and the places for its locals."""
    arrivals = [Var(var.name, var.is_object) for var in parameters]
    copies: ir.Block = [Set(*pair) for pair in zip(parameters, arrivals, strict=True)]
    block = prune(copies + block)[0]
    return block, allocate(block, arrivals)


def _viper(function: Function, name: str, imports: Imports, wide: bool) -> str:
    given, block, returns = lower(function, wide)
    block = _optimised(block, given, imports, wide)
    taken, (body, slots) = given, _placed(block, given)
    lines = []
    if any(var.is_object for var in given[:REGISTERS]):
        # An object's register is no use to arithmetic. If that matters more than a call does, the
        # work goes to a second function, which takes words first.
        words = [var for var in given if not var.is_object]
        words += [Var() for _ in range(REGISTERS - len(words))]
        others = words + [var for var in given if var.is_object]
        other_body, other_slots = _placed(block, others)
        if other_slots.quick_uses - slots.quick_uses > _USES_TO_REPAY_A_CALL:
            taken, body, slots = others, other_body, other_slots
            outer = {var: "a%d" % at for at, var in enumerate(given)}
            lines += ["@micropython.viper", "def %s(%s):" % (name, ", ".join(outer.values()))]
            name += "_words_first"
            lines += [
                "    return %s(%s)" % (name, ", ".join(outer.get(v, "0") for v in taken)),
                "",
            ]

    if len(slots.holders) > _MOST_SLOTS:
        what = "over %d values that are needed at once" % _MOST_SLOTS
        raise Refusal(function.node, what, "keep them in a buffer, or split the function")
    names = _slot_names(slots, function)
    signature = ", ".join(
        names[at] + ("" if var.is_object else ": int") for at, var in enumerate(taken)
    )
    lines += ["@micropython.viper", "def %s(%s) -> %s:" % (name, signature, returns)]
    if rebound := sorted(function.names.changing):
        lines.append("    global " + ", ".join(rebound))
    return "\n".join(lines + Printer(slots, names, wide).body(body, len(taken))) + "\n"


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

    It is for our own mpy-cross and a 32-bit board; or with `wide`, for any compiler from 1.23 on,
    and words of 64 bits too. SyntaxError for what is refused.
    """
    module = Module(source, filename)
    lines, imports, functions = source.split("\n"), Imports(), []
    analysed = []
    for node in module.scopes:  # all of them first, so that a refusal comes quickly
        if any(map(module.names.is_fast, node.decorator_list)):
            with module.working_on(node):
                analysed.append(module.function(node))
    for function in analysed:
        name = "%s%s_%d" % (PREFIX, function.node.name, function.node.lineno)
        with module.working_on(function.node):
            functions.append(_viper(function, name, imports, wide))
        _replace(lines, function.node, name)
    if not functions:
        return "", source
    viper, body = "\n\n".join(functions), "\n".join(lines)
    return "%s\n\n%s\n\n" % (support_for(viper + body, imports), viper), body
