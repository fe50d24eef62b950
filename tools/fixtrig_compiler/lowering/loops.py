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
from collections.abc import Callable

from fixtrig_compiler.ir import ops
from fixtrig_compiler.lowering.assignments import assign
from fixtrig_compiler.lowering.conditions import condition
from fixtrig_compiler.lowering.context import Context, JumpTarget, LoopTargets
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
    loop, advance = iterate(context, context.function.loop_sources[node])

    def assign_next_item() -> None:
        assign(context, node.target, advance(loop))

    _loop(context, node, loop, assign_next_item)


def _loop(
    context: Context, node: ast.For | ast.While, loop: ops.Loop, begin: Callable[[], None]
) -> None:
    """Append `loop` and fill it in. `begin` lowers what each iteration does before the body."""
    builder = context.builder
    frame = context.frame
    head_types = frame.types_in(context.function.head_states[node])
    end_types = frame.types_in(context.function.end_states[node])
    frame.convert_to(head_types)
    break_scope = builder.add(ops.Scope())
    with builder.into(break_scope.body):
        builder.add(loop, *loop.args)
        with builder.into(loop.body):
            begin()
            continue_scope = builder.add(ops.Scope())
            on_break = JumpTarget(break_scope, end_types)
            on_continue = JumpTarget(continue_scope, head_types)
            context.loop_targets.append(LoopTargets(on_break, on_continue))
            with builder.into(continue_scope.body):
                context.statements(node.body)
                frame.convert_to(head_types)
            context.loop_targets.pop()
        context.statements(node.orelse)
        frame.convert_to(end_types)
