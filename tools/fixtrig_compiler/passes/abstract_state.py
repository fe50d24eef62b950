"""The abstract state: what is known of every value at one point of a function, on every run."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.values import I32, LIMITS, Int, Literal, Temp, Type, Value, Var, bounds
from fixtrig_compiler.passes import induction
from fixtrig_compiler.ranges import UNBOUNDED, Range

_LONGEST_CHAIN = 16  # of variables that are copies of each other; a longer one is not followed

Expression = tuple[object, ...]  # equal for two operations that are sure to give the same result


def full_range(value_type: Type, may_wrap: bool) -> Range:
    """The range of a value of which only the type is known, and whether it may have wrapped."""
    if may_wrap and value_type is I32:
        return UNBOUNDED
    return LIMITS[value_type]


class AbstractValue(NamedTuple):
    """What a variable holds: a range, and the value itself if it is the same on every path."""

    value: Value | None
    range: Range


@dataclass
class AbstractState:
    """What is known at one point. A temporary never changes, so only `variables` goes stale.

    `ranges` has the temporaries that are narrowed by the branches taken to get here. `available`
    has the results of each expression that every path to here has computed.
    """

    variables: dict[Var, AbstractValue] = field(default_factory=dict)
    ranges: dict[Temp, Range] = field(default_factory=dict)
    available: dict[Expression, list[Value]] = field(default_factory=dict)

    def copy(self) -> "AbstractState":
        """The same state, for another path to change."""
        return AbstractState(dict(self.variables), dict(self.ranges), dict(self.available))

    def range(self, value: Value) -> Range:
        """A range that holds a value here."""
        if isinstance(value, Temp) and value in self.ranges:
            return self.ranges[value]
        return bounds(value)

    def range_of_variable(self, variable: Var) -> Range:
        """A range that holds a variable's value here."""
        content = self.variables.get(variable)
        if content is None:
            return full_range(variable.type, variable.may_wrap)
        if content.value is None:
            return content.range
        return self.range(content.value)

    def widen(self, op: ops.Loop | ops.Try) -> None:
        """Turn the state before a loop or a `Try` into one that holds anywhere in its body."""
        assignments = _LoopAssignments(op, self)
        changes = induction.total_changes(op) if isinstance(op, ops.Loop) else {}
        widened = {}
        for variable in assignments.values:
            if variable not in self.variables:
                continue
            at_head = assignments.range_at_head(variable)
            if variable in changes:
                before, change = self.range_of_variable(variable), changes[variable]
                at_head = at_head.meet(Range(before.low + change.low, before.high + change.high))
            widened[variable] = AbstractValue(None, at_head)
        self.variables.update(widened)

    def join(self, paths: list["AbstractState"]) -> "AbstractState":
        """The state where paths from here meet again. `paths` has the state at the end of each.

        It names no temporary that was defined on one of the paths.
        """
        joined = self.copy()
        joined.variables.clear()
        for variable, first in paths[0].variables.items():
            if not all(variable in path.variables for path in paths):
                continue
            is_same = all(path.variables[variable].value == first.value for path in paths)
            is_constant = is_same and isinstance(first.value, Int | Literal)
            if is_constant or all(
                p.variables[variable] is self.variables.get(variable) for p in paths
            ):
                joined.variables[variable] = first
            else:
                ends = (path.range_of_variable(variable) for path in paths)
                span = reduce(Range.join, ends)
                joined.variables[variable] = AbstractValue(None, span)
        return joined


class _LoopAssignments:
    """What a loop assigns to each variable, with the abstract state from `before` the loop."""

    def __init__(self, loop: ops.Loop | ops.Try, before: AbstractState) -> None:
        self._before = before
        self._read_from: dict[Value, Var] = {}
        self.values: dict[Var, list[Value]] = {}
        for op in queries.walk(loop.body):
            if isinstance(op, ops.Get):
                self._read_from[op.results[0]] = op.var
            elif isinstance(op, ops.Set):
                self.values.setdefault(op.var, []).append(op.args[0])

    def range_at_head(self, variable: Var) -> Range:
        """A range that holds what a variable had before the loop, and all that the loop assigns.

        The body is yet to be analysed, so this goes by the `bounds` that its temporaries have.
        """
        return reduce(Range.join, self._possible_ranges(variable, set()))

    def _possible_ranges(self, variable: Var, seen: set[Var]) -> Iterator[Range]:
        yield self._before.range_of_variable(variable)
        seen.add(variable)
        for value in self.values[variable]:
            source = self._read_from.get(value)
            if source is not None and source in self.values and len(seen) <= _LONGEST_CHAIN:
                if source not in seen:  # a copy has whatever its source may have
                    yield from self._possible_ranges(source, seen)
            elif isinstance(value, Temp) and value.bounds is None:
                yield full_range(variable.type, variable.may_wrap)
            else:
                yield bounds(value)
