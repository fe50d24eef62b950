"""From a module's IR to its machine code, and to the Python that brings that to life."""

import ast
from collections import Counter
from collections.abc import Callable
from functools import cache

from fixtrig_compiler import program
from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.analysis.scopes import defaults, parameters
from fixtrig_compiler.errors import Refusal
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import Built
from fixtrig_compiler.llvm import features, link, machine
from fixtrig_compiler.llvm.objects import Objects
from fixtrig_compiler.llvm.runtime import arithmetic, calls, layout, start
from fixtrig_compiler.llvm.targets import Target
from fixtrig_compiler.llvm.unit import LIKELY, TYPES, Unit, returned
from fixtrig_compiler.lowering.calls import OWN_CLASS
from fixtrig_compiler.mpy import Mpy
from fixtrig_compiler.passes.pipeline import Settings, optimised, simplified_kernel

SETTINGS = Settings(largest_helper=48, poll_cycles=1 << 20, has_cheap_calls=True)
_START = "start"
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
def _fast_code(_):
    {mentions}
{error_maker}{instead}_fast_state = [{state}]
if not _fast_code(_fast_state, {probes}):
    raise ImportError("unknown firmware; build this with --backend viper")
"""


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
    return machine.object_file(unit.text(0), target)


def _symbol(function: ops.Function) -> str:
    return f"line{function.line}.{function.name.encode('ascii', 'ignore').decode()}"


class Native:
    """One file, built for one chip."""

    def __init__(self, module: Module, target: Target) -> None:
        self._module, self._unit = module, Unit(target)
        self.functions = optimised(module, SETTINGS)
        self._unit.place("_fast_code", "_fast_code")
        self._unit.intern("__name__")
        self._unit.features = features.of(module, self.functions)
        for facts, function in zip(module.functions, self.functions, strict=True):
            self._write_function(function, facts.node, module.classes.get(facts, ""))
        _write_export(self._unit, start.start, _START, "minsize optsize")
        _write_kernels(self._unit)

    def _write_function(self, function: ops.Function, node: ast.FunctionDef, owner: str) -> None:
        code, count = Objects(self._unit, is_kernel=False), len(parameters(node))
        code.line, by_position = str(function.line), len(node.args.posonlyargs + node.args.args)
        code.self_and_class = (*function.parameters, None)[0], owner
        code.do(f"%state = add i32 {code.load('%self', layout.CONTEXT)}, 0")
        code.returned = ops.handed_on(function.body, ops.MakeTuple, ops.Return)
        code.unpacked = ops.handed_on(function.body, ops.Call, ops.Unpack)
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
        for name in (function.name, *function.names):
            self._unit.intern(name)
        reads = Counter(
            op.args[0] for op in ops.usual(function.body) if isinstance(op, ops.GetAttr)
        )
        code.owners = {owner for owner, count in reads.items() if count > 1}
        for parameter in function.parameters:
            code.defined(parameter)
        code.start_buffers(function.body)
        code.find_index_sums(function.body)
        code.block(function.body)
        code.finish(f"dso_local {_ENTRY.format(_symbol(function))}")

    def _binding(self, function: ops.Function, node: ast.FunctionDef, offset: int) -> list[str]:
        given = [ast.unparse(value) if value else "_fast_state" for value in defaults(node)]
        given += ["lambda: __class__"] * (OWN_CLASS in function.names)
        names = [repr(name) for name in function.names]
        names[: len(node.args.posonlyargs)] = ["0"] * len(node.args.posonlyargs)
        pairs = "".join(f", {name}, {value}" for name, value in zip(names, given, strict=True))
        is_leaf = not any(isinstance(op, ops.Call) for op in ops.usual(function.body))
        takes_room = bool(ops.handed_on(function.body, ops.MakeTuple, ops.Return))
        flags = layout.IS_LEAF * is_leaf + layout.TAKES_ROOM * takes_room
        place = self._unit.place_of(Built(function.line)) or 0
        arguments = f"{4 * offset + flags}, {function.name!r}{pairs}, {place}"
        return program.binding(node, f"_fast_code(_fast_state, {arguments})")

    def _python(self, offsets: list[int]) -> tuple[str, str]:
        module, unit = self._module, self._unit
        built = zip(self.functions, module.functions, offsets, strict=True)
        body = program.with_bindings(
            module, {f.node: self._binding(ir, f.node, at) for ir, f, at in built}
        )
        preamble = _PREAMBLE.format(
            mentions="; ".join(f"_.{name}" for name in unit.names),
            error_maker=program.error_maker(module, unit.failures),
            instead=program.INSTEAD * any(f.node.decorator_list[1:] for f in module.functions),
            state=", ".join(unit.state),
            probes=start.PROBES,
        )
        program.refuse_clashes(module, preamble)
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
        fun_table = Mpy(cross_compile(*self._python([0] * len(self.functions)))).fun_table
        target = self._unit.target
        objects = [machine.object_file(self._unit.text(fun_table), target)]
        entries = [_START, *map(_symbol, self.functions)]
        try:
            code, offsets = link.link(objects, entries, lambda: _library_calls(target))
        except link.UndefinedError as missing:
            what = f"this file, for which LLVM wants a function {missing}"
            raise self._module.refused([Refusal(None, what, "use --backend viper")]) from None
        return Mpy(cross_compile(*self._python(offsets[1:]))).with_first_viper(code)
