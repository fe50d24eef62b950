"""What a profile suggests doing next."""

from collections import Counter
from collections.abc import Iterator, Sequence

from fixtrig_tools.device.sampling.samples import Operand
from fixtrig_tools.profiling.result import COLLECTING, SLEEPING, Function, Kind, Profile

# Each of these is a part of the time for which the board is awake.
_WORTH_ADVICE = 0.05
_NOT_WORTH_BUILDING = 0.001  # as bytecode, 20 times as slow, it would take only 2%
_FEW_BYTES = 200
_MOST_NAMED = 3


def _listed(names: Sequence[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def _named(functions: Sequence[Function]) -> str:
    return _listed([function.name for function in functions[:_MOST_NAMED]])


def _slow_paths(profile: Profile, operand: Operand, enough: float) -> list[Function]:
    shares: Counter[Function] = Counter()
    for line, (share, cause) in profile.slow_lines().items():
        if cause is operand:
            shares[line.function] += share  # type: ignore[assignment]
    return [function for function, share in shares.most_common() if share >= enough]


def advice(profile: Profile) -> Iterator[str]:
    """Sentences, the one that would gain most first."""
    shares = profile.shares()
    awake = 1 - shares[SLEEPING]
    enough = _WORTH_ADVICE * awake
    heavy = [function for function, share in shares.items() if share and share >= enough]

    if unbuilt := [function for function in heavy if function.may_be_built][:_MOST_NAMED]:
        share = sum(shares[function] for function in unbuilt)
        yield f"Put @fast on {_named(unbuilt)}: that is {share:.0%} of the time."
    if floats := _slow_paths(profile, Operand.FLOAT, enough):
        yield (
            f"Turn the floats in {_named(floats)} into integers. "
            "`fixtrig ranges` shows which units they need."
        )
    if longs := _slow_paths(profile, Operand.LONG_INT, enough):
        yield f"The ints in {_named(longs)} outgrow 32 bits. Use coarser units, or Int64."
    if looping := [function.file for function in heavy if function.has_loop_to_move]:
        yield f"Move the loop at the top level of {looping[0]} into a @fast function."
    if COLLECTING in heavy and profile.allocated:
        ((line, _),) = profile.allocated.most_common(1)
        yield f"To collect less, allocate less at line {line.number}, in {line.function.name}."

    idle = [
        function
        for function, share in shares.items()
        if function.kind is Kind.BUILT and function not in profile.inlined
        if share < _NOT_WORTH_BUILDING * awake and function.code_bytes >= _FEW_BYTES
    ]
    if idle:
        idle = sorted(idle, key=lambda function: function.code_bytes, reverse=True)[:_MOST_NAMED]
        size = sum(function.code_bytes for function in idle)
        yield f"@fast on {_named(idle)} takes {size:,} bytes, for code that hardly ran."
