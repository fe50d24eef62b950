"""Turning arguments into words, with OverflowError for one that does not fit 32 bits, signed.

Viper cuts an `int` argument to a word before the function starts, and in silence. So an argument
that must be checked comes as an `object`. Asking anything of that costs a call, but its own bits
tell enough: a small int is its value * 2 + 1, and no other object is odd. Viper has no cast that
leaves the bits alone, but it gives `a if 1 else 0` the bits of `a` and the type of 0. MicroPython
does not promise that, so the tests try it under every release's compiler.

On a 32-bit board every small int fits, and a shift makes it a word, sooner than viper's own
conversion does. Anything else, and everything on a 64-bit port, goes to `fixtrig._check`.
That is reached through a constant, as naming a global would slow every call: see `_linker.py`.
"""

from collections.abc import Sequence

_CHECKED_AT_ONCE = 3  # the arguments of `_check`, which as viper has no defaults

# What a module must run before any function that unboxes. It imports `link` and `sys`.
LINKING = """\
_CHECK = const(b"check")  # a placeholder
link(globals(), lambda: {_CHECK: sys.modules["fixtrig"]._check})
del link
"""


def unboxing(words: Sequence[str], objects: Sequence[str]) -> str:
    """Statements that give each of up to three words the value of its object."""
    pairs = list(zip(words, objects, strict=True))
    padded = [*objects, *["0"] * (_CHECKED_AT_ONCE - len(objects))]
    lines = [
        *(f"{word} = {boxed} if 1 else 0" for word, boxed in pairs),
        # If all are odd then this is 2 << 31, which is 0 only in 32 bits.
        f"if ((1 & {' & '.join(words)}) + 1) << _SIGN:  # unless all are small, in 32-bit words",
        *(f"    {word} = int({boxed})" for word, boxed in pairs),
        f"    _CHECK({', '.join(padded)})  # type: ignore[operator]",
        "else:",
        *(f"    {word} >>= 1" for word in words),
    ]
    return "".join(f"{line}\n" for line in lines)
