"""Looks at an RP2040's stack, and at the top of its heap, which lies just below."""

import gc
import struct

import micropython
import rp2
import uctypes

STACK_BOTTOM, STACK_BYTES = 0x20040000, 8192
stack = uctypes.bytearray_at(STACK_BOTTOM, STACK_BYTES)
top_of_heap = uctypes.bytearray_at(STACK_BOTTOM - 4096, 4096)
PAINT = b"\xa5"


def deeper(frames, function, argument):
    return deeper(frames - 1, function, argument) if frames else function(argument)


def watching_the_heap(function, argument, frames=0):
    """The result or "RuntimeError", and how many bytes below the stack were written to."""
    gc.collect()  # so that new objects go to the bottom of the heap, and the top stays free
    top_of_heap[:] = PAINT * len(top_of_heap)
    try:
        result = deeper(frames, function, argument)
    except RuntimeError:
        result = "RuntimeError"
    return result, len(bytes(top_of_heap).lstrip(PAINT))


class _Slices:
    def __getitem__(self, part):
        return part


EVERYTHING = _Slices()[:]  # a hard interrupt may not make a slice
EXCEPTION_RETURN = struct.pack("I", 0xFFFFFFF9)  # a handler finds it in lr, and pushes it first
SAVED_BY_THE_CPU = 32  # bytes: r0 to r3, r12, lr, pc and the status
SCRUBBING_BYTES = 256  # of stack, that the scrubbing itself may use
copy_of_stack = bytearray(STACK_BYTES)


@rp2.asm_pio()
def once_after_a_while():
    nop()[31]  # noqa: F821 - the assembler supplies the names
    irq(rel(0))  # noqa: F821
    pull()  # noqa: F821


def seen_by_the_other_core(function, holder, delay_us):
    """The bytes that a collection on another core would find on the stack, during a call.

    The emulator has one core, so a hard interrupt copies the stack. What the interrupt itself
    pushed, which includes every register, is left out. `function` runs until its flag is set.
    """
    flag = bytearray(1)

    def handler(_):
        copy_of_stack[EVERYTHING] = stack
        flag[0] = 1

    machine = rp2.StateMachine(0, once_after_a_while, freq=32 * 1_000_000 // delay_us)
    machine.irq(handler, hard=True)
    unused = STACK_BYTES - micropython.stack_use() - SCRUBBING_BYTES
    stack[:unused] = bytes(unused)  # or an earlier call could have left the address there
    machine.active(1)
    deeper(2, lambda _: function(holder, flag), None)  # into the scrubbed part
    machine.active(0)
    machine.irq(None)
    copy = bytes(copy_of_stack)
    pushed_first = copy.rindex(EXCEPTION_RETURN, 0, unused)
    return copy[pushed_first + len(EXCEPTION_RETURN) + SAVED_BY_THE_CPU :]


class Holder:
    """Gives out objects, and keeps the address of the last one, but not the object."""

    def note(self, value):
        self.address = id(value)
        return value

    def new_list(self):
        return self.note([1, 2, 3])

    def new_buffer(self):
        return self.note(bytearray(3))

    def fill(self, _):
        self.value = self.new_list()


def is_on_the_stack(function, delay_us):
    holder = Holder()
    deeper(6, holder.fill, None)  # deep enough for its traces to be scrubbed
    seen = seen_by_the_other_core(function, holder, delay_us)
    return struct.pack("I", holder.address) in seen
