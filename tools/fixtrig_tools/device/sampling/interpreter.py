"""Finding MicroPython's frames of bytecode on the C stack, and the names and lines in them.

Each has a C frame of mp_execute_bytecode, which registers a handler for exceptions as it starts.
That handler, an nlr_buf_t, saves the same return address each time, and the frame's own SP.
"""

from typing import NamedTuple

from fixtrig_compiler.translate import Prelude
from fixtrig_tools.device.sampling.memory import RAM, WORD, BadAddressError, Memory
from fixtrig_tools.device.sampling.unwind import Frame

_SAVED_LR, _SAVED_R4, _SAVED_SP = 8, 12, 44  # of an nlr_buf_t, on a Thumb
_STATE_FUNCTION, _STATE_IP = 0, 4  # of an mp_code_state_t
_FUNCTION_CONTEXT, _FUNCTION_BYTECODE = 4, 12  # of an mp_obj_fun_bc_t
_CONTEXT_NAMES = 8  # of an mp_module_context_t. Each is a qstr of 16 bits; the first is a file.
_POOL_PREVIOUS, _POOL_FIRST, _POOL_COUNT, _POOL_TEXTS = 0, 4, 12, 24  # of a qstr_pool_t
_FIRST_MASK = 0x7FFF_FFFF  # the top bit says whether the pool is sorted
_LARGEST_FRAME = 192  # of mp_execute_bytecode, in bytes, with room to spare
_MOST_QSTRS = 1 << 16
_LONGEST_QSTR = 256
_LONGEST_PRELUDE = 8192
# How far the interpreter's code lies before and after its call of nlr_push, at the most. That call
# is among its first instructions, and all of its code takes a few KB.
_INTERPRETER_EXTENT = range(-256, 8192)


class Position(NamedTuple):
    """Where some bytecode has got to. `file` and `name` are qstrs."""

    file: int
    name: int
    line: int


class Interpreter:
    """The layout of the interpreter's C frames.

    `handler` is the offset of one's nlr_buf_t, and `state` that of its mp_code_state_t's address.
    """

    def __init__(self, memory: Memory, handler: int, return_address: int, state: int) -> None:
        self._memory = memory
        self._handler = handler
        self._return_address = return_address
        self._state = state
        self._positions: dict[tuple[int, int, int], Position] = {}

    @classmethod
    def at(cls, memory: Memory, frame: Frame, function: int) -> "Interpreter | None":
        """Learn it from a frame, if that is one in which the interpreter runs this `function`."""
        words = {at: memory.word(frame.sp + at) for at in range(0, _LARGEST_FRAME, WORD)}
        handlers = [at - _SAVED_SP for at in words if at >= _SAVED_SP and words[at] == frame.sp]
        states = [
            offset
            for offset, word in words.items()
            if word in RAM and word % WORD == 0 and memory.word(word + _STATE_FUNCTION) == function
        ]
        if not (handlers and states):
            return None
        # A saved register stays as it is, while any other word may be a temporary.
        saved = range(handlers[0] + _SAVED_R4, handlers[0] + _SAVED_SP)
        state = next((offset for offset in states if offset in saved), states[0])
        interpreter = cls(memory, handlers[0], words[handlers[0] + _SAVED_LR], state)
        return interpreter if interpreter.canonical(frame) else None

    def canonical(self, frame: Frame) -> Frame | None:
        """If a frame is the interpreter's, the same at a PC from which it is quick to unwind."""
        if frame.pc - self._return_address not in _INTERPRETER_EXTENT:
            return None
        handler = frame.sp + self._handler
        if self._memory.word(handler + _SAVED_SP) != frame.sp:
            return None
        if self._memory.word(handler + _SAVED_LR) != self._return_address:
            return None
        return Frame(self._return_address - 1, frame.sp, frame.r7)

    def position(self, frame: Frame) -> Position:
        """That of a frame of the interpreter's."""
        memory = self._memory
        state = memory.word(frame.sp + self._state)
        function, ip = memory.word(state + _STATE_FUNCTION), memory.word(state + _STATE_IP)
        bytecode = memory.word(function + _FUNCTION_BYTECODE)
        names = memory.word(memory.word(function + _FUNCTION_CONTEXT) + _CONTEXT_NAMES)
        key = names, bytecode, ip
        if key not in self._positions:
            try:
                prelude = Prelude(memory.data(bytecode, _LONGEST_PRELUDE), 0)
                line = prelude.line_at(ip - bytecode)
            except IndexError:
                raise BadAddressError(bytecode) from None
            file, name = (memory.half_word(names + 2 * index) for index in (0, prelude.name))
            self._positions[key] = Position(file, name, line)
        return self._positions[key]


class Qstrs:
    """The firmware's interned strings, by number.

    They are in a chain of pools, each of which numbers on from the one before. A static word
    points to the last. So of all the chains that some word of the RAM starts, that is the longest.
    """

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        words = set(memoryview(memory.data(RAM.start, len(RAM))).cast("I"))
        chains = (self._chain(word) for word in words if word in RAM)
        self._pools = max(chains, key=lambda chain: chain[0][0].stop if chain else 0)

    def _chain(self, pool: int) -> list[tuple[range, int]]:
        """The numbers and the address of each pool, from this one back; or none, if it is junk."""
        chain: list[tuple[range, int]] = []
        try:
            while pool:
                first = self._memory.word(pool + _POOL_FIRST) & _FIRST_MASK
                numbers = range(first, first + self._memory.word(pool + _POOL_COUNT))
                is_linked = not chain or numbers.stop == chain[-1][0].start
                if not (numbers and is_linked and numbers.stop < _MOST_QSTRS):
                    return []
                chain.append((numbers, pool))
                pool = self._memory.word(pool + _POOL_PREVIOUS)
        except BadAddressError:
            return []
        # The firmware itself has two, in flash.
        return chain if len(chain) > 2 and chain[-1][0].start == 0 else []

    def text(self, qstr: int) -> str:
        """The string with a number."""
        for numbers, pool in self._pools:
            if qstr in numbers:
                address = self._memory.word(pool + _POOL_TEXTS + WORD * numbers.index(qstr))
                text, _, _ = self._memory.data(address, _LONGEST_QSTR).partition(b"\0")
                return text.decode(errors="replace")
        return "?"
