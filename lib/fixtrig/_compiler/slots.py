"""Giving locals their places. Those that are never needed at once share one.

Viper keeps the first two locals of a function, parameters included, in registers. A parameter's
type is fixed, but its register can be lent to any local of that type, and the busiest get them.
"""

from collections import defaultdict
from typing import NamedTuple

from fixtrig._compiler import ir
from fixtrig._compiler.ir import Set, Var
from fixtrig._compiler.liveness import Live, prune

REGISTERS = 2


class Slots(NamedTuple):
    """The number of each local's slot, and the first local in each slot, which has its type.

    `quick_uses` is a guess at how many loads and stores a call is spared by the registers.
    """

    numbers: dict[Var, int]
    holders: list[Var]
    quick_uses: int


def allocate(block: ir.Block, arrivals: list[Var]) -> Slots:
    """Places for a pruned body that starts by copying the `arrivals` to its parameters."""
    clashes: dict[Var, set[Var]] = defaultdict(set)
    copies: dict[Var, list[Var]] = defaultdict(list)
    uses: dict[Var, int] = defaultdict(int)
    span: dict[Var, int] = defaultdict(lambda: 1)

    def visit(statement: ir.Statement, live: Live, weight: int) -> None:
        written, read = list(ir.writes(statement)), list(ir.variables(*ir.reads(statement)))
        source = statement.value if isinstance(statement, Set) else None
        # A line that names its output twice may set it before it has read its inputs.
        busy = live.union(written, read if "{0}" in getattr(statement, "text", "") else ())
        for var in written:
            for other in busy:
                if other is not var and other is not source:
                    clashes[var].add(other)
                    clashes[other].add(var)
            if isinstance(source, Var):
                copies[var].append(source)
                copies[source].append(var)
        text = getattr(statement, "text", "ptr")  # any other line calls, and that is what costs
        for var in written + read:
            uses[var] += weight if "ptr" in text else 0
        for var in live:
            span[var] += weight

    for var in prune(block, visit)[1].union(arrivals):
        clashes[var].update(arrivals)
    holders = list(arrivals) + [Var() for _ in range(REGISTERS - len(arrivals))]
    numbers = {var: at for at, var in enumerate(arrivals)}

    def place(var: Var, wanted: list[int]) -> None:
        taken = {numbers.get(other) for other in clashes[var]}
        for at in wanted:
            if at not in taken and holders[at].is_object == var.is_object:
                numbers[var] = at
                return

    others = [var for var in uses if var not in numbers]
    for var in sorted(others, key=lambda var: -(uses[var] ** 2 << 16) // span[var]):
        place(
            var,
            [numbers[v] for v in copies[var] if numbers.get(v, REGISTERS) < REGISTERS]
            + list(range(REGISTERS)),
        )
    for var in reversed(others):
        if var not in numbers:
            place(
                var, [numbers[v] for v in copies[var] if v in numbers] + list(range(len(holders)))
            )
        if var not in numbers:
            numbers[var] = len(holders)
            holders.append(var)
    return Slots(numbers, holders, sum(uses[var] for var, at in numbers.items() if at < REGISTERS))
