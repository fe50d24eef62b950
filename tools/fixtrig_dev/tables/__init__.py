"""The tables that only lib/ has. Each public function of each module here makes one, as source.

`# generated: doom_sine` is filled by the function `doom_sine`. A table stands in the module that
reads it, because a viper function reaches a constant of its own module much faster than a global.
"""

from collections.abc import Iterable

_BYTES_PER_LINE = 22
_WORDS_PER_LINE = 7


def bytes_constant(name: str, values: Iterable[int], size: int) -> list[str]:
    """A `const` of bytes that holds unsigned values, little-endian, in `size` bytes each."""
    data = b"".join(value.to_bytes(size, "little") for value in values)
    rows = (data[at : at + _BYTES_PER_LINE] for at in range(0, len(data), _BYTES_PER_LINE))
    literals = ['    b"' + "".join(f"\\x{byte:02x}" for byte in row) + '"' for row in rows]
    return [f"{name} = const(", *literals, ")"]


def thumb_words(values: Iterable[int]) -> list[str]:
    """Unsigned 32-bit values, as data within an assembler function."""
    words = [f"0x{value:08X}" for value in values]
    rows = (words[at : at + _WORDS_PER_LINE] for at in range(0, len(words), _WORDS_PER_LINE))
    return [f"data(4, {', '.join(row)})" for row in rows]
