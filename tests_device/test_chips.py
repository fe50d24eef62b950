"""Chips that run native code in an unusual way, as far as QEMU can be made to."""

import pytest

from fixtrig_tools.errors import ToolError
from tests_device import qemu
from tests_device.fast import ask, holding, setups

# The second function jumps to the `bx lr` in a buffer.
PROBES = r"""
import uctypes

@micropython.asm_thumb
def own_address():
    mov(r0, pc)

@micropython.asm_thumb
def jump(r0):
    data(2, 0x4780)  # blx r0

code = bytearray(b"\x70\x47")
thumb_address = uctypes.addressof(code) | 1
"""
CALLED = """
from fixtrig.fast import fast

@fast
def triple(a: int) -> int:
    return 3 * a

class Counter:
    @fast
    def __init__(self, start: int):
        self.count = start

    @fast
    def add(self, step: int) -> int:
        self.count += step
        return self.count
"""
CALLER = """
import called
from called import Counter, triple
from fixtrig.fast import fast

@fast
def through_a_name(n: int) -> int:
    total = 0
    for i in range(n):
        total += triple(i) + called.triple(1)
    return total

@fast
def through_an_argument(function, n: int) -> int:
    total = 0
    for i in range(n):
        total += function(i)
    return total

@fast
def through_a_method(n: int) -> int:
    total = 0
    for i in range(n):
        total += Counter(10).add(i)
    return total
"""


def test_the_firmware_runs_native_code_only_from_the_alias():
    with qemu.loaded("m3", image=qemu.variant("ram_alias")) as board:
        board.run(PROBES)
        assert board.value("own_address()") >= qemu.RAM_ALIAS
        board.run(f"jump(thumb_address + {qemu.RAM_ALIAS - qemu.RAM})")
        with pytest.raises(ToolError, match="not answering"):
            board.run("jump(thumb_address)", timeout=1)


@pytest.mark.parametrize("setup", setups("ram_alias"), ids=str)
def test_built_code_calls_built_code_through_the_alias(setup):
    with holding(setup, {"called": CALLED, "caller": CALLER}) as board:
        board.run("import called, caller, fixtrig")
        assert ask(board, "(fixtrig.hypot(3, 4), called.triple(2))") == (5, 6)
        assert ask(board, "caller.through_a_name(5)") == 45
        assert ask(board, "caller.through_an_argument(called.triple, 5)") == 30
        assert ask(board, "caller.through_a_method(5)") == 60
