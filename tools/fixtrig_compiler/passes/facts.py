"""What is known at one place in a function, as `simplify` goes through it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.values import I32, LIMITS, Temp, Type, Value, Var, bounds
from fixtrig_compiler.passes import growth
from fixtrig_compiler.ranges import Range, signed

_LONGEST_CHAIN = 16  # of variables that are copies of each other, which is followed


def unknown(type: Type, wraps: bool) -> Range:
    """Any value. A word that has wrapped has no range at all, since some ports have wider ones."""
    return signed(65) if wraps and type is I32 else LIMITS[type]


class Held(NamedTuple):
    """What a variable holds: a range, and the value itself if it is the same on every path."""

    value: Value | None
    range: Range


@dataclass
class Facts:
    """A temporary never changes, so only the facts about variables need to be forgotten."""

    variables: dict[Var, Held] = field(default_factory=dict)
    ranges: dict[Temp, Range] = field(default_factory=dict)  # narrowed by the tests passed
    computed: dict[tuple[object, ...], Value] = field(
        default_factory=dict
    )  # by operation and arguments

    def copy(self) -> "Facts":
        """The same, for another path."""
        return Facts(dict(self.variables), dict(self.ranges), dict(self.computed))

    def range(self, value: Value) -> Range:
        """A range that holds a value here."""
        return (isinstance(value, Temp) and self.ranges.get(value)) or bounds(value)

    def enter(self, loop: ops.Loop) -> None:
        """Leave what holds at the start of every round of a loop.

        A variable has what it had, or what the loop sets it to: a value whose range an earlier
        pass may have found, or a copy of another variable.
        """
        inside = list(queries.walk(loop.body))
        copies = {op.results[0]: op.var for op in inside if isinstance(op, ops.Get)}
        stored: dict[Var, list[Value]] = {}
        for op in inside:
            if isinstance(op, ops.Set):
                stored.setdefault(op.var, []).append(op.args[0])

        def spans(variable: Var, seen: set[Var]) -> Iterator[Range]:
            anything, held = (
                unknown(variable.type, variable.may_wrap),
                self.variables.get(variable),
            )
            yield (self.range(held.value) if held.value else held.range) if held else anything
            seen.add(variable)
            for value in stored.get(variable, []):
                if not isinstance(value, Temp):
                    yield bounds(value)
                elif (source := copies.get(value)) not in stored or len(seen) > _LONGEST_CHAIN:
                    yield value.bounds or anything
                elif source and source not in seen:
                    yield from spans(source, seen)

        known = [variable for variable in stored if variable in self.variables]
        at_head = {variable: reduce(Range.join, spans(variable, set())) for variable in known}
        for variable, (least, most) in growth.over(loop).items():
            if variable in at_head:
                low, high = next(spans(variable, set()))
                at_head[variable] = at_head[variable].meet(Range(low + least, high + most))
        self.variables |= {variable: Held(None, span) for variable, span in at_head.items()}

    def after(self, paths: list["Facts"]) -> "Facts":
        """What holds where these paths from here meet again."""
        joined = Facts({}, dict(self.ranges), dict(self.computed))
        for variable, first in paths[0].variables.items():
            others = [path.variables.get(variable) for path in paths]
            if all(other is self.variables.get(variable) for other in others):
                joined.variables[variable] = first
            elif None not in others:
                span = first.range
                for path, other in zip(paths, filter(None, others), strict=True):
                    span = span.join(path.range(other.value) if other.value else other.range)
                joined.variables[variable] = Held(None, span)
        return joined
