"""Putting a value that is used once, by the next statement, into that statement.

Viper keeps the result so far in a register, as long as each further operand is a mere local or a
number. So a chain of those saves the store and the load that a local would cost.
"""

from fixtrig._compiler import ir
from fixtrig._compiler.ir import COMMUTATIVE, Expr, If, Op, Set, Var
from fixtrig._compiler.liveness import Live, prune

_MOST_OPERANDS = 16  # in a merged expression, to keep MicroPython's parser within its stack


def merge(block: ir.Block) -> ir.Block:
    """An equivalent block, given one that is pruned."""
    live_after: dict[int, Live] = {}

    def note(statement: ir.Statement, live: Live, weight: int) -> None:
        if isinstance(statement, Set):
            live_after[id(statement)] = live

    return _merge(prune(block, note)[0], live_after)


def _merge(block: ir.Block, live_after: dict[int, Live]) -> ir.Block:
    done: ir.Block = []
    for statement in block:
        last = done[-1] if done else None
        if (
            isinstance(last, Set)
            and isinstance(last.value, Op)
            and _is_spent(last.var, statement, live_after)
        ):
            (value,) = ir.reads(statement)
            merged = _chained(value, last.var, last.value)
            if merged is not None and _operands(merged) <= _MOST_OPERANDS:
                done.pop()
                statement = ir.with_reads(statement, {value: merged}.__getitem__)
        done.append(ir.with_blocks(statement, lambda inner: _merge(inner, live_after)))
    return done


def _operands(value: Expr) -> int:
    return _operands(value.left) + _operands(value.right) if isinstance(value, Op) else 1


def _is_spent(var: Var, statement: ir.Statement, live_after: dict[int, Live]) -> bool:
    """Whether a statement has the one and only use of what is now in a local."""
    if not isinstance(statement, (Set, If)):
        return False
    if list(ir.variables(*ir.reads(statement))).count(var) != 1:
        return False
    if isinstance(statement, Set):
        return statement.var is var or var not in live_after[id(statement)]
    return var not in statement.live_within


def _chained(whole: Expr, var: Var, value: Op) -> Expr | None:
    """`whole` with a value for its local, or None if that would have to be put by in any case."""
    if whole is var:
        return value
    if not isinstance(whole, Op) or whole.op in ("and", "or"):
        return None
    op, left, right = whole
    if (left is var and isinstance(right, Op)) or (
        right is var
        and (isinstance(left, Op) or (op not in COMMUTATIVE and isinstance(left, Var)))
    ):
        return None
    if var in ir.variables(left):
        part = _chained(left, var, value)
        return None if part is None else Op(op, part, right)
    part = _chained(right, var, value)
    return None if part is None else Op(op, left, part)
