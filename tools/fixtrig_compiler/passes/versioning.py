"""Loop versioning: a tight loop gets a second version, which has only the fast paths.

    loop:
        scope:
            leave the scope if any dual that the loop needs is boxed
            the fast version, which leaves the scope if a guard fails
            break
        rare scope:
            one round of the general version, which has only the slow paths

A guard that fails before its round has had any side effect restarts that round, in the general
version. A later one runs its own fallback, and the fast version is left at the end of that round.
An early branch that does arithmetic on floats or text also restarts, as it is slow anyway.
Either way, the round after that tries the fast version again.

Expects: that no temporary from within a loop is used after it, as `simplify` promises, and that
each fallback is right for every value, even one that its guards would pass.

Promises: the flags that were tested are known to be clear. `simplify` must come next, to use that.

Leaves alone: rare arms, and any loop that is large, has a loop within it, or would gain little.
"""

from collections.abc import Iterator

from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.copier import Renaming, copied
from fixtrig_compiler.ir.ops import Block, Function, Op, SideEffect
from fixtrig_compiler.ir.rewriter import Rewriter
from fixtrig_compiler.ir.values import BOOL, I32, OBJECT, UNDEFINED, Int, Temp, Value, Var, bounds
from fixtrig_compiler.operators import COMPARISONS, IntOperator, PythonOperator
from fixtrig_compiler.passes.counted_loops import current_stop, has_ended, next_count
from fixtrig_compiler.ranges import INT32, Range

_LARGEST_LOOP = 400  # operations on the usual path
_WRITES = (ops.Store, ops.Append, ops.Bind, ops.SetCell)

_Arm = tuple[Op, int]  # an operation, and the position of one of its blocks


def _cannot_be_repeated(op: Op) -> bool:
    return op.side_effect is SideEffect.RUNS_CODE or isinstance(op, _WRITES)


def _is_slow_anyway(op: Op, arm: Block) -> bool:
    """Whether an arm is a fallback, or has the firmware do arithmetic on what is no int."""
    if isinstance(op, ops.If):
        operators = (each.operator for each in arm if isinstance(each, ops.BinaryOp))
        return any(each not in (*COMPARISONS, PythonOperator.IN) for each in operators)
    return isinstance(op, ops.Guarded) and arm is op.fallback


def _leaves_the_function(block: Block) -> bool:
    has_break = any(isinstance(op, ops.Break) for op in queries.walk(block))
    return bool(block) and block[-1].is_jump and not has_break


def _unconditional(block: Block) -> Iterator[Op]:
    """The operations of a block that are in no arm of an `If`, and are not rare."""
    for op in block:
        yield op
        if not isinstance(op, ops.If):
            for inner in queries.usual_blocks(op):
                yield from _unconditional(inner)


class _Round:
    """What one round of a `loop` does, as far as versioning is concerned."""

    def __init__(self, loop: ops.Loop) -> None:
        self.loop = loop
        self._definitions = queries.definitions(loop.body)
        self._assigned = {op.var for op in queries.walk(loop.body) if isinstance(op, ops.Set)}
        # Each arm that can restart the round instead, with the variables assigned before it.
        self.restarts: dict[_Arm, list[Var]] = {}
        self._has_had_effect = False
        self._assigned_so_far: dict[Var, None] = {}
        self._reads_at_head: set[Value] = set()  # of variables, as the round found them
        self._scan(loop.body)

        self.flags: dict[Value | Var, None] = {}  # those to test, as an ordered set
        self.splits: list[ops.Split] = []  # of loop invariants, which give some of the flags
        for op in _unconditional(loop.body):
            match op, op.args and self._definitions.get(op.args[0]):
                case ops.Guard(), ops.Arith(operator=IntOperator.XOR, args=[flags, Int(value=1)]):
                    self._note_flags(flags)
                case ops.UnboxDual(), _:
                    self._note_flags(op.args[1])
                case ops.Unbox(), _ if self._is_invariant(op.args[0]):
                    results = [Temp(I32), Temp(BOOL), Temp(OBJECT)]
                    self.splits.append(ops.Split(INT32, args=op.args, results=results))

    def _scan(self, block: Block) -> None:
        """Find the `restarts` in a block, going through it in order."""
        for op in block:
            if isinstance(op, ops.Set):
                self._assigned_so_far[op.var] = None
            elif isinstance(op, ops.Get) and op.var not in self._assigned_so_far:
                self._reads_at_head.update(op.results)
            had_effect = self._has_had_effect or _cannot_be_repeated(op)
            assigned = list(self._assigned_so_far)
            goes_on_with_effect = had_effect
            for position, inner in enumerate(op.blocks):
                if not had_effect and _is_slow_anyway(op, inner):
                    self.restarts[op, position] = assigned
                    continue
                self._has_had_effect = had_effect
                self._scan(inner)
                if not _leaves_the_function(inner):
                    goes_on_with_effect = goes_on_with_effect or self._has_had_effect
            self._has_had_effect = goes_on_with_effect

    def _note_flags(self, flags: Value) -> None:
        """Note each flag, of some that `or` joins, which can be tested before the loop."""
        match self._definitions.get(flags):
            case None if isinstance(flags, Temp):
                self.flags[flags] = None
            case ops.Arith(operator=IntOperator.OR, args=[a, b]):
                self._note_flags(a)
                self._note_flags(b)
            case ops.Get(variable) if variable.flag_of and flags in self._reads_at_head:
                self.flags[variable] = None
            case ops.Split() as split if self._is_invariant(split.args[0]):
                if split not in self.splits:
                    self.splits.append(split)

    def _is_invariant(self, value: Value) -> bool:
        definition = self._definitions.get(value)
        if isinstance(definition, ops.Get):
            return definition.var not in self._assigned
        return definition is None

    def before_the_loop(self, code: Builder, invariant: Value) -> Value:
        """Build, before the loop, a value that is the same in every round."""
        definition = self._definitions.get(invariant)
        return code.get(definition.var) if isinstance(definition, ops.Get) else invariant

    @property
    def carried_flags(self) -> list[Var]:
        """The tested flags that the loop may set."""
        return [flag for flag in self.flags if isinstance(flag, Var) and flag in self._assigned]

    @property
    def would_gain(self) -> bool:
        """Whether a second version is worth its size."""
        usual = list(queries.walk_usual(self.loop.body))
        if len(usual) > _LARGEST_LOOP:
            return False
        if any(isinstance(op, ops.Loop | ops.Try) for op in queries.walk(self.loop.body)):
            return False
        if any(op.side_effect is SideEffect.RUNS_CODE for op in _unconditional(self.loop.body)):
            return False
        return bool(self.flags or self.splits or self.restarts) or any(
            isinstance(op, ops.Guarded) for op in usual
        )


class _SlowPathsOnly(Rewriter):
    def visit_guarded(self, op: ops.Guarded) -> None:
        self.visit_instead(op.fallback)


class _Versioner:
    """Builds, with `code`, the two versions of the loop whose round is `plan`."""

    def __init__(self, code: Builder, plan: _Round) -> None:
        self._code = code
        self._plan = plan
        self._loop = plan.loop
        self._count = Var("count", I32)  # for a counted loop, that of the next round
        self._fast_scope = ops.Scope()

    def build(self) -> None:
        """Append the loop that has both versions."""
        code, loop = self._code, self._loop
        if isinstance(loop, ops.CountedLoop):
            code.set(self._count, loop.args[0])
        outer = code.add(ops.Loop(loop.label, is_versioned=True))
        with code.into(outer.body):
            with code.into(code.add(self._fast_scope).body):
                self._test_flags()
                self._fast_version()
                code.add(ops.Break(outer.label))
            with code.into(code.add(ops.Scope(rare=True)).body):
                self._general_round()

    def _leave_fast_version_if(self, flags: list[Value]) -> Block:
        """Build a test for any of some flags, and return the arm that must leave."""
        code = self._code
        any_flag: Value = Int(BOOL, 0)
        for flag in flags:
            any_flag = code.arith(IntOperator.OR, any_flag, flag)
        return code.branch(any_flag, rare=True).then

    def _test_flags(self) -> None:
        code, plan = self._code, self._plan
        flags = [code.get(flag) if isinstance(flag, Var) else flag for flag in plan.flags]
        for split in plan.splits:  # `simplify` then uses this in place of the one in the loop
            types = [result.type for result in split.results]
            source = plan.before_the_loop(code, split.args[0])
            flags.append(code.values(ops.Split(split.limits, split.wraps), types, source)[1])
        self._leave_fast_version_if(flags).append(ops.Break(self._fast_scope.label))

    def _fast_version(self) -> None:
        code, plan = self._code, self._plan
        renamed: Renaming = {}
        (fast,) = copied([self._loop], renamed)
        assert isinstance(fast, ops.Loop)
        pairs = zip(queries.walk(self._loop.body), queries.walk(fast.body), strict=True)
        copies = dict(pairs)
        if isinstance(fast, ops.CountedLoop):
            fast.args[0] = code.get(self._count, self._counts())
        code.add(fast, *fast.args)

        round_body = list(fast.body)
        fast.body.clear()
        must_leave = Var("must_leave", BOOL)
        with code.into(fast.body):
            for flag in plan.carried_flags:
                assert flag.flag_of is not None
                code.add(ops.Set(flag, is_known=True), Int(BOOL, 0))
                code.set(flag.flag_of, UNDEFINED)
            code.set(must_leave, Int(BOOL, 0))
            restored = (variable for some in plan.restarts.values() for variable in some)
            at_head = {variable: code.get(variable) for variable in dict.fromkeys(restored)}
            for (old, position), assigned in plan.restarts.items():
                self._restart(fast, copies[old], position, {v: at_head[v] for v in assigned})
            for old, new in copies.items():
                if isinstance(new, ops.Guarded) and (old, 1) not in plan.restarts:
                    new.ends_loop = True
                    new.fallback.insert(0, ops.Set(must_leave, args=[Int(BOOL, 1)], line=new.line))
            code.block.extend(round_body)
            flags = [code.get(flag) for flag in (must_leave, *plan.carried_flags)]
            with code.into(self._leave_fast_version_if(flags)):
                if isinstance(fast, ops.CountedLoop):
                    stop = current_stop(code, fast)
                    code.set(self._count, next_count(code, fast, fast.results[0], stop))
                code.add(ops.Break(self._fast_scope.label))

    def _counts(self) -> Range:
        """A range that holds the count before any round, and after the last."""
        loop = self._loop
        assert isinstance(loop, ops.CountedLoop)
        low, high = bounds(loop.results[0])
        after = Range(low + loop.step, high + loop.step)
        return bounds(loop.args[0]).join(after).meet(INT32)

    def _restart(self, fast: ops.Loop, op: Op, position: int, at_head: dict[Var, Value]) -> None:
        """Make an arm restore the values that its round began with, and leave the fast version."""
        code, arm = self._code, op.blocks[position]
        if isinstance(op, ops.If) and arm is op.then:
            op.rare = True
        arm.clear()
        with code.into(arm):
            for variable, value in at_head.items():
                code.set(variable, value)
            if isinstance(fast, ops.CountedLoop):
                code.set(self._count, fast.results[0])
            code.add(ops.Break(self._fast_scope.label))

    def _general_round(self) -> None:
        code, loop = self._code, self._loop
        _SlowPathsOnly().rewrite(loop.body)
        if not isinstance(loop, ops.CountedLoop):
            code.block.extend(loop.body)
            return
        (count,) = loop.results
        stop = current_stop(code, loop)
        code.leave_if(has_ended(code, loop, code.get(self._count), stop), loop)
        code.add(ops.Get(self._count, results=[count]))
        code.block.extend(loop.body)
        code.set(self._count, next_count(code, loop, count, stop))


class _LoopRewriter(Rewriter):
    def visit_counted_loop(self, op: ops.CountedLoop) -> None:
        self.visit_loop(op)

    def visit_loop(self, op: ops.Loop) -> None:
        if not self.is_rare and (plan := _Round(op)).would_gain:
            _Versioner(self, plan).build()
        else:
            self.default(op)


def version_loops(function: Function) -> None:
    """Give a second version to each tight loop that has a guard in it."""
    _LoopRewriter().rewrite(function.body)
