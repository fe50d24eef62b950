"""The Python of a built file: a preamble that starts the machine code, and a binding for each def.

`runtime/start.py` is the code that these call.
"""

import ast
from collections.abc import Mapping
from typing import NamedTuple

from fixtrig_compiler import program
from fixtrig_compiler.analysis.function import Function
from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.analysis.scopes import OWN_CLASS_NAME, defaults
from fixtrig_compiler.analysis.source import source_of
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import Built
from fixtrig_compiler.llvm import entry, features
from fixtrig_compiler.llvm.runtime import convention, generators, stack, start
from fixtrig_compiler.llvm.runtime.layout import WORD
from fixtrig_compiler.llvm.unit import Runtime, Unit
from fixtrig_compiler.lowering.calls import OWN_CLASS

# The stub's code becomes the module's block, and its name is then rebound to the module's definer.
# It mentions each name, so that mpy-cross interns it, however long it is.
_STUB = """@micropython.viper
def {prefix}(_):
    {mentions}
"""
_SET_UP = """{prefix} = {prefix}([{state}], {own}, {probes})
if not {prefix}:
    raise ImportError("unknown firmware; build this with --backend viper")
"""
_ATTACH = """try:
    from {runtime} import attach as {prefix}a
except ImportError as {prefix}a:
    raise ImportError("%s; build again, and copy every file" % {prefix}a)
{prefix} = {prefix}a([{state}], {own}, {prefix}, {prefix}())
"""
_AS_MODULE = "lambda f, x: f(x)"
_RUNTIMES_OWN_PREFIX = "_"
_NO_NAME = "0"  # for a parameter that is only positional, so that no keyword matches it


class Placement(NamedTuple):
    """A function's offset in its block, and the size of its frame, both in bytes."""

    offset: int = 0
    frame_bytes: int = 0


def _stub(unit: Unit, prefix: str) -> str:
    mentions = "; ".join(f"_.{name}" for name in unit.state.names)
    return _STUB.format(prefix=prefix, mentions=mentions)


def _set_up(runtime: Runtime, prefix: str, own: str) -> str:
    """The source that starts a runtime. `own` is that of the arguments that any module has."""
    helpers = program.error_maker(prefix, runtime.failures)
    if runtime.state.has("$generate"):
        helpers += generators.DRIVER.format(prefix=prefix)
    if any(word.startswith("$if_known") for word in runtime.state.words()):
        helpers += features.IF_KNOWN.format(prefix=prefix)
    if runtime.state.has("$serve"):
        helpers += program.SERVING.format(prefix=prefix)
    words = [
        word.replace("$", prefix) if word[0] == "$" else word for word in runtime.state.words()
    ]
    words[convention.SAFEPOINTS // WORD] = convention.SAFEPOINT_MEMORY
    return helpers + _SET_UP.format(
        prefix=prefix, state=", ".join(words), own=own, probes=start.PROBES
    )


def of_runtime(runtime: Runtime, attach_offset: int) -> str:
    """The whole source of a shared runtime, whose `start.attach` is at an offset in its block."""
    prefix = _RUNTIMES_OWN_PREFIX
    attach = _definition(prefix, Placement(attach_offset), [0, 0], 0, 0, ["'attach'"])
    return _stub(runtime, prefix) + _set_up(runtime, prefix, "(), 0") + f"attach = {attach}\n"


def of_module(
    module: Module, unit: Unit, bindings: program.Bindings, runtime_name: str | None
) -> str:
    """The source that goes before the user's text. With no `runtime_name`, it has its own."""
    prefix = module.prefix
    before = _stub(unit, prefix) + program.outlines(module, bindings)
    own = f"{program.places(module)}, {_AS_MODULE}"
    if runtime_name is None:
        return before + _set_up(unit.runtime, prefix, own)
    state = ", ".join(unit.state.words())
    return before + _ATTACH.format(runtime=runtime_name, prefix=prefix, state=state, own=own)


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
    definer: str,
    placement: Placement,
    slots: list[int],
    signature: int,
    line: int,
    rest: list[str],
) -> str:
    """The call of `start._define` that makes a function. It lists the function object's words."""
    own_slot, shared_slot = slots
    probed_bytes = placement.frame_bytes if placement.frame_bytes > stack.UNCHECKED_BYTES else 0
    numbers = [placement.offset, own_slot, probed_bytes, shared_slot, signature, line]
    return f"{definer}({', '.join([*map(str, numbers), *rest])})"


def bindings(
    module: Module,
    unit: Unit,
    functions: Mapping[Function, ops.Function],
    placements: Mapping[Function, Placement],
) -> program.Bindings:
    """What replaces each `def`."""
    found: program.Bindings = {}
    for analysed, function in functions.items():
        node = analysed.node
        key = Built(function.line, module.import_name)
        shared_slot = 0 if unit is unit.runtime else unit.runtime.state.offset_of(key)
        definition = _definition(
            module.prefix,
            placements[analysed],
            [unit.state.offset_of(key), shared_slot],
            entry.signature(function, node),
            function.line,
            [repr(function.name), *_parameter_pairs(module, function, node)],
        )
        found[node] = program.binding(module, node, definition)
    return found
