"""Linear-scan allocation of a function's locals to slots, each of which is one name in the text.

Each slot takes a word of the stack, so locals whose live ranges do not overlap share one. Viper
fixes the type of a name, so a slot holds only objects or only words.
"""

import sys
from dataclasses import dataclass
from typing import NamedTuple

from fixtrig_compiler.viper.tree import Local, LoopEnd, LoopStart, Statement, Use, events

_REGISTERS = 3  # the most that viper gives to a function's first locals
_AT_ENTRY = -1  # the position before the body's first event
_FOR_EVER = sys.maxsize


@dataclass
class _LiveRange:
    """The positions of the first and the last event at which a local holds a value."""

    start: int
    end: int
    starts_with_write: bool


class _OpenLoop(NamedTuple):
    """Where a loop starts, and the locals that it uses which were live before that."""

    start: int
    outer_locals: set[Local]


class Slots(NamedTuple):
    """The result of allocation.

    `numbers` has the slot of each local. Viper learns a name's type from its first assignment in
    the text, so each of the `untyped` locals must have one at the function's start.
    """

    numbers: dict[Local, int]
    untyped: list[Local]


def _live_ranges(parameters: list[Local], body: list[Statement]) -> dict[Local, _LiveRange]:
    """The live range of each local, in the order of their starts.

    A local that a loop uses, and that was set before it, lasts to the loop's end. Any other is set
    on every path from the start of the round that reads it.
    """
    ranges = {each: _LiveRange(_AT_ENTRY, _AT_ENTRY, True) for each in parameters}
    loops: list[_OpenLoop] = []
    for position, event in enumerate(events(body)):
        match event:
            case Use(local, is_write):
                live = ranges.setdefault(local, _LiveRange(position, position, is_write))
                live.end = position
                for loop in loops:
                    if live.start < loop.start:
                        loop.outer_locals.add(local)
            case LoopStart():
                loops.append(_OpenLoop(position, set()))
            case LoopEnd():
                for local in loops.pop().outer_locals:
                    ranges[local].end = position
    return ranges


def _with_registers_reserved(
    parameters: list[Local], ranges: dict[Local, _LiveRange]
) -> dict[Local, _LiveRange]:
    """The live ranges, changed so that the first slots never hold an object of our own.

    An object that was only in a register could be freed by a collection on another core. So a
    register has a parameter, which the caller holds too, or else words.
    """
    reserved = {parameter: ranges[parameter] for parameter in parameters}
    for parameter in parameters[:_REGISTERS]:
        reserved[parameter].end = _FOR_EVER
    while len(reserved) < _REGISTERS:
        reserved[Local()] = _LiveRange(_AT_ENTRY, _AT_ENTRY, starts_with_write=False)
    return reserved | ranges


def allocate(parameters: list[Local], body: list[Statement]) -> Slots:
    """Give a slot to each of a function's `parameters`, in order, and each local of its `body`."""
    ranges = _with_registers_reserved(parameters, _live_ranges(parameters, body))
    slots = Slots({}, [])
    occupants: list[Local] = []  # the last local that each slot was assigned to
    for local, live in ranges.items():
        for number, occupant in enumerate(occupants):
            if occupant.is_object == local.is_object and ranges[occupant].end < live.start:
                slots.numbers[local] = number
                occupants[number] = local
                break
        else:
            slots.numbers[local] = len(occupants)
            occupants.append(local)
            if not live.starts_with_write:
                slots.untyped.append(local)
    return slots
