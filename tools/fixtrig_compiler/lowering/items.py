"""Lowering access to attributes and items, whether of any object or of an annotated buffer."""

import ast
from dataclasses import dataclass

from fixtrig_compiler import errors
from fixtrig_compiler.analysis.hints import Hint
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.ops import NEVER, WRAPS
from fixtrig_compiler.ir.values import I32, I64, NONE, OBJECT, Buffer, Value
from fixtrig_compiler.lowering.context import Context
from fixtrig_compiler.operators import IntOperator, Predicate
from fixtrig_compiler.ranges import INT32, SMALL, Range

LENGTHS = Range(0, SMALL.high)  # of any buffer


@dataclass(frozen=True)
class Attribute:
    """The attribute `name` of the object `owner`."""

    owner: Value
    name: str

    def load(self, builder: Builder) -> Value:
        """Read the attribute."""
        return builder.value(ops.GetAttr(self.name), OBJECT, self.owner)

    def store(self, builder: Builder, value: Value) -> None:
        """Assign a value of any type to the attribute."""
        builder.add(ops.SetAttr(self.name), self.owner, builder.boxed(value))


@dataclass(frozen=True)
class ObjectItem:
    """An item of the object `owner`. `key` and `hint` are as `ops.Subscript` takes them."""

    owner: Value
    key: list[Value]
    hint: Hint | None

    def load(self, builder: Builder) -> Value:
        """Read the item."""
        return builder.value(ops.GetItem(self.hint), OBJECT, self.owner, *self.key)

    def store(self, builder: Builder, value: Value) -> None:
        """Assign a value of any type to the item."""
        builder.add(ops.SetItem(self.hint), self.owner, *self.key, builder.boxed(value))


@dataclass(frozen=True)
class BufferItem:
    """An item of an annotated buffer. `is_within` promises that a load needs no bounds check."""

    buffer: Buffer
    index: Value
    is_within: bool = False

    def load(self, builder: Builder) -> Value:
        """Read the item, as an I32 if every item fits one, and otherwise as an I64."""
        limits = self.buffer.kind.items
        index = builder.convert(self.index, I32)
        load = ops.Load(self.buffer, self.is_within)
        if limits.within(INT32):
            return builder.value(load, I32, index, bounds=limits)
        # An unsigned item of 32 bits arrives in a signed word, so undo the sign extension.
        bits = builder.value(load, I32, index)
        return builder.arith(IntOperator.AND, builder.convert(bits, I64), limits.high)

    def store(self, builder: Builder, value: Value) -> None:
        """Assign a value to the item. The code raises if the value does not fit."""
        limits = self.buffer.kind.items
        index = builder.convert(self.index, I32)
        item = builder.convert(value, I64)
        is_too_low = builder.compare(Predicate.LT, item, limits.low)
        is_too_high = builder.compare(Predicate.GT, item, limits.high)
        is_outside = builder.arith(IntOperator.OR, is_too_low, is_too_high)
        builder.fail_if(is_outside, errors.PAST_THE_ITEM)
        overflow = NEVER if INT32.holds(limits.high) else WRAPS
        builder.add(ops.Store(self.buffer), index, builder.convert(item, I32, overflow))


# An attribute or an item whose owner and key have been evaluated, ready to be read or written.
Reference = Attribute | ObjectItem | BufferItem


def reference(context: Context, node: ast.Attribute | ast.Subscript) -> Reference:
    """Lower the owner and any key of `a.b` or `a[b]`, but do not yet read or write it."""
    owner = context.as_object(node.value)
    if isinstance(node, ast.Attribute):
        return Attribute(owner, node.attr)
    if name := context.function.buffer_indexed(node):
        return BufferItem(context.frame.buffers[name], context.expression(node.slice))
    return ObjectItem(owner, key(context, node.slice), context.function.hints.of(node.value))


def key(context: Context, node: ast.expr) -> list[Value]:
    """Lower what is between a subscript's brackets, to the form that `ops.Subscript` takes."""
    if isinstance(node, ast.Slice):
        parts = (node.lower, node.upper, node.step)
        return [NONE if part is None else context.as_object(part) for part in parts]
    if isinstance(node, ast.Tuple) and any(isinstance(item, ast.Slice) for item in node.elts):
        raise errors.Refusal(node, "slices in a tuple", "do that in a plain function")
    value = context.expression(node)
    if value.type is I32:
        return [value]
    return [context.builder.boxed(value)]


def buffer_length(builder: Builder, buffer: Buffer) -> Value:
    """The number of items that an annotated buffer has now, as an I32."""
    return builder.value(ops.Length(buffer), I32, bounds=LENGTHS)
