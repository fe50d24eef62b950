"""The operators, as the analysis, the IR and the back ends all name them."""

from enum import Enum


class IntOperator(Enum):
    """An operator on two machine integers of one type."""

    ADD = "add"
    SUB = "sub"
    MUL = "mul"
    DIV = "div"  # it floors, and its divisor is not 0
    MOD = "mod"  # likewise
    SHL = "shl"  # the count of each shift is less than the bits of the type
    SAR = "sar"  # shift right, keeping the sign
    SHR = "shr"  # shift right, bringing in zeros
    AND = "and"
    OR = "or"
    XOR = "xor"
    MIN = "min"
    MAX = "max"
    # DIV, where the caller promises that the divisor is not 0 and that, if the signs differ, the
    # sum of the two magnitudes fits the type. The library's kernels divide like this.
    BOUNDED_DIV = "bounded_div"


class Predicate(Enum):
    """A comparison of two machine integers. Those that start with U take the bits as unsigned."""

    EQ = "eq"
    NE = "ne"
    LT = "lt"
    LE = "le"
    ULT = "ult"
    ULE = "ule"
    # `Builder.compare` takes these too, and swaps the operands, so the IR never has them.
    GT = "gt"
    GE = "ge"
    UGT = "ugt"
    UGE = "uge"


class PythonOperator(Enum):
    """An operator on any two objects. Its value is how Python spells it."""

    LESS = "<"
    GREATER = ">"
    EQUAL = "=="
    LESS_EQUAL = "<="
    GREATER_EQUAL = ">="
    NOT_EQUAL = "!="
    IN = "in"
    EXCEPTION_MATCH = "except"  # whether an `except` for the right operand catches the left
    OR = "|"
    XOR = "^"
    AND = "&"
    LEFT_SHIFT = "<<"
    RIGHT_SHIFT = ">>"
    ADD = "+"
    SUBTRACT = "-"
    MULTIPLY = "*"
    MATRIX_MULTIPLY = "@"
    FLOOR_DIVIDE = "//"
    TRUE_DIVIDE = "/"
    MODULO = "%"
    POWER = "**"


class UnaryOperator(Enum):
    """An operator on any one object. Its value is how Python spells it."""

    POSITIVE = "+"
    NEGATIVE = "-"
    INVERT = "~"


class Builtin(Enum):
    """A builtin function that is compiled as an operator is. `min` and `max` take two operands."""

    ABS = "abs"
    INT = "int"
    MIN = "min"
    MAX = "max"


Operation = PythonOperator | UnaryOperator | Builtin

# The predicate that each of Python's comparisons has, for two ints.
COMPARISONS = {
    PythonOperator.LESS: Predicate.LT,
    PythonOperator.GREATER: Predicate.GT,
    PythonOperator.EQUAL: Predicate.EQ,
    PythonOperator.LESS_EQUAL: Predicate.LE,
    PythonOperator.GREATER_EQUAL: Predicate.GE,
    PythonOperator.NOT_EQUAL: Predicate.NE,
}
