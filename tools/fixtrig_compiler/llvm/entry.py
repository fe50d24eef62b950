"""Writing whole functions: each one's head, and the code that receives its arguments.

A user's function follows `runtime/convention.py`. A low-level function takes machine integers, and
an exported one follows the C convention.
"""

import ast
from collections.abc import Callable
from dataclasses import replace

from fixtrig_compiler.analysis.scopes import all_parameters, parameters
from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.copier import copied
from fixtrig_compiler.ir.liveness import live_across
from fixtrig_compiler.llvm.calls import ARGUMENTS, COUNT, FUNCTION, KEYWORDS, returned_tuples
from fixtrig_compiler.llvm.emitter import LIKELY
from fixtrig_compiler.llvm.function import (
    CALLERS_LINE,
    STATE,
    TYPES,
    FunctionBuilder,
    result_type,
)
from fixtrig_compiler.llvm.pipeline import LOW_LEVEL_PASSES
from fixtrig_compiler.llvm.runtime import calls, convention, stack
from fixtrig_compiler.llvm.runtime.layout import WORD
from fixtrig_compiler.llvm.unit import Unit
from fixtrig_compiler.llvm.writer import Writer
from fixtrig_compiler.lowering.calls import OWN_CLASS
from fixtrig_compiler.passes.pipeline import Context, run_passes

# Users' functions


def symbol(function: ops.Function) -> str:
    """The symbol of a user's function. It has the line, as two functions may share a name."""
    ascii_name = function.name.encode("ascii", "ignore").decode()
    return f"line{function.line}.{ascii_name}"


def _makes_calls(function: ops.Function) -> bool:
    """Whether it may call a leaf. A rare call goes through the firmware's check of the stack."""
    return any(isinstance(op, ops.Call) for op in queries.walk_usual(function.body))


def needs_stack_probe(function: ops.Function, frame_bytes: int) -> bool:
    """Whether a function with such a frame needs more stack than the firmware's check leaves."""
    callee_bytes = stack.LARGEST_LEAF_BYTES if _makes_calls(function) else 0
    return frame_bytes + callee_bytes > stack.UNCHECKED_BYTES


def flags(function: ops.Function, frame_bytes: int) -> int:
    """The flags of the calling convention for a function with such a frame."""
    result = 0
    if not _makes_calls(function) and frame_bytes <= stack.LARGEST_LEAF_BYTES:
        result |= convention.IS_LEAF
    if returned_tuples(function):
        result |= convention.RETURNS_ON_STACK
    return result


def _ordered_arguments(code: FunctionBuilder, keywords: str, node: ast.FunctionDef) -> str:
    """The address of an array that has an argument for each parameter of a `def`, in order.

    `keywords` is the operand for the number of keywords.
    """
    text = code.text
    named_count = len(parameters(node))
    positional_count = len(node.args.posonlyargs) + len(node.args.args)
    counts = named_count + (positional_count << calls.POSITIONAL_SHIFT)
    if node.args.vararg:
        counts |= calls.HAS_STAR
    if node.args.kwarg:
        counts |= calls.HAS_DOUBLE_STAR
    parameter_count = len(all_parameters(node))
    # On the fast path the arguments are all there, and by position, so they need not be moved.
    count_differs = text.let(f"xor i32 {COUNT}, {parameter_count}")
    differs = text.let(f"or i32 {keywords}, {count_differs}")
    are_in_order = "false"
    if positional_count == parameter_count:
        are_in_order = text.let(f"icmp eq i32 {differs}, 0")
    text.set_slot("arguments", ARGUMENTS)
    text.branch(are_in_order, "bound", "bind", LIKELY)

    text.start_block("bind")
    if named_count == parameter_count:
        bind, ordered = calls.bind, text.scratch(max(1, parameter_count))
    else:  # these words are all that keeps the new tuple and dict from the garbage collector
        bind, ordered = calls.bind_with_stars, text.stack_array("ordered", parameter_count)
    code.call(bind, FUNCTION, COUNT, keywords, ARGUMENTS, ordered, counts)
    text.set_slot("arguments", ordered)

    text.start_block("bound")
    return text.get_slot("arguments")


def _receive_arguments(
    code: FunctionBuilder, function: ops.Function, node: ast.FunctionDef
) -> None:
    """Define each parameter of a user's function."""
    keywords = KEYWORDS
    if returned_tuples(function):
        keywords = code.result_of(calls.keyword_count, KEYWORDS)
    arguments = _ordered_arguments(code, keywords, node)
    pairs = zip(function.parameters, function.parameter_names, strict=True)
    for index, (parameter, name) in enumerate(pairs):
        if index < len(all_parameters(node)):
            value = code.text.load_field(arguments, WORD * index)
        elif name == OWN_CLASS:
            value = code.result_of(calls.own_class, FUNCTION, index)
        else:  # the closure for a free variable
            pair = convention.PARAMETERS + convention.PARAMETER_BYTES * index
            value = code.text.load_field(FUNCTION, pair + convention.PARAMETER_DEFAULT)
        code.define(parameter, value)


def write_function(
    unit: Unit, function: ops.Function, node: ast.FunctionDef, class_name: str
) -> None:
    """Add a user's function to a unit. `node` is its `def`, in the class `class_name` or ""."""
    needs_liveness = any(isinstance(op, ops.Try | ops.Yield) for op in queries.walk(function.body))
    live = live_across(function) if needs_liveness else {}
    spilled = {holder for holders in live.values() for holder in holders}
    code = FunctionBuilder(unit, is_low_level=False, spilled=spilled)
    code.move_to_line(function.line)
    state = code.text.load_field(FUNCTION, convention.STATE)
    code.text.emit(f"{STATE} = add i32 {state}, 0")  # LLVM has no plain copy
    writer = Writer(code, function, live, class_name)
    writer.write_entry()
    _receive_arguments(code, function, node)
    for name in (function.name, *function.parameter_names):
        unit.intern(name)
    writer.write_body()
    signature = ", ".join(f"i32 {name}" for name in (FUNCTION, COUNT, KEYWORDS, ARGUMENTS))
    code.finish(f"dso_local i32 @{symbol(function)}({signature}) #0")


# Low-level functions


def _define_parameters(code: FunctionBuilder, function: ops.Function) -> list[str]:
    """Define a low-level function's parameters, and return their declarations."""
    declarations = []
    for index, parameter in enumerate(function.parameters):
        code.define(parameter, f"%p{index}")
        declarations.append(f"{TYPES[parameter.type]} %p{index}")
    return declarations


def write_export(
    unit: Unit, exported: Callable[..., int], name: str, attributes: str = ""
) -> None:
    """Add a C function with the symbol `name`, which calls a function of the runtime.

    That function may not use the state. `attributes` are LLVM's. Each export has a section of its
    own, so that the linker can leave it out.
    """
    function = unit.require(exported)
    code = FunctionBuilder(unit, is_low_level=True)
    signature = ", ".join(_define_parameters(code, function))
    code.text.emit(f"{STATE} = add i32 0, 0")
    code.text.emit(f"{CALLERS_LINE} = add i32 0, 0")
    result = code.result_of(function, *function.parameters)
    type = result_type(function.returns)
    code.text.end_block(f"ret {type} {result}")
    code.finish(f'dso_local {type} @{name}({signature}) {attributes} #0 section ".text.{name}"')


def write_required_functions(unit: Unit) -> None:
    """Add each low-level function that a unit's code calls, and those that they call."""
    for original in unit.take_unwritten():
        function = replace(original, body=copied(original.body, {}))  # the original is cached
        run_passes(function, LOW_LEVEL_PASSES, Context())
        code = FunctionBuilder(unit, is_low_level=True)
        declarations = _define_parameters(code, function)
        Writer(code, function, {}).write_body()
        signature = ", ".join([*declarations, f"i32 {STATE}", f"i32 {CALLERS_LINE}"])
        type = result_type(function.returns)
        attributes = unit.out_of_line.get(function.name, "")
        code.finish(f'internal {type} @"{function.name}"({signature}) {attributes} #0')
