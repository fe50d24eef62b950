"""Lowering `while` and `for`.

The IR's only jump within a function leaves a scope, so a loop has this form:

    scope:              `break` leaves this
        loop:           this is left when the test fails, or the items run out
            the test, or getting the next item
            scope:      `continue` leaves this
                the body
        the `else`
"""

import ast

from fixtrig_compiler.errors import StaysBytecode
from fixtrig_compiler.ir import ops
from fixtrig_compiler.lowering.assignments import assign
from fixtrig_compiler.lowering.conditions import condition
from fixtrig_compiler.lowering.context import Code, Context, LoopTargets
from fixtrig_compiler.lowering.iterators import iterate


def while_loop(context: Context, node: ast.While) -> None:
    """Lower a `while` statement."""
    builder = context.builder
    loop = ops.Loop()

    def test() -> None:
        builder.leave_if(builder.negated(condition(context, node.test)), loop)

    _loop(context, node, loop, test)


def for_loop(context: Context, node: ast.For) -> None:
    """Lower a `for` statement."""
    loop, advance, finish = iterate(context, context.function.loop_sources[node.iter])

    def assign_next_item() -> None:
        assign(context, node.target, advance(loop))

    _loop(context, node, loop, assign_next_item, finish)


def _loop(
    context: Context,
    node: ast.For | ast.While,
    loop: ops.Loop,
    begin: Code,
    finish: Code | None = None,
) -> None:
    """Append `loop` and fill it in. `begin` comes before each round, and `finish` after all."""
    builder = context.builder
    break_scope = builder.add(ops.Scope())
    with builder.into(break_scope.body):
        builder.add(loop, *loop.args)
        with builder.into(loop.body), builder.in_loop(), context.frame.may_not_run():
            begin()
            continue_scope = builder.add(ops.Scope())
            targets = LoopTargets(break_scope, continue_scope, len(context.cleanups))
            context.loop_targets.append(targets)
            with builder.into(continue_scope.body):
                context.statements(node.body)
            context.loop_targets.pop()
        if finish:
            finish()
        context.statements(node.orelse)


def leave(context: Context, node: ast.Break | ast.Continue) -> None:
    """Lower `break` or `continue`."""
    if not context.loop_targets:
        raise StaysBytecode("it has a break or a continue outside any loop")
    targets = context.loop_targets[-1]
    scope = targets.on_break if isinstance(node, ast.Break) else targets.on_continue

    def finish() -> None:
        context.builder.add(ops.Break(scope.label))

    context.jump(targets.cleanups, finish)
