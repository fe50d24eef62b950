"""Writing whole functions: each one's head, and the code that receives its arguments.

A user's function follows `runtime/convention.py`. A low-level function takes machine integers, and
an exported one follows the C convention.
"""

import ast
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from fixtrig_compiler.analysis.scopes import all_parameters, parameters
from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.copier import copied
from fixtrig_compiler.ir.liveness import live_across
from fixtrig_compiler.llvm.calls import ARGUMENTS, COUNT, FUNCTION, KEYWORDS
from fixtrig_compiler.llvm.emitter import LIKELY
from fixtrig_compiler.llvm.escapes import only_read_parameters, returned_tuples
from fixtrig_compiler.llvm.function import (
    CALLERS_LINE,
    NO_VISIBLE_WRITES,
    STATE,
    TYPES,
    WITHOUT_VISIBLE_WRITES,
    FunctionBuilder,
    result_type,
    thunk_symbol,
)
from fixtrig_compiler.llvm.machine import Interface
from fixtrig_compiler.llvm.pipeline import LOW_LEVEL_PASSES
from fixtrig_compiler.llvm.runtime import arguments, convention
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


def signature(function: ops.Function, node: ast.FunctionDef) -> int:
    """The flags and the counts that a function object has, as `convention.py` lists them."""
    flags = {
        convention.RETURNS_ON_STACK: bool(returned_tuples(function)),
        convention.HAS_STAR: node.args.vararg is not None,
        convention.HAS_DOUBLE_STAR: node.args.kwarg is not None,
    }
    result = sum(flag for flag, is_set in flags.items() if is_set)
    for position in only_read_parameters(function):
        if position < convention.ONLY_READ_COUNT:
            result |= 1 << (convention.ONLY_READ_SHIFT + position)
    result |= len(parameters(node)) << convention.NAMED_SHIFT
    return result | len(node.args.kwonlyargs) << convention.KEYWORD_ONLY_SHIFT


def _ordered_arguments(code: FunctionBuilder, keywords: str, node: ast.FunctionDef) -> str:
    """The address of an array that has an argument for each parameter of a `def`, in order.

    `keywords` is the operand for the number of keywords.
    """
    text = code.text
    parameter_count = len(all_parameters(node))

    # On the fast path the arguments are all there, and by position, so they need not be moved.
    count_differs = text.let(f"xor i32 {COUNT}, {parameter_count}")
    differs = text.let(f"or i32 {keywords}, {count_differs}")
    are_in_order = "false"
    if len(node.args.posonlyargs) + len(node.args.args) == parameter_count:
        are_in_order = text.let(f"icmp eq i32 {differs}, 0")
    text.set_slot("arguments", ARGUMENTS)
    text.branch(are_in_order, "bound", "bind", LIKELY)

    text.start_block("bind")
    if len(parameters(node)) == parameter_count:
        bind, ordered = arguments.bind, text.scratch(max(1, parameter_count))
    else:  # these words are all that keeps the new tuple and dict from the garbage collector
        bind, ordered = arguments.bind_with_stars, text.stack_array("ordered", parameter_count)
    text.set_slot("arguments", code.result_of(bind, FUNCTION, COUNT, keywords, ARGUMENTS, ordered))

    text.start_block("bound")
    return text.get_slot("arguments")


def _receive_arguments(
    code: FunctionBuilder, function: ops.Function, node: ast.FunctionDef
) -> None:
    """Define each parameter of a user's function."""
    keywords = KEYWORDS
    if returned_tuples(function):
        keywords = code.result_of(arguments.keyword_count, KEYWORDS)
    ordered = _ordered_arguments(code, keywords, node)
    pairs = zip(function.parameters, function.parameter_names, strict=True)
    for index, (parameter, name) in enumerate(pairs):
        if index < len(all_parameters(node)):
            value = code.text.load_field(ordered, WORD * index)
        elif name == OWN_CLASS:
            value = code.result_of(arguments.own_class, FUNCTION, index)
        else:  # the closure for a free variable
            pair = convention.PARAMETERS + convention.PARAMETER_BYTES * index
            value = code.text.load_field(FUNCTION, pair + convention.PARAMETER_DEFAULT)
        code.define(parameter, value)


def write_function(
    unit: Unit, function: ops.Function, node: ast.FunctionDef, marks_lines: bool
) -> None:
    """Add a user's function to a unit. `node` is its `def`."""
    needs_liveness = any(isinstance(op, ops.Try | ops.Yield) for op in queries.walk(function.body))
    live = live_across(function) if needs_liveness else {}
    spilled = {holder for holders in live.values() for holder in holders}
    code = FunctionBuilder(unit, is_low_level=False, spilled=spilled)
    if marks_lines:
        code.text.mark_lines(function.line)
    code.move_to_line(function.line)
    state = code.text.load_field(FUNCTION, convention.STATE)
    code.text.emit(f"{STATE} = add i32 {state}, 0")  # LLVM has no plain copy
    writer = Writer(code, function, live)
    writer.write_entry()
    _receive_arguments(code, function, node)
    for name in (function.name, *function.parameter_names):
        unit.state.intern(name)
    writer.write_body()
    head = ", ".join(f"i32 {name}" for name in (FUNCTION, COUNT, KEYWORDS, ARGUMENTS))
    code.finish(f"dso_local i32 @{symbol(function)}({head}) #0")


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

    That function must find any state for itself. `attributes` are LLVM's. Each export has a
    section of its own, so that the linker can leave it out.
    """
    function = unit.require(exported)
    code = FunctionBuilder(unit, is_low_level=True)
    head = ", ".join(_define_parameters(code, function))
    code.text.emit(f"{STATE} = add i32 0, 0")
    code.text.emit(f"{CALLERS_LINE} = add i32 0, 0")
    result = code.result_of(function, *function.parameters)
    type = result_type(function.returns)
    code.text.end_block(f"ret {type} {result}")
    code.finish(f'dso_local {type} @{name}({head}) {attributes} #0 section ".text.{name}"')


@cache
def _optimised(low_level: ops.Function) -> ops.Function:
    """A copy, after its passes. That is the same for every unit and every build."""
    function = replace(low_level, body=copied(low_level.body, {}))
    run_passes(function, LOW_LEVEL_PASSES, Context())
    return function


def write_required_functions(unit: Unit) -> None:
    """Add each low-level function that a unit's code calls, and those that they call."""
    for function in map(_optimised, unit.take_unwritten()):
        code = FunctionBuilder(unit, is_low_level=True)
        declarations = _define_parameters(code, function)
        Writer(code, function, {}).write_body()
        head = ", ".join([*declarations, f"i32 {STATE}", f"i32 {CALLERS_LINE}"])
        type = result_type(function.returns)
        attributes = unit.runtime.out_of_line.get(function.name, "")
        linkage = unit.runtime.linkage(function.name) if unit is unit.runtime else "internal"
        code.finish(f'{linkage} {type} @"{function.name}"({head}) {attributes} #0')


def write_thunk(unit: Unit, function: ops.Function, interface: Interface) -> None:
    """Add the code by which a module calls a function of the shared runtime. It is inlined."""
    code = FunctionBuilder(unit, is_low_level=True)
    declarations = [*_define_parameters(code, function), f"i32 {STATE}", f"i32 {CALLERS_LINE}"]
    passed = []
    for declaration in declarations:
        type, name = declaration.split()
        passed.append(declaration if name in interface.used_parameters else f"{type} undef")
    attributes = interface.attributes
    if function.name in WITHOUT_VISIBLE_WRITES:
        attributes = [each for each in attributes if not each.startswith("memory")]
        attributes.append(NO_VISIBLE_WRITES)

    callee = code.text.pointer(code.text.load_field(STATE, unit.imported(function)))
    type = result_type(function.returns)
    call = f"call {type} {callee}({', '.join(passed)}) {' '.join(attributes)}"
    if function.returns:
        code.text.end_block(f"ret {type} {code.text.let(call)}")
    else:
        code.text.emit(call)
        code.text.end_block("ret void")
    code.finish(f'internal {type} @"{thunk_symbol(function)}"({", ".join(declarations)}) #0')
