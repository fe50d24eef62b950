"""Unwinding the C stack of a firmware that has no tables for it.

From an instruction, this follows the code to the function's nearest return, and notes what that
does to the registers. That gives a rule for finding the caller, which is then cached.
"""

from collections import deque
from typing import NamedTuple

from fixtrig_tools.device.sampling import thumb
from fixtrig_tools.device.sampling.memory import RAM, WORD, BadAddressError, Memory
from fixtrig_tools.device.sampling.thumb import LR, PC, SP

_FRAME_POINTER = 7  # GCC's, in a function that uses alloca
_MOST_STEPS = 3000  # of a search for a return
_PROOF_FRAMES = 3  # a guess at a frame is believed if so many callers can be found from it

# An interrupt's handler returns to an address from here up. The chip has pushed 8 words for it,
# and one more if a bit of the last says so.
_EXCEPTION_RETURN = 0xFFFF_FFF0
_STACKED_LR, _STACKED_PC, _STACKED_STATUS, _STACKED_BYTES = 20, 24, 28, 32
_WAS_REALIGNED = 1 << 9


class Frame(NamedTuple):
    """The registers that unwinding needs. `lr` is 0 if the function was making a call."""

    pc: int
    sp: int
    r7: int
    lr: int = 0

    @property
    def is_in_call(self) -> bool:
        """Whether `pc` is a return address."""
        return not self.lr


class _Value(NamedTuple):
    """A register's first value plus an offset; or if it `is_loaded`, the word at that address."""

    register: int
    offset: int = 0
    is_loaded: bool = False


_UNKNOWN = _Value(-1)


class _Rule(NamedTuple):
    """The caller's registers."""

    pc: _Value
    sp: _Value
    r7: _Value


class _State(NamedTuple):
    """The registers that a path has changed, and the words that it has pushed."""

    registers: dict[int, _Value]
    stack: dict[_Value, _Value]

    def value(self, register: int) -> _Value:
        return self.registers.get(register, _Value(register))


def _after(state: _State, opcode: int) -> _State:
    """The state after an instruction. Only moves and changes to the stack matter."""
    stored, loaded = thumb.pushed(opcode), thumb.popped(opcode)
    move = thumb.moved(opcode)
    if move:
        return _State({**state.registers, move[0]: state.value(move[1])}, state.stack)
    change = thumb.added_to_sp(opcode) + WORD * (len(loaded) - len(stored))
    if not change:
        return state
    base, offset, _ = state.value(SP)
    registers, stack = dict(state.registers), dict(state.stack)
    for index, register in enumerate(stored):
        stack[_Value(base, offset + change + WORD * index, True)] = state.value(register)
    for index, register in enumerate(loaded):
        word = _Value(base, offset + WORD * index, True)
        registers[register] = stack.get(word, word)
    registers[SP] = _Value(base, offset + change)
    return _State(registers, stack)


class Unwinder:
    """Finds callers in a chip's `memory`."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._rules: dict[int, _Rule | None] = {}
        self._return_addresses: set[int] = set()

    def _search(self, start: int) -> _Rule | None:
        """Go breadth first, since a path through a call that never returns may lead anywhere."""
        waiting = deque([(start, _State({}, {}))])
        seen = {start}
        while waiting and len(seen) < _MOST_STEPS:
            address, state = waiting.popleft()
            opcode = self._memory.half_word(address)
            state = _after(state, opcode)
            if thumb.is_call(self._memory, address):
                state = _State({**state.registers, LR: _UNKNOWN}, state.stack)
            if state.value(PC).is_loaded or state.value(PC) == _Value(LR):
                return _Rule(state.value(PC), state.value(SP), state.value(_FRAME_POINTER))
            for successor in thumb.successors(address, opcode):
                if successor not in seen:
                    seen.add(successor)
                    waiting.append((successor, state))
        return None

    def _read(self, value: _Value, frame: Frame) -> int:
        registers = {SP: frame.sp, _FRAME_POINTER: frame.r7, LR: frame.lr}
        number = registers.get(value.register, 0) + value.offset
        return self._memory.word(number) if value.is_loaded else number

    def _returned_to(self, address: int, sp: int, r7: int) -> Frame | None:
        memory = self._memory
        if address >= _EXCEPTION_RETURN:
            padding = WORD if memory.word(sp + _STACKED_STATUS) & _WAS_REALIGNED else 0
            pc, lr = memory.word(sp + _STACKED_PC), memory.word(sp + _STACKED_LR)
            return Frame(pc & ~thumb.THUMB_BIT, sp + _STACKED_BYTES + padding, r7, lr)
        if address not in self._return_addresses:
            if not thumb.is_return_address(memory, address):
                return None
            self._return_addresses.add(address)
        return Frame(address - thumb.THUMB_BIT, sp, r7)

    def _by_rule(self, frame: Frame) -> Frame | None:
        try:
            if frame.pc not in self._rules:
                self._rules[frame.pc] = self._search(frame.pc)
            rule = self._rules[frame.pc]
            if rule is None:
                return None
            address, sp, r7 = (self._read(value, frame) for value in rule)
            return self._returned_to(address, sp, r7) if frame.sp <= sp < RAM.stop else None
        except BadAddressError:
            return None

    def _is_believable(self, frame: Frame | None) -> bool:
        for _ in range(_PROOF_FRAMES):
            frame = frame and self._by_rule(frame)
        return frame is not None

    def caller(self, frame: Frame, stack_end: int) -> Frame | None:
        """The frame of the caller, or of what an interrupt stopped.

        Where no rule gives one, as in assembler, it looks up the stack for a return address.
        """
        if found := self._by_rule(frame):
            return found
        guesses = [(frame.lr, frame.sp)]
        guesses += [(self._memory.word(at), at + WORD) for at in range(frame.sp, stack_end, WORD)]
        for address, sp in guesses:
            found = self._returned_to(address, sp, frame.r7) if address < RAM.stop else None
            if self._is_believable(found):
                return found
        return None
