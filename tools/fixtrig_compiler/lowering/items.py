"""Lowering access to attributes and items, whether of any object or of an annotated buffer."""

import ast
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from fixtrig_compiler import errors
from fixtrig_compiler.analysis.hints import Hint
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.ops import CHECKED, NEVER, WRAPS
from fixtrig_compiler.ir.values import I32, I64, NONE, OBJECT, Buffer, Literal, Value, Var
from fixtrig_compiler.lowering import numbers
from fixtrig_compiler.lowering.builder import FunctionBuilder
from fixtrig_compiler.lowering.context import Context
from fixtrig_compiler.lowering.storage import settled
from fixtrig_compiler.lowering.terms import Dual, Term, Tree
from fixtrig_compiler.operators import IntOperator, Predicate
from fixtrig_compiler.ranges import INT32, SMALL, Range

LENGTHS = Range(0, SMALL.high)  # of any buffer
# Python can write a slice only as a key, so this object gives back its key.
_SLICER = Literal("type('_', (), {'__getitem__': lambda _, key: key})()")


@dataclass(frozen=True)
class Attribute:
    """The attribute `name` of the object `owner`. The flags are as for `ops.Named`."""

    owner: Value
    name: str
    on_import: bool
    is_property: bool

    def load(self, builder: FunctionBuilder) -> Value:
        """Read the attribute."""
        load = ops.GetAttr(self.name, self.on_import, self.is_property)
        return builder.value(load, OBJECT, self.owner)

    def store(self, builder: FunctionBuilder, term: Term) -> None:
        """Assign a term to the attribute."""
        store = ops.SetAttr(self.name, self.on_import, self.is_property)
        builder.add(store, self.owner, numbers.as_object(builder, term))


@dataclass(frozen=True)
class ObjectItem:
    """An item of the object `owner`. `key` is a dual, or is as `ops.Subscript` takes it."""

    owner: Value
    key: list[Value] | Dual
    hint: Hint | None

    def _with_each_key(
        self, builder: FunctionBuilder, access: Callable[[list[Value]], None]
    ) -> None:
        if not isinstance(self.key, Dual):
            access(self.key)
            return
        branch = builder.branch(self.key.is_boxed, rare=True)
        with builder.into(branch.then):
            access([self.key.object])
        with builder.into(branch.otherwise):
            access([self.key.word])

    def load(self, builder: FunctionBuilder) -> Value:
        """Read the item."""
        item = Var("item", OBJECT, is_transient=True)

        def get(key: list[Value]) -> None:
            builder.set(item, builder.value(ops.GetItem(self.hint), OBJECT, self.owner, *key))

        self._with_each_key(builder, get)
        return builder.get(item)

    def store(self, builder: FunctionBuilder, term: Term) -> None:
        """Assign a term to the item."""
        item = numbers.as_object(builder, term)

        def put(key: list[Value]) -> None:
            builder.add(ops.SetItem(self.hint), self.owner, *key, item)

        self._with_each_key(builder, put)


@dataclass(frozen=True)
class BufferItem:
    """An item of an annotated buffer. `is_within` promises that a load needs no bounds check."""

    buffer: Buffer
    index: Value | Dual
    is_within: bool = False

    def load(self, builder: FunctionBuilder) -> Value:
        """Read the item, as an I32 if every item fits one, and otherwise as an I64."""
        limits = self.buffer.kind.items
        index = numbers.as_integer(builder, self.index, I32)
        load = ops.Load(self.buffer, self.is_within)
        if limits.within(INT32):
            return builder.value(load, I32, index, bounds=limits)
        # An unsigned item of 32 bits arrives in a signed word, so undo the sign extension.
        bits = builder.value(load, I32, index)
        return builder.arith(IntOperator.AND, builder.convert(bits, I64), limits.high)

    def store(self, builder: FunctionBuilder, term: Term) -> None:
        """Assign a term to the item. The code raises if its value does not fit."""
        item = numbers.converted(builder, term, I32, partial(self._checked, builder), CHECKED)
        builder.add(ops.Store(self.buffer), numbers.as_integer(builder, self.index, I32), item)

    def _checked(self, builder: FunctionBuilder, value: Value) -> Value:
        limits = self.buffer.kind.items
        item = builder.convert(value, I64)
        is_too_low = builder.compare(Predicate.LT, item, limits.low)
        is_too_high = builder.compare(Predicate.GT, item, limits.high)
        is_outside = builder.arith(IntOperator.OR, is_too_low, is_too_high)
        builder.fail_if(is_outside, errors.PAST_THE_ITEM)
        return builder.convert(item, I32, NEVER if INT32.holds(limits.high) else WRAPS)


# An attribute or an item whose owner and key have been evaluated, ready to be read or written.
Reference = Attribute | ObjectItem | BufferItem


def reference(context: Context, node: ast.Attribute | ast.Subscript) -> Reference:
    """Lower the owner and any key of `a.b` or `a[b]`, but do not yet read or write it."""
    owner = context.as_object(node.value)
    if isinstance(node, ast.Attribute):
        on_import = context.function.is_module_or_class(node.value)
        return Attribute(owner, node.attr, on_import, node.attr in context.group.property_names)
    if name := context.function.buffer_indexed(node):
        index = context.term(node.slice)
        if isinstance(index, Tree):
            index = numbers.as_integer(context.builder, index, I32)
        return BufferItem(context.frame.buffers[name], index)
    hint = context.function.hints.of(node.value)
    if isinstance(node.slice, ast.Slice):
        return ObjectItem(owner, key(context, node.slice), hint)
    term = settled(context.builder, context.term(node.slice), I32)
    if isinstance(term, Dual) and term.word.type is I32:
        return ObjectItem(owner, term, hint)
    return ObjectItem(owner, _plain_key(context.builder, term), hint)


def key(context: Context, node: ast.expr) -> list[Value]:
    """Lower what is between a subscript's brackets, to the form that `ops.Subscript` takes."""
    if isinstance(node, ast.Slice):
        parts = (node.lower, node.upper, node.step)
        return [NONE if part is None else context.as_object(part) for part in parts]
    return _plain_key(context.builder, context.term(node))


def _plain_key(builder: FunctionBuilder, term: Term) -> list[Value]:
    if not isinstance(term, Dual | Tree) and term.type is I32:
        return [term]
    return [numbers.as_object(builder, term)]


def slice_object(context: Context, node: ast.Slice) -> Value:
    """Lower a slice that is one item of a tuple, as in `grid[1:3, 0]`."""
    return context.builder.value(ops.GetItem(), OBJECT, _SLICER, *key(context, node))


def buffer_length(builder: FunctionBuilder, buffer: Buffer) -> Value:
    """The number of items that an annotated buffer has now, as an I32."""
    return builder.value(ops.Length(buffer), I32, bounds=LENGTHS)
