"""A function's locals. Each has a variable for every type that it takes in turn."""

import ast
from abc import ABC, abstractmethod

from fixtrig_compiler import errors
from fixtrig_compiler.analysis import kinds
from fixtrig_compiler.analysis.function import Function
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.values import BOOL, I32, I64, NONE, OBJECT, Buffer, Int, Type, Value, Var


def type_of(kind: int) -> Type:
    """The type that holds every value of a kind."""
    kind &= ~(kinds.UNSET | kinds.UNLOOPED)
    if kind in (kinds.BOOL, kinds.INT):
        return BOOL if kind == kinds.BOOL else I32
    return OBJECT if kind & ~kinds.INTEGER or not kind else I64


class Frame(Builder, ABC):
    """Reads and writes locals, and converts them where paths meet."""

    def __init__(self, function: Function) -> None:
        super().__init__([], function.node.lineno)
        self.function = function
        self.types: dict[str, Type] = {}  # of each local, here
        self.buffers = {name: Buffer(name, kind) for name, kind in function.buffers.items()}
        self._variables: dict[tuple[str, Type], Var] = {}
        self._flags = {name: Var(f"{name}.is_set", BOOL) for name in sorted(function.unlooped)}
        for flag in self._flags.values():
            self.set(flag, Int(BOOL, 0))

    @abstractmethod
    def expression(self, node: ast.expr) -> Value:
        """An expression's value, in the type of its kind."""

    @abstractmethod
    def statements(self, nodes: list[ast.stmt]) -> None:
        """Lower a block."""

    def _variable(self, name: str, type: Type) -> Var:
        return self._variables.setdefault((name, type), Var(name, type))

    def read(self, name: str) -> Value:
        """A local's value."""
        if name in self._flags:
            self.fail_if(self.negated(self.get(self._flags[name])), errors.LOOP_NEVER_RAN)
        return self.get(self._variable(name, self.types[name])) if name in self.types else NONE

    def write(self, name: str, value: Value, kind: int) -> None:
        """Assign a value of some kind to a local."""
        self.types[name] = type_of(self.function.held(name, kind))
        value = self.convert(value, self.types[name])
        if name in self.buffers:
            self.add(ops.Bind(self.buffers[name], name in self.function.stored_to), value)
        if name in self._flags:
            self.set(self._flags[name], Int(BOOL, 1))
        self.set(self._variable(name, self.types[name]), value)

    def erase(self, name: str) -> None:
        """Delete a local, and let go of its object."""
        if self.read(name).type is OBJECT:
            self.set(self._variable(name, OBJECT), NONE)
        if name in self._flags:
            self.set(self._flags[name], Int(BOOL, 0))

    def types_at(self, node: ast.AST, place: str) -> dict[str, Type]:
        """The types of the locals that may be read after a meeting of paths."""
        state = self.function.states[node, place]
        found = {name: self.function.kind_in(state, name) for name in self.function.places}
        return {
            name: type_of(kind)
            for name, kind in found.items()
            if kind & ~(kinds.UNSET | kinds.UNLOOPED)
            and (name in self._flags or not kind & (kinds.UNSET | kinds.UNLOOPED))
        }

    def go_to(self, types: dict[str, Type]) -> None:
        """Convert the locals to the types that they have where this path is going."""
        for name, wanted in types.items():
            if name not in self.types:  # its flag says so, but it may yet be converted
                nothing = NONE if wanted is OBJECT else Int(wanted, 0)
                self.set(self._variable(name, wanted), nothing)
            elif self.types[name] is not wanted:
                value = self.get(self._variable(name, self.types[name]))
                self.set(self._variable(name, wanted), self.convert(value, wanted))
        self.types = dict(types)
