"""Lowering comprehensions, and `sum`, `any`, `all`, `min` and `max` of a generator.

Each becomes loops within the function, with no generator object. The analysis has already written
those loops, around a `Collect` statement. What differs is the collector that lowers it.
"""

import ast

from fixtrig_compiler import errors
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.ops import CHECKED
from fixtrig_compiler.ir.values import BOOL, I64, NONE, OBJECT, Int, Value, Var
from fixtrig_compiler.lowering.conditions import condition
from fixtrig_compiler.lowering.context import Collector, Context
from fixtrig_compiler.lowering.integers import as_integer
from fixtrig_compiler.operators import IntOperator, PythonOperator


def as_list(context: Context, node: ast.ListComp | ast.GeneratorExp) -> Value:
    """Lower a list comprehension, or a generator for a builtin that will take all of its items."""
    result = context.builder.value(ops.MakeList(), OBJECT)

    def append(item: ast.expr) -> None:
        context.builder.add(ops.Append(), result, context.as_object(item))

    _for_each_item(context, node, append)
    return result


def reduction(context: Context, name: str, call: ast.Call, generator: ast.GeneratorExp) -> Value:
    """Lower a `call` of the builtin with this `name`, whose first argument is the `generator`."""
    result = Var(name, context.type_of(call))
    match name:
        case "sum":
            start = call.args[1] if len(call.args) > 1 else None
            _sum(context, generator, start, result)
        case "any":
            _search(context, generator, result, stops_at=True)
        case "all":
            _search(context, generator, result, stops_at=False)
        case "min":
            _extreme(context, generator, result, IntOperator.MIN, PythonOperator.LESS)
        case "max":
            _extreme(context, generator, result, IntOperator.MAX, PythonOperator.GREATER)
        case _:
            raise AssertionError(f"lowering/comprehensions.py has no case for {name}()")
    return context.builder.get(result)


def _for_each_item(context: Context, node: ast.expr, collector: Collector) -> None:
    """Lower the loops of a comprehension, with `collector` for their innermost body."""
    before = context.frame.current_types()
    context.collectors.append(collector)
    context.statements([context.function.comprehension_loops[node]])
    context.collectors.pop()
    context.frame.restore_types(before)  # its variables end with it


def _sum(
    context: Context, generator: ast.GeneratorExp, start: ast.expr | None, result: Var
) -> None:
    builder = context.builder
    if start is None:
        builder.set(result, Int(I64, 0))
    else:
        builder.set(result, as_integer(builder, context.expression(start)))

    def add(item: ast.expr) -> None:
        value = as_integer(builder, context.expression(item))
        builder.set(result, builder.arith(IntOperator.ADD, builder.get(result), value, CHECKED))

    _for_each_item(context, generator, add)


def _search(context: Context, generator: ast.GeneratorExp, result: Var, *, stops_at: bool) -> None:
    """Set `result` to `stops_at` at the first item with that truth, or else to the opposite."""
    builder = context.builder
    builder.set(result, Int(BOOL, int(stops_at)))
    scope = builder.add(ops.Scope())

    def test(item: ast.expr) -> None:
        truth = condition(context, item)
        builder.leave_if(truth if stops_at else builder.negated(truth), scope)

    with builder.into(scope.body):
        _for_each_item(context, generator, test)
        builder.set(result, Int(BOOL, int(not stops_at)))


def _extreme(
    context: Context,
    generator: ast.GeneratorExp,
    result: Var,
    best_integer: IntOperator,
    is_better_object: PythonOperator,
) -> None:
    """Set `result` to the least or the greatest item.

    `best_integer` picks one of two integers, and `is_better_object` compares two objects.
    """
    builder = context.builder
    is_empty = Var("is_empty", BOOL)
    builder.set(is_empty, Int(BOOL, 1))
    builder.set(result, NONE if result.type is OBJECT else Int(I64, 0))

    def keep_best(item: ast.expr) -> None:
        value = builder.convert(context.expression(item), result.type)
        if_first = builder.branch(builder.get(is_empty))
        with builder.into(if_first.then):
            builder.set(is_empty, Int(BOOL, 0))
            builder.set(result, value)
        with builder.into(if_first.otherwise):
            best = builder.get(result)
            if result.type is I64:
                builder.set(result, builder.arith(best_integer, best, value))
            else:
                is_better = builder.value(ops.BinaryOp(is_better_object), BOOL, value, best)
                with builder.into(builder.branch(is_better).then):
                    builder.set(result, value)

    _for_each_item(context, generator, keep_best)
    builder.fail_if(builder.get(is_empty), errors.NO_ITEMS)
