"""Parsing a file as MicroPython reads it, where CPython's parser would lose a difference.

CPython normalises a name, so the micro sign becomes the Greek mu. A board does not. CPython also
reads `f"{x=}"` as `f"x={x!r}"`, where a board adds no `!r`.
"""

import ast
import itertools
import unicodedata

_NO_CONVERSION = -1
_STAND_INS = range(0x20000, 0x2A6D6)  # rare ideographs, which are letters and never change


def _may_change(char: str) -> bool:
    is_unstable = unicodedata.combining(char) or not unicodedata.is_normalized("NFKC", char)
    return bool(is_unstable) and f"a{char}".isidentifier()


def _fields(tree: ast.AST) -> list[ast.FormattedValue]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.FormattedValue)]


def _drop_implied_conversions(tree: ast.Module, source: str) -> None:
    """A field that still has `!r`, once each written one is changed, has it only by its `=`."""
    if not any(field.conversion == ord("r") for field in _fields(tree)):
        return
    without_written = ast.parse(source.replace("!r", "!s"))
    for field, other in zip(_fields(tree), _fields(without_written), strict=True):
        if other.conversion == ord("r"):
            field.conversion = _NO_CONVERSION


def parse(source: str, filename: str) -> ast.Module:
    """The tree of a file, with the names and the conversions that were typed."""
    tree = _with_names_as_typed(source, filename)
    _drop_implied_conversions(tree, source)
    return tree


def _with_names_as_typed(source: str, filename: str) -> ast.Module:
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
