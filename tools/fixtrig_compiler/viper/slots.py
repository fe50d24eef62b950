"""Making few locals of many: each takes a word of the stack, and a load or a store at each use."""

import sys
from collections import Counter
from typing import NamedTuple

from fixtrig_compiler.viper.tree import (
    After,
    Code,
    Local,
    Part,
    Simple,
    Statement,
    Use,
    While,
    blocks,
    events,
)

_REGISTERS = 3  # the most that viper gives to a function's first locals
_DEEPEST = 12  # the statements that one expression may absorb; a board's compiler has little stack


def _substituted(part: Part, local: Local, value: Part) -> Part:
    if isinstance(part, Code):
        return Code(part.template, tuple(_substituted(p, local, value) for p in part.parts))
    return value if part is local else part


def _depth(part: Part) -> int:
    return 1 + max(map(_depth, part.parts), default=0) if isinstance(part, Code) else 0


def _reads(part: Part) -> list[Local]:
    """The locals that an expression reads before any statement within it can run."""
    if isinstance(part, Code) and not any(isinstance(inner, After) for inner in part.parts):
        return [local for inner in part.parts for local in _reads(inner)]
    return [part] if isinstance(part, Local) else []


def forward(body: list[Statement]) -> None:
    """Put a pure value that is used once, by the very next statement, into that statement."""
    uses = Counter(event.local for event in events(body) if isinstance(event, Use))

    def absorb(block: list[Statement]) -> None:
        kept: list[Statement] = []
        for statement in block:
            while kept and not isinstance(statement, While):
                last = kept[-1]
                if not (isinstance(last, Simple) and last.is_pure and uses[last.targets[0]] == 2):
                    break
                if last.targets[0] not in _reads(statement.value) or _depth(last.value) > _DEEPEST:
                    break
                statement.value = _substituted(statement.value, last.targets[0], last.value)
                kept.pop()
            kept.append(statement)
            for inner in blocks(statement):
                absorb(inner)
        block[:] = kept

    absorb(body)


class Slots(NamedTuple):
    """The slot of each local; and the slots that must be given a type before they are read."""

    numbers: dict[Local, int]
    untyped: list[Local]


def allocate(parameters: list[Local], body: list[Statement]) -> Slots:
    """Locals share a slot if their spans in the text do not overlap.

    One that a loop uses, and that was set before it, lasts to the loop's end. Any other is set on
    every path from the start of the round that reads it.
    """
    spans = {parameter: [-1, -1] for parameter in parameters}
    written_first = dict.fromkeys(parameters, True)
    loops: list[tuple[While, int, set[Local]]] = []
    for at, event in enumerate(events(body)):
        if isinstance(event, Use):
            spans.setdefault(event.local, [at, at])[1] = at
            written_first.setdefault(event.local, event.is_write)
            for _, start, outer in loops:
                if spans[event.local][0] < start:
                    outer.add(event.local)
        elif loops and loops[-1][0] is event:
            for local in loops.pop()[2]:
                spans[local][1] = at
        else:
            loops.append((event, at, set()))
    # An object that was only in a register could be freed by a collection on another core. So a
    # register has a parameter, which the caller holds too, or else words.
    for parameter in parameters[:_REGISTERS]:
        spans[parameter][1] = sys.maxsize
    words = {Local(): [-1, -1] for _ in range(len(parameters), _REGISTERS)}
    spans = {parameter: spans[parameter] for parameter in parameters} | words | spans
    written_first |= dict.fromkeys(words, False)
    slots = Slots({}, [])
    holders: list[Local] = []
    for local, (start, _) in spans.items():
        free = (
            number
            for number, holder in enumerate(holders)
            if holder.is_object == local.is_object and spans[holder][1] < start
        )
        number = slots.numbers[local] = next(free, len(holders))
        slots.untyped.extend([local] * (number == len(holders) and not written_first[local]))
        holders[number : number + 1] = [local]
    return slots
