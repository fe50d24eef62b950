"""Lowering a user's function as a whole, and choosing the code for each class of statement."""

import ast

from fixtrig_compiler import errors
from fixtrig_compiler.analysis.function import Function
from fixtrig_compiler.analysis.kinds import Kind
from fixtrig_compiler.analysis.loops import Collect
from fixtrig_compiler.analysis.scopes import body_of, elif_chain, parameters
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import NONE, OBJECT, Literal, Temp
from fixtrig_compiler.lowering import assignments, loops
from fixtrig_compiler.lowering.assignments import Rvalue
from fixtrig_compiler.lowering.calls import OWN_CLASS, calls_super
from fixtrig_compiler.lowering.conditions import condition
from fixtrig_compiler.lowering.context import Context, JumpTarget
from fixtrig_compiler.lowering.expressions import lower_expression


def lower(function: Function) -> ops.Function:
    """The IR of an analysed function, with nothing optimised. It takes and returns objects."""
    node = function.node
    context = Context(function, lower_expression, lower_statement)
    arguments = {parameter.arg: _receive(context, parameter) for parameter in parameters(node)}
    context.statements(body_of(node))
    context.builder.add(ops.Return(), NONE)
    if calls_super(function):
        arguments[OWN_CLASS] = context.own_class
    return ops.Function(
        node.name,
        parameters=list(arguments.values()),
        returns=[OBJECT],
        body=context.builder.block,
        line=node.lineno,
        parameter_names=tuple(arguments),
    )


def _receive(context: Context, parameter: ast.arg) -> Temp:
    """Assign an argument to its parameter's local, and return the temporary that it arrives in."""
    argument = Temp(OBJECT)
    rvalue = Rvalue(argument, Kind.OBJECT)
    value, kind = assignments.as_declared(context, parameter.arg, parameter.annotation, rvalue)
    context.frame.write(parameter.arg, value, kind)
    return argument


def lower_statement(context: Context, node: ast.stmt) -> None:
    """Lower one statement. Other code calls `context.statements`, which also sets the line."""
    builder = context.builder
    match node:
        case ast.Assign():
            assignments.assignment(context, node)
        case ast.AnnAssign():
            assignments.annotated_assignment(context, node)
        case ast.AugAssign():
            assignments.augmented_assignment(context, node)
        case ast.Delete(targets):
            assignments.delete(context, targets)
        case ast.Expr(value):
            context.expression(value)
        case ast.Pass() | ast.Global():
            pass
        case ast.Return(None):
            builder.add(ops.Return(), NONE)
        case ast.Return(ast.expr() as value):
            builder.add(ops.Return(), context.as_object(value))
        case ast.Raise(ast.expr() as exception):
            builder.add(ops.Raise(), context.as_object(exception))
        case ast.Assert():
            _assert(context, node)
        case ast.If():
            _if(context, node)
        case ast.While():
            loops.while_loop(context, node)
        case ast.For():
            loops.for_loop(context, node)
        case ast.Break():
            context.jump(context.loop_targets[-1].on_break)
        case ast.Continue():
            context.jump(context.loop_targets[-1].on_continue)
        case Collect():
            collector = context.collectors[-1]
            collector(node.value)
        case _:
            raise AssertionError(f"lowering/statements.py has no case for {type(node).__name__}")


def _assert(context: Context, node: ast.Assert) -> None:
    builder = context.builder
    is_false = builder.negated(condition(context, node.test))
    if node.msg is None:
        builder.fail_if(is_false, errors.ASSERTION)
        return
    with builder.into(builder.branch(is_false, rare=True).then):
        message = context.as_object(node.msg)
        error = builder.value(ops.Call(), OBJECT, Literal("AssertionError"), message)
        builder.add(ops.Raise(), error)


def _if(context: Context, node: ast.If) -> None:
    chain = elif_chain(node)
    if len(chain) > ops.DEEPEST_CHAIN:
        _flat_chain(context, chain)
        return
    builder = context.builder
    frame = context.frame
    branch = builder.branch(condition(context, node.test))
    before = frame.current_types()
    end_types = frame.types_in(context.function.end_states[node])
    for block, body in ((branch.then, node.body), (branch.otherwise, node.orelse)):
        frame.restore_types(before)
        with builder.into(block):
            context.statements(body)
            frame.convert_to(end_types)


def _flat_chain(context: Context, chain: list[ast.If]) -> None:
    """Lower a long chain of `elif`s with no nesting: each arm ends by leaving one scope."""
    builder = context.builder
    frame = context.frame
    end_types = frame.types_in(context.function.end_states[chain[0]])
    scope = builder.add(ops.Scope())
    with builder.into(scope.body):
        for arm in chain:
            with builder.at_line(arm.lineno):
                branch = builder.branch(condition(context, arm.test))
                before = frame.current_types()
                with builder.into(branch.then):
                    context.statements(arm.body)
                    context.jump(JumpTarget(scope, end_types))
                frame.restore_types(before)
        with builder.at_line(chain[-1].lineno):
            context.statements(chain[-1].orelse)
            frame.convert_to(end_types)
