"""The operations on objects and on annotated buffers, as calls of the runtime."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from fixtrig_compiler.analysis.hints import Hint
from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.ops import Op
from fixtrig_compiler.ir.values import BOOL, I32, Buffer, Cursor, Value, bounds
from fixtrig_compiler.llvm.function import Argument
from fixtrig_compiler.llvm.integers import Integers
from fixtrig_compiler.llvm.runtime import boxes, buffers, calls, items, layout, names, safepoints
from fixtrig_compiler.llvm.runtime.layout import NULL, SENTINEL, WORD
from fixtrig_compiler.llvm.unit import LIKELY, Unit
from fixtrig_compiler.lowering.low_level import lowered

# Those that no configuration of MicroPython leaves out.
_BUILTINS = """
    abs all any bin bool bytes callable chr dict divmod getattr hasattr hash hex id int isinstance
    issubclass iter len list map next oct ord pow print range repr round setattr sorted str sum
    tuple type zip Exception IndexError KeyError OSError RuntimeError TypeError ValueError
"""


def _is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


class Objects(Integers):
    """`self_and_class` has the function's first parameter, and any class that it is in."""

    def __init__(self, unit: Unit, is_kernel: bool) -> None:
        super().__init__(unit, is_kernel)
        self.self_and_class: tuple[object, str] = None, ""
        self.owners: set[Value] = set()  # of several attributes that are read, so tested just once
        self.members: dict[Value, str] = {}
        self.globals: set[Value] = set()
        self.returned: dict[Op, Op] = {}  # each tuple that is made only to be returned
        self.unpacked: dict[Op, Op] = {}  # each call whose result is only unpacked, and that
        self._bound: dict[Buffer, None] = {}

    def _array(self, values: Sequence[Argument], spare: int = 0) -> str:
        """The address of these objects, side by side on the stack, after some spare words."""
        operands, room = list(map(self.operand, values)), self.room(spare + max(1, len(values)))
        address = self.let(f"add i32 {room}, {WORD * spare}")
        for at, value in enumerate(operands):
            self.do(f"store i32 {value}, ptr {self.pointer(address, WORD * at)}, align 4")
        return address

    def _keep(self, key: Hashable, value: str) -> None:
        self.do(f"store i32 {value}, ptr {self.alloca(key, 'i32')}")

    def _kept(self, key: Hashable) -> str:
        return self.let(f"load i32, ptr {self.alloca(key, 'i32')}")

    # Names

    def _name(self, op: ops.Named) -> int:
        """A class's own attributes have caches of their own, as its instances are all alike."""
        first, owner = self.self_and_class
        return self.unit.name(op.name, owner if op.args[0] is first else "")

    def _GetGlobal(self, op: ops.GetGlobal) -> list[str]:
        method = names.get_builtin if op.name in _BUILTINS.split() else names.get_global
        self.globals.update(op.results)
        is_slow = self.is_rare and method is names.get_global
        return self.call(names.find_global if is_slow else method, self.unit.name(op.name, None))

    def _SetGlobal(self, op: ops.SetGlobal) -> None:
        self.call(names.set_global, self.unit.name(op.name, None), *op.args)

    def _GetAttr(self, op: ops.GetAttr) -> list[str]:
        (owner,), name = op.args, self._name(op)
        if _is_special(op.name) or self.is_rare:
            return self.call(
                names.get_special_attr if _is_special(op.name) else names.find_attr, owner, name
            )
        if owner in self.globals:
            return self.call(names.get_shared_attr, owner, name)
        return self.call(
            names.get_attr,
            owner,
            self.members.get(owner) or self.call(names.members, owner)[0],
            name,
        )

    def defined(self, value: Value) -> None:
        if value in self.owners:
            (self.members[value],) = self.call(names.members, value)

    def _SetAttr(self, op: ops.SetAttr) -> None:
        method = names.set_special_attr if _is_special(op.name) else names.set_attr
        self.call(method, op.args[0], self._name(op), op.args[1])

    def _DelAttr(self, op: ops.DelAttr) -> None:
        self.call(names.set_special_attr, op.args[0], self._name(op), NULL)

    def _GetMethod(self, op: ops.GetMethod) -> list[str]:
        method = names.get_special_method if _is_special(op.name) else names.get_method
        return self.call(method, op.args[0], self._name(op))

    def _GetSuperMethod(self, op: ops.GetMethod) -> list[str]:
        return self.call(names.get_super_method, *op.args, self.unit.name(op.name, "super()"))

    # Calls

    def _Call(self, op: ops.Call) -> list[str]:
        is_method = isinstance(op, ops.CallMethod)
        function, *given = map(self.operand, op.args)
        by_position = len(given) - len(op.keywords)
        arguments = given[:by_position]
        for keyword, value in zip(op.keywords, given[by_position:], strict=True):
            arguments += [self.constant(self.unit.intern(keyword)), value]
        length = len(self.unpacked[op].results) if op in self.unpacked and not self.is_rare else 0
        spare = length and length + layout.TUPLE_ITEMS // WORD
        count, address = str(by_position - is_method), self._array(arguments, spare)
        if is_method:
            count, address = self.call(calls.with_self, count, address)
        if op.keywords:
            return self.call(calls.call_with_keywords, function, count, address, len(op.keywords))
        if length:
            return self.call(calls.call_to_unpack, function, count, address, length)
        return self.call(
            calls.call_slowly if self.is_rare else calls.call, function, count, address
        )

    _CallMethod = _Call

    def _Raise(self, op: Op) -> None:
        self.call(calls.throw, *op.args)
        self.end("unreachable")

    # Safepoints

    def _DrawFuel(self, op: Op) -> list[str]:
        return self.call(safepoints.draw, *op.args)

    def _Poll(self, op: Op) -> None:
        self._keep(ops.Poll, self.call(safepoints.poll, self._kept(ops.Poll))[0])

    def _ChangeDepth(self, op: ops.ChangeDepth) -> str:
        address = self.let(f"add i32 %state, {self.unit.place(self, '0')}")  # it is a small int
        depth = self.let(f"add i32 {self.read(32, address, is_item=True)}, {2 * op.change}")
        self.write(32, address, depth, is_item=True)
        return self.let(f"ashr i32 {depth}, 1")

    def _root(self, key: Hashable, value: str) -> None:
        self.do(f"store volatile i32 {value}, ptr {self.alloca((ops.Root, key), 'i32')}")

    def _Root(self, op: ops.Root) -> None:
        self._root(op.slot, self.operand(op.args[0]))

    # Operators and items

    def _BinaryOp(self, op: ops.BinaryOp) -> list[str]:
        test = boxes.test_slowly if self.is_rare else boxes.test
        method = test if op.results[0].type is BOOL else boxes.result_of
        return self.call(
            method,
            *op.args,
            layout.OPERATORS.index(f"{op.operator}=" if op.in_place else op.operator),
        )

    def _Truth(self, op: Op) -> list[str]:
        return self.call(boxes.truth, *op.args)

    def _Sum(self, op: Op) -> list[str]:
        return self.call(items.total, *op.args)

    def _Len(self, op: Op) -> list[str]:
        return self.call(items.length, *op.args)

    def _subscript(self, op: ops.Subscript, keys: Sequence[Value | str], value: Argument) -> str:
        key = self.call(items.new_slice, *keys)[0] if keys[1:] else keys[0]
        key = self.boxed(key) if not isinstance(key, str) and key.type is I32 else key
        return self.call(items.subscript_slowly, op.args[0], key, value)[0]

    def _item_method(self, hint: Hint | None, verb: str, count: int) -> tuple[ops.Function, str]:
        """What gets or sets an item by its index, and whether that is inlined."""
        if hint is None or (self.is_rare and not hint.is_constructed):
            return lowered(getattr(items, f"{verb}_item_at")), ""
        constants = (*[None] * count, items.SORTS[hint.container], int(hint.is_constructed))
        how = "" if self.loops and not self.is_rare else "noinline"
        return lowered(getattr(items, f"{verb}_likely_item"), constants), how

    def _item(self, op: ops.Subscript, verb: str, value: Sequence[Argument]) -> list[str]:
        owner, *keys = op.args[: len(op.args) - len(value)]
        method, how = self._item_method(op.hint, verb, 2 + len(value))
        if keys[1:]:
            return [self._subscript(op, keys, [*value, SENTINEL][0])][: len(op.results)]
        if keys[0].type is I32:
            return self.call(method, owner, keys[0], *value, how=how)
        key, (small, other, end) = self.operand(keys[0]), map(self.fresh, ("small", "key", "end"))
        self.end(
            f"br i1 {self.let(f'trunc i32 {key} to i1')}, label %{small}, label %{other}, {LIKELY}"
        )
        self.start(small)
        for result in self.call(method, owner, self.let(f"ashr i32 {key}, 1"), *value, how=how):
            self._keep("item", result)
        self.go_to(end)
        self.start(other)
        self._keep("item", self._subscript(op, [key], [*value, SENTINEL][0]))
        self.start(end)
        return [self._kept("item")][: len(op.results)]

    def _GetItem(self, op: ops.Subscript) -> list[str]:
        return self._item(op, "get", [])

    def _SetItem(self, op: ops.Subscript) -> list[str]:
        return self._item(op, "set", op.args[-1:])

    def _DelItem(self, op: ops.Subscript) -> None:
        self._subscript(op, op.args[1:], NULL)

    def _MakeTuple(self, op: Op) -> list[str]:
        given = len(op.args), self._array(op.args)
        if op in self.returned and op.args:
            return self.call(items.returned_tuple, *given, "%keywords", "%given")
        return self.call(items.new_tuple, *given)

    def _MakeList(self, op: Op) -> list[str]:
        return self.call(items.new_list, len(op.args), self._array(op.args))

    def _Append(self, op: Op) -> None:
        self.call(items.append, *op.args)

    def _Unpack(self, op: Op) -> list[str]:
        count = len(op.results)
        (first,) = self.call(items.unpack, *op.args, count, self.room(max(1, 2 * count)))
        addresses = (self.let(f"add i32 {first}, {WORD * at}") for at in range(count))
        return [self.read(32, address, is_item=True) for address in addresses]

    def _for_cursor(self, kernel: Callable[..., Any], count: int, cursor: Cursor) -> ops.Function:
        """A function of the runtime, less its last parameters, which the cursor decides."""
        sort = (
            items.SORTS[cursor.hint.container] if cursor.hint and cursor.hint.is_constructed else 0
        )
        return lowered(kernel, (*[None] * count, int(cursor.is_reverse), sort))

    def _Iterate(self, op: ops.Iterate) -> None:
        iterator, owner = self.room(items.ITERATOR_WORDS, op.cursor), self.operand(op.args[0])
        offset, index = self.call(
            self._for_cursor(items.start_loop, 2, op.cursor), owner, iterator
        )
        for part, value in (("owner", owner), ("offset", offset), ("index", index)):
            self._keep((op.cursor, part), value)
        self._root(op.cursor, owner)

    def _Next(self, op: ops.Next) -> list[str]:
        owner, offset, index = (self._kept((op.cursor, p)) for p in ("owner", "offset", "index"))
        iterator, step = (
            self.room(items.ITERATOR_WORDS, op.cursor),
            -1 if op.cursor.is_reverse else 1,
        )
        (item,) = self.call(
            self._for_cursor(items.next_item, 4, op.cursor), owner, iterator, offset, index
        )
        self._keep((op.cursor, "index"), self.let(f"add i32 {index}, {step}"))
        return [self.let(f"icmp ne i32 {item}, {NULL}"), item]

    # Annotated buffers

    def _fetch(self, buffer: Buffer) -> None:
        owner, start = (self._kept((buffer, part)) for part in ("owner", "start"))
        fetched = self.call(buffers.fetch, owner, start)
        for part, value in zip(("address", "length"), fetched, strict=True):
            self._keep((buffer, part), value)

    def start_buffers(self, body: ops.Block) -> None:
        """Until it is bound, a buffer is the state, which does no harm to fetch."""
        self._keep(ops.Poll, "0")
        for op in queries.walk(body):
            if isinstance(op, ops.Bind):
                self._keep((op.buffer, "owner"), "%state")
                self._keep((op.buffer, "start"), "0")

    def after_code(self) -> None:
        """LLVM drops each fetch that nothing reads before the next."""
        for buffer in self._bound:
            self._fetch(buffer)

    def _Bind(self, op: ops.Bind) -> None:
        owner, code = self.operand(op.args[0]), ord(op.buffer.kind.codes[0])
        if op.like:
            start = self._kept((op.like, "start"))
        else:
            (start,) = self.call(buffers.check_buffer, owner, code, op.writable)
        self._keep((op.buffer, "start"), start)
        self._keep((op.buffer, "owner"), owner)
        # LLVM may keep only an address within the buffer, which the collector would not count.
        self._root(op.buffer, owner)
        self._bound[op.buffer] = None
        self._fetch(op.buffer)

    def _Length(self, op: ops.Length) -> str:
        return self._kept((op.buffer, "length"))

    def _address(self, op: ops.BufferAccess) -> str:
        buffer, index = op.buffer, op.args[0]
        at, has_wrapped = self.operand(index), self.unchecked_sums.get(index)
        if not op.is_within:
            given = self._kept((buffer, "length")), bounds(index).low < 0 or bool(has_wrapped)
            (at,) = self.call(buffers.checked_index, at, *given, has_wrapped or "false")
        offset = self.let(f"mul i32 {at}, {buffer.kind.bits // 8}")
        return self.let(f"add i32 {self._kept((buffer, 'address'))}, {offset}")

    def _Load(self, op: ops.Load) -> str:
        kind, address = op.buffer.kind, self._address(op)
        return self.read(kind.bits, address, True, "sext" if kind.is_signed else "zext")

    def _Store(self, op: ops.Store) -> None:
        self.write(op.buffer.kind.bits, self._address(op), self.operand(op.args[1]), True)
