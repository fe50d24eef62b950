"""A user's file as `fixtrig build` compiles it."""

import ast
import re

from fixtrig._compiler.inline import Imports
from fixtrig._compiler.ir import PREFIX
from fixtrig._compiler.kinds import parameters, takes_keywords
from fixtrig._compiler.module import Module
from fixtrig._compiler.passes import as_viper
from fixtrig._compiler.subset import Refusal
from fixtrig._compiler.support import support_for


def _binding(node: ast.FunctionDef, name: str) -> str:
    """One line that gives the built function its place, with its defaults and keywords."""
    if not takes_keywords(node):
        return "%s = %s" % (node.name, name)
    bare = ast.parse("def _(%s): pass" % ast.unparse(node.args)).body[0]
    assert isinstance(bare, ast.FunctionDef)
    for parameter in parameters(bare):
        parameter.annotation = None
    passed = ", ".join(parameter.arg for parameter in parameters(node))
    return "def %s(%s): return %s(%s)" % (node.name, ast.unparse(bare.args), name, passed)


def _replace(lines: list[str], node: ast.FunctionDef, name: str) -> None:
    """Put a function's binding in place of its lines, and keep any other decorators."""
    first = node.decorator_list[-1].lineno - 1
    while not lines[first].lstrip().startswith("@"):
        first -= 1
    indent, binding = lines[first].partition("@")[0], _binding(node, name)
    if takes_keywords(node):
        new = ["@micropython.native", binding]
    elif node.decorator_list[1:]:
        new = ["@%sinstead(%s)" % (PREFIX, name), "def %s(): pass" % node.name]
    else:
        new = [binding]
    count = (node.end_lineno or 0) - first
    lines[first : first + count] = [indent + line for line in new] + [""] * (count - len(new))


def translate(source: str, filename: str, wide: bool = False) -> tuple[str, str]:
    """The viper for a file's `@fast` functions, and the file, line for line, to follow that.

    It is for our own mpy-cross and a 32-bit board; or with `wide`, for any compiler from 1.23 on,
    and words of 64 bits too. SyntaxError for what is refused.
    """
    module = Module(source, filename)
    lines, imports, functions = source.split("\n"), Imports(), []
    analysed = []
    for node in module.scopes:  # all of them first, so that a refusal comes quickly
        if any(map(module.names.is_fast, node.decorator_list)):
            with module.working_on(node):
                analysed.append(module.function(node))
    for function in analysed:
        name = "%s%s_%d" % (PREFIX, function.node.name, function.node.lineno)
        with module.working_on(function.node):
            functions.append(as_viper(function, name, imports, wide))
        _replace(lines, function.node, name)
    if not functions:
        return "", source
    viper, body = "\n\n".join(functions), "\n".join(lines)
    support = support_for(viper + body, imports)
    for part in ast.walk(module.tree):
        own = getattr(part, "id", None) or getattr(part, "asname", "") or getattr(part, "name", "")
        if str(own).startswith(PREFIX) and re.search(r"\b%s\b" % own, support):
            with module.working_on(part):
                raise Refusal(part, "the name %s, which built code uses" % own, "rename it")
    return "%s\n\n%s\n\n" % (support, viper), body
