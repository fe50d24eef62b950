"""What a file's viper calls on its rare paths. It needs builtins and fixtrig's public names alone.

Viper has no cast that leaves an object's bits alone, but it gives `a if 1 else b` the bits of `a`
and the type of `b`. That is the only cheap way to tell a small int from a long one, and the only
way at all to learn an array's type code. It is no promise of MicroPython's, so PROBE tests it.
"""

import re

from fixtrig_compiler import errors, program
from fixtrig_compiler.passes.safepoints import POLL_INTERVAL_US, TANK

# An i64 is a word and an object. The word is the value, unless it is this, and then the object is.
MARK = -1 << 30
_WORD_BYTES = "(4 << int(int(1) << 31 > 0))"
FAILURES = [errors.NOT_AN_INT, errors.PAST_32_BITS, errors.PAST_64_BITS, errors.WRONG_BUFFER]
_NOT_AN_INT, _PAST_32_BITS, _PAST_64_BITS, _WRONG_BUFFER = range(len(FAILURES))
FIXED_COUNTERS = 3  # the first words of a module's `counters`, which are these:
FUEL, _LAST_SERVED, _RATION = range(FIXED_COUNTERS)
PROBE_LEVEL_BYTES = 64  # the least stack that one level of `reserve` takes, on any chip
# Importing the library stops a chip that cannot run native code, before any is run.
PROBE = f"""__import__("fixtrig")
@micropython.viper
def $probe(three, view) -> bool:
    return (three if 1 else 0) == 7 and ptr8((view if 1 else 0) + {_WORD_BYTES})[0] == 0x81
if not $probe(3, memoryview(bytearray(1))):
    raise ImportError("unknown firmware; build this with a newer fixtrig, or copy it as typed")
del $probe
"""
# Each name's definition, with $ for the prefix. It uses only names that are above it. A builtin
# has an alias because a global is found sooner, and because a user may shadow it.
_BUILTINS = """
    int bool abs len min max type iter next reversed bytes bytearray memoryview StopIteration
"""
_DEFINITIONS = {name: f"${name} = {name}" for name in _BUILTINS.split()} | {
    "serve": program.SERVING.format(prefix="$").strip(),
    # This does what the LLVM runtime's `safepoints.poll` does. A time is odd, so that it is not 0.
    # Viper cannot tell when the firmware was slow. So a poll that comes late cuts the ration of
    # fuel, and each later one raises it a little.
    "poll": f"""@micropython.viper
def $poll(last_served: int) -> int:
    counters = int(ptr8($counters))
    now = int($clock()) | 1
    ration = ptr32(counters + {4 * _RATION})[0]
    if not last_served:
        last_served = ptr32(counters + {4 * _LAST_SERVED})[0]
    elif now - last_served > {2 * POLL_INTERVAL_US}:
        ration = 0
    if ration < {TANK}:
        ration += {TANK // 32}
    ptr32(counters + {4 * _RATION})[0] = ration
    if uint(now - last_served - 2) >= uint({POLL_INTERVAL_US}):
        ptr32(counters + {4 * _LAST_SERVED})[0] = now
        last_served = now
        $serve()
    ptr32(counters + {4 * FUEL})[0] = ration
    return last_served""",
    # The firmware checks the stack at each call, so this raises RuntimeError if it is short.
    # It is given itself, since naming a global would make its own frame large.
    "reserve": """@micropython.viper
def $reserve(again, levels: int):
    if levels:
        again(again, levels - 1)""",
    "plain_int": f"$plain_int = {program.PLAIN_INT}",
    "array": "from array import array as $array",
    "sequences": "$sequences = (list, tuple, bytearray, $array, bytes, memoryview, range)",
    "limits": "$limits = (-0x80000000, 0x7FFFFFFF, -0x8000000000000000, 0x7FFFFFFFFFFFFFFF)",
    "wrap": "$wrap = lambda value: (value + (1 << 63) & (1 << 64) - 1) - (1 << 63)",
    # As bytecode, its jump would run soft callbacks, which may move a buffer that is in use.
    "whole": f"""@micropython.native
def $whole(word, value):
    return value if word == {MARK} else word""",
    "step": """def $step(iterator):
    try:
        return $next(iterator)
    except $StopIteration:
        return $step""",
    "raise": """@micropython.viper
def $raise(failure, line):
    raise $error(failure, line)""",
    "integer": f"""@micropython.viper
def $integer(value, line):
    if $type(value) is $int or $type(value) is $bool:
        return $int(value)
    value = $plain_int(value)
    if $type(value) is not $int:
        $raise({_NOT_AN_INT}, line)
    return value""",
    # A long int that is only passed along must not be made again, as a hard interrupt has no heap.
    # A list has the last few that were unboxed, and then the next index. It is within a tuple, so
    # that a program which empties the lists among its globals leaves it alone.
    "recent": "$recent = ([0] * 9,)",
    "word": f"""@micropython.viper
def $word(value, line):
    least, most, least_long, most_long = $limits
    if least <= value and value <= most:
        if not (value if 1 else 0) & 1:
            recent = $recent[0]
            at = int(recent[8])
            recent[8] = at + 1 & 7
            recent[at] = value
        return value
    if value < least_long or most_long < value:
        $raise({_PAST_64_BITS}, line)
    return $int({MARK})""",
    "fit": f"""@micropython.viper
def $fit(value, line):
    value = $integer(value, line)
    if value < $limits[0] or $limits[1] < value:
        $raise({_PAST_32_BITS}, line)
    return $word(value, line)""",
    # The int for the word of a dual that may have so many bits, or else MARK.
    "split": f"""@micropython.viper
def $split(value, bits: int, is_signed: int):
    if $type(value) is $int and $limits[0] <= value and value <= $limits[1]:
        beyond = int(value) >> bits
        if beyond == 0 or beyond + is_signed == 0:
            return $word(value, 0)
    return $int({MARK})""",
    # The newest comes first, as an older one may be equal but not the same.
    "box": """@micropython.viper
def $box(high: int, low: int):
    recent = $recent[0]
    for age in range(1, 9):
        value = recent[int(recent[8]) - age & 7]
        if int(value) == high << 16 | low:
            return value
    return $int(high << 16 | low)""",
    "join": """@micropython.viper
def $join(is_boxed: int, boxed, high: int, low: int):
    return boxed if is_boxed else $box(high, low)""",
    # Type code 1 is a bytearray's, and 0x80 marks a writable memoryview. "l" may have 64 bits.
    "check": f"""@micropython.viper
def $check(buffer, wanted: int, is_writable: int, line):
    kind = $type(buffer)
    code = 0
    if kind is $array or kind is $bytearray:
        code = ptr8((buffer if 1 else 0) + {_WORD_BYTES})[0]
    elif kind is $memoryview:
        code = ptr8((buffer if 1 else 0) + {_WORD_BYTES})[0] - 0x80
    elif kind is $bytes and not is_writable:
        code = 1
    if code == 1:
        code = {ord("B")}
    elif code | 0x20 == {ord("l")} and {_WORD_BYTES} == 4:
        code -= {ord("l") - ord("i")}
    if code != wanted:
        $raise({_WRONG_BUFFER}, line)""",
}


def definitions_for(code: str, prefix: str) -> str:
    """The definitions of those of our names that some code uses."""
    used = set(re.findall(rf"{prefix}(\w+)", code))
    lines = []
    for name, definition in reversed(_DEFINITIONS.items()):
        if name in used:
            lines.append(definition.replace("$", prefix) + "\n")
            used.update(re.findall(r"\$(\w+)", definition))
    return "".join(reversed(lines))
