"""As much of the ARMv6-M instruction set as it takes to follow a function's branches and calls."""

import struct
from collections import deque

from fixtrig_tools.device.sampling.memory import Memory

SP, LR, PC = 13, 14, 15
THUMB_BIT = 1  # of an address that is jumped to
BREAKPOINT = struct.pack("<H", 0xBE00)

_PREFETCH = 4  # a branch counts from so far past its own address
# The linker's bridge between flash and RAM, which are too far apart for a BL. Its target follows.
# push {r0}; ldr r0, [pc, #8]; mov ip, r0; pop {r0}; bx ip; nop
_VENEER = struct.pack("<6H", 0xB401, 0x4802, 0x4684, 0xBC01, 0x4760, 0xBF00)
_LONGEST_FUNCTION = 2000  # in instructions, of those that `Function` is used on


def _signed(value: int, bits: int) -> int:
    return value - (1 << bits) if value >> (bits - 1) else value


def _listed(opcode: int, ninth: int) -> list[int]:
    """The registers in the low nine bits of a PUSH or a POP."""
    return [number for bit, number in enumerate([*range(8), ninth]) if opcode >> bit & 1]


def pushed(opcode: int) -> list[int]:
    """The registers that a PUSH stores, from its lowest address. Any other opcode has none."""
    return _listed(opcode, LR) if opcode & 0xFE00 == 0xB400 else []


def popped(opcode: int) -> list[int]:
    """The same, for a POP."""
    return _listed(opcode, PC) if opcode & 0xFE00 == 0xBC00 else []


def added_to_sp(opcode: int) -> int:
    """What `ADD SP, #n` or `SUB SP, #n` adds. Any other instruction gives 0."""
    if opcode & 0xFF00 != 0xB000:
        return 0
    size = (opcode & 0x7F) * 4
    return -size if opcode & 0x80 else size


def moved(opcode: int) -> tuple[int, int] | None:
    """The target and the source of a MOV that takes any register. A BX is a move to PC."""
    source = opcode >> 3 & 0xF
    if opcode & 0xFF00 == 0x4600:
        return (opcode >> 4 & 8) | (opcode & 7), source
    return (PC, source) if opcode & 0xFF87 == 0x4700 else None


def _is_blx(opcode: int) -> bool:
    return opcode & 0xFF87 == 0x4780


def _bl_target(memory: Memory, address: int) -> int | None:
    """A BL holds S, imm10, and then J1, J2, imm11, where J is not (I xor S)."""
    first = memory.half_word(address)
    if first & 0xF800 != 0xF000:
        return None
    second = memory.half_word(address + 2)
    if second & 0xD000 != 0xD000:
        return None
    sign = first >> 10 & 1
    i1, i2 = (~(second >> bit ^ sign) & 1 for bit in (13, 11))
    distance = sign << 24 | i1 << 23 | i2 << 22 | (first & 0x3FF) << 12 | (second & 0x7FF) << 1
    return address + _PREFETCH + _signed(distance, 25)


def is_call(memory: Memory, address: int) -> bool:
    """Whether the instruction at an address is a BL or a BLX."""
    return _is_blx(memory.half_word(address)) or _bl_target(memory, address) is not None


def is_return_address(memory: Memory, word: int) -> bool:
    """Whether a call may have left this word in LR."""
    address = word - THUMB_BIT
    if not (word & THUMB_BIT and memory.has(address - 4) and memory.has(address)):
        return False
    return _is_blx(memory.half_word(address - 2)) or _bl_target(memory, address - 4) is not None


def successors(address: int, opcode: int) -> list[int]:
    """Where a function may go on after an instruction. A call is taken to return."""
    move = moved(opcode)
    is_undefined = opcode & 0xFE00 == 0xDE00  # UDF or SVC
    if PC in popped(opcode) or (move and move[0] == PC) or is_undefined:
        return []
    if opcode & 0xF000 == 0xD000:  # a conditional branch
        return [address + 2, address + _PREFETCH + 2 * _signed(opcode & 0xFF, 8)]
    if opcode & 0xF800 == 0xE000:  # a branch
        return [address + _PREFETCH + 2 * _signed(opcode & 0x7FF, 11)]
    is_wide = opcode >= 0xE800
    return [address + 4 if is_wide else address + 2]


class Function:
    """The C function at an address, with the addresses of its `instructions` and its `calls`."""

    def __init__(self, memory: Memory, address: int) -> None:
        start = address & ~THUMB_BIT
        self.instructions: set[int] = set()
        self.calls: list[int] = []
        waiting = deque([start])
        has_saved_lr = False
        while waiting and len(self.instructions) < _LONGEST_FUNCTION:
            address = waiting.popleft()
            if address in self.instructions or not memory.has(address):
                continue
            opcode = memory.half_word(address)
            if LR in pushed(opcode):
                # A call that never returns may be followed by the next function. A prologue itself
                # pushes twice only to save the high registers.
                if has_saved_lr and self.calls:
                    continue
                has_saved_lr = True
            self.instructions.add(address)
            if (target := _bl_target(memory, address)) is not None:
                self.calls.append(_through_any_veneer(memory, target))
            waiting += successors(address, opcode)


def _through_any_veneer(memory: Memory, address: int) -> int:
    if memory.has(address) and all(
        memory.half_word(address + 2 * index) == opcode
        for index, (opcode,) in enumerate(struct.iter_unpack("<H", _VENEER))
    ):
        return memory.word(address + len(_VENEER)) & ~THUMB_BIT
    return address
