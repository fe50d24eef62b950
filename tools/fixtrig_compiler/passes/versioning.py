"""Loop and expression versioning: a second version for small ints, with the first definition rare.

An object may be an int of 64 bits, so arithmetic on it is wide and checked. But it is nearly
always a small one, and behind a test for that `simplify` can narrow it all.

Expects: that no temporary from within a loop is used after it, as `simplify` promises. A run of
arithmetic is found only where its operations are next to each other, so `dead_code` comes first.

Promises: the usual version starts with an unchecked `Unbox` of each object that the guard tested.
Nothing uses those yet, so `simplify` must come next, before `dead_code` removes them.

Leaves alone: rare arms, and code that would gain less than the guard costs.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.copier import Renaming, copied
from fixtrig_compiler.ir.ops import CHECKED, NEVER, Block, Function, Op, SideEffect
from fixtrig_compiler.ir.rewriter import Rewriter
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
from fixtrig_compiler.operators import IntOperator, Predicate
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
        self._definitions = queries.definitions(loop.body)
        usual = list(queries.walk_usual(loop.body))
        unboxed = [op.args[0] for op in usual if isinstance(op, ops.Unbox)]
        self.invariants = [
            v for v in dict.fromkeys(unboxed) if type(v) is Temp and v not in self._definitions
        ]
        self._stored: dict[Var, list[Value]] = {}
        for op in inside:
            if isinstance(op, ops.Set):
                self._stored.setdefault(op.var, []).append(op.args[0])
        self.carried: dict[Var, Type] = {}
        for definition in map(self._definitions.get, unboxed):
            if isinstance(definition, ops.Get) and definition.var not in self.carried:
                self._carry(definition.var)
        saved = len(self.invariants) + 2 * len(self.carried)
        calls = sum(op.side_effect is SideEffect.RUNS_CODE for op in usual)
        is_light = calls <= saved or I64 in self.carried.values()
        self.pays = saved > 0 and is_light and len(usual) <= _LARGEST_LOOP

    def _carry(self, variable: Var) -> None:
        """Keep a variable unboxed, with those copied to it, if all are only given ints."""
        group, types = [variable], set()
        for member in group:  # it grows
            for definition in map(self._definitions.get, self._stored.get(member, [])):
                if isinstance(definition, ops.Get):
                    if definition.var not in group:
                        group.append(definition.var)
                else:
                    types.add(
                        definition.args[0].type if isinstance(definition, ops.Box) else OBJECT
                    )
        if not types & {OBJECT, BOOL}:
            types.update(self.carried[member] for member in group if member in self.carried)
            for member in group:
                self.carried.setdefault(member, I64 if I64 in types else I32)

    def emit(self, code: Builder) -> None:
        entries = {variable: code.get(variable) for variable in self.carried}
        small = [entries[v] for v in entries if self.carried[v] is I32]
        wide = [entries[v] for v in entries if self.carried[v] is I64]
        test = code.value(ops.IsInt(), BOOL, *self.invariants, *small)
        if wide:
            test = code.arith(IntOperator.AND, test, code.value(ops.IsInt(wide=True), BOOL, *wide))
        choice = code.branch(code.negated(test), rare=True)
        choice.then.append(self.loop)
        words = {old: Var(old.name, type_) for old, type_ in self.carried.items()}
        with code.into(choice.otherwise):
            _unbox_small(code, self.invariants)
            for old, word in words.items():
                code.set(word, code.convert(entries[old], word.type, NEVER))
            second_version = copied([self.loop], {})
            _VariableUnboxer(words, self.loop.line).rewrite(second_version)
            code.block.extend(second_version)
            _write_back(code, words)


def _write_back(code: Builder, words: dict[Var, Var]) -> None:
    for old, word in words.items():
        code.set(old, code.boxed(code.get(word)))


class _VariableUnboxer(Rewriter):
    """Makes a loop use the integer variable that `words` gives for each variable of objects."""

    def __init__(self, words: dict[Var, Var], loop_line: int) -> None:
        super().__init__()
        self._words = words
        self._loop_line = loop_line
        self._inner_labels: set[Label] = set()

    def visit(self, op: Op) -> None:
        self.line = self._loop_line
        if isinstance(op, ops.Scope):
            self._inner_labels.add(op.label)
        super().visit(op)

    def visit_get(self, op: ops.Get) -> None:
        if op.var in self._words:
            self.add(ops.Box(results=op.results), self.get(self._words[op.var]))
        else:
            self.keep(op)

    def visit_set(self, op: ops.Set) -> None:
        if op.var in self._words:
            word = self._words[op.var]
            self.set(word, self.convert(op.args[0], word.type))
        else:
            self.keep(op)

    def visit_break(self, op: ops.Break) -> None:
        if op.label not in self._inner_labels:
            _write_back(self, self._words)
        self.keep(op)


class _LoopRewriter(Rewriter):
    def __init__(self) -> None:
        super().__init__()
        self.tested: dict[Var, Type] = {}

    def visit_counted_loop(self, op: ops.CountedLoop) -> None:
        self.visit_loop(op)

    def visit_loop(self, op: ops.Loop) -> None:
        if not self.is_rare and (versioner := _LoopVersioner(op)).pays:
            versioner.emit(self)
            self.tested.update(versioner.carried)
        else:
            self.default(op)


def version_loops(function: Function) -> None:
    """Give a second version to each loop in which arithmetic on objects is most of the work."""
    rewriter = _LoopRewriter()
    rewriter.rewrite(function.body)
    # The guard reads even a variable that the loop is the first to set.
    initialisers: Block = [ops.Set(variable, args=[literal(0)]) for variable in rewriter.tested]
    function.body = initialisers + function.body


def _is_check(op: Op) -> bool:
    return isinstance(op, ops.If) and not op.otherwise and list(map(type, op.then)) == [ops.Fail]


def _run_from(first: ops.Unbox, following: Iterable[Op]) -> Block:
    """The arithmetic from an operation that unboxes 64 bits, to the last that takes so many."""
    if first.overflow is not CHECKED or first.results[0].type is not I64:
        return []
    run: Block = []
    defined: set[Value] = set()
    length = 0
    for op in chain([first], following):
        is_late = isinstance(op, ops.Unbox) and op.args[0] in defined
        if is_late or not (isinstance(op, _ARITHMETIC) or _is_check(op)):
            break
        run.append(op)
        defined.update(op.results)
        if any(arg.type is I64 for arg in op.args):
            length = len(run)
    return run[:length]


def _version_run(code: Builder, run: Block, uses: Counter[Value], sums: set[Value]) -> None:
    """`sums` has the earlier results that have 64 bits, but with small ints most likely fit 32."""
    inner_uses = queries.use_counts(run)
    kept = [result for op in run for result in op.results if uses[result] > inner_uses[result]]
    operators = {op.operator for op in run if isinstance(op, ops.Arith)}
    if not operators & {IntOperator.MUL, IntOperator.SHL}:
        sums.update(result for result in kept if result.type is I64)
    if operators <= {IntOperator.ADD, IntOperator.SUB} and all(
        result.type is I64 for result in kept
    ):
        code.block.extend(run)  # a wide sum costs less than the test
        return
    variables = [Var("merged", result.type, may_wrap=True) for result in kept]
    unboxed = (op.args[0] for op in run if isinstance(op, ops.Unbox))
    objects = list(dict.fromkeys(unboxed))
    test = code.value(ops.IsInt(), BOOL, *objects)
    for value in (value for value in inner_uses if value in sums and value not in kept):
        for predicate, end in zip((Predicate.GE, Predicate.LE), INT32, strict=True):
            test = code.arith(IntOperator.AND, test, code.compare(predicate, value, end))
    choice = code.branch(code.negated(test), rare=True)
    for arm in choice.blocks:
        renamed: Renaming = {}
        with code.into(arm):
            _unbox_small(code, objects if arm is choice.otherwise else [])
            arm += copied(run, renamed)
            for variable, result in zip(variables, kept, strict=True):
                code.set(variable, renamed[result])
    for variable, result in zip(variables, kept, strict=True):
        code.add(ops.Get(variable, results=[result]))


class _ExpressionRewriter(Rewriter):
    def __init__(self, function: Function) -> None:
        super().__init__()
        self._uses = queries.use_counts(function.body)
        self._sums: set[Value] = set()

    def visit_unbox(self, op: ops.Unbox) -> None:
        run = [] if self.is_rare else _run_from(op, self.upcoming)
        if not run:
            self.keep(op)
            return
        for _ in range(len(run) - 1):  # the first is the operation that is being visited
            self.take_next()
        _version_run(self, run, self._uses, self._sums)


def version_expressions(function: Function) -> None:
    """Give a second version to each run of wide arithmetic on objects."""
    _ExpressionRewriter(function).rewrite(function.body)
