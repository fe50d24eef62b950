"""Checks the indices of a small inner loop once, before it, where they go up by ones.

The loop gets a second version with no checks. The first stays, for when the test fails: an index
may be negative, or the loop may leave before it gets too far.

A callback may resize a buffer at any safepoint, so this must run once those are in place.
"""

from typing import Any

from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.copier import copied
from fixtrig_compiler.ir.ops import NEVER, WRAPS, Block, Function, Op, SideEffect
from fixtrig_compiler.ir.values import BOOL, I32, I64, Int, Value, Var

_MOST_TERMS = 2
_LARGEST_LOOP = 40  # operations; in a larger one the checks are too small a part


class _Loop:
    """An index here is a sum of `terms`: one counter, and values that the loop leaves alone."""

    def __init__(self, loop: ops.Loop) -> None:
        self.loop, self.inside = loop, list(queries.walk(loop.body))
        self._made = queries.definitions(loop.body)
        # What each counter is in the first round.
        self._starts: dict[Value, Value | Var] = dict(zip(loop.results, loop.args, strict=False))
        sets = [op for op in self.inside if isinstance(op, ops.Set)]
        for op in loop.body:
            if isinstance(op, ops.Set) and sum(other.var is op.var for other in sets) == 1:
                match self._made.get(op.args[0]):
                    case ops.Arith(_, "add", args=[before, Int(_, 1)]):
                        source = self._made.get(before)
                        if isinstance(source, ops.Get) and source.var is op.var:
                            self._starts[before] = op.var

    def terms(self, index: Value) -> list[Value] | None:
        made = self._made.get(index)
        if made is None or index in self._starts:
            return [index]
        if not isinstance(made, ops.Arith) or made.operator != "add" or made.overflow is WRAPS:
            return None
        left, right = map(self.terms, made.args)
        return left and right and left + right

    def counts(self, access: ops.BufferAccess) -> bool:
        """Whether an index is checked, and goes up by 1 each round."""
        if access.is_within:
            return False
        terms = self.terms(access.args[0]) or []
        return sum(term in self._starts for term in terms) == 1 and len(terms) <= _MOST_TERMS

    def rounds(self, code: Builder) -> Value:
        """The most that it makes, unsigned. If it makes none, any number will do."""
        start, stop = self.loop.args
        return code.arith("sub", stop, start, WRAPS)

    def is_within(self, code: Builder, access: ops.BufferAccess, rounds: Value) -> Value:
        exact: Value = Int(I64, 0)
        for term in self.terms(access.args[0]) or ():
            start = self._starts.get(term, term)
            value = code.get(start) if isinstance(start, Var) else start
            exact = code.arith("add", exact, code.convert(value, I64))
        # The sum is under 2^32, so if it is not negative then it is `first`, unsigned.
        first = code.convert(exact, I32, WRAPS)
        length = code.value(ops.Length(access.buffer), I32)
        starts_within = code.arith(
            "and", code.compare("ge", exact, 0), code.compare("ule", first, length)
        )
        ends_within = code.compare("ule", rounds, code.arith("sub", length, first, WRAPS))
        return code.arith("and", starts_within, ends_within)


def _is_simple(loop: ops.Loop, inside: Block) -> bool:
    """Whether it is short, has a known number of rounds, and can change no buffer's length."""
    is_counted = (
        isinstance(loop, ops.CountedLoop) and loop.step == 1 and not (loop.through or loop.until)
    )
    changes = (
        op.side_effect is SideEffect.RUNS_CODE or isinstance(op, ops.Loop | ops.Bind)
        for op in inside
    )
    return is_counted and len(inside) <= _LARGEST_LOOP and not any(changes)


def _version(code: Builder, loop: _Loop, accesses: list[ops.BufferAccess]) -> None:
    rounds = loop.rounds(code)
    test: Value = Int(BOOL, 1)
    for access in accesses:
        test = code.arith("and", test, loop.is_within(code, access, rounds))
    choice = code.branch(code.negated(test), rare=True)
    renamed: dict[Any, Any] = {}
    choice.then += copied([loop.loop], renamed)
    choice.otherwise.append(loop.loop)
    indices = {access.args[0] for access in accesses}
    for op in loop.inside:
        if isinstance(op, ops.BufferAccess) and op in accesses:
            op.is_within = True
        elif isinstance(op, ops.Arith) and op.results[0] in indices:
            op.overflow = NEVER


def hoist_index_checks(function: Function) -> None:
    """Do so for each loop in which it saves enough."""

    def visit(block: Block) -> None:
        old: list[Op] = block[:]
        block.clear()
        for op in old:
            if isinstance(op, ops.Loop) and _is_simple(op, (loop := _Loop(op)).inside):
                accesses = [
                    a for a in loop.inside if isinstance(a, ops.BufferAccess) and loop.counts(a)
                ]
                if accesses:
                    _version(Builder(block, op.line), loop, accesses)
                    continue
            block.append(op)
            for inner in queries.usual_blocks(op):
                visit(inner)

    visit(function.body)
