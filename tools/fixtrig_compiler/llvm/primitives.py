"""The LLVM instructions for each of the primitives that `runtime/primitives.py` declares."""

from typing import Any

from fixtrig_compiler.ir import ops
from fixtrig_compiler.llvm.emitter import FIELD_TAG, Memory
from fixtrig_compiler.llvm.function import STATE, FunctionBuilder
from fixtrig_compiler.llvm.runtime import primitives as declared

# LLVM's range wraps round, so this is every word from 8 up: neither NULL nor SENTINEL.
_IS_AN_ADDRESS = "!range !{i32 8, i32 0}"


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
        case declared.invoke_pure:
            return [_call_address(code, operands, "memory(none) willreturn")]
        case declared.scratch:
            return [text.stack_array(op, detail)]
        case declared.state:
            return [STATE]
        case declared.constant_offset:
            return [str(code.unit.constant(detail))]
        case declared.constant:
            return [code.constant(detail)]
        case declared.setting:
            return [code.unit.setting(detail)]
        case declared.address_of:
            return [f'ptrtoint (ptr @"{code.unit.require(detail).name}" to i32)']
        case declared.divide:
            return [text.let(f"sdiv i32 {operands[0]}, {operands[1]}")]
        case declared.fail:
            code.fail(detail)
            return []
    raise NotImplementedError(f"the primitive {op.function.__name__} has no LLVM instructions")
