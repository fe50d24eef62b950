"""The operations on any object: globals, attributes, methods and Python's operators."""

from collections.abc import Hashable

from fixtrig_compiler.analysis.names import ALWAYS_BUILTINS
from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.ops import MapOf
from fixtrig_compiler.ir.values import BOOL, Value
from fixtrig_compiler.llvm.calls import spill_array
from fixtrig_compiler.llvm.function import FunctionBuilder
from fixtrig_compiler.llvm.runtime import (
    boxes,
    instances,
    items,
    layout,
    maps,
    methods,
    names,
    special_methods,
)
from fixtrig_compiler.llvm.unit import LowLevel

# A name has an inline cache for each of these groups of its uses, and one for each class's `self`.
_ON_ANY_OBJECT = ""
_ON_SUPER = "super()"

_BUILTINS: dict[str, LowLevel] = {
    "sum": items.total,
    "sorted": items.in_order,
    "isinstance": instances.is_instance_of,
}


def _is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


class Names:
    """Writes the uses of globals and attributes in `function`, each with an inline cache."""

    def __init__(self, code: FunctionBuilder, function: ops.Function) -> None:
        self._code = code
        self._class_name = function.class_name
        self._self = function.parameters[0] if function.parameters else None
        self._definitions = queries.definitions(function.body)

    def _cache(self, name: str, group: Hashable) -> str:
        return self._code.unit.state.inline_cache(name, group)

    def _global_cache(self, name: str, functions: list[Value]) -> str:
        return self._cache(name, (MapOf.GLOBALS, *functions))

    def attribute_cache(self, name: str, owner: Value) -> str:
        """The offset of the inline cache for an attribute or a method."""
        # A class's instances are all alike, so a cache just for its `self` seldom misses.
        return self._cache(name, self._class_name if owner is self._self else _ON_ANY_OBJECT)

    # Slots

    def members(self, op: ops.Members) -> str:
        """The address of a map."""
        match op.map_of:
            case MapOf.INSTANCE:
                return self._code.result_of(maps.members, *op.args)
            case MapOf.MODULE:
                return self._code.result_of(maps.module_members, *op.args)
            case MapOf.GLOBALS:
                return self._code.result_of(
                    maps.globals_of if op.args else maps.own_globals, *op.args
                )

    def find_slot(self, op: ops.FindSlot) -> list[str]:
        """Try the inline cache that the same access's slow path keeps up to date."""
        members = self._definitions[op.args[0]]
        assert isinstance(members, ops.Members)
        if members.map_of is MapOf.GLOBALS:
            cache = self._global_cache(op.name, members.args)
        else:
            cache = self.attribute_cache(op.name, *members.args)
        return self._code.call(maps.cached_entry, *op.args, cache)

    def find_method(self, op: ops.FindMethod) -> list[str]:
        """Find the slot of a built method."""
        cache = self.attribute_cache(op.name, *op.args)
        slot = self._code.result_of(methods.find_method, *op.args, cache)
        return [self._code.text.let(f"icmp ne i32 {slot}, {layout.NULL}"), slot]

    def initialise(self, op: ops.Initialise) -> None:
        """Give an instance its first attributes, and room for more."""
        intern = self._code.unit.state.intern
        pairs = "".join(f"({intern(name)}, {at}), " for at, name in enumerate(op.names))
        template = self._code.constant(f"{{name: at for name, at in ({pairs})}}")
        arguments = spill_array(self._code, op.args)
        self._code.call(names.initialise, template, len(op.args) - 1, arguments)

    # Whole accesses

    def get_global(self, op: ops.GetGlobal) -> str:
        """Load a global or a builtin."""
        cache = self._global_cache(op.name, op.args)
        if op.args:
            return self._code.result_of(names.get_global_of, *op.args, cache)
        method = names.get_builtin if op.name in ALWAYS_BUILTINS else names.get_global
        return self._code.result_of(method, cache)

    def set_global(self, op: ops.SetGlobal) -> None:
        """Assign to a global."""
        self._code.call(names.set_global, self._global_cache(op.name, []), *op.args)

    def get_attr(self, op: ops.GetAttr) -> str:
        """Load an attribute."""
        (owner,) = op.args
        if _is_special(op.name):
            method = names.get_special_attr
        elif op.on_import:
            method = names.get_shared_attr
        else:
            method = names.get_likely_property if op.is_property else names.get_attr
        return self._code.result_of(method, owner, self.attribute_cache(op.name, owner))

    def set_attr(self, op: ops.SetAttr) -> None:
        """Assign to an attribute."""
        owner, value = op.args
        method = names.set_special_attr if _is_special(op.name) else names.set_attr
        self._code.call(method, owner, self.attribute_cache(op.name, owner), value)

    def del_attr(self, op: ops.DelAttr) -> None:
        """Delete an attribute."""
        (owner,) = op.args
        cache = self.attribute_cache(op.name, owner)
        self._code.call(names.set_special_attr, owner, cache, layout.NULL)

    def get_method(self, op: ops.GetMethod) -> list[str]:
        """Look up a method, and return the function and its self."""
        (owner,) = op.args
        method = methods.get_special_method if _is_special(op.name) else methods.get_method
        return self._code.call(method, owner, self.attribute_cache(op.name, owner))

    def get_super_method(self, op: ops.GetSuperMethod) -> list[str]:
        """Look up a method of `super()`, and return the function and its self."""
        return self._code.call(methods.get_super_method, *op.args, self._cache(op.name, _ON_SUPER))


def call_builtin(code: FunctionBuilder, op: ops.CallBuiltin) -> str:
    """Call the runtime's own form of a builtin."""
    return code.result_of(_BUILTINS[op.name], *op.args)


def truth(code: FunctionBuilder, op: ops.Truth) -> list[str]:
    """Find whether an object is true."""
    return code.call(boxes.plain_truth if op.is_attempt else boxes.truth, *op.args)


def binary_op(code: FunctionBuilder, op: ops.BinaryOp) -> str:
    """Apply one of Python's operators to two objects."""
    number = layout.operator_number(op.operator, op.in_place)
    if op.results[0].type is not BOOL:
        return code.result_of(special_methods.binary_op, *op.args, number)
    return code.result_of(boxes.test, *op.args, number)
