"""Lowering calls: of the library, of builtins that are expanded inline, and of anything else."""

import ast
from functools import partial, reduce

from fixtrig_compiler.analysis import library
from fixtrig_compiler.analysis.loops import has_star
from fixtrig_compiler.analysis.scopes import is_bare_super, parameters
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import I32, OBJECT, Literal, Value
from fixtrig_compiler.lowering import arithmetic, comprehensions, numbers
from fixtrig_compiler.lowering.conditions import condition
from fixtrig_compiler.lowering.context import Context
from fixtrig_compiler.lowering.items import buffer_length
from fixtrig_compiler.lowering.kernel_calls import kernel_call
from fixtrig_compiler.lowering.slots import settled
from fixtrig_compiler.lowering.terms import Term
from fixtrig_compiler.operators import Builtin

GLOBALS = Literal("globals()")
OWN_CLASS = "_fast_class"  # the name of the extra parameter of a function that calls `super()`
# Built code does not switch to its module's globals, so it calls these through a lambda.
_NEED_GLOBALS = ("builtins.eval", "builtins.exec", "builtins.dir", "builtins.__import__")


def call(context: Context, node: ast.Call) -> Term:
    """Lower any call."""
    builder = context.builder
    if expanded := context.function.expanded_path(node):
        if expanded not in library.KERNELS:
            return _expanded_builtin(context, expanded.removeprefix("builtins."), node)
        if not builder.is_compact:
            return kernel_call(context, expanded, node.args)
    path = context.function.path(node.func)
    if path == "builtins.sum" and len(node.args) == 1 and not node.keywords and not has_star(node):
        return builder.value(ops.Sum(), OBJECT, context.as_object(node.args[0]))
    if path == "builtins.globals" and not node.args and not node.keywords:
        return GLOBALS
    if is_bare_super(node):
        return builder.value(ops.Call(), OBJECT, Literal("super"), *_class_and_self(context))
    if isinstance(node.func, ast.Attribute):
        return _method_call(context, node, node.func)
    return _function_call(context, node, path)


def _function_call(context: Context, node: ast.Call, path: str) -> Value:
    callee: Value
    if path in _NEED_GLOBALS:
        callee = Literal(f"lambda *a, f={path.removeprefix('builtins.')}, **k: f(*a, **k)")
    else:
        callee = context.as_object(node.func)
    op = ops.Call(_keywords(node), starred=_starred(node))
    meaning = context.function.meaning(node.func)
    if isinstance(meaning, ast.FunctionDef) and not op.is_spread:
        op.expected = meaning.lineno
    return context.builder.value(op, OBJECT, callee, *_arguments(context, node, op))


def _method_call(context: Context, node: ast.Call, callee: ast.Attribute) -> Value:
    """As in Python, the method is looked up before its arguments are evaluated."""
    builder = context.builder
    if is_bare_super(callee.value):
        look_up = ops.GetSuperMethod(callee.attr)
        method = builder.values(look_up, [OBJECT, OBJECT], *_class_and_self(context))
    else:
        method = builder.get_method(context.as_object(callee.value), callee.attr)
    op = ops.CallMethod(_keywords(node), starred=_starred(node))
    return builder.value(op, OBJECT, *method, *_arguments(context, node, op))


def _keywords(node: ast.Call) -> tuple[str | None, ...]:
    return tuple(keyword.arg for keyword in node.keywords)


def _starred(node: ast.Call) -> tuple[int, ...]:
    return tuple(at for at, argument in enumerate(node.args) if isinstance(argument, ast.Starred))


def _arguments(context: Context, node: ast.Call, op: ops.Call) -> list[Value]:
    """Lower a call's arguments to objects, with those that go by keyword last."""
    positional = [each.value if isinstance(each, ast.Starred) else each for each in node.args]
    nodes = [*positional, *(keyword.value for keyword in node.keywords)]
    callee = context.function.meaning(node.func)
    if op.expected is None or not isinstance(callee, ast.FunctionDef):
        return context.as_objects(nodes)
    # If the callee is inlined, it can take a dual apart again, and so nothing is boxed.
    builder, names = context.builder, context.function.names
    annotations = map(names.annotation, (parameter.annotation for parameter in parameters(callee)))
    as_words = [
        each for each, path in zip(positional, annotations, strict=False) if path == "builtins.int"
    ]
    types = [I32 if each in as_words else builder.widest for each in nodes]
    return [
        numbers.as_object(builder, settled(builder, context.term(each), type))
        for each, type in zip(nodes, types, strict=True)
    ]


def _class_and_self(context: Context) -> list[Value]:
    """The two arguments that a bare `super()` implies."""
    first = context.frame.read(parameters(context.function.node)[0].arg)
    return [context.own_class, numbers.as_object(context.builder, first)]


def _expanded_builtin(context: Context, name: str, node: ast.Call) -> Term:
    builder = context.builder
    match name, node.args:
        case _, [ast.GeneratorExp() as generator, *_] if generator in context.function.inline:
            return comprehensions.reduction(context, name, node, generator)
        case "bool", [argument]:
            return condition(context, argument)
        case "len", [argument]:
            return _length(context, argument)
    terms: list[Term] = []
    for argument in node.args:
        arithmetic.append_operand(context, terms, argument)
    if len(terms) == 1:
        return arithmetic.tree(builder, Builtin(name), terms)
    if len(terms) > 2:  # as in Python, every argument is evaluated before any two are compared
        terms = [settled(builder, term) for term in terms]
    return reduce(partial(arithmetic.extreme, builder, Builtin(name)), terms)


def _length(context: Context, node: ast.expr) -> Value:
    owner = context.as_object(node)
    if name := context.function.buffer_named(node):
        return buffer_length(context.builder, context.frame.buffers[name])
    return context.builder.value(ops.Len(), I32, owner)
