"""Small functions as IR, for the tests of one stage."""

import re

from fixtrig_compiler.ir.printer import show
from fixtrig_compiler.ir.verifier import verify
from fixtrig_compiler.lowering.statements import lower
from fixtrig_compiler.passes.dead_code import remove_dead_code
from fixtrig_compiler.passes.simplify import simplify
from fixtrig_compiler.translate import analysed
from tests_host.fast_support import function


def lowered(body, parameters="a: int, b: int", before=""):
    """The IR of a function, which no pass has seen."""
    return lower(analysed(function(body, parameters, before), "users.py").functions[-1])


def tidy(ir):
    """The passes that come between the others."""
    simplify(ir)
    remove_dead_code(ir)


def after(ir, *passes):
    """The printed IR, once these passes have run. Each must leave it well formed.

    Every temporary is a bare %, so that no test hangs on how they are numbered.
    """
    for run in passes:
        run(ir)
        verify(ir)
    return re.sub(r"%\d+", "%", show(ir))
