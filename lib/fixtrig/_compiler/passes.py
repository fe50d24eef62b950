"""One function as viper. This runs the passes, in order."""

import re

from fixtrig._compiler import ir, tagging
from fixtrig._compiler.inline import Imports, inline
from fixtrig._compiler.ir import Do, Set, Var
from fixtrig._compiler.kinds import Function
from fixtrig._compiler.liveness import prune
from fixtrig._compiler.lookups import fuse, look_up_once
from fixtrig._compiler.merge import merge
from fixtrig._compiler.neighbours import group
from fixtrig._compiler.peel import peel
from fixtrig._compiler.ranges import Words
from fixtrig._compiler.reuse import hoist, share
from fixtrig._compiler.simplify import simplify
from fixtrig._compiler.slots import REGISTERS, Slots, allocate
from fixtrig._compiler.statements import lower
from fixtrig._compiler.subset import Refusal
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


def _optimised(
    block: ir.Block, given: list[Var], imports: Imports, wide: bool
) -> tuple[ir.Block, bool]:
    """A faster body, and whether it tags small ints itself."""

    def simpler(block: ir.Block) -> ir.Block:
        return prune(simplify(prune(block)[0], given, Words(wide)))[0]

    block = simpler(peel(simpler(block)))  # this finds the ranges of calls' arguments
    block = fuse(simpler(inline(group(block), imports)))
    tags = not wide and tagging.is_worth_its_bytes(block)
    block = tagging.tag(block) if tags else block
    for _ in range(3):  # what one round finds to be constant or steady leaves more for the next
        block = simpler(share(hoist(block)))
    return merge(look_up_once(block)), tags


def _placed(block: ir.Block, parameters: list[Var], tags: bool) -> tuple[ir.Block, Slots]:
    """A body that starts by taking these parameters, and the places for its locals."""
    arrivals: list[Var] = []
    start: ir.Block = []
    for at, var in enumerate(parameters):
        if tags and at >= REGISTERS and not var.is_object:
            arrivals.append(Var(is_object=True))
            start += tagging.tag([Do(ir.UNBOX, [var], arrivals[-1:], ir.RUNS_METHODS)])
        else:
            arrivals.append(Var(var.name, var.is_object))
            start.append(Set(var, arrivals[-1]))
    block = prune(start + block)[0]
    return block, allocate(block, arrivals)


def _forwarding(name: str, given: list[Var], target: str, taken: list[Var]) -> list[str]:
    """A function that passes its arguments on in another order, with 0 for any that it lacks."""
    names = {var: "given_%d" % at for at, var in enumerate(given)}
    return [
        "@micropython.viper",
        "def %s(%s):" % (name, ", ".join(names.values())),
        "    return %s(%s)" % (target, ", ".join(names.get(var, "0") for var in taken)),
        "",
    ]


def as_viper(function: Function, name: str, imports: Imports, wide: bool) -> str:
    """The text that defines a function under this name."""
    given, block, returns = lower(function, wide)
    block, tags = _optimised(block, given, imports, wide)
    taken, (body, slots), lines = given, _placed(block, given, tags), []
    if any(var.is_object for var in given[:REGISTERS]):
        # An object's register is no use to arithmetic. If that matters more than a call does, the
        # work goes to a second function, which takes words first.
        words = [var for var in given if not var.is_object]
        words += [Var() for _ in range(REGISTERS - len(words))]
        words_first = words + [var for var in given if var.is_object]
        other = _placed(block, words_first, tags)
        if other[1].quick_uses - slots.quick_uses > _USES_TO_REPAY_A_CALL:
            lines = _forwarding(name, given, name + "_words_first", words_first)
            name, taken, (body, slots) = name + "_words_first", words_first, other

    if len(slots.holders) > _MOST_SLOTS:
        what = "over %d values that are needed at once" % _MOST_SLOTS
        raise Refusal(function.node, what, "keep them in a buffer, or split the function")
    names = _slot_names(slots, function)
    signature = ", ".join(
        names[at] + ("" if slots.holders[at].is_object else ": int") for at in range(len(taken))
    )
    lines += ["@micropython.viper", "def %s(%s) -> %s:" % (name, signature, returns)]
    if rebound := sorted(function.names.changing):
        lines.append("    global " + ", ".join(rebound))
    return "\n".join(lines + Printer(slots, names, wide).body(body, len(taken))) + "\n"
