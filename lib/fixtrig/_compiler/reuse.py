"""Working a value out once: before a loop that does not change it, or where it was first needed.

Both leave copies behind, for simplify.py to skip.
"""

from fixtrig._compiler import ir
from fixtrig._compiler.ir import Expr, Loop, Op, Set, Var

_MOST_KEPT = 32  # values, each of which takes a word of the stack
_ANYWHERE = ("+", "-", "*", "&", "|", "^", "<<", ">>", "u>>")  # no operand makes these fault


def hoist(block: ir.Block) -> ir.Block:
    """An equivalent block, in which what a loop does not change is worked out before it."""
    done: ir.Block = []
    for statement in block:
        statement = ir.with_blocks(statement, hoist)
        if isinstance(statement, Loop) and statement.rounds > ir.FEW_ROUNDS:
            hoister = _Hoister(ir.written_in([statement]))
            statement = statement._replace(body=hoister.block(statement.body))
            done += [Set(var, value) for value, var in hoister.held.items()]
        done.append(statement)
    return done


class _Hoister:
    def __init__(self, changing: set[Var]) -> None:
        self._changing = changing
        self.held: dict[Expr, Var] = {}

    def block(self, block: ir.Block) -> ir.Block:
        return [ir.with_blocks(ir.with_reads(each, self._whole), self.block) for each in block]

    def _whole(self, value: Expr) -> Expr:
        return self._held(*self._expression(value))

    def _held(self, value: Expr, is_steady: bool) -> Expr:
        if is_steady and isinstance(value, Op) and len(self.held) < _MOST_KEPT:
            return self.held.setdefault(value, Var())
        return value

    def _expression(self, value: Expr) -> tuple[Expr, bool]:
        """An expression, and whether it is steady. If it is not, its steady parts are held."""
        if not isinstance(value, Op):
            return value, value not in self._changing
        left, right = self._expression(value.left), self._expression(value.right)
        if left[1] and right[1] and value.op in _ANYWHERE:
            return value, True
        return Op(value.op, self._held(*left), self._held(*right)), False


def share(block: ir.Block) -> ir.Block:
    """An equivalent block, in which a value that is still in a local is taken from there."""
    return _share(block, {})


def _share(block: ir.Block, held: dict[Expr, Var]) -> ir.Block:
    """`held` has the local for each value, with the one that was last of use at its end."""

    def shared(value: Expr) -> Expr:
        if not isinstance(value, Op):
            return value
        if value not in held:
            value = Op(value.op, shared(value.left), shared(value.right))
        if value in held:
            held[value] = held.pop(value)
        return held.get(value, value)

    def forget(changed: set[Var]) -> None:
        for value, var in list(held.items()):
            if var in changed or not changed.isdisjoint(ir.variables(value)):
                del held[value]

    done: ir.Block = []
    for statement in block:
        statement, changed = ir.with_reads(statement, shared), ir.written_in([statement])
        if isinstance(statement, Loop):
            forget(changed)
        done.append(ir.with_blocks(statement, lambda inner: _share(inner, dict(held))))
        forget(changed)
        if isinstance(statement, Set) and isinstance(statement.value, Op):
            if statement.var not in ir.variables(statement.value):
                held[statement.value] = statement.var
            if len(held) > _MOST_KEPT:
                del held[next(iter(held))]
    return done
