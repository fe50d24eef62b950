"""The operations on containers that have no annotation: items, displays, unpacking and loops.

Each function writes one operation with the builder `code`.
"""

from collections.abc import Callable, Container, Sequence
from typing import Any

from fixtrig_compiler.analysis.hints import Hint
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import I32, Cursor, Value
from fixtrig_compiler.llvm import calls, integers
from fixtrig_compiler.llvm.emitter import WORD_BITS, Memory
from fixtrig_compiler.llvm.function import Argument, FunctionBuilder
from fixtrig_compiler.llvm.runtime import items, iteration, special_methods
from fixtrig_compiler.llvm.runtime.layout import NULL, SENTINEL, WORD
from fixtrig_compiler.llvm.unit import LowLevel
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
    return code.result_of(special_methods.subscript, owner, key, value)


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
    if hint is None or not code.is_hot:
        return code.call(general, *arguments)
    method = _specialised(guarded, items.CONTAINERS[hint.container], int(hint.is_constructed))
    return code.call(method, *arguments)


def _access(
    code: FunctionBuilder,
    hint: Hint | None,
    owner: Value,
    keys: Sequence[Value],
    stored: Value | None,
) -> list[str]:
    """Load the item for any key and return it; or with a value `stored`, store that."""
    is_no_sequence = hint is not None and not hint.is_sequence
    if keys[0].type is I32 and not is_no_sequence:
        return _access_by_index(code, hint, owner, keys[0], stored)
    if len(keys) > 1 or is_no_sequence:
        item = _subscript(code, owner, keys, SENTINEL if stored is None else stored)
        return [item] if stored is None else []
    if stored is None:
        return code.call(items.get_item, owner, *keys)
    return code.call(items.set_item, owner, *keys, stored)


def get_item(
    code: FunctionBuilder, op: ops.GetItem, stack_keys: Container[Value], has_room: bool
) -> list[str]:
    """Load an item or a slice. If the function `has_room`, an attempt is inline for any owner."""
    owner, *keys = op.args
    if op.is_attempt:
        method: LowLevel = items.plain_item if has_room else items.find_item
        if op.hint:
            method = _specialised(items.likely_item, items.CONTAINERS[op.hint.container])
        item = code.result_of(method, *op.args)
        return [item, code.text.let(f"icmp ne i32 {item}, {NULL}")]
    if keys[0] in stack_keys:
        return code.call(items.subscript_by_tuple, *op.args, SENTINEL)
    return _access(code, op.hint, owner, keys, stored=None)


def set_item(
    code: FunctionBuilder, op: ops.SetItem, stack_keys: Container[Value], has_room: bool
) -> list[str]:
    """Assign to an item or a slice. The parameters are those of `get_item`."""
    owner, *keys, value = op.args
    if op.is_attempt:
        method: LowLevel = items.store_plainly if has_room else items.store_plain_item
        if op.hint:
            method = _specialised(items.store_likely_item, items.CONTAINERS[op.hint.container])
        return code.call(method, *op.args)
    if keys[0] in stack_keys:
        code.call(items.subscript_by_tuple, *op.args)
        return []
    return _access(code, op.hint, owner, keys, stored=value)


def length(code: FunctionBuilder, op: ops.Len) -> list[str]:
    """Find the length of any object."""
    if not op.is_attempt:
        return code.call(items.length, *op.args)
    count = code.result_of(items.plain_length, *op.args)
    return [count, code.text.let(f"icmp sge i32 {count}, 0")]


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
    method = items.unpack if code.is_rare else items.unpack_likely
    first = code.result_of(method, *op.args, count, scratch)
    unpacked = []
    for index in range(count):
        address = code.text.let(f"add i32 {first}, {WORD * index}")
        unpacked.append(code.text.load(WORD_BITS, address, Memory.ITEM))
    return unpacked


# Loops. A cursor has stack slots for its owner and its index, and the words of an iterator. The
# index is -1 unless the owner is the container that the loop most likely meets.


def _for_cursor(function: Callable[..., Any], cursor: Cursor) -> ops.Function:
    """A function of the runtime, specialised for a cursor's likely container."""
    hinted = cursor.hint.container if cursor.hint else ""
    return _specialised(function, items.CONTAINERS.get(hinted, items.LIST))


def iterate(code: FunctionBuilder, op: ops.Iterate) -> None:
    """Start a cursor on an iterable."""
    text, cursor = code.text, op.cursor
    iterator = text.stack_array(cursor, iteration.ITERATOR_WORDS)
    owner = code.operand(op.args[0])
    index = "-1"
    if cursor.is_reverse:
        code.call(iteration.start_reversed, owner, iterator)
    else:
        index = code.result_of(_for_cursor(iteration.start_likely, cursor), owner, iterator)
    text.set_slot((cursor, "owner"), owner)
    text.set_slot((cursor, "index"), index)
    text.root(cursor, owner)


def next_item(code: FunctionBuilder, op: ops.Next) -> list[str]:
    """Advance a cursor. Return whether there was an item, and the item."""
    text, cursor = code.text, op.cursor
    owner = text.get_slot((cursor, "owner"))
    index = text.get_slot((cursor, "index"))
    iterator = text.stack_array(cursor, iteration.ITERATOR_WORDS)
    is_done = []
    if cursor.is_reverse:
        item = code.result_of(iteration.advance_reversed, iterator)
    elif op.is_attempt:
        is_done = [text.let(f"icmp sge i32 {index}, 0")]
        item, index = code.call(_for_cursor(iteration.attempt_likely, cursor), owner, index)
    else:
        method = _for_cursor(iteration.advance_likely, cursor)
        item, index = code.call(method, owner, iterator, index)
    text.set_slot((cursor, "index"), index)
    return [text.let(f"icmp ne i32 {item}, {NULL}"), item, *is_done]
