"""Sampling the emulated Pico's stack, by its clock and at two breakpoints.

on_board/sampled.py starts and stops it, each time with a breakpoint.
"""

import random
import struct
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from fixtrig_tools.device.sampling import thumb
from fixtrig_tools.device.sampling.interpreter import Interpreter, Position, Qstrs
from fixtrig_tools.device.sampling.landmarks import Landmarks, Objects
from fixtrig_tools.device.sampling.memory import FLASH, RAM, WORD, BadAddressError, Memory
from fixtrig_tools.device.sampling.samples import Activity, Interpreted, Operand, Samples, Stack
from fixtrig_tools.device.sampling.thumb import LR, PC, SP
from fixtrig_tools.device.sampling.unwind import Frame, Unwinder

_FIRST_INTERVAL_NS = 10_000
# After each so many samples, they come half as often. So a run's cost, and the memory that it
# takes, grow only with the logarithm of its length. A share's standard error is about 1 point.
_SAMPLES_AT_EACH_RATE = 2000
_TRAMPOLINE = FLASH.stop - 2  # far past the 2 MB that a Pico has
_BLOCK_BYTES = 16  # the heap's unit
_NOT_ARITHMETIC = range(6, 9)  # the firmware's numbers for `in`, `is` and matching an exception
_SMALL_INT, _NOT_A_POINTER = 0b01, 0b11  # of an object's bits

_RawStack = tuple[Position | Activity | int, ...]


class _Pace:
    """Thins out events. Each that is taken stands for `weight` of them, on average."""

    def __init__(self) -> None:
        self.weight = 1
        self._taken = 0
        self._random = random.Random(0)

    def take(self) -> int:
        """Count one event as taken, and return its weight."""
        weight = self.weight
        self._taken += 1
        if self._taken % _SAMPLES_AT_EACH_RATE == 0:
            self.weight *= 2
        return weight

    def may_take(self) -> bool:
        """Whether to take the next event."""
        return self._random.random() * self.weight < 1

    def jitter(self) -> float:
        """A factor of 1 on average, so that samples cannot fall in step with a loop."""
        return 0.5 + self._random.random()


class Sampler:
    """Watches an rp2040py chip. It passes on each breakpoint that is not its own."""

    def __init__(self, mcu: Any) -> None:
        self._mcu = mcu
        self._registers = mcu.core.registers
        self._memory = Memory(mcu)
        self._unwinder = Unwinder(self._memory)
        self._alarm = mcu.clock.create_alarm(self._sample)
        self._clock_pace, self._allocation_pace, self._operator_pace = _Pace(), _Pace(), _Pace()
        self._nanoseconds: Counter[_RawStack] = Counter()
        self._allocated: Counter[_RawStack] = Counter()
        self._operators: Counter[tuple[Operand, _RawStack]] = Counter()
        self._handlers: dict[int, Callable[[], None]] = {}
        self._originals: dict[int, bytes] = {}  # of what is patched
        self._ram: bytes | None = None
        self._has_started = False
        self._pass_on, mcu.on_break = mcu.on_break, self._on_break

    def _on_break(self, code: int) -> None:
        address = self._registers[PC] - len(thumb.BREAKPOINT)
        if address in self._handlers:
            self._handlers[address]()
        elif not self._has_started and address in RAM:
            self._handlers[address] = self._stop  # the script comes back to the same breakpoint
            with suppress(BadAddressError, ValueError, StopIteration):
                self._start()
        else:
            self._pass_on(code)

    def _top_frame(self) -> Frame:
        registers = self._registers
        return Frame(registers[PC] & ~thumb.THUMB_BIT, registers[SP], registers[7], registers[LR])

    # Starting and stopping

    def _start(self) -> None:
        addresses = self._memory.data(self._registers[0], WORD * len(Objects._fields))
        self._objects = Objects(*memoryview(addresses).cast("I"))
        self._landmarks = Landmarks(self._memory, self._objects)
        self._find_interpreter()

        allocator, entry = self._landmarks.allocator, self._landmarks.binary_op_entry
        self._displaced = thumb.pushed(self._memory.half_word(allocator))
        if not self._displaced:
            raise ValueError("the allocator does not start with a PUSH")
        self._binary_op = self._memory.word(entry) & ~thumb.THUMB_BIT
        self._handlers |= {allocator: self._on_allocation, _TRAMPOLINE: self._on_operator}
        self._patch(allocator, thumb.BREAKPOINT)
        self._patch(_TRAMPOLINE, thumb.BREAKPOINT)
        # Only machine code goes through this table, so bytecode's operators do not stop here.
        self._patch(entry, struct.pack("<I", _TRAMPOLINE | thumb.THUMB_BIT))
        self._has_started = True
        self._alarm.schedule(_FIRST_INTERVAL_NS)

    def _find_interpreter(self) -> None:
        """Its innermost frame runs a function that we know, and the next will run the script."""
        found = None
        frame: Frame | None = self._top_frame()
        while frame:
            if found and found.canonical(frame):
                self._interpreter, self._stack_end = found, frame.sp
                return
            if not found and (found := Interpreter.at(self._memory, frame, self._objects.caller)):
                frame = found.canonical(frame)
            frame = frame and self._unwinder.caller(frame, RAM.stop)
        raise ValueError("no frame is the interpreter's")

    def _patch(self, address: int, data: bytes) -> None:
        self._originals[address] = bytes(self._memory.data(address, len(data)))
        self._memory.patch(address, data)

    def _stop(self) -> None:
        if self._ram is None:
            self._alarm.cancel()
            self._originals.pop(_TRAMPOLINE, None)  # a call may be on its way there
            for address, data in self._originals.items():
                self._memory.patch(address, data)
            self._ram = bytes(self._memory.data(RAM.start, len(RAM)))

    # Stacks

    def _walk(self, frame: Frame | None) -> Iterator[Position | Activity | int]:
        """What is of interest on the stack, from its innermost frame."""
        with suppress(BadAddressError):  # as in a frame that is only half made
            while frame and frame.sp < self._stack_end:
                if interpreting := self._interpreter.canonical(frame):
                    yield self._interpreter.position(frame)
                    frame = interpreting
                elif frame.pc in self._landmarks.collecting:
                    yield Activity.COLLECTING
                elif frame.pc in self._landmarks.sleeping:
                    yield Activity.SLEEPING
                elif frame.pc in RAM:
                    # A return address may be on the next line, so step back into the call.
                    yield frame.pc - 1 if frame.is_in_call else frame.pc
                frame = self._unwinder.caller(frame, self._stack_end)

    def _callers(self) -> _RawStack:
        """The stack of a function that has just been called, as far as its first bytecode."""
        _, sp, r7, lr = self._top_frame()
        stack = []
        for each in self._walk(Frame(lr & ~thumb.THUMB_BIT, sp, r7)):
            stack.append(each)
            if isinstance(each, Position):
                break
        return tuple(stack)

    # Events

    def _sample(self) -> None:
        stack = tuple(self._walk(self._top_frame()))
        if self._mcu.core.waiting:
            stack = Activity.SLEEPING, *stack
        interval = _FIRST_INTERVAL_NS * self._clock_pace.take()
        self._nanoseconds[stack] += interval
        self._alarm.schedule(interval * self._clock_pace.jitter())

    def _on_allocation(self) -> None:
        registers = self._registers
        if self._allocation_pace.may_take():
            size = registers[0] + -registers[0] % _BLOCK_BYTES
            self._allocated[self._callers()] += size * self._allocation_pace.take()
        for register in reversed(self._displaced):  # the PUSH that the breakpoint replaced
            registers[SP] -= WORD
            self._mcu.write_uint32(registers[SP], registers[register])

    def _on_operator(self) -> None:
        operator, *operands = self._registers[:3]
        if operator not in _NOT_ARITHMETIC and self._operator_pace.may_take():
            self._operators[self._kind(operands), self._callers()] += self._operator_pace.take()
        self._registers[PC] = self._binary_op

    def _kind(self, operands: list[int]) -> Operand:
        objects = self._objects
        types = set()
        for bits in operands:
            if bits & _SMALL_INT:
                types.add(objects.int_type)
            else:
                types.add(0 if bits & _NOT_A_POINTER else self._memory.word(bits))
        if types == {objects.int_type}:
            return Operand.LONG_INT
        return Operand.FLOAT if types <= {objects.int_type, objects.float_type} else Operand.OBJECT

    def samples(self) -> Samples | None:
        """Stop, and give all that was seen. It is None if sampling never started."""
        if not self._has_started:
            return None
        self._stop()
        assert self._ram is not None
        qstrs = Qstrs(self._memory)
        frames: dict[Position, Interpreted] = {}

        def named(frame: Position | Activity | int) -> Interpreted | Activity | int:
            if not isinstance(frame, Position):
                return frame
            if frame not in frames:
                file, name, line = frame
                frames[frame] = Interpreted(qstrs.text(file), qstrs.text(name), line)
            return frames[frame]

        def resolved(stack: _RawStack) -> Stack:
            return tuple(map(named, stack))

        return Samples(
            {resolved(stack): ns / 1e9 for stack, ns in self._nanoseconds.items()},
            {resolved(stack): size for stack, size in self._allocated.items()},
            {(kind, resolved(stack)): count for (kind, stack), count in self._operators.items()},
            self._ram,
            RAM.start,
        )
