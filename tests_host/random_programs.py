"""Hypothesis strategies for modules over the whole language, and arguments for them."""

import functools
import re
from typing import NamedTuple
from unittest import mock

from hypothesis import HealthCheck, given, seed, settings, strategies
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants

from tests_host.inputs import words
from tests_host.random_forms import ENDS, GRAMMARS, LONG_LOOPS, STARTS, WORDS, Level

# on_board/fast_trials.py makes the arguments, and rebinds and overrides what is here.
HEADER = """
import fixtrig
from fixtrig import *
from fixtrig import atan2 as bearing, doom, fixed
from fixtrig.fast import *
from fixtrig.fixed import div, lerp, mul, muldiv, mulq
from fixtrig.powers import exp, exp2, log2, pow

_WIDTH = const(12)
BIG = const(0x9E3779B9)
THIRD: Final = div(1, 3)
GAIN = 7
counter = 0

@fast
def clamp(v: int, limit):
    if v > limit:
        return limit
    if v < -limit:
        return -limit
    return v

@fast
def both(v, w: int):
    if w & 1:
        if v > w:
            return (v >> 1) - (w >> 1), None
        w -= 1
    return w, v

@fast
def poke(target: Int16Array, at: int, v: int):
    target[at] = (v & 0xFFF) - 99

@fast
def search(v: int, step: int = 3):
    for i in range(0, 9, step):
        if (v >> i) & 1:
            return i

class Base:
    v, k = 5, 3

    @fast
    def scale(self, v: int):
        return (v >> 4) * self.k
"""
_GATHER = """
@fast
def gather(first, *rest, last=1, **others):
    for item in rest:
        first ^= item
    return first + last + len(others)
"""
_VECTOR = """
@fast
class Vec:
    def __init__(self, p, q=1):
        self.p = p
        self.q = q

    @property
    def mixed(self):
        return self.p ^ self.q

    @mixed.setter
    def mixed(self, value):
        self.q = value ^ self.p

    def __add__(self, other):
        return Vec(self.p + other.p, self.q + other.q) if isinstance(other, Vec) else other

    def __lt__(self, other):
        return self.p < other.p

    def __getitem__(self, key):
        row, column = key
        return self.p if row > column else self.q

    def __call__(self, value):
        self.p ^= value
        return self.p >> 1
"""
# A const counts only for the text after it, so `f` may use these names for its own variables.
FOOTER = """
LATE = const(21)
_LATER = const(-4)
LAST: Final = 77
"""
# What a variable may be named instead, if the function has no other use for the name.
_SHADOWED = [
    *["LATE", "_LATER", "LAST", "THIRD", "GAIN", "clamp", "ONE", "TURN"],
    *["sin", "mul", "hypot", "bearing", "fixed", "len", "abs", "min", "range", "sum"],
]
_VARIABLES = ["x", "y", "z", "a", "b", "w", "g", "m", "t", "n", "h", "i", "k", "u8", "s16", "data"]
PARAMETERS = [
    "a: int",
    "b: int",
    "w: Int64",
    "n: Int32",
    "mixed",  # a list of small ints, but for one that may be anything
    "g",  # an int of any size
    "c",  # anything
    "o",
    "u8: Uint8Array",
    "s16: Int16Array",
    "u16: Uint16Array",
    "s32: Int32Array",
    "s8: Int8Array",
    "u32: Uint32Array",
    "data: bytearray",  # or not
]
KINDS_OF_SELF = 6
CALLS = 8  # of each function
# Half of the programs keep to what viper builds.
_LEVELS = [Level.INTEGERS, Level.OBJECTS, Level.OBJECTS, Level.CONTROL, Level.CONTROL]
_LEVELS += [Level.GENERATOR]

_doubles = strategies.sampled_from(
    [
        sign * (1 << bits) - less
        for bits in (31, 32, 62, 63)
        for sign in (1, -1)
        for less in (0, 1)
        if -(1 << 63) <= sign * (1 << bits) - less < 1 << 63
    ]
) | strategies.integers(-(1 << 63), (1 << 63) - 1)
_numbers = strategies.integers(-4, 9) | words | words.map(lambda word: word >> 8)
_LITERALS = {
    "K": _numbers.map("({})".format) | strategies.sampled_from(["ONE", "(TURN // 3)", "255"]),
    "J": _doubles.map("({})".format),
    "Q": strategies.integers(0, 30).map(str),
}


def _fill(draw, level, form, depth):
    return re.sub(r"\$([A-Z])", lambda found: draw(_expressions(level, found[1], depth)), form)


@functools.cache
@strategies.composite
def _expressions(draw, level, sort, depth):
    if sort in _LITERALS:
        return draw(_LITERALS[sort])
    leaves, branches = GRAMMARS[level].sorts[sort]
    goes_deeper = branches and depth > 0 and (sort == "R" or draw(strategies.integers(0, 4)))
    form = draw(strategies.sampled_from(branches if goes_deeper else leaves))
    is_another_sort = form in ("$R", "$S", "$N", "$W", "$X", "$F")
    return _fill(draw, level, form, depth if is_another_sort else depth - 1)


def _indented(lines, margin="    "):
    return [margin + line for line in lines]


@functools.cache
def _blocks(level, depth, in_loop, least=1):
    some = strategies.lists(_statements(level, depth, in_loop), min_size=least, max_size=3)
    return some.map(lambda statements: [line for lines in statements for line in lines])


@strategies.composite
def _jumps(draw, level, in_loop):
    jumps = ["return $V", "if y & 7 == 5: raise KeyError($N)"]
    if in_loop:
        jumps += ["break", "continue"] * 3
    form = f"if $C:\n    {draw(strategies.sampled_from(jumps))}"
    return _fill(draw, level, form, 1).split("\n")


@strategies.composite
def _statements(draw, level, depth, in_loop):
    grammar = GRAMMARS[level]
    first, second = draw(strategies.permutations(WORDS))[:2]
    names = {"$a": first, "$b": second, "$r": f"round{depth}"}

    def filled(form, depth):
        text = _fill(draw, level, form, depth)
        return re.sub(r"\$[a-z]", lambda found: names[found[0]], text)

    shape = draw(strategies.sampled_from(["simple"] * 12 + ["block"] * 7 + ["jump"]))
    if shape == "jump":
        return draw(_jumps(level, in_loop))
    if shape == "simple" or depth == 0:
        return [filled(draw(strategies.sampled_from(grammar.statements)), 2)]

    template = draw(strategies.sampled_from(grammar.blocks))
    lines, loop_margin = [], None
    for line in template.split("\n"):
        text = line.lstrip()
        margin = line.removesuffix(text)
        if loop_margin is not None and len(margin) <= len(loop_margin):
            loop_margin = None
        may_break = in_loop or loop_margin is not None
        if text == "BODY":
            lines += _indented(draw(_blocks(level, depth - 1, may_break)), margin)
        elif text == "STEP":
            lines += _indented(draw(_statements(level, 0, may_break)), margin)
        elif text == "JUMP":
            lines += _indented(draw(_jumps(level, may_break)), margin)
        else:
            lines.append(filled(line, 1))
        if loop_margin is None and text.startswith(("for ", "while ")):
            loop_margin = margin
    takes_else = loop_margin == "" or template.startswith("if ")
    if takes_else and draw(strategies.integers(0, 3)) == 3:
        lines += ["else:", *_indented(draw(_blocks(level, depth - 1, in_loop)))]
    return lines


def _shadowing(draw, text):
    """The function's text, with some of its variables named as things outside it are."""
    for variable in draw(strategies.lists(strategies.sampled_from(_VARIABLES), max_size=6)):
        unused = [name for name in _SHADOWED if not re.search(rf"\b{name}\b", text)]
        if unused:
            name = draw(strategies.sampled_from(unused))
            text = re.sub(rf"(?<![\w.]){variable}\b", name, text)
    return text


class Program(NamedTuple):
    """A module's source, and the arguments of fast_trials.outcome for each call to try."""

    source: str
    rows: list

    def __repr__(self):
        return f"# HEADER{self.source.removeprefix(HEADER)}\n# rows: {self.rows}"

    def without_floats(self):
        """For firmware that has none, and so cannot import a module with one."""
        source = re.sub(r"\b(\d+)\.\d+(e\d+)?", r"\1", self.source)
        return self._replace(source=re.sub(r" /(=? )", r" //\1", source).replace("** -1", "** 1"))


def _arguments(level):
    """A string is the name of a value: see `World.odd` in fast_trials.py."""
    longs = strategies.sampled_from([1 << 30, 1 << 31, -(1 << 32), 1 << 64])
    if level == Level.INTEGERS:
        odd = longs
    else:
        names = ["logged", "float", "true", "logged", "float", "false", "heir", "loud"]
        odd = longs | strategies.sampled_from(names) | strategies.sampled_from([*names, "text"])
    usually_a_word = strategies.integers(0, 11).flatmap(lambda n: odd if n == 11 else _numbers)
    return strategies.tuples(
        usually_a_word,
        usually_a_word,
        _numbers | _doubles,
        _numbers | _doubles | strategies.integers(-(1 << 100), 1 << 100),
        strategies.sampled_from([0, 1, -5, 9, 1 << 30, 1 << 64, None, "text"]) | odd,
        _numbers,
        strategies.integers(0, KINDS_OF_SELF - 1),
    )


def _parameters(draw, level):
    """In any order, since the first get registers."""
    parameters = list(draw(strategies.permutations(PARAMETERS)))
    if level > Level.INTEGERS:  # with no promise, a store that does not fit is the firmware's
        for at in draw(strategies.sets(strategies.integers(0, len(parameters) - 1), max_size=4)):
            parameters[at] = parameters[at].partition(":")[0]
    return parameters


@strategies.composite
def programs(draw, depth=2, parts=3, highest=Level.GENERATOR):
    """A function or a method `f`, in so many parts, with blocks nested so deep."""
    level = draw(strategies.sampled_from([level for level in _LEVELS if level <= highest]))
    is_method = draw(strategies.booleans())
    parameters = _parameters(draw, level)
    names = [parameter.partition(":")[0] for parameter in parameters]
    body = ["global counter", draw(strategies.sampled_from(STARTS)), "m = c; h = b"]
    body.append("t: Int64 = n")
    for _ in range(parts):  # one list would seldom be long, or else could not shrink
        body += draw(_blocks(level, depth, False, least=0))
    if draw(strategies.integers(0, 3)) == 3:
        body.append(draw(strategies.sampled_from(LONG_LOOPS)))
    if level == Level.GENERATOR:
        body.append("yield x, h")
    body.append(_fill(draw, level, draw(strategies.sampled_from(ENDS)), 2))
    if any("**options" in line for line in body):
        parameters += ["*more", "**options"]
    lines = ["@fast", f"def f(self, {', '.join(parameters)}):", *_indented(body)]
    if is_method:
        text = "\n".join(["class Part(Base):", *_indented(lines)])
    else:
        text = "\n".join(["class Part(Base): pass", *lines])
        text = text.replace("super().scale(", "Base.scale(self, ")
    if "**options" in text:
        names += ["*", "**"]
    helpers = _GATHER if "gather(" in text else ""  # or else each program would wait for its build
    if "Vec(" in text:
        helpers += _VECTOR
    rows = draw(strategies.lists(_arguments(level), min_size=CALLS, max_size=CALLS))
    source = f"{HEADER}{helpers}\n{_shadowing(draw, text)}\n{FOOTER}"
    return Program(source, [[" ".join(names), *row] for row in rows])


def for_each_program(test, number, count, **sizes):
    """Call `test` with so many programs from that seed. Hypothesis shrinks one that fails."""

    @seed(number)
    @settings(
        max_examples=count + 2,  # the first two are next to empty
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    @given(programs(**sizes))
    def run(program):
        test(program)

    # Hypothesis would also draw on the constants of whichever modules are loaded, and so a seed
    # would give other programs after any edit.
    with mock.patch.object(providers, "_get_local_constants", Constants):
        run()
