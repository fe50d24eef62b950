"""The library's scalar functions, as viper, from fixtrig_compiler.kernels.public."""

import ast
from textwrap import indent

from fixtrig_compiler.kernels.public import doom
from fixtrig_dev.generate import sources, twins
from fixtrig_dev.generate.copies import Refused, flattened
from fixtrig_dev.generate.expand import expand
from fixtrig_dev.generate.tighten import tightened
from fixtrig_dev.generate.unboxing import unboxing
from fixtrig_dev.generate.unparse import unparse


class _Unnamer(ast.NodeTransformer):
    """Takes an exception's class from `builtins`: naming a global would slow every call."""

    def visit_Raise(self, node: ast.Raise) -> list[ast.stmt]:
        assert node.exc
        return ast.parse(f"import builtins\nraise builtins.{ast.unparse(node.exc)}").body


def _checked_parameters(name: str) -> list[str]:
    """Those that must fit 32 bits: all but angles, and none of DOOM's, which wrap."""
    parameters = sources.public_functions()[name].args.args
    plain = [p.arg for p in parameters if p.annotation and ast.unparse(p.annotation) == "int"]
    return [] if hasattr(doom, name) else plain


def viper_function(name: str) -> str:
    """The source of a public function, with its checks, and a copy of each kernel it calls."""
    if name not in sources.public_functions():
        raise Refused(f"no module in fixtrig_compiler/kernels/public has a function {name}")
    function = _Unnamer().visit(flattened(sources.public_functions()[name]))
    words = {boxed: f"{boxed}_" for boxed in _checked_parameters(name)}
    parameters = ", ".join(
        f"{p.arg}: {'object' if p.arg in words else 'int'}" for p in function.args.args
    )
    docstring = ast.get_docstring(function) or ""
    body = f'"""{docstring}\n"""\n' if "\n" in docstring else f'"""{docstring}"""\n'
    if words:
        body += unboxing(list(words.values()), list(words))
    renamed = {boxed: ast.Name(word, ast.Load()) for boxed, word in words.items()}
    statements = tightened(expand(function, renamed, None))
    if twins.is_shared(name):
        body, result = body + twins.shared_body(name, statements), "object"
    else:
        body, result = body + unparse(statements), "int"
    return f"@micropython.viper\ndef {name}({parameters}) -> {result}:\n{indent(body, '    ')}\n"
