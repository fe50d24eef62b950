from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction

import pytest
from hypothesis import given, settings, strategies

from fixtrig import MAX, ONE
from fixtrig.text import from_str, to_str
from tests_host.exact import nearest
from tests_host.inputs import rows, words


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
