"""Lowering calls: of the library, of builtins that are expanded inline, and of anything else."""

import ast
from functools import partial, reduce

from fixtrig_compiler.analysis import library
from fixtrig_compiler.analysis.function import Function
from fixtrig_compiler.analysis.scopes import parameters
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.ops import CHECKED
from fixtrig_compiler.ir.values import I32, I64, OBJECT, Int, Literal, Temp, Value
from fixtrig_compiler.lowering import comprehensions, low_level
from fixtrig_compiler.lowering.conditions import condition
from fixtrig_compiler.lowering.context import Context
from fixtrig_compiler.lowering.integers import as_integer, word_arguments
from fixtrig_compiler.lowering.items import buffer_length
from fixtrig_compiler.operators import IntOperator

GLOBALS = Literal("globals()")
OWN_CLASS = "_fast_class"  # the name of the extra parameter of a function that `calls_super`
# Built code does not switch to its module's globals, so it calls these through a lambda.
_NEED_GLOBALS = ("builtins.eval", "builtins.exec", "builtins.dir")


def calls_super(function: Function) -> bool:
    """Whether a function calls `super()`, and so takes its own class as a last parameter."""
    return any(_is_super_call(function, node) for node in ast.walk(function.node))


def call(context: Context, node: ast.Call) -> Value:
    """Lower any call."""
    builder = context.builder
    path = context.function.path(node.func)
    if node in context.function.expanded_calls:
        if path in library.KERNELS:
            return _kernel_call(context, path, node.args)
        return _expanded_builtin(context, path.removeprefix("builtins."), node)
    if path == "builtins.sum" and len(node.args) == 1 and not node.keywords:
        return builder.value(ops.Sum(), OBJECT, context.as_object(node.args[0]))
    if path == "builtins.globals" and not node.args:
        return GLOBALS
    if _is_super_call(context.function, node):
        return builder.value(ops.Call(), OBJECT, Literal("super"), *_class_and_self(context))
    if isinstance(node.func, ast.Attribute):
        return _method_call(context, node, node.func)
    return _function_call(context, node, path)


def _function_call(context: Context, node: ast.Call, path: str) -> Value:
    callee: Value
    if path in _NEED_GLOBALS:
        callee = Literal(f"lambda *given: {path.removeprefix('builtins.')}(*given)")
    else:
        callee = context.as_object(node.func)
    meaning = context.function.meaning(node.func)
    expected_line = meaning.lineno if isinstance(meaning, ast.FunctionDef) else None
    op = ops.Call(_keywords(node), expected_line)
    return context.builder.value(op, OBJECT, callee, *_arguments(context, node))


def _method_call(context: Context, node: ast.Call, callee: ast.Attribute) -> Value:
    """As in Python, the method is looked up before its arguments are evaluated."""
    builder = context.builder
    if _is_super_call(context.function, callee.value):
        look_up = ops.GetSuperMethod(callee.attr, results=[Temp(OBJECT), Temp(OBJECT)])
        method = builder.add(look_up, *_class_and_self(context)).results
    else:
        method = builder.get_method(context.as_object(callee.value), callee.attr)
    op = ops.CallMethod(_keywords(node))
    return builder.value(op, OBJECT, *method, *_arguments(context, node))


def _keywords(node: ast.Call) -> tuple[str, ...]:
    """The names of a call's keyword arguments. Only `**`, which is refused, has no name."""
    return tuple(keyword.arg for keyword in node.keywords if keyword.arg is not None)


def _arguments(context: Context, node: ast.Call) -> list[Value]:
    """Lower a call's arguments to objects, with those that go by keyword last."""
    return context.as_objects([*node.args, *(keyword.value for keyword in node.keywords)])


def _is_super_call(function: Function, node: ast.AST) -> bool:
    match node:
        case ast.Call(callee, []):
            return function.path(callee) == "builtins.super"
    return False


def _class_and_self(context: Context) -> list[Value]:
    """The two arguments that a bare `super()` implies."""
    self_name = parameters(context.function.node)[0].arg
    return [context.own_class, context.builder.boxed(context.frame.read(self_name))]


# Calls that are expanded inline. `analysis/flow.py` chooses them.


def _kernel_call(context: Context, path: str, nodes: list[ast.expr]) -> Value:
    kernel = low_level.lowered(library.KERNELS[path])
    arguments = word_arguments(context, nodes, library.argument_bits(path))
    return context.builder.value(low_level.call_of(kernel), I32, *arguments)


def _expanded_builtin(context: Context, name: str, node: ast.Call) -> Value:
    builder = context.builder
    match name, node.args:
        case "bool", [argument]:
            return condition(context, argument)
        case _, [ast.GeneratorExp() as generator, *_]:
            return comprehensions.reduction(context, name, node, generator)
        case "len", [argument]:
            return _length(context, argument)
        case "int", [argument]:
            return as_integer(builder, context.expression(argument))
        case "abs", [argument]:
            value = as_integer(builder, context.expression(argument))
            negated = builder.arith(IntOperator.SUB, Int(I64, 0), value, CHECKED)
            return builder.arith(IntOperator.MAX, value, negated)
        case "min", arguments:
            return _min_or_max(context, IntOperator.MIN, arguments)
        case "max", arguments:
            return _min_or_max(context, IntOperator.MAX, arguments)
    raise AssertionError(f"lowering/calls.py has no case for {name}()")


def _length(context: Context, node: ast.expr) -> Value:
    owner = context.as_object(node)
    if name := context.function.buffer_named(node):
        return buffer_length(context.builder, context.frame.buffers[name])
    return context.builder.value(ops.Len(), I32, owner)


def _min_or_max(context: Context, operator: IntOperator, nodes: list[ast.expr]) -> Value:
    # As in Python, every argument is evaluated before any can raise for not being an int.
    values = [context.expression(node) for node in nodes]
    integers = [as_integer(context.builder, value) for value in values]
    return reduce(partial(context.builder.arith, operator), integers)
