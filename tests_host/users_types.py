"""What mypy and pyright must accept of `fixtrig.fast`, and refuse. Only `make lint` reads this."""

# pyright: reportUnnecessaryTypeIgnoreComment=true

from array import array

from fixtrig.fast import Final, Int8Array, Int32, Int64, Uint8Array, Uint32Array, const, fast

SHIFT = const(3)
GAIN: Final = 5
NAMES: Final[tuple[str, ...]] = ("a",)


@fast
def copy(out: Uint8Array, source: Uint8Array, signed: Int8Array, wide: Uint32Array) -> int:
    total: Int64 = 0
    for i, item in enumerate(source):
        scaled: Int32 = item * GAIN
        out[i] = scaled >> SHIFT
        wide[i] += signed[i]
        total += out[i]
    return total


copy(bytearray(1), b"a", array("b", [0]), memoryview(array("I", [0])))
copy(bytearray(1), b"a", [0], array("I", [0]))  # type: ignore[arg-type]
