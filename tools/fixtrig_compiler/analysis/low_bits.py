"""How many low bits of each operand an expression needs, where it ends in a mask or an angle.

A demand is that number, up to 64, or None if the operand must be exact.
"""

import ast
from typing import NamedTuple

from fixtrig_compiler.analysis.constants import Constants

Demand = int | None
MOST_BITS = 64


class Demands(NamedTuple):
    """Those on the two operands.

    With `variable_mask`, the exact one may turn out negative. The other must then be exact too.
    """

    left: Demand
    right: Demand
    variable_mask: bool = False


def _least(demand: Demand, bits: int) -> Demand:
    return (bits if bits <= MOST_BITS else None) if demand is None else min(demand, bits)


def is_low_mask(divisor: int | None) -> bool:
    """Whether `%` by this keeps just the low bits."""
    return divisor is not None and divisor > 0 and divisor.bit_count() == 1


def _of_and(left: ast.expr, right: ast.expr, demand: Demand, constants: Constants) -> Demands:
    masks = [mask for mask in map(constants.integer, (left, right)) if mask is not None]
    if masks and masks[0] >= 0:
        demand = _least(demand, masks[0].bit_length())
    if masks or demand is not None:
        return Demands(demand, demand)
    if isinstance(right, ast.BinOp) and not isinstance(left, ast.BinOp | ast.UnaryOp):
        return Demands(None, MOST_BITS, True)
    return Demands(MOST_BITS, None, True)


def of_operands(
    op: ast.operator, left: ast.expr, right: ast.expr, demand: Demand, constants: Constants
) -> Demands:
    """What an operator needs of its operands, to meet a demand on its result."""
    constant = constants.integer(right)
    match op:
        case ast.Add() | ast.Sub() | ast.Mult() | ast.BitOr() | ast.BitXor():
            return Demands(demand, demand)
        case ast.BitAnd():
            return _of_and(left, right, demand, constants)
        case ast.Mod() if constant and is_low_mask(constant):
            demand = _least(demand, constant.bit_length() - 1)
            return Demands(demand, demand)
        case ast.LShift() | ast.Pow():
            return Demands(demand, None)
        case ast.RShift() if demand is not None and constant is not None and constant >= 0:
            return Demands(_least(None, demand + constant), None)
    return Demands(None, None)
