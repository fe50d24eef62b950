"""The library's scalar functions, as viper, from fixtrig_compiler.kernels.public."""

import ast
import textwrap

from fixtrig_dev.generate import sources
from fixtrig_dev.generate.copies import Refused, flattened
from fixtrig_dev.generate.expand import body_of
from fixtrig_dev.generate.unparse import unparse


class _Unnamer(ast.NodeTransformer):
    """Takes an exception's class from `builtins`: naming a global would slow every call."""

    def visit_Raise(self, node: ast.Raise) -> list[ast.stmt]:
        assert node.exc
        return ast.parse(f"import builtins\nraise builtins.{ast.unparse(node.exc)}").body


def viper_function(name: str) -> str:
    """The source of a public function, with a copy of each kernel that it calls."""
    if name not in sources.public_functions():
        raise Refused(f"no module in fixtrig_compiler/kernels/public has a function {name}")
    function = _Unnamer().visit(flattened(sources.public_functions()[name]))
    parameters = ", ".join(f"{parameter.arg}: int" for parameter in function.args.args)
    docstring = ast.get_docstring(function) or ""
    ending = "\n" if "\n" in docstring else ""
    body = textwrap.indent(f'"""{docstring}{ending}"""\n{unparse(body_of(function))}\n', "    ")
    return f"@micropython.viper\ndef {name}({parameters}) -> int:\n{body}"
