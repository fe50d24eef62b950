"""Turning arguments into words, with OverflowError for one that does not fit 32 bits, signed.

Viper cuts an `int` argument to a word before the function starts, and in silence. So an argument
that must be checked comes as an `object`. Asking anything of that costs a call, but its own bits
tell enough: a small int is its value * 2 + 1, and no other object is odd. Viper has no cast that
leaves the bits alone, but it gives `a if 1 else 0` the bits of `a` and the type of 0. MicroPython
does not promise that, so the tests try it under every release's compiler.

On a 32-bit board every small int fits, and a shift makes it a word, sooner than viper's own
conversion does. Anything else, and everything on a 64-bit port, goes to `fixtrig._refuse_wide`.
That is reached by an import, as naming a global would slow every call.
"""

from collections.abc import Sequence


def unboxing(words: Sequence[str], objects: Sequence[str]) -> str:
    """Statements that give each of up to three words the value of its object."""
    pairs = list(zip(words, objects, strict=True))
    lines = [
        *(f"{word} = {boxed} if 1 else 0" for word, boxed in pairs),
        f"if ({' & '.join(words)} & 1) << _SIGN >> _SIGN >> 1:  # all small, in 32-bit words",
        *(f"    {word} >>= 1" for word in words),
        "else:",
        *(f"    {word} = int({boxed})" for word, boxed in pairs),
        "    import fixtrig",
        f"    fixtrig._refuse_wide({', '.join(objects)})",
    ]
    return "".join(f"{line}\n" for line in lines)
