"""Lowering displays, which are tuples, lists, sets and dicts written out, and f-strings."""

import ast
from collections.abc import Callable

from fixtrig_compiler.analysis.source import format_template
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import I32, NONE, OBJECT, Int, Literal, Value, literal
from fixtrig_compiler.lowering.context import Context
from fixtrig_compiler.operators import PythonOperator

_MOST_ON_THE_STACK = 12  # items of a display; more would make the function's frame too large


def tuple_display(context: Context, node: ast.Tuple) -> Value:
    """Lower `(a, b)`."""
    if len(node.elts) > _MOST_ON_THE_STACK:
        return _by_bytecode(context, node.elts, lambda items: "(" + ", ".join(items) + ")")
    return context.builder.value(ops.MakeTuple(), OBJECT, *context.as_objects(node.elts))


def list_display(context: Context, node: ast.List) -> Value:
    """Lower `[a, b]`."""
    if len(node.elts) > _MOST_ON_THE_STACK:
        return _by_bytecode(context, node.elts, lambda items: "[" + ", ".join(items) + "]")
    return context.builder.value(ops.MakeList(), OBJECT, *context.as_objects(node.elts))


def set_display(context: Context, node: ast.Set) -> Value:
    """Lower `{a, b}`."""
    return _by_bytecode(context, node.elts, lambda items: "{" + ", ".join(items) + "}")


def dict_display(context: Context, node: ast.Dict) -> Value:
    """Lower `{a: b}`. MicroPython evaluates each value before its key."""
    keys = [key for key in node.keys if key is not None]  # None is `**`, which stays bytecode
    pairs = list(zip(node.values, keys, strict=True))
    if all(key in context.function.constants for key in keys):
        return _by_bytecode(context, [part for pair in pairs for part in pair], _dict_source)

    # Storing a computed key may run code, so each pair is stored before the next is evaluated.
    # The order of a dict depends on the size of its table, so start from a display of that size.
    builder = context.builder
    same_size = _dict_source(["''", "''"] * len(pairs))
    result = builder.value(ops.Call(), OBJECT, Literal(f"lambda: {same_size}"))
    builder.add(ops.DelItem(), result, literal(""))
    for pair in pairs:
        value, key = context.as_objects(pair)
        builder.add(ops.SetItem(), result, key, value)
    return result


def _dict_source(items: list[str]) -> str:
    """The source of a dict display, from that of its first value, its first key, and so on."""
    values = items[0::2]
    keys = items[1::2]
    pairs = [f"{key}: {value}" for key, value in zip(keys, values, strict=True)]
    return "{" + ", ".join(pairs) + "}"


def _by_bytecode(
    context: Context, items: list[ast.expr], source_of: Callable[[list[str]], str]
) -> Value:
    """Call a lambda that has the display, so that the firmware sizes and orders it as usual.

    The constant `items` are written in the lambda, and the rest are passed to it. `source_of`
    takes the source of each item, and returns the source of the whole display.
    """
    constants = context.function.constants
    computed = [item for item in items if item not in constants]
    if len(computed) <= _MOST_ON_THE_STACK:
        sources = {item: f"v{index}" for index, item in enumerate(computed)}
        parameters = ", ".join(sources.values())
        arguments = context.as_objects(computed)
    else:
        sources = {item: f"v[{index}]" for index, item in enumerate(computed)}
        parameters = "v"
        arguments = [_list_filled_one_by_one(context, computed)]
    for item in items:
        if item in constants:
            sources[item] = literal(constants[item]).source
    display = source_of([sources[item] for item in items])
    function = Literal(f"lambda {parameters}: {display}")
    return context.builder.value(ops.Call(), OBJECT, function, *arguments)


def _list_filled_one_by_one(context: Context, nodes: list[ast.expr]) -> Value:
    """A list of the values of some expressions, with only one on the stack at a time."""
    builder = context.builder
    one_none = builder.value(ops.MakeList(), OBJECT, NONE)
    repeat = ops.BinaryOp(PythonOperator.MULTIPLY)
    result = builder.value(repeat, OBJECT, one_none, literal(len(nodes)))
    for index, node in enumerate(nodes):
        builder.add(ops.SetItem(), result, Int(I32, index), context.as_object(node))
    return result


def f_string(context: Context, node: ast.JoinedStr) -> Value:
    """Lower an f-string as MicroPython does, to a call of `str.format`."""
    fields: list[ast.expr] = []
    template = format_template(node, fields)
    method = context.builder.get_method(literal(template), "format")
    return context.builder.value(ops.CallMethod(), OBJECT, *method, *context.as_objects(fields))
