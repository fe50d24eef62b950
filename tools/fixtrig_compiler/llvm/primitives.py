"""The LLVM instructions for each of the primitives that `runtime/primitives.py` declares."""

from typing import Any

from fixtrig_compiler.ir import ops
from fixtrig_compiler.llvm import integers
from fixtrig_compiler.llvm.emitter import FIELD_TAG, Memory
from fixtrig_compiler.llvm.function import FunctionBuilder
from fixtrig_compiler.llvm.runtime import primitives as declared

# LLVM's range wraps round, so this is every word from 8 up: neither NULL nor SENTINEL.
_IS_AN_ADDRESS = "!range !{i32 8, i32 0}"
_READ_REGISTER = "@llvm.read_register.i32"


def _call_address(code: FunctionBuilder, operands: list[str], attributes: str = "") -> str:
    """Call the C function whose address is the first operand, with the rest as its arguments."""
    address, *arguments = operands
    typed = ", ".join(f"i32 {argument}" for argument in arguments)
    return code.text.let(f"call i32 {code.text.pointer(address)}({typed}) {attributes}")


def write(code: FunctionBuilder, op: ops.Primitive) -> list[str]:
    """Write one use of a primitive with the builder `code`, and return its results."""
    text = code.text
    operands = code.operands(op.args)
    detail: Any = op.detail
    match op.function:
        case declared.load:
            return [text.load(detail, operands[0], Memory.FIELD)]
        case declared.load_item:
            return [text.load(detail, operands[0], Memory.ITEM)]
        case declared.load_pointer:
            pointer = text.pointer(operands[0])
            return [text.let(f"load i32, ptr {pointer}, align 4, {FIELD_TAG}, {_IS_AN_ADDRESS}")]
        case declared.store:
            text.store(detail, operands[0], operands[1], Memory.FIELD)
            return []
        case declared.store_item:
            text.store(detail, operands[0], operands[1], Memory.ITEM)
            return []
        case declared.invoke:
            return [_call_address(code, operands)]
        case declared.invoke_twice:
            return [_call_address(code, operands, "returns_twice")]
        case declared.scratch:
            return [text.stack_array(op, detail)]
        case declared.state:
            return [code.state]
        case declared.act_as:
            code.act_as(*operands)
            return []
        case declared.shared_state:
            return [code.shared_state()]
        case declared.cache_for:
            offset = code.unit.runtime.state.inline_cache(detail, "the runtime's")
            distance = text.let(f"sub i32 {code.shared_state()}, {code.state}")
            return [text.let(f"add i32 {distance}, {offset}")]
        case declared.stack_pointer:
            code.unit.declare(_READ_REGISTER, f"declare i32 {_READ_REGISTER}(metadata)")
            return [text.let(f'call i32 {_READ_REGISTER}(metadata !{{!"sp"}})')]
        case declared.assume:
            code.unit.declare("@llvm.assume", "declare void @llvm.assume(i1)")
            text.emit(f"call void @llvm.assume(i1 {operands[0]})")
            return []
        case declared.likely:
            return [integers.intrinsic(code, "expect", "i1", "i1", operands[0], "true")]
        case declared.doubled:
            pair = integers.intrinsic(
                code, "sadd.with.overflow", "{i32, i1}", "i32", *operands, *operands
            )
            return [text.let(f"extractvalue {{i32, i1}} {pair}, {index}") for index in (0, 1)]
        case declared.constant_offset:
            return [code.unit.runtime.state.reserve(detail, detail)]
        case declared.constant:
            return [code.constant(detail)]
        case declared.setting:
            return [code.unit.runtime.setting(detail)]
        case declared.address_of:
            return [f'ptrtoint (ptr @"{code.unit.require(detail).name}" to i32)']
        case declared.divide:
            return [text.let(f"sdiv i32 {operands[0]}, {operands[1]}")]
        case declared.fail:
            code.fail(detail)
            return []
    raise NotImplementedError(f"the primitive {op.function.__name__} has no LLVM instructions")
