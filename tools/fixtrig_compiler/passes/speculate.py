"""Gives code a second version for small ints, and makes the first one rare.

An object may be an int of 64 bits, so arithmetic on it is wide and checked. But it is nearly
always a small one, and behind a test for that `simplify` can narrow it all.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.copier import copied
from fixtrig_compiler.ir.ops import CHECKED, NEVER, Block, Function, Op, SideEffect
from fixtrig_compiler.ir.values import (
    BOOL,
    I32,
    I64,
    OBJECT,
    Label,
    Temp,
    Type,
    Value,
    Var,
    literal,
)
from fixtrig_compiler.ranges import INT32

_LARGEST_LOOP = 250  # operations
_ARITHMETIC = (ops.Arith, ops.Convert, ops.Compare, ops.Unbox, ops.Box, ops.Get, ops.Set)


def _unbox_small(code: Builder, objects: Sequence[Value]) -> None:
    """From here on, `simplify` uses these words for those objects."""
    for value in objects:
        code.convert(value, I32, NEVER)


class _LoopVersioner:
    """A loop's own variables are kept unboxed, and what it only reads is unboxed before it."""

    def __init__(self, loop: ops.Loop) -> None:
        self.loop, inside = loop, list(queries.walk(loop.body))
        self._made = queries.definitions(loop.body)
        usual = list(queries.walk_usual(loop.body))
        unboxed = [op.args[0] for op in usual if isinstance(op, ops.Unbox)]
        self.steady = [
            v for v in dict.fromkeys(unboxed) if type(v) is Temp and v not in self._made
        ]
        self._stored: dict[Var, list[Value]] = {}
        for op in inside:
            if isinstance(op, ops.Set):
                self._stored.setdefault(op.var, []).append(op.args[0])
        self.carried: dict[Var, Type] = {}
        for made in map(self._made.get, unboxed):
            if isinstance(made, ops.Get) and made.var not in self.carried:
                self._carry(made.var)
        saved = len(self.steady) + 2 * len(self.carried)
        calls = sum(op.side_effect is SideEffect.RUNS_CODE for op in usual)
        is_light = calls <= saved or I64 in self.carried.values()
        self.pays = saved > 0 and is_light and len(usual) <= _LARGEST_LOOP

    def _carry(self, variable: Var) -> None:
        """Keep a variable unboxed, with those copied to it, if all are only given ints."""
        group, types = [variable], set()
        for member in group:  # it grows
            for made in map(self._made.get, self._stored.get(member, [])):
                if isinstance(made, ops.Get):
                    group += [made.var] * (made.var not in group)
                else:
                    types.add(made.args[0].type if isinstance(made, ops.Box) else OBJECT)
        if not types & {OBJECT, BOOL}:
            types.update(self.carried[member] for member in group if member in self.carried)
            for member in group:
                self.carried.setdefault(member, I64 if I64 in types else I32)

    def emit(self, code: Builder) -> None:
        entries = {variable: code.get(variable) for variable in self.carried}
        small = [entries[v] for v in entries if self.carried[v] is I32]
        wide = [entries[v] for v in entries if self.carried[v] is I64]
        test = code.value(ops.IsInt(), BOOL, *self.steady, *small)
        if wide:
            test = code.arith("and", test, code.value(ops.IsInt(wide=True), BOOL, *wide))
        choice = code.branch(code.negated(test), rare=True)
        choice.then.append(self.loop)
        words = {old: Var(old.name, type_) for old, type_ in self.carried.items()}
        with code.into(choice.otherwise):
            _unbox_small(code, self.steady)
            for old, word in words.items():
                code.set(word, code.convert(entries[old], word.type, NEVER))
            code.block += copied([self.loop], {})
            self._unbox_variables(code, code.block[-1:], words, set())
            self._write_back(code, words)

    def _write_back(self, code: Builder, words: dict[Var, Var]) -> None:
        for old, word in words.items():
            code.set(old, code.boxed(code.get(word)))

    def _unbox_variables(
        self, code: Builder, block: Block, words: dict[Var, Var], labels: set[Label]
    ) -> None:
        old = block[:]
        block.clear()
        for op in old:
            with code.into(block):
                if isinstance(op, ops.Get) and op.var in words:
                    code.add(ops.Box(results=op.results), code.get(words[op.var]))
                    continue
                if isinstance(op, ops.Set) and op.var in words:
                    code.set(words[op.var], code.convert(op.args[0], words[op.var].type))
                    continue
                if isinstance(op, ops.Break) and op.label not in labels:
                    self._write_back(code, words)
            block.append(op)
            labels.update([op.label] if isinstance(op, ops.Scope) else [])
            for inner in op.blocks:
                self._unbox_variables(code, inner, words, labels)


def version_loops(function: Function) -> None:
    """Do so for each loop in which arithmetic on objects is most of the work."""
    tested: dict[Var, Type] = {}

    def visit(block: Block) -> None:
        old = block[:]
        block.clear()
        for op in old:
            if isinstance(op, ops.Loop) and (versioner := _LoopVersioner(op)).pays:
                versioner.emit(Builder(block, op.line))
                tested.update(versioner.carried)
                continue
            block.append(op)
            for inner in queries.usual_blocks(op):
                visit(inner)

    visit(function.body)
    # The test reads even a variable that the loop is the first to set.
    function.body[:0] = [ops.Set(variable, args=[literal(0)]) for variable in tested]


def _is_check(op: Op) -> bool:
    return isinstance(op, ops.If) and not op.otherwise and list(map(type, op.then)) == [ops.Fail]


def _run_at(block: Block, start: int) -> Block:
    """The arithmetic from an operation that unboxes 64 bits, to the last that takes so many."""
    first, made, length = block[start], set[Value](), 0
    if not isinstance(first, ops.Unbox) or (first.overflow, first.results[0].type) != (
        CHECKED,
        I64,
    ):
        return []
    for at in range(start, len(block)):
        op = block[at]
        is_late = isinstance(op, ops.Unbox) and op.args[0] in made
        if is_late or not (isinstance(op, _ARITHMETIC) or _is_check(op)):
            break
        made.update(op.results)
        length = at + 1 - start if any(arg.type is I64 for arg in op.args) else length
    return block[start : start + length]


def _version_run(code: Builder, run: Block, uses: Counter[Value], sums: set[Value]) -> None:
    """`sums` has the earlier results that have 64 bits, but with small ints most likely fit 32."""
    inner_uses = queries.use_counts(run)
    kept = [result for op in run for result in op.results if uses[result] > inner_uses[result]]
    operators = {op.operator for op in run if isinstance(op, ops.Arith)}
    if not operators & {"mul", "shl"}:
        sums.update(result for result in kept if result.type is I64)
    if operators <= {"add", "sub"} and all(result.type is I64 for result in kept):
        code.block.extend(run)  # a wide sum costs less than the test
        return
    variables = [Var("merged", result.type, may_wrap=True) for result in kept]
    unboxed = (op.args[0] for op in run if isinstance(op, ops.Unbox))
    objects = list(dict.fromkeys(unboxed))
    test = code.value(ops.IsInt(), BOOL, *objects)
    for value in (value for value in inner_uses if value in sums and value not in kept):
        for predicate, end in zip(("ge", "le"), INT32, strict=True):
            test = code.arith("and", test, code.compare(predicate, value, end))
    choice = code.branch(code.negated(test), rare=True)
    for arm in choice.blocks:
        renamed: dict[Any, Any] = {}
        with code.into(arm):
            _unbox_small(code, objects if arm is choice.otherwise else [])
            arm += copied(run, renamed)
            for variable, result in zip(variables, kept, strict=True):
                code.set(variable, renamed[result])
    for variable, result in zip(variables, kept, strict=True):
        code.add(ops.Get(variable, results=[result]))


def version_expressions(function: Function) -> None:
    """Do so for each run of wide arithmetic on objects."""
    uses, sums = queries.use_counts(function.body), set[Value]()

    def visit(block: Block) -> None:
        old, at = block[:], 0
        block.clear()
        while at < len(old):
            op, run = old[at], _run_at(old, at)
            at += len(run) or 1
            if run:
                _version_run(Builder(block, op.line), run, uses, sums)
                continue
            block.append(op)
            for inner in queries.usual_blocks(op):
                visit(inner)

    visit(function.body)
