"""The operations on integers, and the conversions between integers and objects.

Each function writes one operation with the builder `code`, and returns the result's operand. A
chip without a wide multiply or a divide gets the runtime's, and not LLVM's.
"""

from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.ops import CHECKED, GUARDED, NEVER
from fixtrig_compiler.ir.values import BITS, BOOL, I32, I64, LIMITS, Int, Value, bounds
from fixtrig_compiler.llvm.function import TYPES, FunctionBuilder
from fixtrig_compiler.llvm.runtime import arithmetic, boxes
from fixtrig_compiler.llvm.unit import LowLevel
from fixtrig_compiler.operators import IntOperator, Predicate
from fixtrig_compiler.ranges import INT32, SMALL, signed

_INSTRUCTIONS = {
    IntOperator.ADD: "add",
    IntOperator.SUB: "sub",
    IntOperator.MUL: "mul",
    IntOperator.SHL: "shl",
    IntOperator.SAR: "ashr",
    IntOperator.SHR: "lshr",
    IntOperator.AND: "and",
    IntOperator.OR: "or",
    IntOperator.XOR: "xor",
}
_MAY_OVERFLOW = (IntOperator.ADD, IntOperator.SUB, IntOperator.MUL, IntOperator.SHL)
_PREDICATES = {
    Predicate.EQ: "eq",
    Predicate.NE: "ne",
    Predicate.LT: "slt",
    Predicate.LE: "sle",
    Predicate.ULT: "ult",
    Predicate.ULE: "ule",
}
_INT16 = signed(16)


def _is_tested(op: ops.MayOverflow) -> bool:
    return op.overflow in (CHECKED, GUARDED)


def intrinsic(code: FunctionBuilder, name: str, result: str, type: str, a: str, b: str) -> str:
    """Call one of LLVM's intrinsics on two operands of one type."""
    symbol = f"@llvm.{name}.{type}"
    code.unit.declare(symbol, f"declare {result} {symbol}({type}, {type})")
    return code.text.let(f"call {result} {symbol}({type} {a}, {type} {b})")


def arith(code: FunctionBuilder, op: ops.Arith) -> str:
    """Write any operator on two integers."""
    type = TYPES[op.args[0].type]
    a, b = code.operands(op.args)
    match op.operator:
        case IntOperator.MIN:
            return intrinsic(code, "smin", type, type, a, b)
        case IntOperator.MAX:
            return intrinsic(code, "smax", type, type, a, b)
        case IntOperator.DIV | IntOperator.BOUNDED_DIV | IntOperator.MOD:
            return _divide(code, op, a, b)
        case IntOperator.MUL:
            return _multiply(code, op, a, b)
        case IntOperator.SAR if op.args[0].type is I64 and not isinstance(op.args[1], Int):
            if not code.is_low_level and not code.is_rare:
                count = code.text.let(f"trunc i64 {b} to i32")
                return code.result_of(arithmetic.shifted_right, a, count)
    return _instruction(code, op, a, b)


def _instruction(code: FunctionBuilder, op: ops.Arith, a: str, b: str) -> str:
    """Write an operator as LLVM's own instruction, with any check for overflow."""
    let = code.text.let
    name = _INSTRUCTIONS[op.operator]
    type = TYPES[op.args[0].type]
    if _is_tested(op) and op.operator == IntOperator.SHL:
        result = let(f"shl {type} {a}, {b}")
        undone = let(f"ashr {type} {result}, {b}")
        code.overflow_if(let(f"icmp ne {type} {undone}, {a}"), op)
        return result
    if _is_tested(op):
        pair_type = f"{{{type}, i1}}"
        pair = intrinsic(code, f"s{name}.with.overflow", pair_type, type, a, b)
        code.overflow_if(let(f"extractvalue {pair_type} {pair}, 1"), op)
        return let(f"extractvalue {pair_type} {pair}, 0")
    if op.overflow is NEVER and op.operator in _MAY_OVERFLOW:
        return let(f"{name} nsw {type} {a}, {b}")
    return let(f"{name} {type} {a}, {b}")


def _multiply(code: FunctionBuilder, op: ops.Arith, a: str, b: str) -> str:
    type = op.args[0].type
    factor = op.args[1]
    is_by_power_of_two = isinstance(factor, Int) and abs(factor.value).bit_count() == 1
    are_words = all(bounds(arg).within(INT32) for arg in op.args)
    if type is I64 and are_words and not is_by_power_of_two:
        return _widening_product(code, op, a, b)
    if _is_tested(op):
        if isinstance(factor, Int) and factor.value != 0:
            return _checked_product_by_constant(code, op, a, factor.value)
        if type is I64 or not code.unit.target.multiplies_wide:
            method = arithmetic.checked_product if type is I64 else arithmetic.checked_word_product
            product, fits = code.call(method, a, b)
            code.overflow_if(code.text.let(f"xor i1 {fits}, true"), op)
            return product
    return _instruction(code, op, a, b)


def _widening_product(code: FunctionBuilder, op: ops.Arith, a: str, b: str) -> str:
    """The product of two i64 that each fit a word, which cannot overflow."""
    if code.unit.target.multiplies_wide:
        return code.text.let(f"mul nsw i64 {a}, {b}")
    a_bounds, b_bounds = map(bounds, op.args)
    if a_bounds.size < b_bounds.size:  # the smaller factor goes second
        a, b = b, a
        b_bounds = a_bounds
    words = [code.text.let(f"trunc i64 {factor} to i32") for factor in (a, b)]
    if b_bounds.within(_INT16):
        return code.result_of(arithmetic.short_product, *words)
    if code.is_hot:
        return code.result_of(arithmetic.wide_product, *words)
    return code.result_of(arithmetic.shared_product, *words)


def _checked_product_by_constant(code: FunctionBuilder, op: ops.Arith, a: str, factor: int) -> str:
    """Check `a` against the ends of the range in which its product fits, and then multiply."""
    type = op.results[0].type
    limits = LIMITS[type]
    to_low_limit = abs(limits.low) // abs(factor)
    to_high_limit = limits.high // abs(factor)
    if factor > 0:
        least, most = -to_low_limit, to_high_limit
    else:
        least, most = -to_high_limit, min(to_low_limit, limits.high)
    code.overflow_if(code.text.let(f"icmp slt {TYPES[type]} {a}, {least}"), op)
    code.overflow_if(code.text.let(f"icmp sgt {TYPES[type]} {a}, {most}"), op)
    return code.text.let(f"mul nsw {TYPES[type]} {a}, {factor}")


def _division_method(code: FunctionBuilder, op: ops.Arith) -> LowLevel:
    """The cheapest function of the runtime that floors this quotient."""
    dividend, divisor = map(bounds, op.args)
    if op.args[0].type is I64:
        is_by_word = divisor.low > 0 and divisor.within(INT32)
        return (
            arithmetic.long_floor_by_word if code.is_hot and is_by_word else arithmetic.long_floor
        )
    if op.operator == IntOperator.BOUNDED_DIV and not code.unit.target.divides:
        return arithmetic.quotient  # which on this chip floors
    if divisor.low < 0:
        return arithmetic.floor
    if dividend.low < 0:
        return arithmetic.floor_by_positive
    return arithmetic.quotient


def _divide(code: FunctionBuilder, op: ops.Arith, a: str, b: str) -> str:
    let = code.text.let
    type = op.args[0].type
    if _is_tested(op):
        is_least = let(f"icmp eq {TYPES[type]} {a}, {LIMITS[type].low}")
        is_minus_one = let(f"icmp eq {TYPES[type]} {b}, -1")
        code.overflow_if(let(f"and i1 {is_least}, {is_minus_one}"), op)
    if op.operator == IntOperator.MOD:
        method = arithmetic.remainder if type is I32 else arithmetic.long_remainder
        return code.result_of(method, a, b)
    return code.result_of(_division_method(code, op), a, b)


def compare(code: FunctionBuilder, predicate: Predicate, a: Value, b: Value) -> str:
    """Compare two integers of one type, or the addresses of two objects."""
    left, right = code.operands([a, b])
    return code.text.let(f"icmp {_PREDICATES[predicate]} {TYPES[a.type]} {left}, {right}")


def convert(code: FunctionBuilder, op: ops.Convert) -> str:
    """Widen or narrow an integer or a bool."""
    source, target = op.args[0].type, op.results[0].type
    value = code.operand(op.args[0])
    if source is BOOL:
        instruction = "zext"
    elif BITS[source] < BITS[target]:
        instruction = "sext"
    else:
        instruction = "trunc"
    result = code.text.let(f"{instruction} {TYPES[source]} {value} to {TYPES[target]}")
    if _is_tested(op):
        widened = code.text.let(f"sext i32 {result} to i64")
        code.overflow_if(code.text.let(f"icmp ne i64 {widened}, {value}"), op)
    return result


def box(code: FunctionBuilder, value: Value) -> str:
    """Make the object for an integer or a bool."""
    if value.type is BOOL:
        return code.result_of(boxes.box_bool, value)
    if value.type is I64:
        return code.result_of(boxes.box_slow_path if code.is_rare else boxes.box, value)
    if bounds(value).within(SMALL):
        return code.result_of(boxes.tagged, value)
    return code.result_of(boxes.box_word_slow_path if code.is_rare else boxes.box_word, value)


def untag(code: FunctionBuilder, small_int: str) -> str:
    """The value of an object that is known to be a small int."""
    return code.text.let(f"ashr i32 {small_int}, 1")


def unbox(code: FunctionBuilder, op: ops.Unbox) -> str:
    """Take the integer out of an object."""
    (value,) = op.args
    is_word = op.results[0].type is I32
    if is_word and op.overflow is CHECKED:
        unbox_word = boxes.unbox_word_slow_path if code.is_rare else boxes.unbox_word
        return code.result_of(unbox_word, value)
    unbox_long = boxes.unbox_slow_path if code.is_rare else boxes.unbox
    whole = code.result_of(unbox_long, value, op.overflow is CHECKED)
    return code.text.let(f"trunc i64 {whole} to i32") if is_word else whole


def read_table(code: FunctionBuilder, op: ops.ReadTable) -> str:
    """Load a byte of a constant table."""
    pointer = code.text.pointer(code.operand(op.args[0]))
    byte = code.text.let(f"load i8, ptr {pointer}, !invariant.load !{{}}")
    return code.text.let(f"zext i8 {byte} to i32")
