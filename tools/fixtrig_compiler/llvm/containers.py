"""The operations on containers that have no annotation: items, displays, unpacking and loops.

Each function writes one operation with the builder `code`.
"""

from collections.abc import Callable, Sequence
from typing import Any

from fixtrig_compiler.analysis.hints import Hint
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import I32, Cursor, Value
from fixtrig_compiler.llvm import calls, integers
from fixtrig_compiler.llvm.emitter import LIKELY, WORD_BITS, Memory
from fixtrig_compiler.llvm.function import Argument, FunctionBuilder, Inlining
from fixtrig_compiler.llvm.runtime import items
from fixtrig_compiler.llvm.runtime.layout import NULL, SENTINEL, WORD
from fixtrig_compiler.lowering.low_level import lowered

_AFTER_STAR_SHIFT = 8  # of the second count that `items.unpack_with_star` takes in one word


def _specialised(function: Callable[..., Any], *constants: int) -> ops.Function:
    """A function of the runtime, with these constants for its last parameters."""
    variable_count = len(lowered(function).parameters) - len(constants)
    return lowered(function, (*[None] * variable_count, *constants))


# Items


def _subscript(code: FunctionBuilder, owner: Value, keys: Sequence[Value], value: Argument) -> str:
    """Leave an access to the firmware. `value` is SENTINEL for a load, and NULL for `del`."""
    key: Argument = keys[0]
    if len(keys) > 1:
        key = code.result_of(items.new_slice, *keys)
    elif keys[0].type is I32:
        key = integers.box(code, keys[0])
    return code.result_of(items.subscript_slow_path, owner, key, value)


def _access_by_index(
    code: FunctionBuilder, hint: Hint | None, owner: Value, index: Argument, stored: Value | None
) -> list[str]:
    """Load the item at an i32 index and return it; or with a value `stored`, store that."""
    general: Callable[..., Any] = items.get_item_at
    guarded: Callable[..., Any] = items.get_likely_item
    arguments = [owner, index]
    if stored is not None:
        general, guarded = items.set_item_at, items.set_likely_item
        arguments.append(stored)
    if hint is None or (code.is_rare and not hint.is_constructed):
        return code.call(general, *arguments)
    method = _specialised(guarded, items.CONTAINERS[hint.container], int(hint.is_constructed))
    inlining = Inlining.ALWAYS if code.is_hot else Inlining.NEVER
    return code.call(method, *arguments, inlining=inlining)


def _access(
    code: FunctionBuilder,
    hint: Hint | None,
    owner: Value,
    keys: Sequence[Value],
    stored: Value | None,
) -> list[str]:
    """Load the item for any key and return it; or with a value `stored`, store that."""
    text = code.text
    value = SENTINEL if stored is None else stored
    if len(keys) > 1 or (code.is_rare and keys[0].type is not I32):
        item = _subscript(code, owner, keys, value)
        return [item] if stored is None else []
    if keys[0].type is I32:
        return _access_by_index(code, hint, owner, keys[0], stored)

    # The key is an object, so guard that it is a small int.
    key = code.operand(keys[0])
    fast_path, slow_path, end = map(text.fresh, ("index", "key", "end"))
    text.branch(text.let(f"trunc i32 {key} to i1"), fast_path, slow_path, LIKELY)
    text.start_block(fast_path)
    for item in _access_by_index(code, hint, owner, integers.untag(code, key), stored):
        text.set_slot("item", item)
    text.jump(end)
    text.start_block(slow_path)
    text.set_slot("item", code.result_of(items.subscript_slow_path, owner, key, value))
    text.start_block(end)
    return [text.get_slot("item")] if stored is None else []


def get_item(code: FunctionBuilder, op: ops.GetItem) -> str:
    """Load an item or a slice."""
    owner, *keys = op.args
    (item,) = _access(code, op.hint, owner, keys, stored=None)
    return item


def set_item(code: FunctionBuilder, op: ops.SetItem) -> None:
    """Assign to an item or a slice."""
    owner, *keys, value = op.args
    _access(code, op.hint, owner, keys, stored=value)


def del_item(code: FunctionBuilder, op: ops.DelItem) -> None:
    """Delete an item or a slice."""
    owner, *keys = op.args
    _subscript(code, owner, keys, NULL)


# Lists and unpacking


def make_list(code: FunctionBuilder, op: ops.MakeList) -> str:
    """Make a list of the operation's arguments."""
    return code.result_of(items.new_list, len(op.args), calls.spill_array(code, op.args))


def unpack(code: FunctionBuilder, op: ops.Unpack) -> list[str]:
    """Unpack an iterable, and return its items."""
    count = len(op.results)
    if op.star is not None:
        scratch = code.text.scratch(count)
        counts = op.star + ((count - 1 - op.star) << _AFTER_STAR_SHIFT)
        code.call(items.unpack_with_star, *op.args, counts, scratch)
        return [code.text.load_field(scratch, WORD * at) for at in reversed(range(count))]
    scratch = code.text.scratch(max(1, 2 * count))  # the slow path reverses a copy of the items
    first = code.result_of(items.unpack, *op.args, count, scratch)
    unpacked = []
    for index in range(count):
        address = code.text.let(f"add i32 {first}, {WORD * index}")
        unpacked.append(code.text.load(WORD_BITS, address, Memory.ITEM))
    return unpacked


# Loops. A cursor has stack slots for its owner, the offset of the owner's length, and the index.


def _for_cursor(function: Callable[..., Any], cursor: Cursor) -> ops.Function:
    """A function of the runtime, specialised for a cursor's direction and container."""
    container = items.ANY_CONTAINER
    if cursor.hint and cursor.hint.is_constructed:
        container = items.CONTAINERS[cursor.hint.container]
    return _specialised(function, int(cursor.is_reverse), container)


def iterate(code: FunctionBuilder, op: ops.Iterate) -> None:
    """Start a cursor on an iterable."""
    text, cursor = code.text, op.cursor
    iterator = text.stack_array(cursor, items.ITERATOR_WORDS)
    owner = code.operand(op.args[0])
    offset, index = code.call(_for_cursor(items.start_loop, cursor), owner, iterator)
    text.set_slot((cursor, "owner"), owner)
    text.set_slot((cursor, "offset"), offset)
    text.set_slot((cursor, "index"), index)
    text.root(cursor, owner)


def next_item(code: FunctionBuilder, op: ops.Next) -> list[str]:
    """Advance a cursor. Return whether there was an item, and the item."""
    text, cursor = code.text, op.cursor
    owner = text.get_slot((cursor, "owner"))
    offset = text.get_slot((cursor, "offset"))
    index = text.get_slot((cursor, "index"))
    iterator = text.stack_array(cursor, items.ITERATOR_WORDS)
    item = code.result_of(_for_cursor(items.next_item, cursor), owner, iterator, offset, index)
    step = -1 if cursor.is_reverse else 1
    text.set_slot((cursor, "index"), text.let(f"add i32 {index}, {step}"))
    return [text.let(f"icmp ne i32 {item}, {NULL}"), item]
