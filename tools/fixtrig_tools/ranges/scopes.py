"""Giving a variable or an attribute the name by which the report knows it."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field

from fixtrig_tools.running.rewriting import Definition

_PROMISES = ("Int32", "Int64", "Array")  # how the annotations in fixtrig.fast end


def parameters(node: Definition) -> list[ast.arg]:
    """Those of a function that have names of their own."""
    return [*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs]


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """All that is within a module, a class or a function, but not within a further one."""
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, Definition | ast.ClassDef | ast.Lambda):
            yield from own_nodes(child)


def without_items(node: ast.expr) -> ast.expr:
    """The `self.rows` of `self.rows[i][j]`."""
    while isinstance(node, ast.Subscript):
        node = node.value
    return node


@dataclass
class Scope:
    """A module, a class or a function, with its qualified `name`. A module's is empty."""

    node: ast.Module | ast.ClassDef | Definition
    name: str = ""
    outer: "Scope | None" = None
    locals: set[str] = field(default_factory=set)
    globals: set[str] = field(default_factory=set)  # that it declares so
    integers: set[str] = field(default_factory=set)  # which are promised to hold no float

    def inner(self, node: ast.ClassDef | Definition) -> "Scope":
        """The scope of a definition within this one."""
        scope = Scope(node, f"{self.name}.{node.name}" if self.name else node.name, self)
        nonlocals = set()
        for each in own_nodes(node):
            match each:
                case ast.Name(name, ast.Store()):
                    scope.locals.add(name)
                case ast.Global(names):
                    scope.globals.update(names)
                case ast.Nonlocal(names):
                    nonlocals.update(names)
                case ast.arg(name, annotation) | ast.AnnAssign(ast.Name(name), annotation):
                    scope.locals.add(name)
                    if annotation and ast.unparse(annotation).endswith(_PROMISES):
                        scope.integers.add(name)
        scope.locals -= scope.globals | nonlocals
        return scope

    @property
    def is_function(self) -> bool:
        """Whether its variables go when it returns."""
        return isinstance(self.node, Definition)

    def home(self, name: str) -> "Scope | None":
        """The scope that has the variable of this name, or None for a global."""
        scope: Scope | None = self
        while scope and name not in scope.globals:
            if name in scope.locals and (scope is self or scope.is_function):
                return scope
            scope = scope.outer
        return None

    def _class_of(self, name: str) -> str | None:
        """The class, if the name is that of the first parameter of one of its methods."""
        method = self.home(name)
        if not (method and method.outer and isinstance(method.outer.node, ast.ClassDef)):
            return None
        if not isinstance(method.node, Definition):
            return None
        is_static = "staticmethod" in map(ast.unparse, method.node.decorator_list)
        is_first = [each.arg for each in parameters(method.node)[:1]] == [name]
        return method.outer.name if is_first and not is_static else None

    def quantity(self, node: ast.expr) -> str | None:
        """Such as "GAIN", "step.error" or "Motor.speed". Another object's attribute has none."""
        match node:
            case ast.Name(name):
                home = self.home(name)
                return f"{home.name}.{name}" if home else name
            case ast.Attribute(ast.Name(owner), attribute) if class_name := self._class_of(owner):
                return f"{class_name}.{attribute}"
        return None


def scopes(scope: Scope) -> Iterator[Scope]:
    """A scope, and each one within it."""
    yield scope
    for node in own_nodes(scope.node):
        if isinstance(node, ast.ClassDef | Definition):
            yield from scopes(scope.inner(node))
