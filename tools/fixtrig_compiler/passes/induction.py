"""Induction variables: how far a loop can move those that it only adds to, such as a count."""

from fixtrig_compiler import ranges
from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.ops import WRAPS, Op
from fixtrig_compiler.ir.values import Value, Var, bounds
from fixtrig_compiler.operators import IntOperator
from fixtrig_compiler.ranges import Range

_NO_CHANGE = Range(0, 0)


def _increment(value: Value, variable: Var, definitions: dict[Value, Op]) -> Range | None:
    """The range of `value - variable`, if the value is the variable plus or minus other terms."""
    definition = definitions.get(value)
    if isinstance(definition, ops.MayOverflow) and definition.overflow is WRAPS:
        return None
    match definition:
        case ops.Get(source) if source is variable:
            return _NO_CHANGE
        case ops.Convert(args=[source]):
            return _increment(source, variable, definitions)
        case ops.Arith(operator=IntOperator.ADD | IntOperator.SUB as operator, args=[a, b]):
            so_far = _increment(a, variable, definitions)
            if so_far is not None:
                return ranges.result(operator, so_far, bounds(b))
    return None


def _in_inner_loops(loop: ops.Loop) -> set[Op]:
    inner_loops = (op for op in queries.walk(loop.body) if isinstance(op, ops.Loop))
    return {op for inner in inner_loops for op in queries.walk(inner.body)}


def total_changes(loop: ops.Loop) -> dict[Var, Range]:
    """For each induction variable, a range that holds its change since the loop began.

    That holds at any time in the loop. A loop with no limit to its rounds has no such variable.
    """
    rounds = queries.most_rounds(loop)
    if not rounds:
        return {}
    definitions = queries.definitions(loop.body)
    in_inner_loops = _in_inner_loops(loop)
    per_round: dict[Var, Range] = {}
    ruled_out: set[Var] = set()
    for op in queries.walk(loop.body):
        if not isinstance(op, ops.Set):
            continue
        increment = _increment(op.args[0], op.var, definitions)
        if increment is None or op.var.may_wrap or op in in_inner_loops:
            ruled_out.add(op.var)
        else:
            if_run_or_not = increment.join(_NO_CHANGE)
            so_far = per_round.get(op.var, _NO_CHANGE)
            per_round[op.var] = ranges.result(IntOperator.ADD, so_far, if_run_or_not)
    return {
        variable: Range(change.low * rounds, change.high * rounds)
        for variable, change in per_round.items()
        if variable not in ruled_out
    }
