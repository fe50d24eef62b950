"""`while` and `for`. A range, enumerate, zip or reversed in a `for` makes no object."""

import ast
from collections.abc import Callable
from typing import NamedTuple

from fixtrig_compiler import errors
from fixtrig_compiler.analysis import kinds
from fixtrig_compiler.analysis.function import Function
from fixtrig_compiler.analysis.hints import Hint
from fixtrig_compiler.analysis.loops import Source
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.ops import CHECKED, NEVER
from fixtrig_compiler.ir.values import (
    BOOL,
    I32,
    I64,
    OBJECT,
    Buffer,
    Cursor,
    Int,
    Temp,
    Type,
    Value,
    Var,
)
from fixtrig_compiler.lowering.assignments import Assignments, Given, Shape
from fixtrig_compiler.lowering.calls import LENGTHS
from fixtrig_compiler.ranges import Range

# Gives the next item, within a loop that it leaves if there is none.
Advance = Callable[[ops.Loop], Shape]


class _Target(NamedTuple):
    """Where a `break` or a `continue` goes, and the types that the locals have there."""

    scope: ops.Scope
    types: dict[str, Type]


def _rounds_done(loop: ops.Loop) -> Value | None:
    """A loop's counter, if that goes up by ones from 0."""
    is_from_zero = isinstance(loop, ops.CountedLoop) and (loop.args[0], loop.step) == (
        Int(I32, 0),
        1,
    )
    return loop.results[0] if is_from_zero else None


class Loops(Assignments):
    """A loop is in a scope that `break` leaves, and its body in one that `continue` leaves."""

    def __init__(self, function: Function) -> None:
        super().__init__(function)
        self._targets: list[tuple[_Target, _Target]] = []

    def _jump(self, target: _Target) -> None:
        self.go_to(target.types)
        self.add(ops.Break(target.scope.label))

    def _do_Break(self, node: ast.Break) -> None:
        self._jump(self._targets[-1][0])

    def _do_Continue(self, node: ast.Continue) -> None:
        self._jump(self._targets[-1][1])

    def _loop(self, node: ast.For | ast.While, loop: ops.Loop, begin: Callable[[], None]) -> None:
        head, end = self.types_at(node, "head"), self.types_at(node, "end")
        self.go_to(head)
        whole = self.add(ops.Scope())
        with self.into(whole.body):
            self.add(loop, *loop.args)
            with self.into(loop.body):
                begin()
                one_round = self.add(ops.Scope())
                self._targets.append((_Target(whole, end), _Target(one_round, head)))
                with self.into(one_round.body):
                    self.statements(node.body)
                    self.go_to(head)
                self._targets.pop()
            self.statements(node.orelse)
            self.go_to(end)

    def _do_While(self, node: ast.While) -> None:
        loop = ops.Loop()
        self._loop(
            node, loop, lambda: self.leave_if(self.negated(self.condition(node.test)), loop)
        )

    def _do_For(self, node: ast.For) -> None:
        loop, advance = self._lead(self.function.sources[node])
        self._loop(node, loop, lambda: self.assign(node.target, advance(loop)))

    def _lead(self, source: Source) -> tuple[ops.Loop, Advance]:
        """`_start`, for the iterable that each round advances first. It is a `CountedLoop` if it can."""
        if source.form == "zip":
            loop, first = self._lead(source.parts[0])
            parts = [first, *(self._follow(part, loop) for part in source.parts[1:])]
            return loop, lambda loop: [part(loop) for part in parts]
        if source.form == "enumerate":
            loop, first = self._lead(source.parts[0])
            return loop, self._numbered(first, source.start, _rounds_done(loop))
        if count := self._count(source):
            return count, lambda loop: Given(loop.results[0], kinds.INT)
        is_reverse = source.form == "reversed"
        inner = source.parts[0] if is_reverse else source
        if name := self.function.buffer_named(inner.node):
            return self._count_items(self._own_buffer(name, inner.node), is_reverse)
        return ops.Loop(), self._start(source)

    def _follow(self, source: Source, leader: ops.Loop) -> Advance:
        """`_start`, for a later part of a zip. A buffer shares the leader's counter if it can."""
        name, index = self.function.buffer_named(source.node), _rounds_done(leader)
        if name is None or index is None:
            return self._start(source)
        buffer = self._own_buffer(name, source.node)

        def advance(loop: ops.Loop) -> Shape:
            self.leave_if(self.compare("ge", index, self._length(buffer)), loop)
            item = self.load(buffer, index, is_within=True)
            return Given(item, kinds.of_constant(buffer.kind.items.high))

        return advance

    def _count(self, source: Source) -> ops.CountedLoop | None:
        """The loop for a range with a constant step, or for `reversed(range(n))`."""
        if step := self._constant_step(source):
            return ops.CountedLoop(
                step=step, args=self._range(source.node)[:2], results=[Temp(I32)]
            )
        match source.form, source.parts:
            case "reversed", [Source(form="range", node=ast.Call(args=[_]) as call)]:
                return self._count_down(self.arith("max", self._range(call)[1], 0))
        return None

    def _count_down(self, length: Value) -> ops.CountedLoop:
        last = self.arith("sub", length, 1)
        return ops.CountedLoop(step=-1, args=[last, Int(I32, -1)], results=[Temp(I32)])

    def _count_items(self, buffer: Buffer, is_reverse: bool) -> tuple[ops.Loop, Advance]:
        if is_reverse:
            count = self._count_down(self._length(buffer))
        else:
            ends: list[Value] = [Int(I32, 0), Int(I32, LENGTHS.high)]
            count = ops.CountedLoop(through=buffer, args=ends, results=[Temp(I32)])

        def advance(loop: ops.Loop) -> Shape:
            item = self.load(buffer, loop.results[0], is_within=not is_reverse)
            return Given(item, kinds.of_constant(buffer.kind.items.high))

        return count, advance

    def _own_buffer(self, name: str, node: ast.expr) -> Buffer:
        """A loop keeps its own, in case the name is given another."""
        buffer = Buffer(name, self.buffers[name].kind)
        self.add(ops.Bind(buffer, writable=False, like=self.buffers[name]), *self.objects([node]))
        return buffer

    def _length(self, buffer: Buffer) -> Value:
        return self.value(ops.Length(buffer), I32, bounds=LENGTHS)

    def _constant_step(self, source: Source) -> int | None:
        if source.form != "range" or not isinstance(source.node, ast.Call):
            return None
        step = self.function.constants.integer(source.node.args[2]) if source.node.args[2:] else 1
        return step if step and abs(step) <= LENGTHS.high else None

    def _range(self, call: ast.expr) -> list[Value]:
        assert isinstance(call, ast.Call)
        given = self.words(call.args, [None] * len(call.args))
        return [*[Int(I32, 0)][: len(given) == 1], *given, Int(I32, 1)][:3]

    def _start(self, source: Source, reverse: bool = False) -> Advance:
        """Work out an iterable's arguments, and get ready to go through it."""
        if self._constant_step(source) in (1, -1):
            return self._by_ones(*self._range(source.node), reverse=reverse)
        if source.form == "range":
            return self._through_range(*self._range(source.node), reverse=reverse)
        if not source.form:
            if name := self.function.buffer_named(source.node):
                return self._through_buffer(self._own_buffer(name, source.node), reverse)
            (iterable,) = self.objects([source.node])
            return self._through_object(iterable, self.function.hints.of(source.node), reverse)
        parts = [self._start(part, source.form == "reversed") for part in source.parts]
        if source.form == "zip":
            return lambda loop: [part(loop) for part in parts]
        return self._numbered(parts[0], source.start) if source.form == "enumerate" else parts[0]

    def _numbered(
        self, advance: Advance, start: ast.expr | None, counter: Value | None = None
    ) -> Advance:
        """enumerate. `counter` is the number of rounds done, if the loop already has that."""
        first = self.words([start], [None])[0] if start else Int(I32, 0)
        count = Var("count", I32)
        self.set(count, Int(I32, 0))

        def numbered(loop: ops.Loop) -> Shape:
            item, done = advance(loop), counter
            if done is None:
                done = self.get(count, Range(0, (1 << 31) - 1))
                self.set(count, self.arith("add", done, 1, CHECKED))
            return [Given(self.arith("add", first, done, CHECKED), kinds.INT), item]

        return numbered

    def _by_ones(self, start: Value, stop: Value, step: Value, *, reverse: bool) -> Advance:
        assert isinstance(step, Int)
        at, sense = Var("at", I32), -step.value if reverse else step.value
        self.set(at, stop if reverse else start)

        def advance(loop: ops.Loop) -> Shape:
            value = self.get(at)
            self.leave_if(
                self.compare("ge" if sense > 0 else "le", value, start if reverse else stop), loop
            )
            self.set(at, moved := self.arith("add", value, sense))
            return Given(moved if reverse else value, kinds.INT)

        return advance

    def _through_range(self, *given: Value, reverse: bool) -> Advance:
        """In 64 bits, since the step that passes the stop may pass 32."""
        start, stop, step = map(self.integer, given)
        self.fail_if(self.compare("eq", step, 0), errors.ZERO_STEP)
        sense = self.arith("or", self.arith("sar", step, 63), 1)
        if reverse:
            span = self.arith("sub", self.arith("sub", stop, sense), start)
            last = self.arith("sub", self.arith("sub", stop, sense), self.arith("mod", span, step))
            start, stop = last, self.arith("sub", start, sense)
            step = self.arith("sub", Int(I64, 0), step)
        at = Var("at", I64)
        self.set(at, start)

        def advance(loop: ops.Loop) -> Shape:
            value = self.get(at, Range(-1 << 33, 1 << 33))
            rising = self.branch(self.compare("gt", step, 0))
            for arm, predicate in ((rising.then, "ge"), (rising.otherwise, "le")):
                with self.into(arm):
                    self.leave_if(self.compare(predicate, value, stop), loop)
            self.set(at, self.arith("add", value, step))
            return Given(self.convert(value, I32, NEVER), kinds.INT)

        return advance

    def _through_buffer(self, buffer: Buffer, reverse: bool) -> Advance:
        at = Var("at", I32)
        self.set(at, self._length(buffer) if reverse else Int(I32, 0))

        def advance(loop: ops.Loop) -> Shape:
            index = self.get(at, LENGTHS)
            end = Int(I32, 0) if reverse else self._length(buffer)
            self.leave_if(self.compare("le" if reverse else "ge", index, end), loop)
            moved = self.arith("add", index, -1 if reverse else 1)
            self.set(at, moved)
            item = self.load(buffer, moved if reverse else index)
            return Given(item, kinds.of_constant(buffer.kind.items.high))

        return advance

    def _through_object(self, iterable: Value, hint: Hint | None, reverse: bool) -> Advance:
        cursor = Cursor(reverse, hint)
        self.add(ops.Iterate(cursor), iterable)

        def advance(loop: ops.Loop) -> Shape:
            found, item = self.add(ops.Next(cursor, results=[Temp(BOOL), Temp(OBJECT)])).results
            self.leave_if(self.negated(found), loop)
            return Given(item, kinds.OBJECT)

        return advance
