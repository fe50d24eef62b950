"""The operations on objects and on annotated buffers."""

from collections.abc import Sequence

from fixtrig_compiler import errors
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.ops import Op
from fixtrig_compiler.ir.values import BOOL, OBJECT, Buffer, Literal, Value, bounds
from fixtrig_compiler.viper import support
from fixtrig_compiler.viper.function import AS_WORD, Unit
from fixtrig_compiler.viper.integers import Integers
from fixtrig_compiler.viper.printer import is_expressible
from fixtrig_compiler.viper.tree import After, Code, Local, Part, Simple, code

_CASTS = ("int", "bool", "object")  # viper's own meaning for these names hides Python's


def _listed(parts: Sequence[Part]) -> Code:
    return Code("{}, " * len(parts), tuple(parts))


class Objects(Integers):
    """A buffer's pointer is fetched when an index first fails its test against the length.

    So whatever might resize the buffer only has to make that length 0.
    """

    def __init__(self, unit: Unit, is_32_bit: bool) -> None:
        super().__init__(unit, is_32_bit)
        self.globals: dict[str, bool] = {}  # each that it names, and whether it assigns to it
        self._fetched: dict[Buffer, bool] = {}  # each that is bound, and if it may have a length
        self._has_counters, self._depth_counter = False, 0
        self._methods: list[tuple[Part, str, int]] = []

    def _result(self, op: Op, template: str, *parts: Part | int) -> None:
        (result,) = op.results
        if result.type is BOOL:
            template = f"int(bool({template}))"
        self.let(self.local(result, result.type is OBJECT), template, *parts)

    def _objects(self, values: Sequence[Value]) -> list[Part]:
        return [self.object(v) if v.type is OBJECT else self.boxed(v, Local(True)) for v in values]

    # Names and calls

    def _GetGlobal(self, op: ops.GetGlobal) -> None:
        self.globals.setdefault(op.name, False)
        if op.name in _CASTS:
            self._result(op, "{}()", self.object(Literal(f"lambda: {op.name}")))
        else:
            self._result(op, op.name)

    def _SetGlobal(self, op: ops.SetGlobal) -> None:
        self.globals[op.name] = True
        self.do(f"{op.name} = {{}}", *self._objects(op.args))

    def _GetAttr(self, op: ops.GetAttr) -> None:
        self._result(op, f"{{}}.{op.name}", *self._objects(op.args))

    def _SetAttr(self, op: ops.SetAttr) -> None:
        self.do(f"{{}}.{op.name} = {{}}", *self._objects(op.args))

    def _DelAttr(self, op: ops.DelAttr) -> None:
        self.do(f"del {{}}.{op.name}", *self._objects(op.args))

    def _GetMethod(self, op: ops.GetMethod) -> None:
        self._methods.append((self.object(op.args[0]), op.name, len(self.body)))
        self.after_code()

    def _GetSuperMethod(self, op: ops.GetMethod) -> None:
        owner = self.let(Local(True), "{}({}, {})", *self._objects([Literal("super"), *op.args]))
        self._methods.append((owner, op.name, len(self.body)))
        self.after_code()

    def _call(self, op: ops.Call, callee: Part, arguments: list[Part]) -> None:
        names = ["{}"] * (len(arguments) - len(op.keywords)) + [f"{k}={{}}" for k in op.keywords]
        self._result(op, f"{{}}({', '.join(names)})", callee, *arguments)

    def _Call(self, op: ops.Call) -> None:
        callee, *arguments = self._objects(op.args)
        self._call(op, callee, arguments)

    def _CallMethod(self, op: ops.CallMethod) -> None:
        """Fetching a method apart from its call allocates, so what lies between goes within it."""
        arguments = self._objects(op.args[2:])
        owner, name, start = self._methods.pop()
        callee: Part = code(f"{{}}.{name}", owner)
        between, self.body[start:] = self.body[start:], []
        if between and arguments and is_expressible(between):
            arguments[0] = After(between, arguments[0])
        elif arguments:
            callee = self.let(Local(True), "{}", callee) if between else callee
            self.body += between
        else:  # all that can be there is what `after_code` wrote
            self.body += between
        self._call(op, callee, arguments)

    # Safepoints

    def _counter(self, number: int) -> Code:
        """One of the words of the module's `counters`."""
        address = self.local("counters")
        if not self._has_counters:
            self._has_counters = True
            with self.into(self.entry):
                self.let(address, "int(ptr8($counters))")
                self.let(self.local(ops.Poll), "0")
        return code("ptr32({} + {})[0]", address, 4 * number)

    def _DrawFuel(self, op: Op) -> None:
        fuel = self._counter(support.FUEL)
        left = self.let(self.local(op.results[0]), "{} - {}", fuel, self.word(op.args[0]))
        self.do("{} = {}", fuel, left)

    def _Poll(self, op: Op) -> None:
        self.let(self.local(ops.Poll), "int($poll({}))", self.local(ops.Poll))

    def _ChangeDepth(self, op: ops.ChangeDepth) -> None:
        if op.change > 0:
            self._depth_counter = self.unit.counters
            self.unit.counters += 1
        counter = self._counter(self._depth_counter)
        depth = self.let(self.local(op.results[0]), "{} + {}", counter, op.change)
        self.do("{} = {}", counter, depth)

    # Operators and items

    def _BinaryOp(self, op: ops.BinaryOp) -> None:
        a, b = self._objects(op.args)
        if op.in_place:
            result = self.let(self.local(op.results[0], True), "{}", a)
            self.do(f"{{}} {op.operator}= {{}}", result, b)
        else:
            self._result(op, f"{{}} {op.operator} {{}}", a, b)

    def _Truth(self, op: Op) -> None:
        self._result(op, "{}", *self._objects(op.args))

    def _Is(self, op: Op) -> None:
        a, b = (self.let(Local(), AS_WORD, value) for value in self._objects(op.args))
        self.let(self.local(op.results[0]), "int({} == {})", a, b, is_pure=True)

    def _Sum(self, op: Op) -> None:
        self._result(op, "{}({})", *self._objects([Literal("sum"), *op.args]))

    def _Len(self, op: Op) -> None:
        self._result(op, "int($len({}))", *self._objects(op.args))

    def _item(self, values: Sequence[Value]) -> Code:
        parts = self._objects(values)
        return code("{}[{}:{}:{}]" if parts[2:] else "{}[{}]", *parts)

    def _GetItem(self, op: Op) -> None:
        self._result(op, "{}", self._item(op.args))

    def _SetItem(self, op: Op) -> None:
        self.do("{} = {}", self._item(op.args[:-1]), self.object(op.args[-1]))

    def _DelItem(self, op: Op) -> None:
        self.do("del {}", self._item(op.args))

    def _MakeTuple(self, op: Op) -> None:
        self._result(op, "({})", _listed(self._objects(op.args)))

    def _MakeList(self, op: Op) -> None:
        self._result(op, "[{}]", _listed(self._objects(op.args)))

    def _Append(self, op: Op) -> None:
        self.do("{}.append({})", *self._objects(op.args))

    def _Unpack(self, op: Op) -> None:
        targets, source = (
            [self.local(result, True) for result in op.results],
            self.object(op.args[0]),
        )
        self.body.append(
            Simple(targets, source if targets else code("[] = {}", source), is_expression=False)
        )

    def _Iterate(self, op: ops.Iterate) -> None:
        """A plain sequence is indexed, which allocates nothing. Any other has an index of -2."""
        items = self.let(self.local(op.cursor, True), "{}", *self._objects(op.args))
        plain = self.branch("$type({}) in $sequences", items)
        with self.into(plain.then):
            self.let(
                self.local(op.cursor),
                "int($len({})) - 1" if op.cursor.is_reverse else "0",
                items,
            )
        with self.into(plain.otherwise):
            self.let(
                items,
                "$iter($reversed({}))" if op.cursor.is_reverse else "$iter({})",
                items,
            )
            self.let(self.local(op.cursor), "{}", -2)

    def _Next(self, op: ops.Next) -> None:
        items, index = self.local(op.cursor, True), self.local(op.cursor)
        found, item = self.local(op.results[0]), self.local(op.results[1], True)
        is_reverse, other = op.cursor.is_reverse, self.branch("{} == -2", index)
        with self.into(other.then):
            self.let(item, "$step({})", items)
            self.let(found, "int(bool({} is not $step))", item)
        with self.into(other.otherwise):
            self.let(
                found,
                "int({} >= 0)" if is_reverse else "int({} < int($len({})))",
                index,
                items,
            )
            with self.into(self.branch("{}", found).then):
                self.let(item, "{}[{}]", items, index)
                self.let(index, "{} - 1" if is_reverse else "{} + 1", index)

    # Annotated buffers

    def _locals_of(self, buffer: Buffer) -> tuple[Local, Local, Local]:
        """Its owner, its address and its length."""
        return self.local(buffer, True), self.local((buffer, "address")), self.local(buffer)

    def after_code(self) -> None:
        for buffer in filter(self._fetched.get, list(self._fetched)):
            self.let(self.local(buffer), "0")
            self._fetched[buffer] = False

    def at_a_meeting(self) -> None:
        self._fetched = dict.fromkeys(self._fetched, True)

    def _Bind(self, op: ops.Bind) -> None:
        (owner, address, length), wanted = self._locals_of(op.buffer), ord(op.buffer.kind.codes[0])
        self.let(owner, "{}", *self._objects(op.args))
        if not op.like:
            given = owner, wanted, int(op.writable), self.line
            self.do("$check({}, {}, {}, {})", *given, is_expression=True)
        for local in (address, length):
            self.let(local, "0")
        self._fetched[op.buffer] = False

    def _fetch(self, buffer: Buffer) -> None:
        owner, address, length = self._locals_of(buffer)
        self.let(length, "int($len({}))", owner)
        self.let(address, "int(ptr8({}))", owner)
        self._fetched[buffer] = True

    def _Length(self, op: ops.Length) -> None:
        with self.into(self.branch("{}", self.local(op.buffer)).otherwise):
            self._fetch(op.buffer)
        self.let(self.local(op.results[0]), "{}", self.local(op.buffer))

    def _pointer(self, buffer: Buffer, given: Value) -> Code:
        """An item, always as item 0 of its own address: several compilers get others wrong."""
        _, address, length = self._locals_of(buffer)
        may_be_negative, index = bounds(given).low < 0, self.word(given)
        if may_be_negative:
            index = self.let(Local(), "{}", index)
        outside = "uint({}) >= uint({})", index, length
        with self.into(self.branch(*outside).then):
            self._fetch(buffer)
            if isinstance(index, Local) and may_be_negative:
                self.let(index, "{} + ({} & {} >> 31)", index, length, index)
            with self.into(self.branch(*outside).then):
                self.fail(errors.BAD_INDEX)
        bits = buffer.kind.bits
        offset = index if bits == 8 else code("(int({}) << {})", index, bits // 16)
        return code(f"ptr{bits}({{}} + {{}})[0]", address, offset)

    def _Load(self, op: ops.Load) -> None:
        item, kind = self._pointer(op.buffer, op.args[0]), op.buffer.kind
        if kind.bits == 32 and not self.is_32_bit:
            item = code("({} ^ int(1) << 31) - (int(1) << 31)", item)
        elif kind.is_signed and kind.bits < 32:
            item = code("({} ^ {}) - {}", item, -kind.items.low, -kind.items.low)
        self.let(self.local(op.results[0]), "{}", item)

    def _Store(self, op: ops.Store) -> None:
        self.do("{} = {}", self._pointer(op.buffer, op.args[0]), self.word(op.args[1]))
