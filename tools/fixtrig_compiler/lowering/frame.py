"""A function's variables: its locals, and those that it shares with other functions."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager

from fixtrig_compiler import errors
from fixtrig_compiler.analysis.function import Function
from fixtrig_compiler.analysis.kinds import Kind, Kinds
from fixtrig_compiler.analysis.scopes import all_parameters, plain_name
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import BOOL, I32, I64, OBJECT, Buffer, Int, Value, Var
from fixtrig_compiler.lowering import numbers
from fixtrig_compiler.lowering.builder import FunctionBuilder
from fixtrig_compiler.lowering.storage import DualStorage, PlainStorage, Storage
from fixtrig_compiler.lowering.terms import Dual, Term
from fixtrig_compiler.ranges import INT32


class Frame:
    """Reads and writes the variables of the analysed `function`, by appending to `builder`.

    A local has storage, and a flag that says whether it has a value. One that other functions can
    see also has a cell, and if they can assign to it, only that. `cells` must be filled in first.
    """

    def __init__(self, function: Function, kinds: Kinds, builder: FunctionBuilder) -> None:
        self._function = function
        self._kinds = kinds
        self._builder = builder
        self.buffers = {name: Buffer(name, kind) for name, kind in function.buffers.items()}
        self.cells: dict[str, Value] = {}
        self._names_in_loops = set(map(plain_name, function.nodes_in_loops))
        in_storage = sorted(function.local_names - function.rebound_elsewhere)
        self._storage = {name: self._new_storage(name) for name in in_storage}
        self._is_set = {name: Var(f"{name}.is_set", BOOL) for name in in_storage}
        self._surely_set: set[str] = set()  # at the point that lowering has reached
        self._ever_tested: set[str] = set()
        names = (node for node in function.nodes if isinstance(node, ast.Name))
        self._ever_deleted = {name.id for name in names if isinstance(name.ctx, ast.Del)}
        self._ever_deleted |= function.unbound_by_handlers

    def _new_storage(self, name: str) -> Storage:
        if name in self._function.promises:
            is_word = self._function.promises[name] == INT32
            return PlainStorage(self._builder, name, I32 if is_word else I64)
        return self.storage_like(name)

    def storage_like(self, name: str) -> Storage:
        """New storage for any value, that suits one which is on its way to this variable."""
        is_unboxed = not self._builder.is_compact or name in self._names_in_loops
        return storage_for(
            self._builder, name, self._kinds.of_local(name) if is_unboxed else Kind.OBJECT
        )

    def has(self, name: str) -> bool:
        """Whether a name is one of these variables, and so no global."""
        return name in self._storage or name in self.cells

    def is_surely_set(self, name: str) -> bool:
        """Whether a name is a local that can be read here with no test."""
        return name in self._surely_set and name not in self._ever_deleted

    def note_set(self, name: str) -> None:
        """Note that every path to here has assigned to a name."""
        if name in self._storage:
            self._surely_set.add(name)

    @contextmanager
    def may_not_run(self) -> Iterator[None]:
        """Lower code within this `with` whose assignments later code cannot count on."""
        before = set(self._surely_set)
        yield
        self._surely_set = before

    def read(self, name: str) -> Value | Dual:
        """The value of a variable. The code raises NameError if it has none."""
        builder = self._builder
        if name not in self._storage:
            is_set, value = builder.values(ops.GetCell(), [BOOL, OBJECT], self.cells[name])
            builder.fail_if(builder.negated(is_set), errors.UNSET_LOCAL)
            return value
        if not self.is_surely_set(name):
            self._ever_tested.add(name)
            builder.fail_if(builder.negated(builder.get(self._is_set[name])), errors.UNSET_LOCAL)
        return self._storage[name].load()

    def write(self, name: str, term: Term) -> None:
        """Assign to a variable. The code raises if that would break a promise."""
        builder = self._builder
        if name in self.buffers:
            term = numbers.as_object(builder, term)
            is_written = name in self._function.written_buffers
            builder.add(ops.Bind(self.buffers[name], writable=is_written), term)
        if name in self._storage:
            self._storage[name].store(term)
            builder.set(self._is_set[name], Int(BOOL, 1))
            self.note_set(name)
            if name in self.cells:
                term = self._storage[name].load()
        if name in self.cells:
            builder.add(ops.SetCell(), self.cells[name], numbers.as_object(builder, term))

    def unbind(self, name: str) -> None:
        """Leave a variable with no value, so that any object in it can be collected."""
        if name in self._storage:
            self._storage[name].clear()
            self._builder.set(self._is_set[name], Int(BOOL, 0))
        if name in self.cells:
            self._builder.add(ops.SetCell(), self.cells[name])

    def initialise(self) -> None:
        """Append what must come first in the function. That is known once the rest is lowered."""
        parameters = {parameter.arg for parameter in all_parameters(self._function.node)}
        for name in sorted(self._ever_tested - parameters):
            self._storage[name].clear()
            self._builder.set(self._is_set[name], Int(BOOL, 0))


def storage_for(builder: FunctionBuilder, name: str, kind: Kind) -> Storage:
    """New storage that holds any value, and one of this kind best."""
    if kind is Kind.OBJECT:
        return PlainStorage(builder, name, OBJECT)
    types = {Kind.BOOL: BOOL, Kind.WORD: I32, Kind.WIDE: builder.widest}
    return DualStorage(builder, name, types[kind])
