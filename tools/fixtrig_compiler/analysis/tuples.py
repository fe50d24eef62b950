"""Guessing which calls can pass a tuple with no heap. Built code checks each guess as it runs."""

import ast

from fixtrig_compiler.analysis.function import Function
from fixtrig_compiler.analysis.scopes import parameters, plain_name


def returned_length(function: Function) -> int:
    """The length of the tuples that a function writes out to return, if they agree; or else 0."""
    values = (node.value for node in function.nodes if isinstance(node, ast.Return))
    lengths = {len(value.elts) for value in values if isinstance(value, ast.Tuple)}
    return lengths.pop() if len(lengths) == 1 else 0


def only_read(function: Function) -> list[int]:
    """The position of each parameter that a function only unpacks or indexes."""
    reads = set()
    for node in function.nodes:
        match node:
            case ast.Assign([ast.Tuple()], value) | ast.Subscript(value, ctx=ast.Load()):
                reads.add(value)
    positions = []
    for position, parameter in enumerate(parameters(function.node)):
        uses = {node for node in function.nodes if plain_name(node) == parameter.arg}
        if uses and uses <= reads:
            positions.append(position)
    return positions
