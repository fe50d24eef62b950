"""The grammar of the functions that random_programs.py makes.

A form is Python in which `$` and a capital stand for a form of that sort. Python has no `$`, so
none can be left in. Most forms keep to their sort's size and type, so that most calls return. Each
list of forms starts with its simplest, which is what a failure shrinks to.
"""

import enum
import re
import textwrap
from typing import NamedTuple


def _forms(text, times=1):
    """Forms that are set apart by line ends or by three spaces."""
    return re.split(r"\n *| {3,}", text.strip()) * times


def _templates(text):
    """Forms of several lines, which are set apart by empty lines."""
    return textwrap.dedent(text).strip().split("\n\n")


WORDS = _forms("x   y   z   a   b")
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
# Each may raise, or outgrow 32 bits.
_RISKS = """
    ($N + $N)   ($N - $N)   ($N * $N)   ($S * $N)   ($N // ($N + 1))   ($N % ($N - 1))   w
    ($N << (y & 7))   ($N >> (x + 9) % 40 - 2)   ($S << b % 70)   ($S ** (z & 7))   ($W >> 20)   g
    ($W * $S >> 40)   ($W + $W >> 33)   ($W // $D)   (c + 0)   u32[$I]   u8[a & 7]   s16[5]
    o.items[z % 9 - 3]   data[(y + 6) % 12 - 6]   div($N, $N)   log2($N & 15)
    from_steps($N, ~$N & 7)   clamp($N, $N)   max(k for k in range(~$N % 9))   mul($W, $N)
    (-$N)   abs($N)   (self.gone if x & 3 == 3 else x)   mulq($N, $N, $N & 31)
"""
# Each sort's forms that end there, and those that go deeper.
_INTEGER_SORTS = {
    # A number that is mostly an int within 32 bits
    "N": (
        WORDS * 3 + _forms("$K   $K   $K   $S   $S   o.p   self.v   counter   s32[$I]   n   n"),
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
    "R": (["(x + y)", "(a - b)", "(z * a)"], _forms(_RISKS)),
    # A number of any size or type. Where `h` is one, most operators still work.
    "F": (
        _forms("h   h   h   $N   g   3"),
        _forms("""
            ($F + $F)   ($F - $F)   ($F * $S)   ($S * $F)   ($N + $F)   ($F * $F)   ($F // $P)
            ($F % $P)   (-$F)   (+$F)   abs($F)   min($F, $N)   max($N, $F)   ($F if $C else $F)
            ($F + $W)   ($F ** 2)   o.note($F)   clamp($F, $P)   sum(k * h for k in $L)
        """),
    ),
    # What a tight loop goes over, and a statement of its body. With no call in them, these are the
    # loops that an optimiser does most to. A store that is done twice must show, and so must a
    # local that is changed twice, when a value outgrows 31, 32 or 64 bits in mid-round.
    "G": (_forms("range(6)   range(len(u8))   range(y & 3, 6)   range(5, -1, -1)"), []),
    "T": (
        _forms("u8[i] ^= 5   s32[i] >>= 1   u16[i] -= 3   s8[i - 1] = ~s8[i]   $b += 1", 3)
        + _forms("""
            $a += s32[i]   $a += u32[i]   $a = $a * 129 + u8[i]   $a -= u16[i] << 13   $a += $a
            $a *= u16[i]   $a <<= 7   $a, $b = $b, $a + $b   $b ^= $a >> 3   $a += 0x1FFFFFFF
            h += s8[i]   h = h * 3 - i   h += $a   g += g + i   t += $a * u32[i]
            u8[i] = ($a + u8[i]) & 255   s32[i] += $a   u32[i] = u32[i] * $a & 0xFFFFFFFF
            u16[i] = $a * $b * u8[i] >> 40 & 0xFFFF   o.p ^= i + 1   counter += 1
            n += u16[i] << 12   data[i % 5] ^= 1
            $a = $a * $a >> 16   $b = -$a if $a > $b else $b   $a += o.fixed[i & 1]
        """),
        [],
    ),
}
_STORES = """
    u8[$I] = $N & 255   s8[$I] = $N >> 25   s16[$I] = $S   u16[$I] = $X & 0xFFFF   s32[$I] = $N
    u32[$I] = $X & 0xFFFFFFFF   u8[$I] ^= $N & 63   s32[$I] >>= 1   data[$I] = $N & 127
    self.buf[$I] = $N & 127   self.buf[$I] ^= 5   o.items[$I] = $S   o.p = $N   o.p ^= $N
    self.v = $N   self.v |= $S   self.long = $W   self.long >>= 1   counter = $N   counter ^= $N
"""
_TIGHT_LOOPS = """
    for i in range(y & 3): s32[i + 1] = u8[i + 2] + s8[i]   for i in s8: $a += 1; $b -= i
    for i in range(x % 5 - 2, 5): t += s32[i] * u8[i + (z & 1)]   for i in s16: t += i * i
    for i in range(len(u8)): u8[i] = u16[i] >> 8 ^ s8[i] & 7   for i in data: $a ^= i << 9
    for i in range(4): g = (g if i & 1 else g + BIG) & 0xFFFFFFFFFF
    for i in range(z & 7): $a, $b = $b, ($a ^ $b) >> 1   for i in range(0, a & 63, 7): $b += 1
"""
# Long enough for a poll to come within some calls. They are never nested, which would be slow.
LONG_LOOPS = _forms("""
    for i in range(150): s16[i & 1] = (hypot(s16[2], i) ^ bearing(i, s16[~i & 1])) & 0xFFF
    for i in range(150): z = bearing(z >> 4, data[i % 5]) ^ hypot(self.buf[i & 3], o.items[i & 1])
    for i in range(150): s16[i % 3] = (s16[2] + sum(o.fixed) + i) & 0xFFF
""")
# `$a` and `$b` are two different locals, throughout a statement.
_INTEGER_STATEMENTS = (
    _forms("$a = $N", 14)
    + _forms("t = $W   w = $W   m = $V", 3)
    + _forms(_STORES)
    + _forms(_TIGHT_LOOPS)
    + _forms("for i in $G: $T; $T   for i in $G: $T; $T; $T; $T   h = $F   n = $N", 4)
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
        n += $N   n *= $S   n = $R   n, $a = $a, n   $a = n = $W >> 31   h += $F   h *= $S
        $a = $W   $a = $X >> 9   g = $X   $a = $F
    """)
)
# In a template, BODY stands for a block, STEP for one statement with no block of its own, and
# JUMP for one that may leave. `$r` counts the rounds at this depth.
_LOOPS = _forms("""
    for $a in range($N % 4):   for $a in range($N % 5, $N % 7 - 3, -(z % 3) - 1):
    for $a in range(0x7FFFFFF0, 0x7FFFFFFF, 9):   for $a in range(-0x7FFFFFF0, -0x7FFFFFFF, -9):
    for $a in $L:   for $a in s32:   for t in u32:   for $a, m in o.rows:   for $a in reversed($L):
    for $a, $b in enumerate($L):   for $a, $b in enumerate(u16, $S):   for $a, $b in zip($L, $L):
    for $a, (m, $b) in enumerate(zip(reversed(s32), $L)):   for n in s32:   for $a in u32:
""")
_INTEGER_BLOCKS = (
    ["if $C:\n    BODY"] * 10
    + [f"{head}\n    BODY" for head in _LOOPS]
    + _templates("""
        for $a in range(0, len(u16), 2):
            $b = u16[$a & 3]
            BODY

        for $a in range(len(u8)):
            $b = u8[$a]
            BODY

        for $a in range(3):
            o.meddle($N + $a)
            BODY

        for $a in range(3):
            $b = self.v + 0
            BODY

        for $a in range(2):
            o.collect(0)
            BODY

        for $a in o.shrinking:
            o.shrinking.pop()
            BODY

        $r = 0
        while $C and $r < 3:
            $r += 1
            BODY

        for i in $G:
            $T
            if $a > $b: $T
            $T
    """)
)
STARTS = _forms("""
    x, y, z = a, b, 3   x = o.p; y = b >> 9; z = a & 255   x, y = o.pair; z = GAIN
""")
ENDS = _forms("return x, y, z, a, b, m, t, w, n, g, h", 3)
ENDS += _forms("return $V   o.q = x, y, z, m, t, h")


class Grammar(NamedTuple):
    """The forms that a function is made of."""

    sorts: dict
    statements: list
    blocks: list

    def extended(self, sorts, statements, blocks):
        merged = dict(self.sorts)
        for sort, (leaves, branches) in sorts.items():
            old_leaves, old_branches = self.sorts.get(sort, ([], []))
            merged[sort] = old_leaves + leaves, old_branches + branches
        return Grammar(merged, self.statements + statements, self.blocks + blocks)


class Level(enum.IntEnum):
    """How much of the language a function may use. Each level has all of those below it."""

    INTEGERS = 0  # for which CPython and every board agree
    OBJECTS = 1  # all that viper builds
    CONTROL = 2  # try, with and closures
    GENERATOR = 3


_INTEGERS = Grammar(_INTEGER_SORTS, _INTEGER_STATEMENTS, _INTEGER_BLOCKS)

# `u` is a local that may be unset.
_OBJECTS = _INTEGERS.extended(
    sorts={
        # What is not a plain small int
        "O": (
            _forms("o.odd('logged')   True   (x < y)", 3)
            + _forms("""
                0.5   (-2.25)   c   h   o.odd('heir')   o.odd('loud')   'text'   (1 << 31)
                (1 << 64)   0x40000000   o.odd('logged')   False
            """),
            [],
        ),
        # An instance of a built class
        "U": (
            _forms("Vec(x, y)   Vec(z)   Vec(q=a, p=3)"),
            _forms("Vec($N, $N)   Vec($S, $S)   (Vec($S, $S) + Vec($S))   ($U if $C else $U)"),
        ),
        "F": (
            _forms("0.5   0.1   1.0e30   (-3.0)   o.odd('logged')   $O"),
            _forms("($F / $P)   ($N / $D)   ($F * 0.75)   (1.5 - $F)   ($F / $F)   ($S ** -1)", 2)
            + _forms("(h := $F)   divmod($F, $P)[x & 1]   sum((h, $F), $F)   round($N / 8)"),
        ),
        "N": (
            [],
            _forms("""
                (y := $N)   (u := $N)   (z := $S) + z   (x + (x := $S) >> 1)   int($S * 0.5)
                int($N / $P)   clamp(*($N, $P))   clamp($N, **{'limit': $P})   max(*o.pair, $N)
                o.note(*o.pair, $N, more=$S)   gather($N, *$L, last=$S)   gather(*$L, **o.options)
                mul(*o.pair)   (lambda k, j=2: k >> j)($N)   len({k & 3 for k in $L})
                {k & 1: k ^ $S for k in s8}[y & 1]   [z := k + $S for k in s8][0]   ($F > $N)
                self.scale(*[$N])   ($O + $S)   ($S - $O)   (($N < $N) & ($N > $S))   (-($N < $N))
                $U.p   $U.mixed   $U[$N, $S]   $U($N)   (0 + ($U < $U))   ($U + $N)
            """),
        ),
        "R": (
            [],
            _forms("u   u   ($O & $N)   ($N | $O)   (~$O)   ($O >> 1)   sin($O)   abs($O)")
            + _forms("u8[$O]   mul($N, $O)   ($N / (x & 3))   clamp(*$L)   o.fail($N)"),
        ),
        "C": (["h"], _forms("($F < $N)   ($N >= $F)   ($F == $F)   ($S < $F <= $N)   $O", 2)),
        "V": (
            ["h", "$O"],
            _forms("""
                $F   $F   $F   ('<' + str($F) + '>')   ('ab' * ($N & 3))   ('%s %r' % ($F, $O))
                (($S & 255).to_bytes(2, 'big') * (y & 3))   (o.fixed + o.items)   (o.pair * 2)
                {k: $F for k in $L if $C}   sorted({k >> 1 for k in $L})   (str($N) < str($N))
                [[j + k for j in range(k & 3)] for k in $L]   ($O * 2)   ($O + $O)
            """),
        ),
        "T": (
            _forms("""
                h *= 0.5   h = h / 2 + u8[i]   $a += mixed[i]   h += mixed[i]   $a = mixed[i]
                h = h + 0.25 if i == 3 else h + 1   $b = $a > s32[i]   h -= mixed[i] * $a
                u8[i] = mixed[i] & 255   $a = $O if i == 4 else $a + 1   n = mixed[i]
            """),
            [],
        ),
    },
    statements=_forms("h = $F   h += $F   $a = $O   for i in $G: $T; $T; $T   u = $N", 3)
    + _forms("""
        h -= $N   h *= $F   h /= $P   h //= $P   h = $O   $a ^= $O   $a += $O   o.p = $O   n = $O
        t = $O   u8[$I] = $O   o.items[$I] += $O   self.v += $O   $a: int = $F   m = $a = (n := $N)
        $a, *m = $L   *m, $a, $b = s8   $a, *m, (n, $b) = $N, $V, $V, o.pair   u = $N; del u
        if $C: u = $V   if x & 7 == 1: del u   if y & 3 == 1: m = u   del $a; $a = $N
        u = $N; $a = u; u += 1   import sys; m = sys.byteorder   from fixtrig import ONE as $a
        from fixtrig import cos as wave; $a = wave($A)
        import fixtrig.fixed as q16; $a = q16.sqrt($P)
        m = o.fixed[:]; m += [$N]; m *= 2   m = 'p'; m += str($S)   o.note(*more, **options)
        vec = $U; vec.mixed ^= $N; $a = vec.q   vec = $U; vec += Vec($S); $a, $b = vec.p, vec($N)
    """),
    blocks=_templates("""
        for $a in range($S % 3 + 0.5):
            BODY

        for $a in range(mixed[z % 6] % 4):
            BODY

        for $a in range($N % 3, 1 << 40):
            if $a > 2: break
            BODY

        for $r in range(g):
            if $r > 2: break
            BODY

        for $r in range(0, -abs(g), -1):
            if $r < -2: break
            BODY

        vec = $U
        for $a in $L:
            vec.q ^= vec($a) ^ vec[$a, $b]
            BODY
            $b = vec.mixed

        for $a in mixed:
            BODY

        for h in mixed:
            BODY

        for $a, *m in o.rows:
            BODY

        $r = 3
        while ($r := $r - 1) > 0:
            BODY

        def helper(k, *rest, j=$S):
            return k ^ j ^ len(rest)
        $a = helper($N, $V)
    """),
)

_HANDLERS = _templates("""
    try:
        $a = $R
        BODY
    except $E:
        STEP

    try:
        BODY
        $a = o.fail($N)
        $b = $N
    except $E as error:
        o.caught(error, $a, $b)

    try:
        $a = $N
        o.fail($N)
        STEP
    except KeyError:
        o.note($a)
        STEP
    except $E:
        STEP
    else:
        STEP
    finally:
        o.note($b)

    try:
        BODY
    finally:
        o.note($a)
        STEP

    try:
        try:
            o.fail($N)
            BODY
        except $E:
            STEP
            raise
    except Exception as error:
        o.caught(error)

    try:
        try:
            $a = o.fail($R)
        except $E as error:
            raise IndexError($N) from o.cause(error)
        finally:
            STEP
    except LookupError as error:
        o.caught(error)

    try:
        for i in $G: $T; $T; $T
    except Exception:
        o.note($a, $b)

    for i in $G:
        try:
            $T; $T
            o.fail(i + $S)
            STEP
        except $E:
            STEP

    for $a in $L:
        try:
            JUMP
            STEP
        finally:
            o.note($b)
            JUMP

    with o.manager($N):
        BODY

    with o.manager($N) as $a, o.manager(1) as $b:
        o.fail($N)
        BODY

    for $b in range(3):
        with o.manager($b) as n:
            JUMP
            $a = $R
""")
_CLOSURES = _templates("""
    def bump(k):
        nonlocal $a
        $a += k
        return $b
    $b = $a + bump($S) - $a

    def put(k):
        nonlocal $a, h
        $a, h = k, $F
    for i in range(3):
        $b ^= $a
        put($F if i == 2 else i)

    later = [lambda: $a + k for k in range(2)]
    STEP
    m = [each() for each in later]

    def items(count):
        for k in range(count):
            yield k + $S
    for $a in items(3):
        BODY

    lazy = (k ^ $a for k in $L)
    for $b in lazy:
        STEP

    class Local:
        field = $a
        def get(this): return $b
    STEP
    m = Local.field, Local().get()
""")
_CONTROL = _OBJECTS.extended(
    sorts={
        # What a handler catches
        "E": (_forms("Exception   Exception   (TypeError, ArithmeticError)   LookupError"), []),
        "N": ([], _forms("(lambda: $N)()   (lambda k: k ^ $S)($N)   next(k + $S for k in s8)")),
        "V": ([], _forms("tuple(k + $F for k in $L)   sorted($L, key=lambda k: k ^ $S)")),
    },
    statements=[],
    blocks=_HANDLERS * 4 + _CLOSURES * 2,
)
_GENERATOR = _CONTROL.extended(
    sorts={"T": (_forms("yield $a   yield u8[i]", 4), [])},
    statements=_forms("yield $N   yield $V   yield $F   yield $a, $b   yield", 8),
    blocks=[],
)
GRAMMARS = dict(zip(Level, [_INTEGERS, _OBJECTS, _CONTROL, _GENERATOR], strict=True))
