"""The operations on any object: globals, attributes, methods and Python's operators."""

from collections import Counter

from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.values import BOOL, Value
from fixtrig_compiler.llvm.function import FunctionBuilder
from fixtrig_compiler.llvm.runtime import boxes, layout, names

# The builtins that no configuration of MicroPython leaves out.
_BUILTINS = """
    abs all any bin bool bytes callable chr dict divmod getattr hasattr hash hex id int isinstance
    issubclass iter len list map next oct ord pow print range repr round setattr sorted str sum
    tuple type zip Exception IndexError KeyError OSError RuntimeError TypeError ValueError
"""
# A name has an inline cache for each of these groups of its uses, and one for each class's `self`.
_AS_GLOBAL = None
_ON_ANY_OBJECT = ""
_ON_SUPER = "super()"


def _is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def _owners_read_often(body: ops.Block) -> set[Value]:
    """The objects of which the usual path reads more than one attribute."""
    reads = Counter(op.args[0] for op in queries.walk_usual(body) if isinstance(op, ops.GetAttr))
    return {owner for owner, count in reads.items() if count > 1}


class Names:
    """Writes the uses of globals and attributes in `function`, each with an inline cache.

    `class_name` is that of the class whose method the function is, or "".
    """

    def __init__(self, code: FunctionBuilder, function: ops.Function, class_name: str) -> None:
        self._code = code
        self._class_name = class_name
        self._self = function.parameters[0] if function.parameters else None
        self._read_often = _owners_read_often(function.body)
        self._member_maps: dict[Value, str] = {}
        self._from_globals: set[Value] = set()

    def after_definition(self, value: Value) -> None:
        """If several of a new value's attributes are read, guard its type just once, here."""
        if value in self._read_often and not self._code.is_spilled(value):
            self._member_maps[value] = self._code.result_of(names.members, value)

    def _global_cache(self, op: ops.Named) -> int:
        return self._code.unit.inline_cache(op.name, _AS_GLOBAL)

    def _attribute_cache(self, op: ops.Named) -> int:
        # A class's instances are all alike, so a cache just for its `self` seldom misses.
        group = self._class_name if op.args[0] is self._self else _ON_ANY_OBJECT
        return self._code.unit.inline_cache(op.name, group)

    def get_global(self, op: ops.GetGlobal) -> str:
        """Load a global or a builtin."""
        self._from_globals.update(op.results)
        cache = self._global_cache(op)
        if op.name in _BUILTINS.split():
            return self._code.result_of(names.get_builtin, cache)
        if self._code.is_rare:
            return self._code.result_of(names.get_global_slow_path, cache)
        return self._code.result_of(names.get_global, cache)

    def set_global(self, op: ops.SetGlobal) -> None:
        """Assign to a global."""
        self._code.call(names.set_global, self._global_cache(op), *op.args)

    def get_attr(self, op: ops.GetAttr) -> str:
        """Load an attribute."""
        (owner,) = op.args
        cache = self._attribute_cache(op)
        if _is_special(op.name):
            return self._code.result_of(names.get_special_attr, owner, cache)
        if self._code.is_rare:
            return self._code.result_of(names.get_attr_slow_path, owner, cache)
        if owner in self._from_globals:
            return self._code.result_of(names.get_shared_attr, owner, cache)
        members = self._member_maps.get(owner)
        if members is None:
            members = self._code.result_of(names.members, owner)
        return self._code.result_of(names.get_attr, owner, members, cache)

    def set_attr(self, op: ops.SetAttr) -> None:
        """Assign to an attribute."""
        owner, value = op.args
        method = names.set_special_attr if _is_special(op.name) else names.set_attr
        self._code.call(method, owner, self._attribute_cache(op), value)

    def del_attr(self, op: ops.DelAttr) -> None:
        """Delete an attribute."""
        self._code.call(names.set_special_attr, op.args[0], self._attribute_cache(op), layout.NULL)

    def get_method(self, op: ops.GetMethod) -> list[str]:
        """Look up a method, and return the function and its self."""
        method = names.get_special_method if _is_special(op.name) else names.get_method
        return self._code.call(method, op.args[0], self._attribute_cache(op))

    def get_super_method(self, op: ops.GetSuperMethod) -> list[str]:
        """Look up a method of `super()`, and return the function and its self."""
        cache = self._code.unit.inline_cache(op.name, _ON_SUPER)
        return self._code.call(names.get_super_method, *op.args, cache)


def binary_op(code: FunctionBuilder, op: ops.BinaryOp) -> str:
    """Apply one of Python's operators to two objects."""
    number = layout.operator_number(op.operator, op.in_place)
    if op.results[0].type is not BOOL:
        return code.result_of(boxes.binary_op, *op.args, number)
    return code.result_of(boxes.test, *op.args, number)
