"""Outlining: the rare constructs that run as bytecode, each in a small function of its own.

An outline is a closure if it shares variables with its function. Built code keeps those in the
firmware's own cells, just as bytecode would, and passes them to it.
"""

import ast
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from fixtrig_compiler.analysis.scopes import (
    Comprehension,
    free_names,
    imported_name,
    mentioned_names,
    outer_parts,
)


@dataclass
class Outline:
    """Some `statements` that run as bytecode, and which may end by returning a value.

    The `arguments` are expressions within them that built code evaluates first, and passes in.
    `mentions` has the names that they may look for in the function, or beyond it.
    """

    statements: list[ast.stmt]
    arguments: list[ast.expr] = field(default_factory=list)
    mentions: set[str] = field(default_factory=set)


def _returning(statement: ast.stmt, name: str) -> list[ast.stmt]:
    return [statement, ast.Return(ast.Name(name, ast.Store()))]  # so no const replaces the name


def outlines_for(
    node: ast.AST, global_names: Collection[str]
) -> Iterator[tuple[ast.AST, Outline]]:
    """Any outlines that stand for a node, each with the node or the part of it that it replaces.

    The node is no inline comprehension, and no `raise` within an `except`.
    """
    match node:
        case ast.expr() if isinstance(node, ast.Lambda | Comprehension):
            yield node, Outline([ast.Return(node)], outer_parts(node), free_names(node))
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            yield node, Outline(_returning(node, name), mentions=mentioned_names([node]))
        case ast.Import(aliases):
            for alias in aliases:
                yield alias, Outline(_returning(ast.Import([alias]), imported_name(alias)))
        case ast.ImportFrom(module, aliases, level):
            for alias in aliases:
                statement = ast.ImportFrom(module, [alias], level)
                yield alias, Outline(_returning(statement, imported_name(alias)))
        case ast.Raise(ast.expr() as exception, ast.expr() as cause):
            yield node, Outline([node], [exception, cause])
        case ast.Raise(None):
            yield node, Outline([node])
        case ast.Name(name, ast.Del()) if name in global_names:
            yield node, Outline([ast.Delete([node])])
