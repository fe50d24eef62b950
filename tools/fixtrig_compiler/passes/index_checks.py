"""Checks the indices of a small inner loop once, before it, where they go up by ones.

The loop gets a second version with no checks. The first stays, for when the test fails: an index
may be negative, or the loop may leave before it gets too far.
"""

from typing import Any

from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.copier import copied
from fixtrig_compiler.ir.ops import NEVER, WRAPS, Block, Effect, Function, Op
from fixtrig_compiler.ir.values import BOOL, I32, I64, Int, Value, Var

_LARGEST_LOOP = 40  # operations; in a larger one the checks are too small a part
_FEWEST_CHECKS = 2  # LLVM removes that of a loop's own buffer


class _Loop:
    """An index here is a sum of `terms`: one counter, and values that the loop leaves alone."""

    def __init__(self, loop: ops.Loop) -> None:
        self.loop, self.inside = loop, list(ops.walk(loop.body))
        self._made = ops.definitions(loop.body)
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

    def counts(self, access: ops.Access) -> bool:
        """Whether an index goes up by 1 each round."""
        return sum(term in self._starts for term in self.terms(access.args[0]) or ()) == 1

    def rounds(self, code: Builder) -> Value:
        """The most that it makes."""
        if self.loop.args:
            start, stop = (code.convert(end, I64) for end in self.loop.args)
            return code.arith("sub", stop, start)
        limit = next(op for op in self.inside if isinstance(op, ops.Length))
        return code.convert(code.value(ops.Length(limit.buffer), I32), I64)

    def is_within(self, code: Builder, access: ops.Access, rounds: Value) -> Value:
        first: Value = Int(I64, 0)
        for term in self.terms(access.args[0]) or ():
            start = self._starts.get(term, term)
            value = code.get(start) if isinstance(start, Var) else start
            first = code.arith("add", first, code.convert(value, I64))
        length = code.convert(code.value(ops.Length(access.buffer), I32), I64)
        fits = code.compare("le", code.arith("add", first, rounds), length)
        return code.arith("and", code.compare("ge", first, 0), fits)


def _is_simple(loop: ops.Loop, inside: Block) -> bool:
    """Whether it is short, has a known number of rounds, and can change no buffer's length."""
    if isinstance(loop, ops.Count):
        is_counted = loop.step == 1
    else:  # it starts by testing its place in a buffer
        is_counted = loop.bounded and list(map(type, loop.body[:2])) == [ops.Get, ops.Length]
    changes = (
        op.effect is Effect.RUNS_CODE or isinstance(op, ops.Loop | ops.Bind) for op in inside
    )
    return is_counted and len(inside) <= _LARGEST_LOOP and not any(changes)


def _version(code: Builder, loop: _Loop, accesses: list[ops.Access]) -> None:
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
        if isinstance(op, ops.Access) and op in accesses:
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
                accesses = [a for a in loop.inside if isinstance(a, ops.Access) and loop.counts(a)]
                if len(accesses) >= _FEWEST_CHECKS:
                    _version(Builder(block, op.line), loop, accesses)
                    continue
            block.append(op)
            for inner in ops.usual_blocks(op):
                visit(inner)

    visit(function.body)
