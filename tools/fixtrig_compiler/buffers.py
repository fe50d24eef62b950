"""The kinds of buffer that an annotation can name."""

from typing import NamedTuple

from fixtrig_compiler.ranges import Range, signed


class BufferType(NamedTuple):
    """A buffer's annotation, such as `Int16Array`, whose items each have `bits` bits.

    `codes` has the type codes of the arrays that fit it, where their items are of that size.
    """

    name: str
    bits: int
    codes: str

    @property
    def is_signed(self) -> bool:
        """Whether an item may be negative."""
        return self.codes.islower()

    @property
    def items(self) -> Range:
        """The range of values that an item can hold."""
        return signed(self.bits) if self.is_signed else Range(0, (1 << self.bits) - 1)


BUFFER_TYPES = {
    f"fixtrig.fast.{kind.name}": kind
    for kind in (
        BufferType("Int8Array", 8, "b"),
        BufferType("Uint8Array", 8, "B"),
        BufferType("Int16Array", 16, "h"),
        BufferType("Uint16Array", 16, "H"),
        BufferType("Int32Array", 32, "il"),
        BufferType("Uint32Array", 32, "IL"),
    )
}
