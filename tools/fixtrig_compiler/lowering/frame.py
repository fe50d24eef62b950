"""A function's locals, as variables of the IR.

A variable has one type, but a local can hold an int on one line and an object on the next. So a
local has a variable for each type that it takes, and is converted where paths meet.
"""

from collections.abc import Mapping

from fixtrig_compiler import errors
from fixtrig_compiler.analysis import kinds
from fixtrig_compiler.analysis.function import Function
from fixtrig_compiler.analysis.kinds import Kind, State
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.values import BOOL, I32, I64, NONE, OBJECT, Buffer, Int, Type, Value, Var

# The type of each local that has a value, at one point of a function.
LocalTypes = Mapping[str, Type]


def type_of(kind: Kind) -> Type:
    """The narrowest type that holds every value of a kind."""
    kind &= ~kinds.ANY_UNSET
    if kind == Kind.BOOL:
        return BOOL
    if kind == Kind.INT:
        return I32
    if kind != Kind.NOTHING and kind in kinds.ANY_INTEGER:
        return I64
    return OBJECT


class Frame:
    """Reads and writes the locals of the analysed `function`, by appending to `builder`."""

    def __init__(self, function: Function, builder: Builder) -> None:
        self._function = function
        self._builder = builder
        self.buffers = {name: Buffer(name, kind) for name, kind in function.buffers.items()}
        self._types: dict[str, Type] = {}  # at the point that lowering has reached
        self._variables: dict[tuple[str, Type], Var] = {}
        # A local that may be read while it is unset has a flag, which each read tests.
        self._is_set = {name: Var(f"{name}.is_set", BOOL) for name in sorted(function.maybe_unset)}
        for flag in self._is_set.values():
            builder.set(flag, Int(BOOL, 0))

    def read(self, name: str) -> Value:
        """The value of a local."""
        builder = self._builder
        if name in self._is_set:
            is_unset = builder.negated(builder.get(self._is_set[name]))
            builder.fail_if(is_unset, errors.LOOP_NEVER_RAN)
        if name not in self._types:
            return NONE  # no path gets here, so any value will do
        return builder.get(self._variable(name, self._types[name]))

    def write(self, name: str, value: Value, kind: Kind) -> None:
        """Assign a value, which the analysis found to be of this kind, to a local."""
        builder = self._builder
        self._types[name] = type_of(self._function.stored_kind(name, kind))
        value = builder.convert(value, self._types[name])
        if name in self.buffers:
            is_written = name in self._function.written_buffers
            builder.add(ops.Bind(self.buffers[name], writable=is_written), value)
        if name in self._is_set:
            builder.set(self._is_set[name], Int(BOOL, 1))
        builder.set(self._variable(name, self._types[name]), value)

    def delete(self, name: str) -> None:
        """Delete a local, so that any object in it can be collected."""
        if self.read(name).type is OBJECT:
            self._builder.set(self._variable(name, OBJECT), NONE)
        if name in self._is_set:
            self._builder.set(self._is_set[name], Int(BOOL, 0))

    def current_types(self) -> LocalTypes:
        """A copy of the types that the locals have now, for `restore_types`."""
        return dict(self._types)

    def restore_types(self, types: LocalTypes) -> None:
        """Go back to the types of an earlier point, to lower another path from it."""
        self._types = dict(types)

    def types_in(self, state: State) -> LocalTypes:
        """The types of the locals that may be read in an abstract state."""
        if state is None:
            return {}
        types = {}
        for name, kind in state.items():
            may_have_value = bool(kind & ~kinds.ANY_UNSET)
            may_be_unset = bool(kind & kinds.ANY_UNSET)
            if may_have_value and (not may_be_unset or name in self._is_set):
                types[name] = type_of(kind)
        return types

    def convert_to(self, types: LocalTypes) -> None:
        """Convert the locals to the types that they have where this path meets others."""
        builder = self._builder
        for name, wanted in types.items():
            if name not in self._types:
                # Its flag says that it is unset, but a later conversion may still read it.
                filler = NONE if wanted is OBJECT else Int(wanted, 0)
                builder.set(self._variable(name, wanted), filler)
            elif self._types[name] is not wanted:
                value = builder.get(self._variable(name, self._types[name]))
                builder.set(self._variable(name, wanted), builder.convert(value, wanted))
        self._types = dict(types)

    def _variable(self, name: str, type: Type) -> Var:
        return self._variables.setdefault((name, type), Var(name, type))
