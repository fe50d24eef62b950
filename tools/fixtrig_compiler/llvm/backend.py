"""From a module's IR to its machine code, and to the Python that brings that to life."""

import ast
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from fixtrig_compiler import program
from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.analysis.scopes import defaults, parameters
from fixtrig_compiler.errors import Refusal
from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.copier import copied
from fixtrig_compiler.ir.values import Built
from fixtrig_compiler.llvm import features, link, machine
from fixtrig_compiler.llvm.objects import Objects
from fixtrig_compiler.llvm.runtime import arithmetic, calls, layout, stack, start
from fixtrig_compiler.llvm.targets import Target
from fixtrig_compiler.llvm.unit import ENTRY, LIKELY, TYPES, Unit, returned
from fixtrig_compiler.lowering.calls import OWN_CLASS
from fixtrig_compiler.mpy import Mpy
from fixtrig_compiler.passes import catalogue as passes
from fixtrig_compiler.passes.pipeline import Context, Pipeline, optimised, run_passes
from fixtrig_compiler.passes.safepoints import CALL_CYCLES, Costs

_FAST_PATH_CYCLES = 100  # a slow path empties the tank itself


def _cycles_of_code(op: ops.Op) -> int:
    return CALL_CYCLES if isinstance(op, ops.Call) else _FAST_PATH_CYCLES


PIPELINE = Pipeline(
    early=[passes.inline_helpers(in_method_calls=True), passes.SIMPLIFY, passes.DEAD_CODE],
    late=[
        passes.VERSION_LOOPS,
        passes.SIMPLIFY,
        passes.DEAD_CODE,
        passes.VERSION_EXPRESSIONS,
        passes.SIMPLIFY,  # each time, the ranges at the heads of loops get tighter
        passes.short_forms(in_method_calls=True),
        passes.DEAD_CODE,
        passes.insert_safepoints(Costs(1, _cycles_of_code)),
        passes.HOIST_INDEX_CHECKS,
        passes.SIMPLIFY,
        passes.DEAD_CODE,
        passes.LOWER_COUNTED_LOOPS,
        passes.ROOTS,
    ],
    largest_helper=48,
)
_LARGE_FRAME_ENTRY = "enter_large_frame"
_ENTRY = "i32 @{}(i32 %self, i32 %count, i32 %keywords, i32 %given) #0"
# What LLVM calls where a chip has no instruction, by the names in ARM's and in libgcc's ABI.
_LIBRARY_CALLS = {
    arithmetic.multiply: ["__aeabi_lmul", "__muldi3"],
    arithmetic.shift_left: ["__aeabi_llsl", "__ashldi3"],
    arithmetic.shift_right: ["__aeabi_lasr", "__ashrdi3"],
    arithmetic.shift_right_unsigned: ["__aeabi_llsr", "__lshrdi3"],
    arithmetic.unsigned_quotient: ["__aeabi_uidiv", "__udivsi3"],
    arithmetic.unsigned_remainder: ["__umodsi3"],
    arithmetic.unsigned_long_quotient: ["__udivdi3"],
    arithmetic.unsigned_long_remainder: ["__umoddi3"],
}
# The stub mentions each name, so that mpy-cross interns it, however long it is.
_PREAMBLE = """@micropython.viper
def {prefix}(_):
    {mentions}
{helpers}{prefix} = {prefix}([{state}], {probes})
if not {prefix}:
    raise ImportError("unknown firmware; build this with --backend viper")
"""


class _Placement(NamedTuple):
    """The offsets of a function's code and of what the firmware calls, and its frame's bytes."""

    own_code: int = 0
    entry: int = 0
    frame_bytes: int = 0


def simplified_kernel(kernel: ops.Function) -> ops.Function:
    """A copy of a kernel, with its constants folded."""
    function = replace(kernel, body=copied(kernel.body, {}))
    run_passes(function, [passes.SIMPLIFY, passes.DEAD_CODE], Context())
    return function


def _write_kernels(unit: Unit) -> None:
    while unit.waiting:
        kernel, code = simplified_kernel(unit.waiting.pop()), Objects(unit, is_kernel=True)
        code.operands = {parameter: f"%p{at}" for at, parameter in enumerate(kernel.parameters)}
        code.block(kernel.body)
        given = [
            f"{TYPES[parameter.type]} {code.operands[parameter]}"
            for parameter in kernel.parameters
        ]
        signature = f'@"{kernel.name}"({", ".join([*given, "i32 %state", "i32 %line"])})'
        attributes = unit.attributes.get(kernel.name, "")
        code.finish(f"internal {returned(kernel.returns)} {signature} {attributes} #0")


def _write_export(unit: Unit, kernel: Callable[..., int], symbol: str, attributes: str) -> None:
    """A function of the runtime that has no state, in a section of its own."""
    function, code = unit.kernel(kernel), Objects(unit, is_kernel=True)
    unit.attributes.pop(function.name, None)
    names, type = [f"%p{at}" for at in range(len(function.parameters))], returned(function.returns)
    for name in ("%state", "%line"):
        code.do(f"{name} = add i32 0, 0")
    code.end(f"ret {type} {code.call(function, *names)[0]}")
    given = ", ".join(
        f"{TYPES[p.type]} {name}" for p, name in zip(function.parameters, names, strict=True)
    )
    code.finish(f'dso_local {type} @{symbol}({given}) {attributes} #0 section ".text.{symbol}"')


@cache
def _library_calls(target: Target) -> bytes:
    unit = Unit(target)
    for kernel, symbols in _LIBRARY_CALLS.items():
        for symbol in symbols:
            _write_export(unit, kernel, symbol, "")
    _write_kernels(unit)
    return machine.compiled(unit.text(0), target).elf


def _symbol(function: ops.Function) -> str:
    return f"line{function.line}.{function.name.encode('ascii', 'ignore').decode()}"


def _makes_calls(function: ops.Function) -> bool:
    """Whether it may call a leaf. A rare call goes through the firmware's check of the stack."""
    return any(isinstance(op, ops.Call) for op in queries.walk_usual(function.body))


def _is_large(function: ops.Function, frame_bytes: int) -> bool:
    """Whether a function needs more stack than the firmware's check leaves."""
    below = stack.LARGEST_LEAF_BYTES if _makes_calls(function) else 0
    return frame_bytes + below > stack.UNCHECKED_BYTES


class Native:
    """One file, built for one chip."""

    def __init__(self, module: Module, target: Target) -> None:
        self._module, self._unit = module, Unit(target, module.prefix)
        self.functions = optimised(module, PIPELINE)
        self._unit.intern("__name__")
        self._unit.features = features.of(module, self.functions)
        for facts, function in zip(module.functions, self.functions, strict=True):
            self._write_function(function, facts.node, module.classes.get(facts, ""))
        _write_export(self._unit, start.set_up, ENTRY, "minsize optsize")
        _write_export(self._unit, stack.enter_large_frame, _LARGE_FRAME_ENTRY, "")
        _write_kernels(self._unit)

    def _write_function(self, function: ops.Function, node: ast.FunctionDef, owner: str) -> None:
        code, count = Objects(self._unit, is_kernel=False), len(parameters(node))
        code.line, by_position = str(function.line), len(node.args.posonlyargs + node.args.args)
        code.self_and_class = (*function.parameters, None)[0], owner
        code.do(f"%state = add i32 {code.load('%self', layout.CONTEXT)}, 0")
        code.returned = queries.consumed_at_once(function.body, ops.MakeTuple, ops.Return)
        code.unpacked = queries.consumed_at_once(function.body, ops.Call, ops.Unpack)
        keywords = code.call(calls.true_keywords, "%keywords")[0] if code.returned else "%keywords"
        # Arguments that are all there, and by position, are read where they are.
        differs = code.let(f"or i32 {keywords}, {code.let(f'xor i32 %count, {count}')}")
        is_plain = code.let(f"icmp eq i32 {differs}, 0") if by_position == count else "false"
        arguments = code.alloca("arguments", "i32")
        code.do(f"store i32 %given, ptr {arguments}")
        code.end(f"br i1 {is_plain}, label %bound, label %bind, {LIKELY}")
        code.start("bind")
        room = code.room(max(1, count))
        code.call(
            calls.bind, "%self", "%count", keywords, "%given", room, count + (by_position << 8)
        )
        code.do(f"store i32 {room}, ptr {arguments}")
        code.start("bound")
        first = code.let(f"load i32, ptr {arguments}")
        for at, parameter in enumerate(function.parameters[:count]):
            code.operands[parameter] = code.load(first, layout.WORD * at)
        for parameter in function.parameters[count:]:
            (code.operands[parameter],) = code.call(calls.own_class, "%self", count)
        for name in (function.name, *function.parameter_names):
            self._unit.intern(name)
        reads = Counter(
            op.args[0] for op in queries.walk_usual(function.body) if isinstance(op, ops.GetAttr)
        )
        code.owners = {owner for owner, count in reads.items() if count > 1}
        for parameter in function.parameters:
            code.defined(parameter)
        code.start_buffers(function.body)
        code.find_index_sums(function.body)
        code.block(function.body)
        code.finish(f"dso_local {_ENTRY.format(_symbol(function))}")

    def _binding(
        self, function: ops.Function, node: ast.FunctionDef, placement: _Placement
    ) -> list[str]:
        define = self._module.prefix
        given = [ast.unparse(value) if value else define for value in defaults(node)]
        given += ["lambda: __class__"] * (OWN_CLASS in function.parameter_names)
        names = [repr(name) for name in function.parameter_names]
        names[: len(node.args.posonlyargs)] = ["0"] * len(node.args.posonlyargs)
        pairs = "".join(f", {name}, {value}" for name, value in zip(names, given, strict=True))
        flags = 0
        if not _makes_calls(function) and placement.frame_bytes <= stack.LARGEST_LEAF_BYTES:
            flags |= layout.IS_LEAF
        if queries.consumed_at_once(function.body, ops.MakeTuple, ops.Return):
            flags |= layout.TAKES_ROOM
        kept_at = self._unit.place_of(Built(function.line)) or 0
        words = 4 * placement.own_code + flags, placement.entry, placement.frame_bytes, kept_at
        arguments = f"{', '.join(map(str, words))}, {function.name!r}{pairs}"
        return program.binding(self._module, node, f"{define}({arguments})")

    def _python(self, placements: list[_Placement]) -> tuple[str, str]:
        module, unit = self._module, self._unit
        built = zip(self.functions, module.functions, placements, strict=True)
        body = program.with_bindings(
            module, {f.node: self._binding(ir, f.node, at) for ir, f, at in built}
        )
        helpers = program.error_maker(module, unit.failures)
        if any(function.node.decorator_list[1:] for function in module.functions):
            helpers += program.INSTEAD.format(prefix=module.prefix)
        if f"{module.prefix}serve" in unit.state:
            helpers += program.SERVING.format(prefix=module.prefix)
        preamble = _PREAMBLE.format(
            prefix=module.prefix,
            mentions="; ".join(f"_.{name}" for name in unit.names),
            helpers=helpers,
            state=", ".join(unit.state),
            probes=start.PROBES,
        )
        return preamble, body

    def llvm(self) -> str:
        """The LLVM IR, optimised."""
        return str(machine.optimised(self._unit.text(0), self._unit.target))

    def assembly(self) -> str:
        """The machine code, to read."""
        return machine.assembly(self._unit.text(0), self._unit.target)

    def mpy(self, cross_compile: Callable[[str, str], bytes]) -> bytes:
        """The .mpy, where `cross_compile` makes one of a preamble and the user's text.

        The code must know where the firmware's table is among the constants, and each `def` where
        its code is. So mpy-cross runs both before LLVM and after.
        """
        unplaced = [_Placement()] * len(self.functions)
        fun_table = Mpy(cross_compile(*self._python(unplaced))).fun_table
        target = self._unit.target
        elf, frame_sizes = machine.compiled(self._unit.text(fun_table), target)
        frames = [frame_sizes[_symbol(function)] for function in self.functions]
        are_large = list(map(_is_large, self.functions, frames))
        entries = [ENTRY, *map(_symbol, self.functions)]
        if any(are_large):
            entries.append(_LARGE_FRAME_ENTRY)
        try:
            code, offsets = link.link([elf], entries, lambda: _library_calls(target))
        except link.UndefinedError as missing:
            what = f"this file, for which LLVM wants a function {missing}"
            raise self._module.refused([Refusal(None, what, "use --backend viper")]) from None
        placements = [
            _Placement(offset, offsets[-1] if is_large else offset, frame)
            for offset, is_large, frame in zip(offsets[1:], are_large, frames, strict=False)
        ]
        return Mpy(cross_compile(*self._python(placements))).with_first_viper(code)
