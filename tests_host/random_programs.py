"""Seeded functions over the whole subset of @fast, and arguments for them."""

import random

from tests_host.inputs import word

HEADER = """
import fixtrig
from fixtrig import *
from fixtrig import atan2 as bearing, doom, fixed
from fixtrig.fast import Int16Array, Int32Array, Uint8Array, Uint16Array, const, fast
from fixtrig.fixed import div, lerp, mul, muldiv, mulq
from fixtrig.powers import exp, exp2, log2, pow

_WIDTH = const(12)
BIG = const(0x9E3779B9)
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
            return v - w, None
        w += 1
    return w, v

@fast
def poke(target: Int16Array, at: int, v: int):
    target[at] = (v & 0xFFF) - 99

@fast
def search(v: int, step: int = 3):
    for i in range(0, 9, step):
        if (v >> i) & 1:
            return i
"""
PARAMETERS = [
    "a: int",
    "b: int",
    "c",
    "o",
    "u8: Uint8Array",
    "s16: Int16Array",
    "u16: Uint16Array",
    "s32: Int32Array",
]
STORED = {"u8": "{} & 255", "s16": "({} & 0xFFFF) - 32768", "u16": "{} & 0xFFFF", "s32": "{}"}
NUMBERS = ["x", "y", "z", "a", "b"]  # always ints, though not always known to be
LIBRARY = """
    sin(A) cos(A) tan(A) fixtrig.wrap(A) angle_diff(A,A) polar_x(N,A) polar_y(N,A) bearing(N,N)
    atan(N) asin(N) acos(N) hypot(N,N) from_degrees(N) to_degrees(N) from_steps(N,N) to_steps(N,N)
    from_steps(N,K) mulq(x,x,Q)
    from_radians(N) to_radians(N) mul(N,N) mul(N,N) mul(N,sin(A)) mul(K,N) div(N,N) div(N,K)
    muldiv(N,N,N) lerp(N,N,N) mulq(N,N,Q) mulq(N,K,Q) mulq(N,N,N&31) fixed.sqrt(N) fixed.to_int(N)
    fixed.from_int(N) doom.fixed_mul(N,N) doom.fixed_div(N,N) exp(N) exp2(N) log2(N) pow(N,N)
    fixtrig.powers.log(N) fixtrig.powers.log10(N) abs(N) min(N,N) max(N,N,N) clamp(N,N) int(N)
"""


class Writer:
    def __init__(self, seed):
        self.rng = random.Random(seed)

    def pick(self, *choices):
        return self.rng.choice(choices)

    def constant(self):
        small = self.pick(0, 1, 2, 3, -1, -7, 8, 31, 32, 255, 1000, self.rng.randrange(-99, 99))
        return f"({self.pick(small, small, word(self.rng), 'ONE', '_WIDTH', 'TURN // 3')})"

    def fill(self, template, depth):
        """Each capital letter that stands alone is replaced by a new expression of its sort."""
        sorts = {
            "N": lambda: self.number(depth),
            "A": lambda: self.pick(self.number, self.wrapping)(depth),
            "W": lambda: self.wrapping(depth),
            "C": lambda: self.condition(depth),
            "V": lambda: self.anything(depth),
            "K": self.constant,
            "Q": lambda: str(self.rng.randrange(31)),
            "I": lambda: self.pick(
                "0", "1", "-1", "5", "40", "x & 3", "y % 7 - 3", "a", "(z & 7)"
            ),
        }
        edged = f" {template} "
        return "".join(
            sorts[char]() if char in sorts and not (left + right).strip("()[],:&= ") else char
            for left, char, right in zip(edged, template, edged[2:], strict=False)
        )

    def wrapping(self, depth):
        forms = [
            "N * N",
            "N * BIG + N",
            "( N << 20) ^ N",
            "- N - N * 1103515245",
            "( N * N ) >> 4",
        ]
        return self.fill(self.rng.choice(forms), depth - 1)

    def number(self, depth):
        if depth <= 0 or self.rng.random() < 0.15:
            leaves = ["K", "K", "o.p", "o.items[1]", "GAIN", "counter", "len(s16)"]
            return self.fill(self.pick(*NUMBERS, *NUMBERS, *leaves), 0)
        operator = self.pick(*"+-+-&|^%", "//")
        form = self.pick(
            *[f"( N {operator} N )"] * 6,
            *self.rng.choices(LIBRARY.split(), k=6),
            f"{self.pick(*STORED)}[I]",
            f"( N {self.pick('>>', '<<')} {self.pick('3', '(y & 7)', '(x % 40 - 2)', 'b % 99')})",
            f"(( W ) & {self.pick('0xFFFF', '0x7FFFFFFF', '15', '(GAIN * 9)')})",
            f"({self.pick('-', '~', '+')} N )",
            f"( N >> {self.rng.randrange(32)})",
            "(( N & 0xFFF) * ( N % 1000))",
            "(( N % 9) ** 3)",
            "( N if C else N )",
            f"( N {self.pick('and', 'or')} N )",
            "(0 + ( C ))" if self.rng.random() < 0.1 else "(0 + ( N < N ))",
            self.pick("o.note(N)", "o.watched", "o.resize(s16, N)", "o.tune(N)", "(c + 0)"),
        )
        return self.fill(form, depth - 1)

    def condition(self, depth):
        order = self.pick("<", "<=", ">", ">=", "==", "!=")
        forms = [f"N {order} N"] * 4 + ["N", "m", "c", "m is None", "N in (1, 2, 3)", "m == N"]
        if depth > 0:
            forms += ["not ( C )", "( C and C )", "( C or C )", f"N <= N {order} N", "o"]
            forms += ["( N + 0 < N ) & ( N + 0 > N )"]
        return f"({self.fill(self.rng.choice(forms), depth - 1)})"

    def anything(self, depth):
        forms = ["N", "N", "C", "m", "c", "None", "True", "'{text}'", "BIG", "o.q"]
        if depth > 0:
            forms += ["( V , V )", "[ V ]", "( V if C else V )", "( V or V )", "( V and V )"]
            forms += ["('%d' % N )", "o.items[ N & 1:]", "search( N )", "search( N , step=2)"]
            forms += ["both( N , N )", "int('12')", "isinstance( V , str)", "([1] + [ V ])"]
        return self.fill(self.rng.choice(forms), depth - 1)

    def statement(self, depth, in_loop):
        name, other = self.rng.sample(NUMBERS, 2)
        buffer = self.pick(*STORED)
        simple = [
            *[f"{name} = N"] * 4,
            f"{name} {self.pick(*'+-&|^%', '//', '>>')}= N",
            f"{name}, {other} = {other}, N",
            f"{name} = m = o.p = N",
            f"{name}, m = both( N , N )",
            f"{name}, {other} = o.pair",
            f"{name}: int = N",
            f"{name} = o.p",
            *[f"{buffer}[I] = {STORED[buffer].format('( N )')}"] * 2,
            f"{buffer}[I] ^= N & 63",
            "s32[0], s32[1] = s32[1], s32[0]",
            f"at = I ; x, y, z = {buffer}[at], {buffer}[at + 2], {buffer}[at - 1]",
            f"at = I ; {buffer}[at + 1] = {name} & 99; {buffer}[at] = 7; z = {buffer}[at + 1]",
            "m = V",
            "o.q = V",
            "o.p ^= N",
            "o.items[ N & 1] -= N % 99",
            "o.items += [ N ]",
            "counter = N",
            "o.note( V , m, more= V )",
            "poke(s16, I, N )",
            "u16 = o.spare",
            "pass",
        ]
        if depth <= 0 or self.rng.random() < 0.6:
            return [self.fill(self.rng.choice(simple), 2)]
        if self.rng.random() < 0.25:
            jumps = ["return V", "raise KeyError( N )", *["break", "continue"] * 3 * in_loop]
            return [self.fill("if C :", 1), self.fill("    " + self.rng.choice(jumps), 1)]
        rounds = f"round{depth}"
        head, *first = self.pick(
            *[["if C :"]] * 4,
            [f"for {name} in range( N % 4):"],
            [f"for {name} in range( N % 5, N % 7 - 3, N % 5 - 3):"],
            [f"for {name} in range(0x7FFFFFF0, 0x7FFFFFFF, 9):"],
            [f"for {name} in range(-0x7FFFFFF0, -0x7FFFFFFF, -9):"],
            [f"for {name} in range(0, len({buffer}), 2):", f"{other} = ( N & 255) + (c & 7)"],
            [f"for {name} in range(len({buffer})):", f"{other} = {buffer}[{name}]"],
            [f"for {name} in {self.pick('u8', 'u16', 's32')}:"],
            [f"for {name}, m in o.rows:"],
            [f"while C and {rounds} < 3:", f"{rounds} += 1"],
        )
        is_loop = not head.startswith("if")
        lines = [f"{rounds} = 0"] * head.startswith("while") + [self.fill(head, 1)]
        lines += [f"    {line}" for line in first + self.block(depth - 1, in_loop or is_loop)]
        if self.rng.random() < 0.3:
            lines += ["else:", *(f"    {line}" for line in self.block(depth - 1, in_loop))]
        return lines

    def block(self, depth, in_loop):
        return [line for _ in range(self.pick(1, 2, 3)) for line in self.statement(depth, in_loop)]

    def function(self, name, depth, blocks):
        """Its parameters are shuffled, as the first two get registers; and the order of them."""
        order = self.rng.sample(range(len(PARAMETERS)), len(PARAMETERS))
        start = self.pick(
            "x, y, z = a, b, 3", "x = o.p; y = b >> 9; z = a & 255", "x, y = o.pair; z = GAIN"
        )
        body = ["global counter", start, "m = c"]
        body += [line for _ in range(blocks) for line in self.block(depth, False)]
        body.append(self.pick("return x, y, z, a, b, m", self.fill("return N", 2), "o.q = x, m"))
        head = f"@fast\ndef {name}({', '.join(PARAMETERS[at] for at in order)}):\n"
        return head + "".join(f"    {line}\n" for line in body), order

    def arguments(self):
        def number():
            return self.pick(word(self.rng), word(self.rng) >> 8, self.rng.randrange(-4, 9))

        return [number(), number(), self.pick(number(), number(), number(), None), number()]


def program(seed, functions, calls, depth=2, blocks=2):
    """A module's source, and rows of [function, order of parameters, a, b, c, seed] to try."""
    writer, source, rows = Writer(seed), HEADER, []
    for at in range(functions):
        text, order = writer.function(f"f{at}", depth, blocks)
        source += f"\n{text}"
        rows += [[f"f{at}", order, *writer.arguments()] for _ in range(calls)]
    return source, rows
