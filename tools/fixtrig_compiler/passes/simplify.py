"""Goes once through a function: forwards variables, folds, and drops the branches not taken.

`narrow` has the rules for integers, and this the rules for control and for objects.
"""

from collections.abc import Callable

from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.ops import NEVER, Block, Function, Op
from fixtrig_compiler.ir.values import (
    BOOL,
    FALSE,
    I32,
    I64,
    NONE,
    OBJECT,
    TRUE,
    Int,
    Label,
    Literal,
    Temp,
    Value,
    literal,
)
from fixtrig_compiler.passes import forms
from fixtrig_compiler.passes.facts import Facts, Held, unknown
from fixtrig_compiler.passes.narrow import Narrower
from fixtrig_compiler.ranges import INT64, SMALL, Range

_PREDICATES = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "==": "eq", "!=": "ne"}


class _Simplifier(Narrower):
    def __init__(self, choose_forms: bool, in_arguments: bool) -> None:
        super().__init__()
        self._choose_forms, self._in_arguments = choose_forms, in_arguments
        self._renamed: dict[Value, Value] = {}
        self._exits: dict[Label, list[Facts]] = {}
        self._loops_seen = 0
        self._methods = 0  # that have been fetched, and not yet called

    def visit(self, block: Block) -> bool:
        """Append a block's operations, and say if its end can be reached."""
        for op in block:
            op.args, self.line = [self._renamed.get(arg, arg) for arg in op.args], op.line
            self._methods += isinstance(op, ops.GetMethod) - isinstance(op, ops.CallMethod)
            control: Callable[[Op], bool] | None = getattr(self, f"_do_{type(op).__name__}", None)
            if control and not control(op):
                return False
            if not control:
                self._renamed.update(zip(op.results, self.emit(op), strict=True))
            if self.block and self.block[-1].is_jump:
                return False
        return True

    def _arm(self, block: Block, facts: Facts) -> list[Facts]:
        """Simplify a block in place. The facts at its end, if that can be reached."""
        old, self.facts = block[:], facts
        block.clear()
        with self.into(block):
            return [self.facts] if self.visit(old) else []

    def _meet(self, before: Facts, paths: list[Facts], as_they_are: bool = True) -> bool:
        if paths:
            self.facts = paths[0] if as_they_are and not paths[1:] else before.after(paths)
        return bool(paths)

    def _do_If(self, op: ops.If) -> bool:
        condition, before = op.args[0], self.facts
        low, high = before.range(condition)
        if low == high:
            return self.visit(op.then if low else op.otherwise)
        self.block.append(op)
        paths = []
        for arm, is_true in ((op.then, True), (op.otherwise, False)):
            self.facts = before.copy()
            self.assume(condition, is_true)
            paths += self._arm(arm, self.facts)
        return self._meet(before, paths)

    def _do_Break(self, op: ops.Break) -> bool:
        self._exits[op.label].append(self.facts)
        self.block.append(op)
        return False

    def _do_Scope(self, op: ops.Scope) -> bool:
        before, loops_seen = self.facts, self._loops_seen
        self.block.append(op)
        self._exits[op.label] = []
        paths = self._arm(op.body, before.copy()) + self._exits.pop(op.label)
        # No temporary of a loop's is used after it, so that a loop can be copied on its own.
        return self._meet(before, paths, as_they_are=loops_seen == self._loops_seen)

    def _do_Loop(self, op: ops.Loop) -> bool:
        self._loops_seen += 1
        before = self.facts
        before.enter(op)
        self.block.append(op)
        self._exits[op.label] = [before] * isinstance(op, ops.CountedLoop)
        self._arm(op.body, before.copy())
        return self._meet(before, self._exits.pop(op.label), as_they_are=False)

    def _do_CountedLoop(self, op: ops.CountedLoop) -> bool:
        start, stop = map(self.facts.range, op.args)
        ends = (start.low, stop.high - 1) if op.step > 0 else (stop.low + 1, start.high)
        if ends[0] > ends[1]:
            return True
        op.results[0].bounds = Range(*ends).meet(op.results[0].bounds or Range(*ends))
        return self._do_Loop(op)

    # Each rule gives an operation's results, or None to keep the operation.

    def _fold_Get(self, op: ops.Get) -> list[Value] | None:
        result = op.results[0]
        held = self.facts.variables.get(op.var) or Held(
            None, unknown(op.var.type, op.var.may_wrap)
        )
        if held.value:
            return [held.value]
        result.bounds = held.range.meet(result.bounds or held.range)
        if result.bounds.low == result.bounds.high and result.type is not OBJECT:
            return [Int(result.type, result.bounds.low)]
        self.facts.variables[op.var] = Held(result, result.bounds)
        return None

    def _fold_Set(self, op: ops.Set) -> list[Value] | None:
        held, value = self.facts.variables.get(op.var), op.args[0]
        if held and held.value == value:
            return []
        self.facts.variables[op.var] = Held(value, self.facts.range(value))
        return None

    def _unboxed(self, value: Value) -> Value | None:
        """The integer or bool that an object is known to be."""
        if value in (FALSE, TRUE):
            return Int(BOOL, int(value == TRUE))
        if isinstance(value, Literal) and value.value is not None and INT64.holds(value.value):
            return Int(I64, value.value)
        made = self.definitions.get(value)
        return made.args[0] if isinstance(made, ops.Box) else None

    def _fold_Box(self, op: ops.Box) -> list[Value] | None:
        value = op.args[0] = self.narrowed(op.args[0]) or op.args[0]
        if isinstance(value, Int):
            return [literal(bool(value.value) if value.type is BOOL else value.value)]
        made = self.definitions.get(value)
        return made.args if isinstance(made, ops.Unbox) and made.overflow is NEVER else None

    def _fold_Unbox(self, op: ops.Unbox) -> list[Value] | None:
        source, result = op.args[0], op.results[0]
        if known := self._unboxed(source) or self.facts.computed.get(("word", source)):
            return [self.convert(known, result.type, op.overflow)]
        result.bounds = unknown(result.type, op.overflow is ops.WRAPS)
        if result.type is I32 and op.overflow is not ops.WRAPS:
            result.bounds = SMALL if op.overflow is NEVER else result.bounds
            self.facts.computed["word", source] = result
        return None

    def _fold_Truth(self, op: ops.Truth) -> list[Value] | None:
        if op.args == [NONE]:
            return [Int(BOOL, 0)]
        known = self._unboxed(op.args[0])
        if known is None:
            return None
        return [known if known.type is BOOL else self.compare("ne", known, 0)]

    def _fold_Is(self, op: ops.Is) -> list[Value] | None:
        is_known = NONE in op.args and all(a == NONE or self._unboxed(a) for a in op.args)
        return [Int(BOOL, int(op.args == [NONE, NONE]))] if is_known else None

    def _fold_BinaryOp(self, op: ops.BinaryOp) -> list[Value] | None:
        a, b = map(self._unboxed, op.args)
        if not (a and b and op.operator in _PREDICATES):
            return None
        test = self.compare(_PREDICATES[op.operator], self.convert(a, I64), self.convert(b, I64))
        return [self.convert(test, op.results[0].type)]

    def _fold_GetItem(self, op: ops.Subscript) -> None:
        is_slice = len(op.args) > 3
        key = None if is_slice else self._unboxed(op.args[1])
        if key and key.type is not BOOL and (word := self.narrowed(key)):
            op.args[1] = word

    _fold_SetItem = _fold_GetItem

    def _fold_Unpack(self, op: ops.Unpack) -> list[Value] | None:
        made = self.definitions.get(op.args[0])
        is_known = isinstance(made, ops.MakeTuple) and len(made.args) == len(op.results)
        return made.args if made and is_known else None

    def _fold_CallDirect(self, op: ops.CallDirect) -> list[Value] | None:
        if not op.callee.library_path:
            return None
        ranges = list(map(self.facts.range, op.args))
        result: Temp = op.results[0]
        result.bounds = forms.result_range(op.callee.library_path, ranges)
        if (constant := forms.constant_result(op)) is not None:
            return [Int(I32, constant)]
        if self._choose_forms and (self._in_arguments or not self._methods):
            forms.shorten(op, ranges)
        return None


def simplify(function: Function, choose_forms: bool = False, in_arguments: bool = True) -> None:
    """With `choose_forms`, a call of the library takes the shortest form that its ranges allow.

    Without `in_arguments`, one that is between a method's lookup and its call stays whole.
    """
    simplifier = _Simplifier(choose_forms, in_arguments)
    simplifier.visit(function.body)
    function.body = simplifier.block
