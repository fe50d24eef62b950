"""Assignment of every shape, and `del`."""

import ast
from collections.abc import Callable
from typing import NamedTuple

from fixtrig_compiler.analysis import kinds
from fixtrig_compiler.analysis.function import paired
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import OBJECT, Temp, Value, literal
from fixtrig_compiler.lowering.calls import Calls
from fixtrig_compiler.lowering.expressions import GLOBALS, SPELLINGS
from fixtrig_compiler.lowering.frame import type_of


class Given(NamedTuple):
    """A value for a target."""

    value: Value
    kind: int


# A list stands for a tuple that is made only if a target wants it whole.
Shape = Given | list["Shape"]


class _Place(NamedTuple):
    """An attribute or an item, whose owner and key have been worked out."""

    load: Callable[[], Value]
    store: Callable[[Value], object]


class Assignments(Calls):
    """The whole right side comes first, and then each target from left to right."""

    def _place(self, target: ast.Attribute | ast.Subscript) -> _Place:
        (owner,) = self.objects([target.value])
        if isinstance(target, ast.Attribute):
            name = target.attr
            return _Place(
                lambda: self.value(ops.GetAttr(name), OBJECT, owner),
                lambda value: self.add(ops.SetAttr(name), owner, self.boxed(value)),
            )
        if local := self.function.buffer_indexed(target):
            buffer, index = self.buffers[local], self.expression(target.slice)
            return _Place(
                lambda: self.load(buffer, index), lambda value: self.store(buffer, index, value)
            )
        hint, key = self.function.hints.of(target.value), self.key(target.slice)
        return _Place(
            lambda: self.value(ops.GetItem(hint), OBJECT, owner, *key),
            lambda value: self.add(ops.SetItem(hint), owner, *key, self.boxed(value)),
        )

    def _whole(self, shape: Shape) -> Given:
        if isinstance(shape, Given):
            return shape
        items = [self.boxed(self._whole(item).value) for item in shape]
        return Given(self.value(ops.MakeTuple(), OBJECT, *items), kinds.SEQUENCE)

    def assign(self, target: ast.expr, shape: Shape) -> None:
        """Give a target its value."""
        if isinstance(target, ast.Tuple | ast.List):
            if not isinstance(shape, list) or len(shape) != len(target.elts):
                items = [Temp(OBJECT) for _ in target.elts]
                self.add(ops.Unpack(results=items), self.boxed(self._whole(shape).value))
                shape = [Given(item, kinds.OBJECT) for item in items]
            for item, part in zip(target.elts, shape, strict=True):
                self.assign(item, part)
            return
        value, kind = self._whole(shape)
        if isinstance(target, ast.Attribute | ast.Subscript):
            self._place(target).store(value)
        elif isinstance(target, ast.Name) and target.id in self.function.places:
            self.write(target.id, value, kind)
        elif isinstance(target, ast.Name):
            self.add(ops.SetGlobal(target.id), self.boxed(value))

    def _given(self, node: ast.expr) -> Given:
        return Given(self.expression(node), self.function.kinds[node])

    def _shape(self, target: ast.expr, value: ast.expr) -> Shape:
        return [self._shape(*pair) for pair in paired(target, value)] or self._given(value)

    def _do_Assign(self, node: ast.Assign) -> None:
        is_chain = len(node.targets) > 1
        shape = self._given(node.value) if is_chain else self._shape(node.targets[0], node.value)
        for target in node.targets:
            self.assign(target, shape)

    def declare(self, name: str, annotation: ast.expr | None, given: Given) -> Given:
        """A value as its annotation converts it."""
        kind = self.function.declared(name, annotation)
        return Given(self.convert(given.value, type_of(kind)), kind) if kind else given

    def _do_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            name, given = getattr(node.target, "id", ""), self._given(node.value)
            self.assign(node.target, self.declare(name, node.annotation, given))

    def _do_AugAssign(self, node: ast.AugAssign) -> None:
        target = node.target
        place = None if isinstance(target, ast.Name) else self._place(target)
        current = place.load() if place else self.expression(target)
        if node in self.function.on_objects:
            operands = self.boxed(current), *self.objects([node.value])
            value: Value = self.value(
                ops.BinaryOp(SPELLINGS[type(node.op)], in_place=True), OBJECT, *operands
            )
        else:
            value = self.arithmetic(node, None, current)
        if place:
            place.store(value)
        else:
            self.assign(target, Given(value, self.function.kinds[node]))

    def _do_Delete(self, node: ast.Delete | ast.Tuple | ast.List) -> None:
        for target in node.targets if isinstance(node, ast.Delete) else node.elts:
            match target:
                case ast.Tuple() | ast.List():
                    self._do_Delete(target)
                case ast.Attribute(owner, name):
                    self.add(ops.DelAttr(name), *self.objects([owner]))
                case ast.Subscript(owner, key):
                    self.add(ops.DelItem(), *self.objects([owner]), *self.key(key))
                case ast.Name(name) if name in self.function.places:
                    self.erase(name)
                case ast.Name(name):
                    self.add(ops.DelItem(), GLOBALS, literal(name))
