"""Checks that a function is well formed. The tests run this after every pass."""

from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.ops import Block, Function, Op
from fixtrig_compiler.ir.values import BOOL, I32, I64, LIMITS, OBJECT, Int, Label, Temp, Type
from fixtrig_compiler.operators import IntOperator, Predicate

_LOGIC = (IntOperator.AND, IntOperator.OR, IntOperator.XOR)
_PREDICATES = set(Predicate) - {Predicate.GT, Predicate.GE, Predicate.UGT, Predicate.UGE}


class MalformedError(Exception):
    """A bug in the compiler."""


def _is_dual(types: list[Type]) -> bool:
    return types[1:] == [BOOL, OBJECT] and types[0] is not OBJECT


def _is_well_typed(op: Op, function: Function) -> bool:
    given, made = [arg.type for arg in op.args], [result.type for result in op.results]
    integers: list[list[Type]] = [[I32], [I64]]
    objects = [OBJECT] * len(given)
    match op:
        case ops.Get(var):
            return (given, made) == ([], [var.type])
        case ops.Set(var):
            return (given, made) == ([var.type], [])
        case ops.If() | ops.Guard():
            return given == [BOOL]
        case ops.CountedLoop():
            return (given, made) == ([I32, I32], [I32]) and op.step != 0
        case ops.Return():
            return given == function.returns
        case ops.Arith(_, operator):
            is_logic = made == [BOOL] and operator in _LOGIC
            is_arithmetic = made in integers and operator in list(IntOperator)
            return given == [*made, *made] and (is_logic or is_arithmetic)
        case ops.Compare(predicate):
            is_known = predicate in _PREDICATES and made == [BOOL]
            return is_known and given in ([I32, I32], [I64, I64])
        case ops.Convert():
            return made in integers and given in [*integers, [BOOL]] and given != made
        case ops.Box():
            return given in [*integers, [BOOL]] and made == [OBJECT]
        case ops.Unbox():
            return given == [OBJECT] and made in integers
        case ops.Split():
            return given == [OBJECT] and _is_dual(made)
        case ops.Narrow():
            return _is_dual(given) and _is_dual(made)
        case ops.Join():
            return _is_dual(given) and made == [OBJECT]
        case ops.UnboxDual():
            return _is_dual(given) and made == given[:1]
        case ops.Evaluate():
            return sum(op.widths) == len(given) and made == [OBJECT]
        case ops.CallDirect(callee):
            return (given, made) == ([p.type for p in callee.parameters], callee.returns)
        case ops.ReadTable() | ops.Load() | ops.Store() | ops.Length() | ops.DrawFuel():
            return set(given + made) == {I32}
        case ops.ChangeDepth():
            return (given, made) == ([], [I32])
        case ops.Subscript():
            return given in (objects, [OBJECT, I32, *objects[2:]])
        case ops.FindSlot():
            return (given, made) == ([I32], [BOOL, I32])
        case ops.LoadSlot():
            return (given, made) == ([I32], [OBJECT])
        case ops.StoreSlot():
            return (given, made) == ([I32, OBJECT], [])
        case ops.Primitive():
            return OBJECT not in given
    return given == objects


class _Verifier:
    def __init__(self, function: Function) -> None:
        self._function = function
        self._ever: set[Temp] = set(function.parameters)
        self._exits: dict[Label, list[set[Temp]]] = {}
        self._guarded: ops.Guarded | None = None

    def _demand(self, is_true: bool, op: Op, fault: str) -> None:
        if not is_true:
            where = f"{self._function.name}, line {op.line}"
            raise MalformedError(f"{where}: {type(op).__name__} {fault}")

    def block(self, block: Block, defined: set[Temp]) -> set[Temp] | None:
        """The temporaries that are defined at its end, on every path; None if none gets there."""
        for op in block:
            self._demand(not op.is_jump or op is block[-1], op, "is not last in its block")
            self._demand(_is_well_typed(op, self._function), op, "has the wrong types")
            for arg in op.args:
                is_defined = arg in defined or not isinstance(arg, Temp)
                self._demand(is_defined, op, "uses a value that may not be defined")
                fits = not isinstance(arg, Int) or LIMITS[arg.type].holds(arg.value)
                self._demand(fits, op, "has a constant that does not fit")
            self._demand(self._ever.isdisjoint(op.results), op, "defines a value again")
            self._ever.update(op.results)
            if queries.is_guard(op):
                self._demand(self._guarded is not None, op, "is outside any Guarded")
            if isinstance(op, ops.Break):
                self._demand(op.label in self._exits, op, "is outside its scope")
                self._exits[op.label].append(defined)
            ends = self._ends(op, defined)
            if not ends:
                return None
            defined = set.intersection(*ends) if len(ends) > 1 else ends[0]
        return defined

    def _ends(self, op: Op, defined: set[Temp]) -> list[set[Temp]]:
        """What is defined on each path that goes on from an operation."""
        if isinstance(op, ops.Scope):
            may_not_run = isinstance(op, ops.CountedLoop)
            self._exits[op.label] = [defined] if may_not_run else []
            end = self.block(op.body, defined | set(op.results))
            ends = self._exits.pop(op.label)
            if end is not None and not isinstance(op, ops.Loop):
                ends.append(end)
            return ends
        if op.blocks:
            outer = self._guarded
            if isinstance(op, ops.Guarded):
                self._guarded = op
            arms = [self.block(arm, set(defined)) for arm in op.blocks]
            self._guarded = outer
            return [arm for arm in arms if arm is not None]
        defined.update(op.results)
        return [] if op.is_jump else [defined]


def verify(function: Function) -> None:
    """MalformedError unless types agree, definitions dominate uses, and every path returns."""
    if _Verifier(function).block(function.body, set(function.parameters)) is not None:
        raise MalformedError(f"{function.name} can reach its end without a jump")
