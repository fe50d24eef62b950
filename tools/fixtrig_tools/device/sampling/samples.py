"""What the sampler gives to the command."""

from enum import Enum
from typing import NamedTuple


class Activity(Enum):
    """A frame in which the firmware does something that is no one function's work."""

    COLLECTING = "collecting"
    SLEEPING = "sleeping"


class Operand(Enum):
    """Why machine code asked the firmware to apply an operator."""

    FLOAT = "a float"
    LONG_INT = "a long int"
    OBJECT = "an object's operator"


class Interpreted(NamedTuple):
    """A frame of bytecode. `file` and `name` are as a traceback gives them."""

    file: str
    name: str
    line: int


# Its innermost frame is first. An int is the address of an instruction in RAM, which may be built
# code, or the library's, or the firmware's.
Stack = tuple[Interpreted | Activity | int, ...]


class Samples(NamedTuple):
    """The seconds, the bytes allocated and the count of slow operators, for each stack.

    Only the stacks of `seconds` go on past their first `Interpreted`. `ram` is as the program left
    it, and starts at `ram_address`.
    """

    seconds: dict[Stack, float]
    allocated: dict[Stack, int]
    operators: dict[tuple[Operand, Stack], int]
    ram: bytes
    ram_address: int
