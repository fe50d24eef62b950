"""Lowering `try`, `with`, `raise` and `assert`."""

import ast
from collections.abc import Callable
from functools import partial

from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import BOOL, I32, NONE, OBJECT, Int, Literal, Value, Var
from fixtrig_compiler.lowering import assignments
from fixtrig_compiler.lowering.conditions import condition
from fixtrig_compiler.lowering.context import Cleanup, Code, Context
from fixtrig_compiler.lowering.outlines import call_outline
from fixtrig_compiler.operators import Predicate, PythonOperator

_NO_EXIT = -1  # as a cleanup's `exit_number`: its body has run to its end


def raise_statement(context: Context, node: ast.Raise) -> None:
    """Lower any form of `raise`."""
    if node in context.function.outlines:
        exception = call_outline(context, node)  # which never returns
    else:
        exception = context.as_object(node.exc) if node.exc else context.caught[-1]
    context.builder.add(ops.Raise(), exception)


def assert_statement(context: Context, node: ast.Assert) -> None:
    """Lower `assert`."""
    builder = context.builder
    is_false = builder.negated(condition(context, node.test))
    with builder.into(builder.branch(is_false, rare=True).then):
        error: Value = Literal("AssertionError")
        if node.msg is not None:
            error = builder.value(ops.Call(), OBJECT, error, context.as_object(node.msg))
        builder.add(ops.Raise(), error)


def _try(context: Context, body: Code, handler: Callable[[Value], None]) -> None:
    """Lower a `body`, and a `handler` that is given whatever that raises."""
    builder = context.builder
    op = builder.add(ops.Try())
    with builder.into(op.body), context.frame.may_not_run():
        body()
    with builder.into(op.handler), context.frame.may_not_run():
        handler(builder.value(ops.Caught(), OBJECT))


def _with_cleanup(
    context: Context, body: Code, cleanup: Code, handler: Callable[[Value], None] | None = None
) -> None:
    """Lower a `body`, and a `cleanup` that follows it however it ends.

    For an exception, any `handler` runs instead, and must end in a jump.
    """
    builder = context.builder
    pending = Cleanup(ops.Scope(), Var("exit", I32))
    exception = Var("exception", OBJECT)

    def raise_again() -> None:
        builder.add(ops.Raise(), builder.get(exception))

    def keep_for_later(caught: Value) -> None:
        builder.set(exception, caught)
        builder.set(pending.exit_number, Int(I32, len(pending.exits)))
        pending.exits.append(raise_again)

    def protected_body() -> None:
        context.cleanups.append(pending)
        body()
        context.cleanups.pop()
        builder.set(pending.exit_number, Int(I32, _NO_EXIT))

    builder.set(exception, NONE)
    with builder.into(builder.add(pending.scope).body):
        _try(context, protected_body, handler or keep_for_later)
    cleanup()
    for number, finish in enumerate(pending.exits):
        is_taken = builder.compare(Predicate.EQ, builder.get(pending.exit_number), number)
        with builder.into(builder.branch(is_taken, rare=finish is raise_again).then):
            finish()


def try_statement(context: Context, node: ast.Try) -> None:
    """Lower `try`, with any of its clauses."""
    body = partial(context.statements, node.body)
    if node.handlers:
        body = partial(_try_except, context, node)
    if node.finalbody:
        _with_cleanup(context, body, partial(context.statements, node.finalbody))
    else:
        body()


def _try_except(context: Context, node: ast.Try) -> None:
    builder = context.builder
    end = builder.add(ops.Scope())

    def choose_clause(exception: Value) -> None:
        for clause in node.handlers:
            matches: Value = Int(BOOL, 1)
            if clause.type:
                test = ops.BinaryOp(PythonOperator.EXCEPTION_MATCH)
                matches = builder.value(test, BOOL, exception, context.as_object(clause.type))
            with builder.into(builder.branch(matches).then), context.frame.may_not_run():
                _except_clause(context, clause, exception)
                builder.add(ops.Break(end.label))
        builder.add(ops.Raise(), exception)

    with builder.into(end.body):
        _try(context, partial(context.statements, node.body), choose_clause)
        context.statements(node.orelse)


def _except_clause(context: Context, clause: ast.ExceptHandler, exception: Value) -> None:
    body = partial(context.statements, clause.body)
    context.caught.append(exception)
    if clause.name:
        assignments.assign_name(context, clause.name, exception)
    if clause.name in context.function.unbound_by_handlers:
        _with_cleanup(context, body, partial(assignments.unbind, context, clause.name))
    else:
        body()
    context.caught.pop()


def with_statement(context: Context, items: list[ast.withitem], body: list[ast.stmt]) -> None:
    """Lower a `with` of these items, each within the one before."""
    if not items:
        context.statements(body)
        return
    builder = context.builder
    item, *inner_items = items
    manager = context.as_object(item.context_expr)
    exit_method = builder.get_method(manager, "__exit__")  # MicroPython looks this up first
    entered = builder.value(ops.CallMethod(), OBJECT, *builder.get_method(manager, "__enter__"))
    end = builder.add(ops.Scope())

    def inner() -> None:
        if item.optional_vars:
            assignments.assign(context, item.optional_vars, entered)
        with_statement(context, inner_items, body)

    def leave() -> None:
        builder.value(ops.CallMethod(), OBJECT, *exit_method, NONE, NONE, NONE)

    def handle(exception: Value) -> None:
        kind = builder.value(ops.Call(), OBJECT, Literal("type"), exception)
        is_handled = builder.value(ops.CallMethod(), OBJECT, *exit_method, kind, exception, NONE)
        builder.leave_if(builder.truth(is_handled), end)
        builder.add(ops.Raise(), exception)

    with builder.into(end.body):
        _with_cleanup(context, inner, leave, handle)
