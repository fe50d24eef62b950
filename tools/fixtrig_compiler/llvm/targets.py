"""The chips that this back end builds for, by mpy-cross's names."""

from typing import NamedTuple


class Target(NamedTuple):
    """A chip. The first four fields are LLVM's names for it.

    The last two say whether it has an instruction to divide, and one to multiply into 64 bits.
    """

    triple: str
    cpu: str
    features: str = ""
    abi: str = ""
    divides: bool = True
    multiplies_wide: bool = True


# No float is used, so the code for a Cortex-M3 suits every later core.
_ARMV7M = Target("thumbv7m-none-eabi", "cortex-m3", "+strict-align")
TARGETS = {
    "armv6m": Target(
        "thumbv6m-none-eabi",
        "cortex-m0plus",
        "+strict-align",
        divides=False,
        multiplies_wide=False,
    ),
    **dict.fromkeys(("armv7m", "armv7em", "armv7emsp", "armv7emdp"), _ARMV7M),
    "rv32imc": Target("riscv32-unknown-elf", "generic-rv32", "+m,+c,-relax", abi="ilp32"),
}
