"""Corners where MicroPython has ways of its own: subclasses of int, f-strings, dicts and sets."""

import fast_expect
from fast_expect import attempt, raises, refuses, same

from fixtrig.fast import Int32, Int64, fast


class Plain(int):
    def describe(self):
        return "only a method"


class Adding(int):
    def __add__(self, other):
        return 1000


class Heir(Adding):
    pass


class Multiplying(int):
    def __mul__(self, other):
        return 2000

    def __rmul__(self, other):
        return 3000


class Masking(int):
    def __and__(self, other):
        return 1

    def __rshift__(self, other):
        return 2

    def __or__(self, other):
        return 3


@fast
def doubled(x):
    return x * 2


@fast
def next_up(x):
    return x + 1


@fast
def low_byte(x):
    return x & 255


@fast
def halved(x):
    return x >> 1


@fast
def annotated(x: int, wide: Int64):
    return x * 2, x - 1, wide + 1, wide >> 3


def case_a_plain_subclass_of_int_is_its_value():
    for value in (0, 21, -21, 1 << 30, -(1 << 31), 1 << 40):
        x = Plain(value)
        same((doubled(x), next_up(x)), (value * 2, value + 1))
        same((low_byte(x), halved(x)), (value & 255, value >> 1))
    yield annotated(Plain(-9), Plain(1 << 40))


def case_a_subclass_of_int_keeps_its_operators():
    for value in (21, 1 << 40):
        same((next_up(Adding(value)), next_up(Heir(value))), (1000, 1000))
        same(doubled(Multiplying(value)), 2000)
        same((low_byte(Masking(value)), halved(Masking(value))), (1, 2))


def case_a_subclass_of_int_inherits_the_other_operators():
    for kind in (Adding, Heir, Masking):
        for value in (21, -21, 1 << 40):
            same(doubled(kind(value)), value * 2)


@fast
def next_word(x: Int32):
    return x + 1


@fast
def next_double(x: Int64):
    return x + 1


def case_a_promise_makes_a_plain_int_of_a_subclass():
    for function, too_large in (next_word, 1 << 31), (next_double, 1 << 63):
        for kind in (Plain, Adding, Heir):
            refuses(OverflowError, function, kind(too_large))
            if fast_expect.backend != "typed":
                same(function(kind(21)), 22)


# fmt: off
@fast
def self_documenting(x, text):
    return f"{x=}", f"{text=}", f"{x + 1=}", f"{x=:4}", f"a{x=}b{text=}c", f"{text}{text!r}"
# fmt: on


def case_an_f_string_with_an_equals_sign():
    yield self_documenting(5, "five")
    yield self_documenting(-1, [1, "a"])


@fast
def tables(a, b, c):
    return (
        {a: 1, b: 2, c: 3},
        {3: a, 11: b, 7: c, 0: a, 19: b},
        {"x": 1, "why": 2, "z": 3, "w": 4, "vee": 5, "u": 6, "t": 7},
        {a: 1, b: 2, a + 0: 3},
        {1: 0, 9: 0, 17: 0, 25: 0, 2: 0, 10: 0, 18: 0, 26: 0, 33: 0, 41: 0, 100: 0},
    )


@fast
def sets(a, b, c):
    return {a, b, c}, {a, 8, b, 16, c, 0, 24}, {a, b, a + 0}, {a, True, c}


@fast
def constant_sets():
    return {5, 10, 15, 20, 0}, {"x", "why", "z", "w"}, {1, 9, 17, 25, 2, 10, 18, 26, 33, 41, 100}


KEYS = (1, 2, 3), (3, 6, 9), (16, 8, 0), (-1, 100, 7)


def case_the_order_within_a_dict():
    for keys in KEYS:
        yield [list(table.items()) for table in tables(*keys)]


def case_the_order_within_a_set():
    for keys in KEYS:
        yield [list(items) for items in sets(*keys)]


def case_the_order_within_a_constant_set_on_a_board():
    yield [list(items) for items in constant_sets()]


@fast
def noted_dict(note, key):
    return {note(1): note(2), note(key): note(4), note(5): note(6)}


@fast
def noted_set(note, key):
    return {note(1), note(key), note(3)}


def order_of_evaluation(function, key):
    log = []

    def note(value):
        log.append(value)
        return value

    return attempt(function, note, key), log


def case_the_order_in_which_a_literal_is_evaluated():
    yield order_of_evaluation(noted_dict, 3), order_of_evaluation(noted_set, 2)


def case_how_far_a_literal_gets_with_an_unhashable_key_on_a_board():
    yield order_of_evaluation(noted_dict, []), order_of_evaluation(noted_set, [])


@fast
def keywords(a, b=2, c=3):
    return a, b, c


class Keyed:
    @fast
    def method(self, a, b=2, c=3):
        return a, b, c


def case_a_keyword_given_twice():
    for function in (keywords, Keyed().method):
        raises(TypeError, lambda f=function: f(1, b=5, **{"b": 6}))
        raises(TypeError, lambda f=function: f(a=1, **{"a": 1}))
        raises(TypeError, lambda f=function: f(1, **{"c": 5}, **{"c": 6}))
        raises(TypeError, lambda f=function: f(1, **{"a": 6}))
        yield function(1, c=5, **{"b": 6})
