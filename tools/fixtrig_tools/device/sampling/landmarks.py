"""Finding the firmware's collector, allocator and ways to sleep, from its built-in functions."""

import re
import struct
from collections import deque
from typing import NamedTuple

from fixtrig_tools.device.sampling.memory import FLASH, WORD, Memory
from fixtrig_tools.device.sampling.thumb import Function

_FIXED_CODE, _VARIABLE_CODE = 4, 8  # where a built-in function has its C, by its kind of arguments
_FIRMWARE_BYTES = 1 << 21
# mp_fun_table starts with the words for None, False and True, and then has dozens of addresses.
# An address's top byte is 0x10 in flash and 0x20 in RAM. Sixteen in a row rule out chance.
_NONE, _FALSE, _TRUE = 6, 14, 30
_FUN_TABLE = re.compile(
    re.escape(struct.pack("<3I", _NONE, _FALSE, _TRUE)) + b"(?:...[\x10\x20]){16}", re.DOTALL
)
_BINARY_OP = 18  # its index there


class Objects(NamedTuple):
    """The addresses that on_board/sampled.py passes. `caller` is the function that passes them."""

    caller: int
    float_type: int
    int_type: int
    collect: int
    repr: int  # which allocates
    idle: int
    sleep: int
    sleep_ms: int
    sleep_us: int
    lightsleep: int


class Landmarks:
    """Addresses in the firmware's code. ValueError or StopIteration if it is not as expected."""

    def __init__(self, memory: Memory, objects: Objects) -> None:
        self._memory = memory
        (collector,) = self._built_in(objects.collect).calls
        self.collecting = Function(memory, collector).instructions
        self.allocator = self._caller_of(collector, self._built_in(objects.repr))

        idle = self._built_in(objects.idle)
        sleeps = objects.sleep, objects.sleep_ms, objects.sleep_us, objects.lightsleep
        waits = [idle, *map(self._built_in, sleeps), *(Function(memory, at) for at in idle.calls)]
        self.sleeping = {address for function in waits for address in function.instructions}

        table = next(_FUN_TABLE.finditer(memory.data(FLASH.start, _FIRMWARE_BYTES)))
        self.binary_op_entry = FLASH.start + table.start() + WORD * _BINARY_OP

    def _built_in(self, address: int) -> Function:
        code = self._memory.word(address + _FIXED_CODE)
        if code < FLASH.start:  # it is the counts of the arguments
            code = self._memory.word(address + _VARIABLE_CODE)
        return Function(self._memory, code)

    def _caller_of(self, callee: int, root: Function) -> int:
        """The function that is nearest below `root`, of those that call `callee`."""
        waiting, seen = deque(root.calls), set(root.calls)
        while waiting:
            address = waiting.popleft()
            calls = Function(self._memory, address).calls
            if callee in calls:
                return address
            waiting += (call for call in calls if call not in seen)
            seen.update(calls)
        raise ValueError("nothing calls it")
