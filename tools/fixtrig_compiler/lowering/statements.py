"""Lowering a user's function as a whole, and choosing the code for each class of statement."""

import ast

from fixtrig_compiler.analysis.comprehensions import Collect
from fixtrig_compiler.analysis.function import Function
from fixtrig_compiler.analysis.group import Group
from fixtrig_compiler.analysis.scopes import all_parameters, body_of, elif_chain, imported_name
from fixtrig_compiler.errors import StaysBytecode
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import NONE, OBJECT, Temp, Value, Var
from fixtrig_compiler.lowering import assignments, constructors, exceptions, loops, numbers
from fixtrig_compiler.lowering.calls import OWN_CLASS
from fixtrig_compiler.lowering.conditions import condition, for_each_arm
from fixtrig_compiler.lowering.context import Context
from fixtrig_compiler.lowering.expressions import lower_expression
from fixtrig_compiler.lowering.options import Options
from fixtrig_compiler.lowering.outlines import call_outline
from fixtrig_compiler.lowering.storage import settled
from fixtrig_compiler.lowering.terms import Dual, Term


def lower(function: Function, group: Group, options: Options) -> ops.Function:
    """The IR of an analysed function, with nothing optimised. It takes and returns objects.

    After its own parameters comes a closure for each of its `free_names`, whose one cell is that
    variable's. If it calls `super()`, its class comes last. `group` and `options` are as for
    `Context`.
    """
    node = function.node
    context = Context(function, group, options, lower_expression, lower_statement)
    builder = context.builder
    arguments = {parameter.arg: Temp(OBJECT) for parameter in all_parameters(node)}
    closures = {name: Temp(OBJECT) for name in function.free_names}
    if function.is_generator:
        builder.add(ops.Yield())
    for name, closure in closures.items():
        _, context.frame.cells[name] = builder.values(ops.OpenClosure(), [OBJECT, OBJECT], closure)
    for name in function.cell_names:
        context.frame.cells[name] = builder.value(ops.MakeCell(), OBJECT)
    for name, argument in arguments.items():
        context.frame.write(name, argument)
    body = body_of(node)
    if options.reads_objects and node.name == "__init__":
        body = constructors.initialise(context, body)
    context.statements(body)
    builder.add(ops.Return(), NONE)

    start: ops.Block = []
    with builder.into(start):
        context.frame.initialise()
    hidden = {**closures, OWN_CLASS: context.own_class} if function.calls_super else closures
    return ops.Function(
        node.name,
        parameters=[*arguments.values(), *hidden.values()],
        returns=[OBJECT],
        body=start + builder.block,
        line=node.lineno,
        parameter_names=(*arguments, *hidden),
        positional_count=len(node.args.posonlyargs) + len(node.args.args),
        is_generator=function.is_generator,
        module=group.home(function).import_name,
        class_name=group.home(function).classes.get(function, ""),
    )


def lower_statement(context: Context, node: ast.stmt) -> None:
    """Lower one statement. Other code calls `context.statements`, which also sets the line."""
    builder = context.builder
    match node:
        case ast.Assign(targets, value):
            assignments.assignment(context, targets, value)
        case ast.AnnAssign():
            assignments.annotated_assignment(context, node)
        case ast.AugAssign():
            assignments.augmented_assignment(context, node)
        case ast.Delete(targets):
            assignments.delete(context, targets)
        case ast.Expr(ast.Yield(value)):
            builder.add(ops.Yield(), NONE if value is None else context.as_object(value))
        case ast.Expr(value):
            settled(builder, context.term(value))
        case ast.Pass() | ast.Global() | ast.Nonlocal():
            pass
        case ast.Return(None):
            _return(context, NONE)
        case ast.Return(ast.expr() as value):
            for_each_arm(context, value, lambda arm: _return(context, context.term(arm)))
        case ast.Raise():
            exceptions.raise_statement(context, node)
        case ast.Assert():
            exceptions.assert_statement(context, node)
        case ast.Try():
            exceptions.try_statement(context, node)
        case ast.With(items, body):
            exceptions.with_statement(context, items, body)
        case ast.If():
            _if(context, node)
        case ast.While():
            loops.while_loop(context, node)
        case ast.For():
            loops.for_loop(context, node)
        case ast.Break() | ast.Continue():
            loops.leave(context, node)
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            assignments.assign_name(context, name, call_outline(context, node))
        case ast.Import(aliases) | ast.ImportFrom(_, aliases):
            for alias in aliases:
                assignments.assign_name(
                    context, imported_name(alias), call_outline(context, alias)
                )
        case Collect():
            collector = context.collectors[-1]
            collector()
        case _:
            raise StaysBytecode(
                f"it has a construct that fixtrig does not know ({type(node).__name__})"
            )


def _return(context: Context, term: Term) -> None:
    builder = context.builder

    def return_now(value: Value) -> None:
        builder.add(ops.Return(), numbers.boxed_result(builder, term, value))

    if context.cleanups:
        result = Var("result", OBJECT)
        builder.set(result, numbers.as_object(builder, term))
        context.jump(0, lambda: return_now(builder.get(result)))
    elif isinstance(term, Dual):
        return_now(numbers.as_object(builder, term))
    else:  # each path has its own return, so that a caller which inlines this need box nothing
        numbers.on_each_path(builder, term, return_now)


def _if(context: Context, node: ast.If) -> None:
    builder = context.builder
    chain = elif_chain(node)
    if len(chain) > ops.DEEPEST_CHAIN:
        _flat_chain(context, chain)
        return
    branch = builder.branch(condition(context, node.test))
    for block, body in ((branch.then, node.body), (branch.otherwise, node.orelse)):
        with builder.into(block):
            context.statements(body)


def _flat_chain(context: Context, chain: list[ast.If]) -> None:
    """Lower a long chain of `elif`s with no nesting: each arm ends by leaving one scope."""
    builder = context.builder
    scope = builder.add(ops.Scope())
    with builder.into(scope.body):
        for arm in chain:
            with builder.at_line(arm.lineno):
                branch = builder.branch(condition(context, arm.test))
                with builder.into(branch.then):
                    context.statements(arm.body)
                    builder.add(ops.Break(scope.label))
        context.statements(chain[-1].orelse)
