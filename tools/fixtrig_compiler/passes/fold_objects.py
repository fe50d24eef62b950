"""The rules of `simplify` for objects: work on the integer or the items that one was made from."""

from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.ops import WRAPS
from fixtrig_compiler.ir.values import (
    BOOL,
    FALSE,
    I32,
    I64,
    NONE,
    TRUE,
    Int,
    Literal,
    Value,
    literal,
)
from fixtrig_compiler.operators import Predicate
from fixtrig_compiler.passes.abstract_state import full_range
from fixtrig_compiler.passes.folding import Folded, Folder
from fixtrig_compiler.ranges import INT64


class ObjectFolder(Folder):
    """Folds boxing, and operations on objects that are known to be ints or tuples."""

    def _known_integer(self, value: Value) -> Value | None:
        """The integer or bool that an object is known to be."""
        if value == FALSE:
            return Int(BOOL, 0)
        if value == TRUE:
            return Int(BOOL, 1)
        if isinstance(value, Literal) and value.value is not None and INT64.holds(value.value):
            return Int(I64, value.value)
        definition = self.analysis.definitions.get(value)
        return definition.args[0] if isinstance(definition, ops.Box) else None

    def visit_box(self, op: ops.Box) -> Folded:
        value = self.narrowed(op.args[0])
        op.args = [value]
        if isinstance(value, Int):
            return [literal(bool(value.value) if value.type is BOOL else value.value)]
        return None

    def visit_unbox(self, op: ops.Unbox) -> Folded:
        (source,) = op.args
        (result,) = op.results
        known = self._known_integer(source)
        if known is not None:
            return [self.code.convert(known, result.type, op.overflow)]
        if result.bounds is None:
            result.bounds = full_range(result.type, may_wrap=op.overflow is WRAPS)
        return None

    def visit_truth(self, op: ops.Truth) -> Folded:
        (operand,) = op.args
        if operand == NONE:
            return [Int(BOOL, 0)]
        known = self._known_integer(operand)
        if known is None:
            return None
        if known.type is BOOL:
            return [known]
        return [self.code.compare(Predicate.NE, known, 0)]

    def visit_is(self, op: ops.Is) -> Folded:
        a, b = op.args
        if a == NONE and b == NONE:
            return [Int(BOOL, 1)]
        if NONE in op.args and any(self._known_integer(arg) is not None for arg in op.args):
            return [Int(BOOL, 0)]
        return None

    def visit_get_item(self, op: ops.GetItem) -> Folded:
        match op.args:
            case [owner, key]:  # and so not a slice, which has three parts
                op.args = [owner, self._unboxed_key(key)]
        return None

    def visit_set_item(self, op: ops.SetItem) -> Folded:
        match op.args:
            case [owner, key, item]:
                op.args = [owner, self._unboxed_key(key), item]
        return None

    def _unboxed_key(self, key: Value) -> Value:
        """A key as an i32 if it is known to be an int that fits, and otherwise as it is."""
        known = self._known_integer(key)
        if known is None:
            return key
        word = self.narrowed(known)
        return word if word.type is I32 else key

    def visit_unpack(self, op: ops.Unpack) -> Folded:
        definition = self.analysis.definitions.get(op.args[0])
        if not isinstance(definition, ops.MakeTuple) or op.star is not None:
            return None
        return definition.args if len(definition.args) == len(op.results) else None
