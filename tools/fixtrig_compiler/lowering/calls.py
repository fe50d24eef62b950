"""Lowering calls: of the library, of builtins that are expanded inline, and of anything else."""

import ast
from functools import partial, reduce

from fixtrig_compiler.analysis import library, tuples
from fixtrig_compiler.analysis.function import Function
from fixtrig_compiler.analysis.loops import has_star
from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.analysis.scopes import is_bare_super, parameters
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import BOOL, I32, OBJECT, Built, Literal, Value
from fixtrig_compiler.lowering import arithmetic, comprehensions, inlining, numbers
from fixtrig_compiler.lowering.conditions import condition
from fixtrig_compiler.lowering.context import Context
from fixtrig_compiler.lowering.items import buffer_length
from fixtrig_compiler.lowering.kernel_calls import kernel_call
from fixtrig_compiler.lowering.storage import settled
from fixtrig_compiler.lowering.terms import Term
from fixtrig_compiler.operators import Builtin

GLOBALS = Literal("globals()")
OWN_CLASS = "_fast_class"  # the name of the extra parameter of a function that calls `super()`
# Built code does not switch to its module's globals, so it calls these through a lambda.
_NEED_GLOBALS = ("builtins.eval", "builtins.exec", "builtins.dir", "builtins.__import__")
_MOST_TUPLE_ARGUMENTS = 7  # a function object has a bit for each of these, and for a self
_WITH_FAST_PATHS = {"builtins.sum": 1, "builtins.sorted": 1, "builtins.isinstance": 2}  # arguments


def call(context: Context, node: ast.Call) -> Term:
    """Lower any call."""
    builder = context.builder
    if expanded := context.function.expanded_path(node):
        if expanded not in library.KERNELS:
            return _expanded_builtin(context, expanded.removeprefix("builtins."), node)
        if not builder.is_compact:
            return kernel_call(context, expanded, node.args)
    path = context.function.path(node.func)
    if _WITH_FAST_PATHS.get(path) == len(node.args) and not node.keywords and not has_star(node):
        name = path.removeprefix("builtins.")
        result = BOOL if name == "isinstance" else OBJECT
        return builder.value(ops.CallBuiltin(name), result, *context.as_objects(node.args))
    if path == "builtins.globals" and not node.args and not node.keywords:
        return GLOBALS
    if is_bare_super(node):
        return builder.value(ops.Call(), OBJECT, Literal("super"), *_class_and_self(context))
    if isinstance(node.func, ast.Attribute):
        owner = context.group.definition(context.function, node.func.value)
        if not isinstance(owner, Module):  # a module's function takes no self
            return _method_call(context, node, node.func)
    return _function_call(context, node, path)


def _function_call(context: Context, node: ast.Call, path: str) -> Value:
    callee: Value
    if path in _NEED_GLOBALS:
        callee = Literal(f"lambda *a, f={path.removeprefix('builtins.')}, **k: f(*a, **k)")
    else:
        callee = context.as_object(node.func)
    op = ops.Call(_keywords(node), starred=_starred(node))
    expected = context.group.built(context.group.definition(context.function, node.func))
    return _finish_call(context, node, op, [callee], expected)


def _method_call(context: Context, node: ast.Call, callee: ast.Attribute) -> Value:
    """As in Python, the method is looked up before its arguments are evaluated."""
    expected = None
    if is_bare_super(callee.value):
        look_up: ops.Op = ops.GetSuperMethod(callee.attr)
        owners = _class_and_self(context)
    else:
        look_up = ops.GetMethod(callee.attr, context.function.is_module_or_class(callee.value))
        owners = [context.as_object(callee.value)]
        if context.options.reads_objects and not context.function.is_module_or_class(callee.value):
            expected = context.group.likely_method(context.function, callee)
    method = context.builder.values(look_up, [OBJECT, OBJECT], *owners)
    op = ops.CallMethod(_keywords(node), starred=_starred(node))
    return _finish_call(context, node, op, method, expected)


def _keywords(node: ast.Call) -> tuple[str | None, ...]:
    return tuple(keyword.arg for keyword in node.keywords)


def _starred(node: ast.Call) -> tuple[int, ...]:
    return tuple(at for at, argument in enumerate(node.args) if isinstance(argument, ast.Starred))


def _note_tuples(op: ops.Call, node: ast.Call, expected: Function) -> None:
    """Note the tuples that a call most likely passes or returns with no need of the heap."""
    first = 1 if isinstance(op, ops.CallMethod) else 0
    only_read = tuples.only_read(expected)
    op.only_read = tuple(
        position
        for position, argument in enumerate(node.args[:_MOST_TUPLE_ARGUMENTS], start=first)
        if position in only_read and isinstance(argument, ast.Tuple | ast.Call)
    )
    op.tuple_length = tuples.returned_length(expected)


def _finish_call(
    context: Context, node: ast.Call, op: ops.Call, callee: list[Value], expected: Function | None
) -> Value:
    """Lower a call's arguments to objects, with those that go by keyword last, and add `op`."""
    builder = context.builder
    positional = [each.value if isinstance(each, ast.Starred) else each for each in node.args]
    nodes = [*positional, *(keyword.value for keyword in node.keywords)]
    if expected and not op.keywords and not op.starred:
        _note_tuples(op, node, expected)
    if expected is None or op.is_spread or not inlining.may_inline(context, node, op, expected):
        return builder.value(op, OBJECT, *callee, *context.as_objects(nodes))

    # If the callee is inlined, it can take a dual apart again, and so nothing is boxed.
    op.expected = Built(expected.node.lineno, context.group.home(expected).import_name)
    names = [parameter.arg for parameter in parameters(expected.node)]
    if isinstance(op, ops.CallMethod):
        names = names[1:]
    pairs = zip(positional, names, strict=False)
    as_words = [each for each, name in pairs if name in expected.likely_ints]
    arguments = []
    for each in nodes:
        word = I32 if each in as_words else builder.widest
        arguments.append(numbers.as_object(builder, settled(builder, context.term(each), word)))
    return builder.value(op, OBJECT, *callee, *arguments)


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
