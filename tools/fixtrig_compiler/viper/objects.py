"""The operations on objects. Most are written as the Python that they stand for."""

from collections.abc import Sequence
from typing import NamedTuple

from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import BOOL, NONE, OBJECT, Literal, Value
from fixtrig_compiler.viper.emitter import AS_WORD, Emitter
from fixtrig_compiler.viper.integers import Integers
from fixtrig_compiler.viper.tree import After, Code, Local, Part, Simple, code, is_expressible

# Viper's own meaning for these names hides Python's.
_CASTS = ("int", "bool", "object", "uint", "ptr", "ptr8", "ptr16", "ptr32")
_ITERATOR = -2  # a cursor's index, if it has an iterator; a reversed sequence ends at -1
# Viper would ignore `raise None`. As typed that is a TypeError, as `raise 0` is.
_RAISABLE = Literal("lambda e: 0 if e is None else e")


class _PendingMethod(NamedTuple):
    """A `GetMethod` whose call is yet to come, and its position in the block."""

    owner: Part
    name: str
    position: int


def _listed(parts: Sequence[Part]) -> Code:
    return Code("{}, " * len(parts), tuple(parts))


class Objects:
    """Writes the operations on objects in the function that `emit` is building.

    `integers` boxes any operand that is not yet an object. Each public method writes the operation
    that it is named for.
    """

    def __init__(self, emit: Emitter, integers: Integers) -> None:
        self._emit = emit
        self._integers = integers
        self._is_assigned: dict[str, bool] = {}  # for each global that the function names
        self._pending_methods: list[_PendingMethod] = []

    @property
    def global_names(self) -> set[str]:
        """The user's globals that the function reads or assigns to."""
        return set(self._is_assigned)

    def global_declarations(self) -> list[Simple]:
        """A `global` statement for each name that the function assigns to."""
        assigned = [name for name, is_assigned in self._is_assigned.items() if is_assigned]
        return [Simple([], Code(f"global {name}")) for name in assigned]

    def _object(self, value: Value) -> Part:
        if value.type is OBJECT:
            return self._emit.object(value)
        return self._integers.boxed(value, Local(is_object=True))

    def _objects(self, values: Sequence[Value]) -> list[Part]:
        return [self._object(value) for value in values]

    def _set_result(self, op: ops.Op, template: str, *parts: Part) -> None:
        """Assign an expression to an operation's result, or its truth if that is a bool."""
        emit = self._emit
        (result,) = op.results
        if result.type is OBJECT:
            emit.let(emit.object_local(result), template, *parts)
        elif result.type is BOOL:
            emit.let(emit.word_local(result), f"int(bool({template}))", *parts)
        else:
            emit.let(emit.word_local(result), template, *parts)

    def expression(self, op: ops.Op, template: str) -> None:
        """Write an operation whose result is a template, with a {} for each of its arguments."""
        self._set_result(op, template, *self._objects(op.args))

    def statement(self, op: ops.Op, template: str) -> None:
        """Write an operation that has no result, as a template with a {} for each argument."""
        self._emit.do(template, *self._objects(op.args))

    # Leaving the function

    def return_(self, op: ops.Return) -> None:
        """Return an object. None needs no constant, since a bare `return` gives it."""
        if op.args == [NONE]:
            self._emit.do("return")
        else:
            self.statement(op, "return {}")

    def raise_(self, op: ops.Raise) -> None:
        """Raise an object."""
        exception = self._object(op.args[0])
        self._emit.do("raise {}({})", self._object(_RAISABLE), exception)

    # Globals

    def get_global(self, op: ops.GetGlobal) -> None:
        """Read a global. Bytecode reads it for us if viper would take its name for a cast."""
        self._is_assigned.setdefault(op.name, False)
        if op.name in _CASTS:
            self._set_result(op, "{}()", self._object(Literal(f"lambda: {op.name}")))
        else:
            self._set_result(op, op.name)

    def set_global(self, op: ops.SetGlobal) -> None:
        """Assign to a global."""
        self._is_assigned[op.name] = True
        self.statement(op, f"{op.name} = {{}}")

    # Calls

    def get_method(self, op: ops.GetMethod) -> None:
        """Note a method's owner. The lookup itself is written with the call."""
        self._defer_lookup(self._object(op.args[0]), op.name)

    def get_super_method(self, op: ops.GetSuperMethod) -> None:
        """Note a method's owner, which is a `super` object."""
        parts = self._objects([Literal("super"), *op.args])
        self._defer_lookup(self._emit.let(Local(is_object=True), "{}({}, {})", *parts), op.name)

    def _defer_lookup(self, owner: Part, name: str) -> None:
        self._pending_methods.append(_PendingMethod(owner, name, self._emit.position()))

    def call(self, op: ops.Call) -> None:
        """Call any object."""
        callee, *arguments = self._objects(op.args)
        self._call(op, callee, arguments)

    def call_method(self, op: ops.CallMethod) -> None:
        """Look up the last method that was noted, and call it.

        The lookup must come before the statements that compute the arguments. But a lookup apart
        from its call allocates a bound method, so if they can, they go within the first argument.
        """
        emit = self._emit
        _function, _self, *values = op.args
        arguments = self._objects(values)
        method = self._pending_methods.pop()
        callee: Part = code(f"{{}}.{method.name}", method.owner)
        # With no arguments, all that can lie between is the invalidation of buffers.
        between = emit.take_since(method.position) if arguments else []
        if between and is_expressible(between):
            arguments[0] = After(between, arguments[0])
        elif between:
            callee = emit.let(Local(is_object=True), "{}", callee)
            emit.add(*between)
        self._call(op, callee, arguments)

    def _call(self, op: ops.Call, callee: Part, arguments: list[Part]) -> None:
        positions = range(len(arguments) - len(op.keywords))
        positional = ["*{}" if position in op.starred else "{}" for position in positions]
        keywords = [f"{keyword}={{}}" if keyword else "**{}" for keyword in op.keywords]
        self._set_result(op, f"{{}}({', '.join(positional + keywords)})", callee, *arguments)

    def call_builtin(self, op: ops.CallBuiltin) -> None:
        """Call a builtin by the object that it was at import."""
        builtin, *arguments = self._objects([Literal(op.name), *op.args])
        self._set_result(op, "{}({})", builtin, _listed(arguments))

    # Operators

    def binary_op(self, op: ops.BinaryOp) -> None:
        """Apply one of Python's operators."""
        emit = self._emit
        symbol = op.operator.value
        if op.in_place:
            left, right = self._objects(op.args)
            result = emit.let(emit.object_local(op.results[0]), "{}", left)
            emit.do(f"{{}} {symbol}= {{}}", result, right)
        else:
            self.expression(op, f"{{}} {symbol} {{}}")

    def is_(self, op: ops.Is) -> None:
        """Compare the bits of two objects, which needs no call of the firmware."""
        emit = self._emit
        left, right = (emit.let(Local(), AS_WORD, each) for each in self._objects(op.args))
        emit.let(emit.word_local(op.results[0]), "int({} == {})", left, right, is_pure=True)

    # Containers

    def _item(self, owner_and_key: Sequence[Value]) -> Code:
        owner, *key = self._objects(owner_and_key)
        if len(key) == 1:
            return code("{}[{}]", owner, *key)
        return code("{}[{}:{}:{}]", owner, *key)

    def get_item(self, op: ops.GetItem) -> None:
        """Read an item or a slice."""
        self._set_result(op, "{}", self._item(op.args))

    def set_item(self, op: ops.SetItem) -> None:
        """Assign to an item or a slice."""
        *owner_and_key, value = op.args
        self._emit.do("{} = {}", self._item(owner_and_key), self._object(value))

    def del_item(self, op: ops.DelItem) -> None:
        """Delete an item or a slice."""
        self._emit.do("del {}", self._item(op.args))

    def make_tuple(self, op: ops.MakeTuple) -> None:
        """Build a tuple."""
        self._set_result(op, "({})", _listed(self._objects(op.args)))

    def make_list(self, op: ops.MakeList) -> None:
        """Build a list."""
        self._set_result(op, "[{}]", _listed(self._objects(op.args)))

    def unpack(self, op: ops.Unpack) -> None:
        """Unpack an iterable into the results, of which there may be none."""
        if op.results:
            targets = [self._emit.object_local(result) for result in op.results]
            value = self._object(op.args[0])
            self._emit.add(Simple(targets, value, is_expression=False, star=op.star))
        else:
            self.statement(op, "[] = {}")

    # Iteration. A cursor has an object and an index.

    def iterate(self, op: ops.Iterate) -> None:
        """Start a cursor. A plain sequence is indexed, since an iterator would be allocated."""
        emit = self._emit
        items, index = emit.object_local(op.cursor), emit.word_local(op.cursor)
        emit.let(items, "{}", self._object(op.args[0]))
        is_sequence = emit.branch("$type({}) in $sequences", items)
        with emit.into(is_sequence.then):
            if op.cursor.is_reverse:
                emit.let(index, "int($len({})) - 1", items)
            else:
                emit.let(index, "0")
        with emit.into(is_sequence.otherwise):
            emit.let(items, "$iter($reversed({}))" if op.cursor.is_reverse else "$iter({})", items)
            emit.let(index, "{}", _ITERATOR)

    def next(self, op: ops.Next) -> None:
        """Advance a cursor. At an iterator's end, `$step` returns itself."""
        emit = self._emit
        items, index = emit.object_local(op.cursor), emit.word_local(op.cursor)
        found, item = emit.word_local(op.results[0]), emit.object_local(op.results[1])
        is_iterator = emit.branch(f"{{}} == {_ITERATOR}", index)
        with emit.into(is_iterator.then):
            emit.let(item, "$step({})", items)
            emit.let(found, "int(bool({} is not $step))", item)
        with emit.into(is_iterator.otherwise):
            if op.cursor.is_reverse:
                emit.let(found, "int({} >= 0)", index)
            else:
                emit.let(found, "int({} < int($len({})))", index, items)
            with emit.into(emit.branch("{}", found).then):
                emit.let(item, "{}[{}]", items, index)
                emit.let(index, "{} - 1" if op.cursor.is_reverse else "{} + 1", index)
