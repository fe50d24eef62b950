"""Kinds: what each local most likely holds, which decides how built code keeps it.

A kind is never a promise. A local of any kind can hold any value, though less quickly.
"""

import ast
from collections.abc import Iterator
from enum import IntEnum

from fixtrig_compiler.analysis import loops
from fixtrig_compiler.analysis.function import Function
from fixtrig_compiler.analysis.scopes import defaults, paired, parameters, stored_names
from fixtrig_compiler.ranges import INT32, INT64

_GIVE_BOOLS = ("builtins.bool", "builtins.any", "builtins.all")


class Kind(IntEnum):
    """What a value most likely is. A local has the greatest kind of all that it is assigned."""

    OBJECT = 0
    BOOL = 1
    WORD = 2  # an int of up to 32 bits
    WIDE = 3  # an int of up to 64 bits


def _of_int(value: int) -> Kind:
    if INT32.holds(value):
        return Kind.WORD
    return Kind.WIDE if INT64.holds(value) else Kind.OBJECT


class Kinds:
    """The kinds of the locals of one `function`, and of its expressions."""

    def __init__(self, function: Function) -> None:
        self._function = function
        self._locals = dict.fromkeys(function.local_names, Kind.OBJECT)
        for name in function.likely_ints:
            self._locals[name] = Kind.WORD
        for parameter, default in zip(
            parameters(function.node), defaults(function.node), strict=True
        ):
            if default and self._has_wide_constant(default):
                self._locals[parameter.arg] = Kind.WIDE
        self._fixed = {*function.buffers, *function.promises, *function.rebound_elsewhere}
        for name in self._fixed & self._locals.keys():
            limits = function.promises.get(name)
            self._locals[name] = _of_int(limits.high) if limits else Kind.OBJECT
        while self._has_raised_any():
            pass

    def of_local(self, name: str) -> Kind:
        """The kind of a local. Any other variable is an object."""
        return self._locals.get(name, Kind.OBJECT)

    def of(self, node: ast.expr) -> Kind:
        """The kind of an expression."""
        function = self._function
        if node in function.constants:
            value = function.constants[node]
            if isinstance(value, bool):
                return Kind.BOOL
            return _of_int(value) if isinstance(value, int) else Kind.OBJECT
        match node:
            case ast.Name(name):
                return self.of_local(name)
            case ast.Compare() | ast.UnaryOp(ast.Not()):
                return Kind.BOOL
            case ast.BinOp() | ast.UnaryOp() if function.is_arithmetic(node):
                return self._of_arithmetic(node)
            case ast.IfExp():
                return max(self.of(node.body), self.of(node.orelse))
            case ast.BoolOp():
                return max(map(self.of, node.values))
            case ast.NamedExpr():
                return self.of(node.value)
            case ast.Subscript():
                return self._of_item(function.buffer_indexed(node))
            case ast.Call() if path := function.expanded_path(node):
                return Kind.BOOL if path in _GIVE_BOOLS else self._of_arithmetic(node)
        return Kind.OBJECT

    def _of_arithmetic(self, node: ast.AST) -> Kind:
        return Kind.WIDE if self._has_wide_constant(node) else Kind.WORD

    def _has_wide_constant(self, node: ast.AST) -> bool:
        function = self._function
        value = function.constants.integer(node)
        if value is not None:
            return not INT32.holds(value)
        if isinstance(node, ast.Name):
            return node.id in function.names.wide_globals and node.id not in function.local_names
        return any(map(self._has_wide_constant, ast.iter_child_nodes(node)))

    def _of_item(self, buffer: str | None) -> Kind:
        if buffer is None:
            return Kind.OBJECT
        return _of_int(self._function.buffers[buffer].items.high)

    # Assignments

    def _has_raised_any(self) -> bool:
        """Raise each local to the kinds of its assignments. Returns whether any changed."""
        has_changed = False
        for node in self._function.nodes:
            for name, kind in self._assignments(node):
                if name not in self._fixed and kind > self._locals.get(name, kind):
                    self._locals[name] = kind
                    has_changed = True
        return has_changed

    def _assignments(self, node: ast.AST) -> Iterator[tuple[str, Kind]]:
        match node:
            case ast.Assign(targets, value):
                for target in targets:
                    yield from self._assigned(target, value)
            case ast.AnnAssign(target, _, ast.expr() as value) | ast.NamedExpr(target, value):
                yield from self._assigned(target, value)
            case ast.AugAssign(ast.Name(name)) if self._function.is_arithmetic(node):
                yield name, self._of_arithmetic(node)
            case ast.For(target) | ast.comprehension(target):
                yield from self._looped(target, self._function.loop_sources[node.iter])

    def _assigned(self, target: ast.expr, value: ast.expr) -> Iterator[tuple[str, Kind]]:
        if isinstance(target, ast.Name):
            kind = self.of(value)
            is_wide_global = isinstance(value, ast.Name) and self._has_wide_constant(value)
            yield target.id, Kind.WIDE if is_wide_global else kind
        for item, part in paired(target, value):
            yield from self._assigned(item, part)

    def _looped(self, target: ast.expr, source: loops.Source) -> Iterator[tuple[str, Kind]]:
        match source, target:
            case loops.RangeSource(), ast.Name(name):
                yield name, Kind.WORD
            case loops.PlainSource(node), ast.Name(name):
                yield name, self._of_item(self._function.buffer_named(node))
            case loops.ReversedSource(_, inner), _:
                yield from self._looped(target, inner)
            case loops.EnumerateSource(_, inner), ast.Tuple([number, item]):
                yield from ((name, Kind.WORD) for name in stored_names(number))
                yield from self._looped(item, inner)
            case loops.ZipSource(_, parts), ast.Tuple(items):
                for item, part in zip(items, parts, strict=False):
                    yield from self._looped(item, part)
