"""Lowering inline comprehensions, and `sum`, `any`, `all`, `min` and `max` of a generator.

Each becomes loops within the function, with no generator object, around a `Collect` statement.
What differs is the collector that lowers that.
"""

import ast

from fixtrig_compiler import errors
from fixtrig_compiler.analysis.comprehensions import as_loops
from fixtrig_compiler.analysis.scopes import Comprehension
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import BOOL, I32, OBJECT, Int, Literal, Value, Var
from fixtrig_compiler.lowering import arithmetic
from fixtrig_compiler.lowering.conditions import condition
from fixtrig_compiler.lowering.context import Code, Context
from fixtrig_compiler.lowering.storage import DualStorage, settled
from fixtrig_compiler.lowering.terms import Term
from fixtrig_compiler.operators import Builtin, PythonOperator


def container(context: Context, node: ast.ListComp | ast.SetComp | ast.DictComp) -> Value:
    """Lower a comprehension of a list, a set or a dict."""
    builder = context.builder
    if isinstance(node, ast.ListComp):
        result = builder.value(ops.MakeList(), OBJECT)
    else:
        empty = Literal("set" if isinstance(node, ast.SetComp) else "dict")
        result = builder.value(ops.Call(), OBJECT, empty)

    def collect() -> None:
        match node:
            case ast.ListComp():
                builder.add(ops.Append(), result, context.as_object(node.elt))
            case ast.SetComp():
                item = context.as_object(node.elt)
                builder.value(ops.Call(), OBJECT, Literal("set.add"), result, item)
            case ast.DictComp():  # MicroPython evaluates each value before its key
                value, key = context.as_objects([node.value, node.key])
                builder.add(ops.SetItem(), result, key, value)

    _for_each_item(context, node, collect)
    return result


def reduction(context: Context, name: str, call: ast.Call, generator: ast.GeneratorExp) -> Term:
    """Lower a `call` of the builtin with this `name`, whose first argument is the `generator`."""
    match name:
        case "sum":
            return _sum(context, generator, call.args[1] if len(call.args) > 1 else None)
        case "any" | "all":
            return _search(context, generator, stops_at=name == "any")
    return _extreme(context, generator, Builtin(name))


def _for_each_item(context: Context, node: Comprehension, collector: Code) -> None:
    """Lower the loops of a comprehension, with `collector` for their innermost body."""
    context.collectors.append(collector)
    context.statements([as_loops(node)])
    context.collectors.pop()


def _sum(context: Context, generator: ast.GeneratorExp, start: ast.expr | None) -> Term:
    builder = context.builder
    total = DualStorage(builder, "sum", builder.widest)
    total.store(Int(I32, 0) if start is None else context.term(start))

    def add() -> None:
        terms: list[Term] = [total.load()]
        arithmetic.append_operand(context, terms, generator.elt)
        total.store(arithmetic.tree(builder, PythonOperator.ADD, terms))

    _for_each_item(context, generator, add)
    return total.load()


def _search(context: Context, generator: ast.GeneratorExp, *, stops_at: bool) -> Value:
    """`stops_at` if any item has that truth, or else the opposite."""
    builder = context.builder
    result = Var("found", BOOL)
    builder.set(result, Int(BOOL, int(stops_at)))
    scope = builder.add(ops.Scope())

    def test() -> None:
        truth = condition(context, generator.elt)
        builder.leave_if(truth if stops_at else builder.negated(truth), scope)

    with builder.into(scope.body):
        _for_each_item(context, generator, test)
        builder.set(result, Int(BOOL, int(not stops_at)))
    return builder.get(result)


def _extreme(context: Context, generator: ast.GeneratorExp, which: Builtin) -> Term:
    """The least item or the greatest."""
    builder = context.builder
    is_empty = Var("is_empty", BOOL)
    builder.set(is_empty, Int(BOOL, 1))
    best = DualStorage(builder, which.value, builder.widest)
    best.clear()

    def keep_best() -> None:
        item = settled(builder, context.term(generator.elt))
        if_first = builder.branch(builder.get(is_empty))
        with builder.into(if_first.then):
            builder.set(is_empty, Int(BOOL, 0))
            best.store(item)
        with builder.into(if_first.otherwise):
            best.store(arithmetic.extreme(builder, which, best.load(), item))

    _for_each_item(context, generator, keep_best)
    builder.fail_if(builder.get(is_empty), errors.NO_ITEMS)
    return best.load()
