"""The files of one build, and what each can expect of the others.

None of it is a promise. A board may have other files, and a program may rebind any name, so built
code uses what it finds here only behind a guard.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from fixtrig_compiler.analysis.constants import Meaning
from fixtrig_compiler.analysis.function import Function
from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.analysis.scopes import parameters, plain_name

_MOST_REEXPORTS = 8  # of one name, from file to file; more may be a circle

Definition = Module | ast.FunctionDef


class Group:
    """Some `modules` that are built together. Make a new one after any `Module.leave`."""

    def __init__(self, modules: Sequence[Module]) -> None:
        self.modules = modules
        self.functions = [function for module in modules for function in module.functions]
        self._homes = {function: module for module in modules for function in module.functions}
        self._built = {function.node: function for function in self.functions}
        self._by_name = {
            module.import_name.removesuffix(".__init__"): module for module in modules
        }
        for module in modules:
            others = [other.names.hints for other in modules if other is not module]
            module.names.hints.siblings = others

    @cached_property
    def has_threads(self) -> bool:
        """Whether any of the files imports `_thread`."""
        for module in self.modules:
            for node in ast.walk(module.tree):
                match node:
                    case ast.alias("_thread") | ast.ImportFrom("_thread"):
                        return True
        return False

    def home(self, function: Function) -> Module:
        """The file that has a function."""
        return self._homes[function]

    # Globals

    def definition(self, function: Function, node: ast.expr) -> Definition | None:
        """The module or the `def` of the group that a name, or a dotted one, stands for."""
        return self._followed(self.home(function), function.meaning(node), _MOST_REEXPORTS)

    def _followed(self, module: Module, meaning: Meaning, steps: int) -> Definition | None:
        if isinstance(meaning, ast.FunctionDef):
            return meaning
        if not isinstance(meaning, str) or steps == 0:
            return None
        path = _absolute(meaning, module)
        if path in self._by_name:
            return self._by_name[path]
        owner_name, _, name = path.rpartition(".")
        owner = self._by_name.get(owner_name)
        return owner and self._followed(owner, owner.names.top_level(name), steps - 1)

    def built(self, node: Definition | None) -> Function | None:
        """The function for a `def`, if that is built."""
        return self._built.get(node) if isinstance(node, ast.FunctionDef) else None

    # Classes

    @cached_property
    def classes(self) -> list[ast.ClassDef]:
        """Every class, built or not."""
        nodes = (node for module in self.modules for node in ast.walk(module.tree))
        return [node for node in nodes if isinstance(node, ast.ClassDef)]

    @cached_property
    def methods(self) -> dict[str, list[ast.FunctionDef]]:
        """Every method of every class, built or not, by its name."""
        found = defaultdict(list)
        for class_ in self.classes:
            for method in _methods(class_):
                found[method.name].append(method)
        return dict(found)

    @cached_property
    def property_names(self) -> set[str]:
        """The name of each method that has `@property`."""
        return {
            name
            for name, methods in self.methods.items()
            if any("property" in map(plain_name, method.decorator_list) for method in methods)
        }

    def has_built(self, method_name: str) -> bool:
        """Whether any class has a built method of this name."""
        return any(map(self.built, self.methods.get(method_name, [])))

    def class_named(self, node: ast.expr) -> ast.ClassDef | None:
        """The only class with the name that an expression ends in, if there is just one."""
        name = node.attr if isinstance(node, ast.Attribute) else plain_name(node)
        found = [class_ for class_ in self.classes if class_.name == name]
        return found[0] if len(found) == 1 else None

    def class_of(self, method: ast.FunctionDef) -> ast.ClassDef | None:
        """The class whose own body has a `def`."""
        return next((class_ for class_ in self.classes if method in class_.body), None)

    def inherited(self, class_: ast.ClassDef | None, name: str) -> ast.FunctionDef | None:
        """A class's own method of this name, or else that of its nearest base."""
        for _ in self.classes:  # so that a circle of names ends
            if class_ is None:
                break
            if own := [method for method in _methods(class_) if method.name == name]:
                return own[-1]
            class_ = self.base(class_)
        return None

    def base(self, class_: ast.ClassDef) -> ast.ClassDef | None:
        """A class's only base, if that is in the group."""
        return self.class_named(class_.bases[0]) if len(class_.bases) == 1 else None

    def likely_method(self, function: Function, node: ast.Attribute) -> Function | None:
        """The built method that `owner.name(...)` most likely calls, within a function."""
        candidates = self.methods.get(node.attr, [])
        if len(candidates) == 1:
            return self.built(candidates[0])
        own_parameters = [parameter.arg for parameter in parameters(function.node)]
        if own_parameters and plain_name(node.value) == own_parameters[0]:
            return self.built(self.inherited(self.class_of(function.node), node.attr))
        return None


def _methods(class_: ast.ClassDef) -> Iterator[ast.FunctionDef]:
    return (node for node in class_.body if isinstance(node, ast.FunctionDef))


def _absolute(path: str, module: Module) -> str:
    """A dotted path that a file has imported, with any leading dots replaced by its package."""
    name = path.lstrip(".")
    levels = len(path) - len(name)
    if not levels:
        return path
    package = module.import_name.split(".")[:-levels]
    return ".".join([*package, name])
