"""The Python of a built file: a preamble that starts the machine code, and a binding for each def.

`runtime/start.py` is the code that these call.
"""

import ast
from collections.abc import Sequence
from typing import NamedTuple

from fixtrig_compiler import program
from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.analysis.scopes import OWN_CLASS_NAME, defaults
from fixtrig_compiler.analysis.source import source_of
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import Built
from fixtrig_compiler.llvm import entry
from fixtrig_compiler.llvm.runtime import convention, generators, start
from fixtrig_compiler.llvm.unit import Unit
from fixtrig_compiler.lowering.calls import OWN_CLASS

# The stub mentions each name, so that mpy-cross interns it, however long it is. Its code becomes
# `start.set_up`, and its name is then rebound to what that returns: `start._define`.
_PREAMBLE = """@micropython.viper
def {prefix}(_):
    {mentions}
{helpers}{prefix} = {prefix}([{state}], {probes})
if not {prefix}:
    raise ImportError("unknown firmware; build this with --backend viper")
"""
_NO_NAME = "0"  # for a parameter that is only positional, so that no keyword matches it


class Placement(NamedTuple):
    """Where the linker put a function, in bytes from the start of the block, and its frame's size.

    `entry` is what the firmware calls: the function's `own_code`, or else the stack probe.
    """

    own_code: int = 0
    entry: int = 0
    frame_bytes: int = 0


def preamble(module: Module, unit: Unit, bindings: program.Bindings) -> str:
    """The source that goes before the user's text, for a module whose code is all in `unit`."""
    helpers = program.error_maker(module, unit.failures) + program.outlines(module, bindings)
    if f"{module.prefix}generate" in unit.state:
        helpers += generators.DRIVER.format(prefix=module.prefix)
    if f"{module.prefix}serve" in unit.state:
        helpers += program.SERVING.format(prefix=module.prefix)
    return _PREAMBLE.format(
        prefix=module.prefix,
        mentions="; ".join(f"_.{name}" for name in unit.names),
        helpers=helpers,
        state=", ".join(unit.state),
        probes=start.PROBES,
    )


def _parameter_pairs(module: Module, function: ops.Function, node: ast.FunctionDef) -> list[str]:
    """The source of each parameter's name and then its default, in one flat list."""
    no_default = module.prefix
    values = [source_of(value, module.names) if value else no_default for value in defaults(node)]
    values += [no_default for star in (node.args.vararg, node.args.kwarg) if star]
    for name in function.parameter_names[len(values) :]:
        values.append(f"lambda: {OWN_CLASS_NAME if name == OWN_CLASS else name}")
    pairs = []
    for index, (name, value) in enumerate(zip(function.parameter_names, values, strict=True)):
        is_only_positional = index < len(node.args.posonlyargs)
        pairs += [_NO_NAME if is_only_positional else repr(name), value]
    return pairs


def _definition(
    module: Module, unit: Unit, function: ops.Function, node: ast.FunctionDef, placement: Placement
) -> str:
    """The call of `start._define` that makes a function. It lists the function object's words."""
    define = module.prefix
    flags = entry.flags(function, placement.frame_bytes)
    state_offset = unit.offset_of(Built(function.line))
    words = [
        str((placement.own_code << convention.FLAG_BITS) + flags),
        str(placement.entry),
        str(placement.frame_bytes),
        "0" if state_offset is None else str(state_offset),
        repr(function.name),
        *_parameter_pairs(module, function, node),
    ]
    return f"{define}({', '.join(words)})"


def bindings(
    module: Module, unit: Unit, functions: Sequence[ops.Function], placements: Sequence[Placement]
) -> program.Bindings:
    """What replaces each `def`. The sequences are in the file's order."""
    found: program.Bindings = {}
    for analysed, function, placement in zip(module.functions, functions, placements, strict=True):
        definition = _definition(module, unit, function, analysed.node, placement)
        found[analysed.node] = program.binding(module, analysed.node, definition)
    return found
