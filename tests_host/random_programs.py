"""Hypothesis strategies for modules over the whole language of @fast, and arguments for them.

A form is Python in which `$` and a letter stand for an expression of one of the SORTS. Python has
no `$`, so none can be left in. Most forms keep to their sort's size, so that most calls return.
Each list of forms starts with its simplest, which is what a failure shrinks to.
"""

import functools
import re
from typing import NamedTuple

from hypothesis import HealthCheck, given, seed, settings, strategies

from tests_host.inputs import words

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
_VARIABLES = ["x", "y", "z", "a", "b", "w", "g", "m", "t", "i", "k", "u8", "s16", "data"]
PARAMETERS = [
    "a: int",
    "b: int",
    "w: Int64",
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


def _forms(text, times=1):
    """Forms that are set apart by line ends or by three spaces."""
    return re.split(r"\n *| {3,}", text.strip()) * times


_WORDS = _forms("x   y   z   a   b")
_LIBRARY = """
    sin($A)   cos($A)   tan($A)   fixtrig.wrap($A)   angle_diff($A, $A)   polar_x($N, $A)
    polar_y($N, $A)   bearing($N, $N)   atan($N)   asin($N)   acos($N)   hypot($N, $N)
    from_degrees($N)   to_degrees($N)   from_steps($N, $P)   to_steps($N, $P)   from_radians($N)
    to_radians($N)   mul($N, $N)   mul($S, $N)   mul($N, sin($A))   mul($K, $N)   div($N, $D)
    muldiv($N, $N, $D)   lerp($N, $N, $N)   mulq($N, $N, $Q)   mulq(x, x, $Q)   mulq($N, $K, $Q)
    fixed.sqrt($P)   fixed.to_int($N)   fixed.from_int($N)   doom.fixed_mul($N, $N)
    doom.fixed_div($N, $D)   exp($N)   exp2($N)   log2($P)   pow($P, $N)   fixtrig.powers.log($P)
    fixtrig.powers.log10($P)
"""
# Each may raise. `$R` is one of these.
_RISKS = """
    ($N + $N)   ($N - $N)   ($N * $N)   ($S * $N)   ($N // ($N + 1))   ($N % ($N - 1))   w
    ($N << (y & 7))   ($N >> (x + 9) % 40 - 2)   ($S << b % 70)   ($S ** (z & 7))   ($W >> 20)   g
    ($W * $S >> 40)   ($W + $W >> 33)   ($W // $D)   (c + 0)   u32[$I]   u8[a & 7]   s16[5]
    o.items[z % 9 - 3]   data[(y + 6) % 12 - 6]   div($N, $N)   log2($N & 15)
    from_steps($N, ~$N & 7)   clamp($N, $N)   max(k for k in range(~$N % 9))   mul($W, $N)
    (-$N)   abs($N)   (self.gone if x & 3 == 3 else x)   mulq($N, $N, $N & 31)
"""
# Each sort's forms that end there, and those that go deeper.
SORTS = {
    # A number within 32 bits
    "N": (
        _WORDS * 3 + _forms("$K   $K   $K   $S   $S   o.p   self.v   counter   s32[$I]"),
        _forms(_LIBRARY)
        + _forms("$S   ($N & $N)   ($N | $N)   ($N ^ $N)   ($S + $S)   ($S - $S)", 4)
        + _forms(
            """
            (($N >> 1) + ($N >> 2))   (($N >> 1) - $S)   ($S * $S)   ($N // $P)   ($N % $D)   (~$N)
            ($N >> $Q)   ($N >> (y & 63))   ($S << (z & 15))   ($X & 0x7FFFFFFF)   ($W >> 32)   $R
            ($W % $D)   ($N * $S >> 16)   ($N if $C else $N)   o.note($N)   self.scale($N)
            """,
            2,
        )
        + _forms("""
            (-$S)   (+$N)   abs($S)   min($N, $N)   max($N, $N, $N)   int($N)   clamp($N, $P)
            clamp(limit=$P, v=$N)   (($N % 9) ** 3)   (2 ** ($N % 31))   ($N and $N)   ($N or $N)
            (0 + ($N < $N))   (0 + (not $C))   o.resize(s16, $N)   o.tune($N)   o.meddle($N)
            o.meddle($N)   o.collect($N)   {0: $N, 1: $N}[x & 1]   ($N, $N)[y & 1]   (1, 9)[z & 1]
            sum($S + k for k in $L)   sum(k & 255 for k in $L if $C)   min($N ^ k for k in u8)
            max(k - $S for k in s8)   [$N ^ k for k in range(2)][z & 1]   min($W, 9, -$P) % $P
            sum(THIRD & 255 for THIRD in $L)   max(abs - 1 for abs in s8)
            [LATE ^ 1 for LATE in o.fixed][x & 1]   min(sin + ONE for sin, ONE in zip(u8, s8))
        """),
    ),
    # Within 16 bits
    "S": (
        _forms("""
            1   (x & 255)   (y >> 17)   (z % 1000)   GAIN   _WIDTH   THIRD   self.k   len(s16)
            u8[$I]   s8[$I]   s16[$I]   data[$I]   self.buf[$I]   o.items[$I]   len(self.buf)
            (-7)   LAST
        """),
        _forms("""
            ($N >> 17)   ($X & 0x3FFF)   ($X % 256)   ($N % 1000)   ($N & GAIN * 9)   o.watched
            (u16[$I] >> 2)   (u32[$I] >> 18)   ($W >> 50)   (sin($A) >> 2)   len($L)   o.note($S)
        """),
    ),
    # Within 64 bits
    "W": (
        _forms("w   w   t   $N   u32[$I]   self.long   $J"),
        _forms("""
            ($N * $N)   ($N * $N + $N)   ($N + $N)   ($N - $N - $N)   ($N << $Q)   ($N << 32)   $N
            (($W >> 1) + ($W >> 2))   (($W >> 1) - $N)   ($W ^ $W)   ($W & $W)   ($W | $N)   (~$W)
            ($W >> (x & 127))   ($W // $P)   ($W // ($W | 2))   ($W % ($W | 1))   (-$N)   abs($N)
            ($X & 0xFFFFFFFF)   ($X % 2**$Q)   ($X % 2**63)   (($W >> 16) * $S)   ($S ** 4)   $R
            min($W, $W)   max($W, $N)   ($W if $C else $N)   ($W or $N)   o.note($W)   ($W + $N)
            sum(k * $S for k in s32)   ($X & 0x7FFFFFFFFFFFFFFF)
        """),
    ),
    # Of any size, for a mask or an angle
    "X": (
        _forms("$N   g   g   $W   BIG"),
        _forms("""
            $N   $W   ($X * $X)   ($X + $X)   ($X - $X)   ($X << 20)   ($X << (x & 127))   (-$X)
            ($X ^ $X)   ($X | $X)   (~$X)   ($N * BIG + $N)   ($N * $N >> 4)   ($X ** 3)
            ($W * 6364136223846793005 + 1)   ($X * $W >> 8)   ($X if $C else $X)
        """),
    ),
    "A": (["$N"], ["$N", "$X"]),
    # Above 0, and not 0
    "P": (_forms("1   7   360   4096   44100   ONE   ((x & 255) + 1)"), ["($N & MAX | 1)", "$P"]),
    "D": (_forms("$P   $P   (-3)   (-65536)   (y | 2)"), ["($N | 2)", "$D"]),
    "I": (_forms("0   1   2   -1   -3   x & 1   y % 3   z % 6 - 3"), []),
    "C": (
        _forms("x   m   c   g   (m is None)   (x < y)   (a >= z)   (m == x)   (w > b)   o"),
        [f"(${sort} {order} $N)" for order in ("<", "<=", ">", ">=", "==", "!=") for sort in "NSW"]
        + _forms("""
            $N   $W   ($W < $W)   (not $C)   ($C and $C)   ($C or $C)   ($N <= $N < $N)
            ($N in (1, 2, 3))   ($N not in {0, x, -1})   (($N + 0 < $N) & ($N + 0 > $N))
            any(k > $S for k in $L)   all($C for k in $L)   ($S in o.items)
        """),
    ),
    # Any value
    "V": (
        _forms("$N   c   g   $W   None   True   '{text}'   BIG   (1, (None, 1 << 40))"),
        _forms("""
            $N   $W   $C   ($V, $V)   [$V]   ($V if $C else $V)   ($V or $V)   ($V and $V)
            ('%d' % $W)   o.items[$N & 1:]   search($N)   search($N, step=2)   both($N, $N)
            int('12')   isinstance($V, str)   ([1] + [$V])   [$N + k for k in $L if $C]   {1: $V}
            f'{x}:{y & 255:02x}{c!r}{a * b}'   [(k, j) for k in range(2) for j in $L if j > k]
        """),
    ),
    # A short sequence of numbers within 16 bits
    "L": (_forms("u8   s8   data   o.fixed   (1, 2, 3)   range(x & 3)   range(5, y % 4, -2)"), []),
}
_STORES = """
    u8[$I] = $N & 255   s8[$I] = $N >> 25   s16[$I] = $S   u16[$I] = $X & 0xFFFF   s32[$I] = $N
    u32[$I] = $X & 0xFFFFFFFF   u8[$I] ^= $N & 63   s32[$I] >>= 1   data[$I] = $N & 127
    self.buf[$I] = $N & 127   self.buf[$I] ^= 5   o.items[$I] = $S   o.p = $N   o.p ^= $N
    self.v = $N   self.v |= $S   self.long = $W   self.long >>= 1   counter = $N   counter ^= $N
"""
# With no call in them, these are the loops that an optimiser does most to.
_TIGHT_LOOPS = """
    for i in range(y & 3): s32[i + 1] = u8[i + 2] + s8[i]   for i in s8: $a += 1; $b -= i
    for i in range(x % 5 - 2, 5): t += s32[i] * u8[i + (z & 1)]   for i in s16: t += i * i
    for i in range(len(u8)): u8[i] = u16[i] >> 8 ^ s8[i] & 7   for i in data: $a ^= i << 9
    for i in range(4): g = (g if i & 1 else g + BIG) & 0xFFFFFFFFFF
    for i in range(z & 7): $a, $b = $b, ($a ^ $b) >> 1   for i in range(0, a & 63, 7): $b += 1
"""
# Long enough for a poll to come within some calls. They are never nested, which would be slow.
_LONG_LOOPS = _forms("""
    for i in range(150): s16[i & 1] = (hypot(s16[2], i) ^ bearing(i, s16[~i & 1])) & 0xFFF
    for i in range(150): z = bearing(z >> 4, data[i % 5]) ^ hypot(self.buf[i & 3], o.items[i & 1])
    for i in range(150): s16[i % 3] = (s16[2] + sum(o.fixed) + i) & 0xFFF
""")
# `$a` and `$b` are two different locals, throughout a statement.
_STATEMENTS = (
    _forms("$a = $N", 14)
    + _forms("t = $W   w = $W   m = $V", 3)
    + _forms(_STORES)
    + _forms(_TIGHT_LOOPS)
    + _forms("""
        $a += $N   $a *= $S   $a <<= z & 3   $a = $W >> 30   w += $W   w *= $S   t = -$W - $N
        s16[$I] += $S   u32[$I] -= $S   $a += $S   $a -= $S   t += $N   w ^= $W   $a = $R
        w = $X & 0xFFFFFFFF   $a: int = $N   $a ^= $N   $a >>= $Q   $a //= $P   $a %= $D   $a &= $N
        $a, $b = $b, $N   $a = m = o.p = $N   $a, m = both($N, $N)   $a, $b = o.pair   $a = o.p
        m = $a, $b = $N, $N   $a, $b = m = $b, $a   $a, $b = $b, o.p = $N, $a   $a = $b = $N
        $a, (t, $b) = $b, ($W, $a)   $a, s32[$a & 1] = $N, $b   self.v, $a = $a, self.v
        [$a, $b] = [$N, $N]   s32[0], s32[1] = s32[1], s32[0]   m, o.q = o.q, m   o.q = $V
        at = 1 + (x & 3); x, y, z = u16[at], u16[at + 1], u16[at - 1]   u16, o.spare = o.spare, u16
        at = $I; s32[at + 1] = $a; s32[at] = 7; z = s32[at + 1]   s16[$I] = $S + $S
        o.items += [$S]   o.items.append($S); del o.items[$I]   self.v = $N; del self.v
        o.note($V, m, more=$V)   poke(s16, $I, $N)   o.meddle($N)   o.meddle($N)   o.collect(0)
        $a = super().scale($N)   assert $C or x != 3, $N   $a = self.scale(v=$N)   pass
    """)
)
# A block's first line, and any that must start its body. `$r` counts the rounds at this depth.
_HEADS = _forms("if $C:", 8) + _forms("""
    for $a in range($N % 4):   for $a in range($N % 5, $N % 7 - 3, -($N % 3) - 1):
    for $a in range(0x7FFFFFF0, 0x7FFFFFFF, 9):   for $a in range(-0x7FFFFFF0, -0x7FFFFFFF, -9):
    for $a in range(0, len(u16), 2): $b = u16[$a & 3]   for $a in range(len(u8)): $b = u8[$a]
    for $a in $L:   for $a in s32:   for t in u32:   for $a, m in o.rows:   for $a in reversed($L):
    for $a, $b in enumerate($L):   for $a, $b in enumerate(u16, $S):   for $a, $b in zip($L, $L):
    for $a, (m, $b) in enumerate(zip(reversed(s32), $L)):   for $a in range(3): o.meddle($N + $a)
    for $a in range(3): $b = self.v + 0   for $a in range(2): o.collect(0)
    for $a in o.shrinking: o.shrinking.pop()   while $C and $r < 3: $r += 1
""")
_STARTS = _forms("""
    x, y, z = a, b, 3   x = o.p; y = b >> 9; z = a & 255   x, y = o.pair; z = GAIN
""")
_ENDS = _forms("return x, y, z, a, b, m, t, w", 3) + _forms("return $V   o.q = x, y, z, m, t")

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
SORTS["R"] = (["(x + y)", "(a - b)", "(z * a)"], _forms(_RISKS))


def _fill(draw, form, depth):
    return re.sub(r"\$([A-Z])", lambda found: draw(_expressions(found[1], depth)), form)


@functools.cache
@strategies.composite
def _expressions(draw, sort, depth):
    if sort in _LITERALS:
        return draw(_LITERALS[sort])
    leaves, branches = SORTS[sort]
    goes_deeper = branches and depth > 0 and (sort == "R" or draw(strategies.integers(0, 4)))
    form = draw(strategies.sampled_from(branches if goes_deeper else leaves))
    return _fill(draw, form, depth - (form not in ("$R", "$S", "$N", "$W", "$X")))


def _indented(lines):
    return [f"    {line}" for line in lines]


@functools.cache
def _blocks(depth, in_loop, least=1):
    some = strategies.lists(_statements(depth, in_loop), min_size=least, max_size=3)
    return some.map(lambda statements: [line for lines in statements for line in lines])


@strategies.composite
def _statements(draw, depth, in_loop):
    first, second = draw(strategies.permutations(_WORDS))[:2]
    names = {"$a": first, "$b": second, "$r": f"round{depth}"}

    def line(forms, depth):
        form = draw(strategies.sampled_from(forms))
        return _fill(draw, re.sub(r"\$[a-z]", lambda found: names[found[0]], form), depth)

    shape = draw(strategies.sampled_from(["simple"] * 12 + ["block"] * 7 + ["jump"]))
    if shape == "simple" or (depth == 0 and shape == "block"):
        return [line(_STATEMENTS, 2)]
    if shape == "jump":
        jumps = ["return $V", "if y & 7 == 5: raise KeyError($N)"]
        jumps += ["break", "continue"] * 3 * in_loop
        return [line(["if $C:"], 1), *_indented([line(jumps, 1)])]
    head, *first_lines = re.split(r"(?<=:) (?=[a-z]\w*(?: \+?= |\.))", line(_HEADS, 1), maxsplit=1)
    body = first_lines + draw(_blocks(depth - 1, in_loop or not head.startswith("if")))
    lines = [f"{names['$r']} = 0"] * head.startswith("while") + [head, *_indented(body)]
    if draw(strategies.integers(0, 3)) == 3:
        lines += ["else:", *_indented(draw(_blocks(depth - 1, in_loop)))]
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


_arguments = strategies.tuples(
    _numbers,
    _numbers,
    _numbers | _doubles,
    _numbers | _doubles | strategies.integers(-(1 << 100), 1 << 100),
    strategies.sampled_from([0, 1, -5, 9, 1 << 30, 1 << 64, None, "c"]),
    _numbers,
    strategies.integers(0, KINDS_OF_SELF - 1),
)


@strategies.composite
def programs(draw, depth=2, parts=4):
    """A function or a method `f`, in so many parts, with blocks nested so deep."""
    is_method = draw(strategies.booleans())
    parameters = ["self", *draw(strategies.permutations(PARAMETERS))]  # the first get registers
    body = ["global counter", draw(strategies.sampled_from(_STARTS)), "m = c", "t: Int64 = a"]
    for _ in range(parts):  # one list would seldom be long, or else could not shrink
        body += draw(_blocks(depth, False, least=0))
    if draw(strategies.integers(0, 3)) == 3:
        body.append(draw(strategies.sampled_from(_LONG_LOOPS)))
    body.append(_fill(draw, draw(strategies.sampled_from(_ENDS)), 2))
    lines = ["@fast", f"def f({', '.join(parameters)}):", *_indented(body)]
    if is_method:
        text = "\n".join(["class Part(Base):", *_indented(lines)])
    else:
        text = "\n".join(["class Part(Base): pass", *lines])
        text = text.replace("super().scale(", "Base.scale(self, ")
    names = [parameter.partition(":")[0] for parameter in parameters[1:]]
    rows = draw(strategies.lists(_arguments, min_size=CALLS, max_size=CALLS))
    source = f"{HEADER}\n{_shadowing(draw, text)}\n{FOOTER}"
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

    run()
