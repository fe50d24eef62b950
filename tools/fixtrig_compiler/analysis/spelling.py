"""Parsing with names spelt as MicroPython reads them.

CPython's parser normalises a name, so the micro sign becomes the Greek mu. A board's does not.
"""

import ast
import itertools
import unicodedata

_STAND_INS = range(0x20000, 0x2A6D6)  # rare ideographs, which are letters and never change


def _may_change(char: str) -> bool:
    is_unstable = unicodedata.combining(char) or not unicodedata.is_normalized("NFKC", char)
    return bool(is_unstable) and f"a{char}".isidentifier()


def parse(source: str, filename: str) -> ast.Module:
    """The tree of a file, in which each name has the characters that were typed."""
    tree = ast.parse(source, filename)
    changing = sorted(filter(_may_change, set(source)))
    if not changing:
        return tree
    taken = set(ast.dump(tree))
    free = itertools.filterfalse(taken.__contains__, map(chr, _STAND_INS))
    hidden = dict(zip(changing, free, strict=False))
    restored = str.maketrans({stand_in: char for char, stand_in in hidden.items()})
    tree = ast.parse(source.translate(str.maketrans(hidden)), filename)
    for node in ast.walk(tree):
        for field, value in ast.iter_fields(node):
            if isinstance(value, str):
                setattr(node, field, value.translate(restored))
            elif isinstance(node, ast.Global | ast.Nonlocal):
                setattr(node, field, [name.translate(restored) for name in value])
    return tree
