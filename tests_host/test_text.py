from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction

import pytest
from hypothesis import given, settings, strategies

from fixtrig import MAX, ONE
from fixtrig.text import from_str, to_str
from tests_host.exact import nearest
from tests_host.inputs import INT_MAX, INT_MIN, rows, words


@settings(max_examples=500)
@given(words, strategies.integers(0, 20))
def test_to_str_is_correctly_rounded(a, digits):
    with localcontext(prec=50):
        rounded = (Decimal(a) / ONE).quantize(Decimal(10) ** -digits, ROUND_HALF_UP)
        assert to_str(a, digits) == f"{rounded + 0:f}"  # adding 0 takes the sign off a zero


def test_to_str_carries_and_breaks_ties_away_from_zero():
    assert to_str(10 * ONE - 1, 3) == "10.000"
    assert [to_str(a, 0) for a in (ONE // 2, -ONE // 2, -1)] == ["1", "-1", "0"]


def test_round_trip():
    for a in [*range(ONE), *(a for (a,) in rows(1, 5000) if abs(a) <= MAX)]:
        assert from_str(to_str(a)) == a


@settings(max_examples=300)
@given(strategies.from_regex(r"[ \t]?[+-]?0?[0-9]{0,4}\.[0-9]{1,24}[ \r\n]?", fullmatch=True))
def test_from_str_is_correctly_rounded(text):
    true = Fraction(text.strip()) * ONE
    assert from_str(text) == from_str(text.encode()) == nearest(true.numerator, true.denominator)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("5", 5 * ONE),
        ("5.", 5 * ONE),
        (" +.5\r\n", ONE // 2),
        (bytearray(b"-1.25"), -81920),
        ("-0", 0),
        ("0" * 40 + "1", ONE),
        ("0.00000762939453125", 1),  # half an LSB exactly
        ("-0.00000762939453125", -1),
        ("0.00000762939453124999999", 0),
        ("16383.99998", MAX),
    ],
)
def test_from_str_takes(text, value):
    assert from_str(text) == value


@pytest.mark.parametrize(
    "text",
    [
        *("", " ", ".", "-", "+.", "--1", "- 1", "1 2", "1,5", "1.2.3", "1.-2", "1e3", "1_000"),
        *("nan", "inf", "0x10", "16384", "-16384", "16383.999999", "9" * 30, "1\0", b"1,5"),
        *("1°", "\N{ARABIC-INDIC DIGIT THREE}", "1.5\N{NO-BREAK SPACE}"),
    ],
)
def test_from_str_quotes_what_it_refuses(text):
    with pytest.raises(ValueError, match="plain decimal") as refusal:
        from_str(text)
    assert repr(text) in str(refusal.value)


@pytest.mark.parametrize("value", [1, 1.5, None, ["1"]])
def test_from_str_takes_only_text(value):
    with pytest.raises(TypeError):
        from_str(value)


def test_negative_digits():
    with pytest.raises(ValueError, match="digits"):
        to_str(ONE, -1)


scales = strategies.sampled_from(
    [1, 7, 10, 10_000, 1 << 28, INT_MAX // 10, INT_MAX // 10 + 1, 10**9, 1 << 30, INT_MAX]
) | words.map(lambda word: min(abs(word), INT_MAX) or 1)


def decimal(numerator, denominator, digits):
    """The ratio, rounded to this many places, with no negative zero."""
    with localcontext(prec=60):
        return f"{Decimal(nearest(numerator * 10**digits, denominator)).scaleb(-digits):f}"


@settings(max_examples=500)
@given(words, strategies.integers(0, 14), scales)
def test_to_str_at_any_scale(a, digits, scale):
    assert to_str(a, digits, scale) == decimal(a, scale, digits)


@settings(max_examples=500)
@given(words, strategies.integers(-10, 10), strategies.integers(0, 14), scales)
def test_from_str_at_any_scale_on_ties_and_either_side_of_the_limit(near, tenths, digits, scale):
    text = decimal(10 * near + tenths, 10 * scale, digits)
    true = nearest(*(Fraction(text) * scale).as_integer_ratio())
    if abs(true) <= MAX if scale == ONE else INT_MIN <= true <= INT_MAX:
        assert from_str(text, scale) == true
    else:
        with pytest.raises(ValueError, match="plain decimal"):
            from_str(text, scale)


def test_round_trip_at_every_pair_of_extremes():
    for a, scale in rows(2, 500):
        if scale > 0 and scale != ONE:
            assert from_str(to_str(a, len(str(scale - 1)), scale), scale) == a


def test_a_decimal_wider_than_a_fixed():
    assert from_str("17912.3456", 10000) == from_str(b"17912.3456", scale=10000) == 179123456
    assert to_str(179123456, digits=4, scale=10000) == "17912.3456"


@pytest.mark.parametrize("scale", [1, 3, 10_000, 1 << 30, INT_MAX])
def test_the_limit_is_32_bits_at_other_scales(scale):
    for fits in (INT_MIN, INT_MAX):
        assert from_str(decimal(fits, scale, 12), scale) == fits
    for past in (INT_MIN - 1, INT_MAX + 1, INT_MAX + 3, 1 << 32, (1 << 32) + 5, 10**30):
        with pytest.raises(ValueError, match="fits 32 bits"):
            from_str(decimal(past, scale, 12), scale)


@pytest.mark.parametrize(
    ("scale", "error"), [(0, ValueError), (-10, ValueError), (1e4, TypeError)]
)
def test_a_bad_scale(scale, error):
    with pytest.raises(error, match="scale"):
        from_str("1.5", scale)
    with pytest.raises(error, match="scale"):
        to_str(15, scale=scale)
