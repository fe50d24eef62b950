"""The products and quotients that a chip has no instruction for."""

from fixtrig_compiler.llvm.runtime import layout
from fixtrig_compiler.llvm.runtime.firmware import firmware
from fixtrig_compiler.llvm.runtime.primitives import (
    divide,
    invoke,
    likely,
    load,
    load_item,
    long,
    rare,
    setting,
    shared,
    shared_state,
    store_item,
    uint,
)
from fixtrig_compiler.llvm.runtime.settings import Setting

_LOW_HALF = 0xFFFF
_SHORT_BIAS = 0x8000  # it moves the signed 16-bit numbers to the unsigned ones
_SIGN_BIT = -1 << 63  # of a long
_SHORT_DIVISOR_BITS = 15  # so that a remainder and 16 more bits fit a signed word

# The RP2040's divider, in its SIO block at 0xD0000000. The state has that address, shifted so that
# it is a small int, or 0 on any other chip.
_DIVIDER_SHIFT = 28
DIVIDER = "0xD if 'with RP2040' in str(__import__('sys').implementation) else 0"
_DIVIDEND, _DIVISOR, _QUOTIENT, _STATUS = 0x60, 0x64, 0x70, 0x78  # unsigned
_READY, _DIRTY = 1, 2  # bits of the status


def _joined(high: int, low: int) -> long:
    return (long(high) << 32) | long(uint(low))


def _is_word(value: long) -> bool:
    return int(value >> 32) == (int(value) >> 31)


def wide_product(a: int, b: int) -> long:
    """The 64-bit product of two words.

    It multiplies by halves. Each sum is within ±2^31: the largest is 2^15 * 65535 + 65535.
    """
    if setting(Setting.MULTIPLIES_WIDE):
        return long(a) * long(b)
    low = (a & _LOW_HALF) * (b & _LOW_HALF)
    middle = (a >> 16) * (b & _LOW_HALF) + int(uint(low) >> 16)
    other = (b >> 16) * (a & _LOW_HALF) + (middle & _LOW_HALF)
    return _joined((a >> 16) * (b >> 16) + (middle >> 16) + (other >> 16), a * b)


def short_product(a: int, b: int) -> long:
    """The 64-bit product of a word and a `b` that fits 16 bits, signed."""
    return _joined(((a >> 16) * b + (((a & _LOW_HALF) * b) >> 16)) >> 16, a * b)


@shared
def shared_product(a: int, b: int) -> long:
    """The 64-bit product of two words, as a call, where inlining would take too many bytes."""
    return wide_product(a, b)


@shared
def word_product_fits(a: int, b: int) -> bool:
    """Whether the product of any two words fits a word."""
    return _is_word(wide_product(a, b))


def checked_word_product(a: int, b: int) -> tuple[int, bool]:
    """The product of two words, and whether it fits. There is a fast path for 16-bit factors."""
    if ((a + _SHORT_BIAS) | (b + _SHORT_BIAS)) >> 16:  # one of them does not fit 16 bits
        return a * b, word_product_fits(a, b)
    return a * b, True


@shared
def _checked_long_product(a: long, b: long) -> tuple[long, bool]:
    if _is_word(b):
        a, b = b, a
    if _is_word(a):  # b's low word is taken as signed, so its high word takes a carry
        low = shared_product(int(a), int(b))
        high = shared_product(int(a), int(b >> 32)) + (low >> 32) + (a if int(b) < 0 else long(0))
        return _joined(int(high), int(low)), _is_word(high)
    # Each factor is 2^31 or more in size. So for the product to fit, each is at most 2^32.
    a_size = -a if a < 0 else a
    b_size = -b if b < 0 else b
    if ((a_size - 1) | (b_size - 1)) >> 32:
        return a, False
    product = a * b  # which is from 2^62 to 2^64 in size, and so has the wrong sign if it wraps
    return product, product != 0 and (product ^ a ^ b) >= 0


@shared
def checked_product(a: long, b: long) -> tuple[long, bool]:
    """The product of two longs, and whether it fits 64 bits."""
    if _is_word(a) and _is_word(b):
        return shared_product(int(a), int(b)), True
    product, fits = _checked_long_product(a, b)
    return product, fits


@shared
def _long_shifted_right(a: long, count: int) -> long:
    return shift_right(a, count)


def shifted_right(a: long, count: int) -> long:
    """a >> count, for a count from 0 to 63. On a 32-bit chip the whole shift is a call."""
    if _is_word(a):
        return long(int(a) >> (count if count < 31 else 31))
    return _long_shifted_right(a, count)


@shared
def divide_by_a_call(a: int, b: int) -> int:
    """a // b, on a chip with no instruction for it.

    An RP2040 has a divider, which the firmware reaches only through several calls. If that is
    dirty then we have interrupted its user, and the firmware knows how to save its state. The
    result is checked, in case some interrupt has used the divider and not done that.
    """
    divider = load(32, shared_state() + setting(Setting.DIVIDER)) >> 1 << _DIVIDER_SHIFT
    if likely(divider != 0 and (a | b) >= 0 and not (load_item(32, divider + _STATUS) & _DIRTY)):
        store_item(32, divider + _DIVIDEND, a)
        store_item(32, divider + _DIVISOR, b)
        while not (load_item(32, divider + _STATUS) & _READY):
            pass
        result = load_item(32, divider + _QUOTIENT)  # which clears the dirty flag
        if likely(uint(a - result * b) < uint(b)):
            return result
    return invoke(firmware(layout.FLOOR_DIVIDE), a, b)


def quotient(a: int, b: int) -> int:
    """a // b, for words that do not differ in sign. A chip with no instruction takes any."""
    return divide(a, b) if setting(Setting.DIVIDES) else divide_by_a_call(a, b)


def floor_by_positive(a: int, b: int) -> int:
    """a // b, for a b above 0. For a negative a, that is ~(~a // b)."""
    return quotient(a ^ (a >> 31), b) ^ (a >> 31)


@rare
def _floor_by_negative(a: int, b: int) -> int:
    if b == -1:
        return -a
    if a > 1:
        return ~quotient(1 - a, b)
    if a == 1:
        return -1
    return quotient(a, b) if a else 0


def floor(a: int, b: int) -> int:
    """a // b, for any b but 0. It wraps for -2^31 // -1."""
    return floor_by_positive(a, b) if b > 0 else _floor_by_negative(a, b)


def remainder(a: int, b: int) -> int:
    """a % b, for any b but 0. The fast path is for an `a` that is already from 0 to under b."""
    return a if (0 <= a and a < b) else (a - floor(a, b) * b)


def _by_a_word(high: int, low: int, divisor: int) -> long:
    """A number under 2^63, over a divisor under 2^31. The low word goes by halves, or by bits."""
    whole = quotient(high, divisor)
    rest = uint(high - whole * divisor)
    if not (divisor >> _SHORT_DIVISOR_BITS):
        part = int((rest << 16) | (uint(low) >> 16))
        middle = quotient(part, divisor)
        part = ((part - middle * divisor) << 16) | (low & _LOW_HALF)
        return _joined(whole, (middle << 16) | quotient(part, divisor))
    count = 32
    while count:
        rest = rest + rest + (uint(low) >> 31)
        low += low
        if rest >= uint(divisor):
            rest -= divisor
            low += 1
        count -= 1
    return _joined(whole, low)


def _by_a_long(bits: long, divisor: long) -> long:
    """Of magnitudes up to 2^63. A divisor from 2^31 up leaves at most 33 bits to find."""
    rest = long(0)
    count = 64
    if bits >= 0:
        rest = bits >> 32
        bits <<= 32
        count = 32
    while count:
        rest = rest + rest + long(bits < 0)
        bits += bits
        if rest - divisor >= 0:  # they differ by under 2^63, though either may be past it
            rest -= divisor
            bits += 1
        count -= 1
    return bits


@shared
def _long_division(a: long, b: long) -> long:
    """a // b. Where the signs differ, that is ~((|a| - 1) // |b|)."""
    is_negative = a != 0 and (a ^ b) < 0
    bits = (-a if a < 0 else a) - long(is_negative)
    divisor = -b if b < 0 else b
    if bits >= 0 and not (divisor >> 31):
        bits = _by_a_word(int(bits >> 32), int(bits), int(divisor))
    else:
        bits = _by_a_long(bits, divisor)
    return ~bits if is_negative else bits


@shared
def long_floor(a: long, b: long) -> long:
    """a // b, for any b but 0. It wraps for -2^63 // -1."""
    if _is_word(a) and _is_word(b) and int(b) > 0:
        return long(floor_by_positive(int(a), int(b)))
    return _long_division(a, b)


def long_floor_by_word(a: long, b: long) -> long:
    """a // b, for a b that is a word above 0, with a fast path for an `a` that is a word too."""
    return long(floor_by_positive(int(a), int(b))) if _is_word(a) else long_floor(a, b)


@shared
def long_remainder(a: long, b: long) -> long:
    """a % b, for any b but 0, with a fast path for words."""
    if _is_word(a) and _is_word(b):
        return long(remainder(int(a), int(b)))
    return a - long_floor(a, b) * b


# LLVM calls these by name where it needs them. They may not use the state. A shift by 32 is not
# defined for a word, so the shifts move the bits that cross between words in two steps.


def multiply(a: long, b: long) -> long:
    """The low 64 bits of a product. A low word is signed here, so its high word takes a carry."""
    a_high = int(a >> 32) - (int(a) >> 31)
    b_high = int(b >> 32) - (int(b) >> 31)
    return wide_product(int(a), int(b)) + (long(a_high * int(b) + b_high * int(a)) << 32)


def shift_left(a: long, count: int) -> long:
    """a << count, for a count from 0 to 63."""
    if count & 32:
        return _joined(int(a) << (count & 31), 0)
    return _joined((int(a >> 32) << count) | int((uint(a) >> 1) >> (31 - count)), int(a) << count)


def shift_right(a: long, count: int) -> long:
    """a >> count, for a count from 0 to 63, keeping the sign."""
    high = int(a >> 32)
    if count & 32:
        return long(high >> (count & 31))
    return _joined(high >> count, int(uint(a) >> count) | ((high << 1) << (31 - count)))


def shift_right_unsigned(a: long, count: int) -> long:
    """a >> count, for a count from 0 to 63, bringing in zeros."""
    high = uint(a >> 32)
    if count & 32:
        return long(high >> (count & 31))
    return _joined(high >> count, int(uint(a) >> count) | ((high << 1) << (31 - count)))


def unsigned_long_quotient(a: long, b: long) -> long:
    """a // b, with both taken as unsigned. LLVM divides like this to count a loop's rounds."""
    rest = long(0)
    count = 64
    while count:
        rest = rest + rest + long(a < 0)
        a += a
        if (rest ^ _SIGN_BIT) >= (b ^ _SIGN_BIT):  # this compares them as unsigned
            rest -= b
            a += 1
        count -= 1
    return a


def unsigned_long_remainder(a: long, b: long) -> long:
    """a % b, with both taken as unsigned."""
    return a - multiply(unsigned_long_quotient(a, b), b)


def unsigned_quotient(a: uint, b: uint) -> int:
    """a // b, for unsigned words."""
    rest = long(0)
    count = 32
    while count:
        rest = rest + rest + long(a >> 31)
        a <<= 1
        if rest >= long(b):
            rest -= long(b)
            a += 1
        count -= 1
    return int(a)


def unsigned_remainder(a: uint, b: uint) -> int:
    """a % b, for unsigned words."""
    return int(a) - unsigned_quotient(a, b) * int(b)
