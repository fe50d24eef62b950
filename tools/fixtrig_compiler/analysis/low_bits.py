"""Demanded bits: how many low bits of each operand an expression needs.

`(a * b) & 0xFF` needs only 8 bits of the product, and so only 8 of `a` and of `b`. Such a product
may wrap, where otherwise it would take the slow path. An angle works as a mask does.
"""

import ast
from dataclasses import dataclass

from fixtrig_compiler.analysis.constants import Constants

# How many low bits of a value are needed, up to MOST_BITS, or None if it must be exact.
Demand = int | None
MOST_BITS = 64


@dataclass(frozen=True)
class Demands:
    """The demands on an operator's two operands.

    `variable_mask` is true for an `&` whose mask is not constant. The mask is then the operand
    that must be exact. If it turns out negative, it keeps the high bits of the other operand, so
    the fast path does not apply.
    """

    left: Demand
    right: Demand
    variable_mask: bool = False


def of_operands(
    op: ast.operator, left: ast.expr, right: ast.expr, demand: Demand, constants: Constants
) -> Demands:
    """The demands on the operands of `left op right`, to meet a `demand` on its result."""
    constant = constants.integer(right)
    match op:
        case ast.Add() | ast.Sub() | ast.Mult() | ast.BitOr() | ast.BitXor():
            return Demands(demand, demand)
        case ast.BitAnd():
            return _of_and(left, right, demand, constants)
        case ast.Mod() if constant is not None and _is_power_of_two(constant):
            demand = _at_most(demand, constant.bit_length() - 1)  # it is a mask in effect
            return Demands(demand, demand)
        case ast.LShift() | ast.Pow():
            return Demands(demand, None)
        case ast.RShift() if demand is not None and constant is not None and constant >= 0:
            return Demands(_demand_for(demand + constant), None)
    return Demands(None, None)


def _of_and(left: ast.expr, right: ast.expr, demand: Demand, constants: Constants) -> Demands:
    mask = constants.integer(left)
    if mask is None:
        mask = constants.integer(right)
    if mask is not None and mask >= 0:
        demand = _at_most(demand, mask.bit_length())
    if mask is not None or demand is not None:
        return Demands(demand, demand)
    if _may_be_huge(left):
        return Demands(MOST_BITS, None, variable_mask=True)
    if _may_be_huge(right):
        return Demands(None, MOST_BITS, variable_mask=True)
    return Demands(None, None)


def _may_be_huge(node: ast.expr) -> bool:
    """Whether an expression has a product of its own, which may well pass 64 bits."""
    if not isinstance(node, ast.BinOp):
        return False
    if isinstance(node.op, ast.Mult | ast.Pow):
        return True
    return _may_be_huge(node.left) or _may_be_huge(node.right)


def _demand_for(bits: int) -> Demand:
    """The demand for so many low bits. More than a machine integer has means an exact value."""
    return bits if bits <= MOST_BITS else None


def _at_most(demand: Demand, bits: int) -> Demand:
    """What is left of a demand after a mask that keeps so many low bits."""
    if demand is None:
        return _demand_for(bits)
    return min(demand, bits)


def _is_power_of_two(value: int) -> bool:
    return value > 0 and value.bit_count() == 1
