"""Small functions as IR, for the tests of one stage."""

import re

from fixtrig_compiler.analysis.group import Group
from fixtrig_compiler.ir import queries
from fixtrig_compiler.ir.printer import show
from fixtrig_compiler.ir.verifier import verify
from fixtrig_compiler.lowering.options import Options
from fixtrig_compiler.lowering.statements import lower
from fixtrig_compiler.passes.dead_code import remove_dead_code
from fixtrig_compiler.passes.simplify import simplify
from fixtrig_compiler.translate import analysed
from tests_host.fast_support import function


def lowered(body, parameters="a: Int32, b: Int32", before=""):
    """The IR of a function with this body and these parameters, which no pass has seen.

    `before` is source for the top of its file.
    """
    module = analysed(function(body, parameters, before), "users.py")
    return lower(module.functions[-1], Group([module]), Options())


def tidy(ir):
    """Simplify a function and remove its dead code, as a pipeline does between other passes."""
    simplify(ir)
    remove_dead_code(ir)


def on_usual_path(ir, kind):
    """The operations of a class that are in no rare arm."""
    return [op for op in queries.walk_usual(ir.body) if isinstance(op, kind)]


def after(ir, *passes):
    """The printed IR, once these passes have run. Each must leave it well formed.

    Every temporary is a bare %, so that no test depends on how they are numbered.
    """
    for run in passes:
        run(ir)
        verify(ir)
    return re.sub(r"%\d+", "%", show(ir))
