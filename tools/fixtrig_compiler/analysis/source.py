"""Writing parts of a file's tree as source that MicroPython reads the same anywhere."""

import ast
from collections.abc import Mapping
from copy import copy
from typing import Any

from fixtrig_compiler.analysis.comprehensions import name_as_typed
from fixtrig_compiler.analysis.names import Names
from fixtrig_compiler.analysis.spelling import NO_CONVERSION

Replacements = Mapping[ast.AST, list[str]]  # the lines to write in place of each of some nodes


def format_template(node: ast.expr, fields: list[ast.expr]) -> str:
    """The template of `str.format` for an f-string. Each field's expression joins `fields`."""
    match node:
        case ast.JoinedStr(parts):
            return "".join(format_template(part, fields) for part in parts)
        case ast.Constant(text):
            return str(text).replace("{", "{{").replace("}", "}}")
    assert isinstance(node, ast.FormattedValue)
    fields.append(node.value)
    options = ""
    if node.conversion != NO_CONVERSION:
        options += "!" + chr(node.conversion)
    if node.format_spec:
        options += ":" + format_template(node.format_spec, fields)
    return "{" + options + "}"


def _verbatim(text: str) -> ast.expr:
    return ast.Name(text, ast.Load())


def _copied(node: Any, names: Names, replacements: Replacements) -> Any:
    if isinstance(node, list):
        items = []
        for item in node:
            if isinstance(item, ast.stmt) and item in replacements:
                items += [ast.Expr(_verbatim(line)) for line in replacements[item]]
            else:
                items.append(_copied(item, names, replacements))
        return items
    if not isinstance(node, ast.AST):
        return node
    if node in replacements:
        return _verbatim("".join(replacements[node]))
    match node:
        case ast.Name(name):
            constant = names.const(node)
            return _verbatim(f"({ast.unparse(constant)})" if constant else name_as_typed(name))
        case ast.JoinedStr():  # as MicroPython reads it, since it takes fewer kinds of quoting
            fields: list[ast.expr] = []
            method = ast.Attribute(ast.Constant(format_template(node, fields)), "format")
            return ast.Call(method, _copied(fields, names, replacements), [])
    new = copy(node)
    for field, value in ast.iter_fields(node):
        is_annotation = field == "returns" or (field == "annotation" and isinstance(node, ast.arg))
        setattr(new, field, None if is_annotation else _copied(value, names, replacements))
    return new


def source_of(node: ast.AST, names: Names, replacements: Replacements | None = None) -> str:
    """The source of a node of the file whose globals are `names`, with each const written out."""
    return ast.unparse(_copied(node, names, replacements or {}))
