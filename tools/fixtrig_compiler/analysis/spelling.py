"""Parsing a file as MicroPython reads it, where CPython's parser would lose a difference.

CPython normalises a name, so the micro sign becomes the Greek mu. A board does not. CPython also
reads `f"{x=}"` as `f"x={x!r}"`, where a board adds no `!r`.
"""

import ast
import unicodedata

NO_CONVERSION = -1  # the `conversion` of an f-string's field that has no `!r`, `!s` or `!a`
_REPR_CONVERSION = ord("r")
_STAND_INS = range(0x20000, 0x2A6D6)  # rare ideographs: letters that normalising never changes


def parse(source: str, filename: str) -> ast.Module:
    """The syntax tree of a file, with its names and its f-strings' conversions as typed."""
    tree = _parse_without_normalising(source, filename)
    _drop_implied_conversions(tree, source)
    return tree


def _parse_without_normalising(source: str, filename: str) -> ast.Module:
    """Parse with a stand-in for each character that CPython would change, then put them back."""
    tree = ast.parse(source, filename)
    unstable = sorted(char for char in set(source) if _may_be_normalised(char))
    if not unstable:
        return tree
    in_use = set(ast.dump(tree))  # the tree also has any characters that were written as escapes
    unused = (chr(code) for code in _STAND_INS if chr(code) not in in_use)
    stand_ins = dict(zip(unstable, unused, strict=False))
    tree = ast.parse(source.translate(str.maketrans(stand_ins)), filename)
    _replace_characters(tree, {stand_in: char for char, stand_in in stand_ins.items()})
    return tree


def _may_be_normalised(char: str) -> bool:
    """Whether a character can be part of a name, and CPython may then change it."""
    if not f"a{char}".isidentifier():
        return False
    return unicodedata.combining(char) != 0 or not unicodedata.is_normalized("NFKC", char)


def _replace_characters(tree: ast.Module, replacements: dict[str, str]) -> None:
    """Replace characters in every name and every string of a tree."""
    table = str.maketrans(replacements)
    for node in ast.walk(tree):
        if isinstance(node, ast.Global | ast.Nonlocal):
            node.names = [name.translate(table) for name in node.names]
        for field, value in ast.iter_fields(node):
            if isinstance(value, str):
                setattr(node, field, value.translate(table))


def _drop_implied_conversions(tree: ast.Module, source: str) -> None:
    """Remove each `!r` that CPython added for the `=` in a field such as `{x=}`.

    The tree does not say which were typed. So this parses the source again with every typed `!r`
    changed. A field that still has one has it only because of its `=`.
    """
    fields = _format_fields(tree)
    if not any(field.conversion == _REPR_CONVERSION for field in fields):
        return
    reparsed_fields = _format_fields(ast.parse(source.replace("!r", "!s")))
    for field, reparsed in zip(fields, reparsed_fields, strict=True):
        if reparsed.conversion == _REPR_CONVERSION:
            field.conversion = NO_CONVERSION


def _format_fields(tree: ast.AST) -> list[ast.FormattedValue]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.FormattedValue)]
