"""How far a loop can move the variables that it only adds to, such as a sum or a count."""

from fixtrig_compiler import ranges
from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.values import Value, Var, bounds
from fixtrig_compiler.ranges import Range

_STILL = Range(0, 0)


def _step(value: Value, variable: Var, made: dict[Value, ops.Op]) -> Range | None:
    """What a value is more than the variable, if it is that plus others."""
    match made.get(value):
        case ops.Get(source) if source is variable:
            return _STILL
        case ops.Convert(overflow, args=[source]) if overflow is not ops.WRAPS:
            return _step(source, variable, made)
        case ops.Arith(overflow, "add" | "sub" as operator, args=[a, b]) if (
            overflow is not ops.WRAPS
        ):
            step = _step(a, variable, made)
            return step and ranges.result(operator, step, bounds(b))
    return None


def over(loop: ops.Loop) -> dict[Var, Range]:
    """For each such variable, a range that holds its change from before the loop, at any time."""
    rounds = queries.most_rounds(loop) or 0
    inside = list(queries.walk(loop.body))
    made = queries.definitions(loop.body)
    nested = {
        inner for op in inside if isinstance(op, ops.Loop) for inner in queries.walk(op.body)
    }
    each_round: dict[Var, Range | None] = {}
    for op in inside:
        if isinstance(op, ops.Set) and rounds and not op.var.may_wrap:
            step = None if op in nested else _step(op.args[0], op.var, made)
            so_far = each_round.get(op.var, _STILL)
            each_round[op.var] = (
                step and so_far and ranges.result("add", so_far, step.join(_STILL))
            )
    return {v: Range(s.low * rounds, s.high * rounds) for v, s in each_round.items() if s}
