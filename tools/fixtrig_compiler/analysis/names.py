"""What the global names of a user's file stand for, where the file alone can tell."""

import ast
import builtins
import math
from collections.abc import Container
from contextlib import suppress

from fixtrig_compiler.analysis import library
from fixtrig_compiler.analysis.constants import UNKNOWN, Constants, Meaning, is_const_call
from fixtrig_compiler.analysis.hints import Hints
from fixtrig_compiler.analysis.library_imports import fallback_nodes, is_library_import
from fixtrig_compiler.analysis.scopes import (
    Comprehension,
    Scope,
    defined_name,
    own_nodes,
    plain_name,
)
from fixtrig_compiler.ranges import INT32

FAST = "fixtrig.fast.fast"
_FINAL = ("fixtrig.fast.Final", "typing.Final")
_STABLE_BUILTINS = ("builtins.range", "builtins.len", "builtins.int", "builtins.super")
# The builtins that no configuration of MicroPython leaves out.
ALWAYS_BUILTINS = """
    abs all any bin bool bytes callable chr dict divmod getattr hasattr hash hex id int isinstance
    issubclass iter len list map next oct ord pow print range repr round setattr sorted str sum
    tuple type zip Exception IndexError KeyError OSError RuntimeError TypeError ValueError
""".split()  # noqa: SIM905
_READ_ONLY_DICT_METHODS = ("get", "items", "keys", "values", "copy")


class Names:
    """The global names of the file whose syntax tree is `tree`.

    A name has a meaning only if every binding of it in the file agrees, and no function can
    assign to it. `classes` has the names of the project's classes, for hints.
    """

    def __init__(self, tree: ast.Module, classes: Container[str] = ()) -> None:
        self.const_names: set[str] = set()  # all that are assigned a `const()`
        self.wide_globals: set[str] = set()  # those that are assigned a constant past 32 bits
        self.hints = Hints(_nodes_for_hints(tree), classes=classes)
        self._meanings: dict[str, Meaning] = {}
        # The `const()`s whose values we know. Each node has the position of its `const()`.
        self._consts: dict[str, ast.Constant] = {}
        self._has_unknown_star = False  # whether it imports * from a module that we cannot list
        self._is_conditional = False  # whether the statement that is being read may not run

        assigned_through_globals = _assigned_through_globals(tree)
        self._rebindable = _declared_global(tree) | (assigned_through_globals or set())

        # These two say what may change later on, so they apply only once the top level is read.
        self._all_are_rebindable = False
        self._patched_paths: set[Meaning] = set()  # such as "fixtrig.sin", for `fixtrig.sin = f`
        self._read_top_level(tree)
        self._all_are_rebindable = assigned_through_globals is None
        self._patched_paths = {
            self.meaning(node)
            for node in ast.walk(tree)
            if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load)
        }

    def meaning(self, node: ast.expr | None, shadowed: Container[str] = ()) -> Meaning:
        """What a name or a dotted name stands for, where the `shadowed` names are locals."""
        meaning: Meaning = None
        if isinstance(node, ast.Attribute):
            owner = self.meaning(node.value, shadowed)
            if isinstance(owner, str):
                meaning = f"{owner}.{node.attr}"
        elif isinstance(node, ast.Name):
            if constant := self.const(node):
                return constant
            if node.id not in shadowed:
                meaning = self._global_meaning(node.id)
        return None if meaning in self._patched_paths else meaning

    def const(self, node: ast.expr) -> ast.Constant | None:
        """The constant that MicroPython's parser substitutes for a name, if it does.

        It replaces each use after the `const()` in the text, in any scope, and none before.
        """
        if not isinstance(node, ast.Name) or not isinstance(node.ctx, ast.Load):
            return None
        if node.id == "__debug__":
            return ast.Constant(True)
        constant = self._consts.get(node.id)
        if constant and (constant.lineno, constant.col_offset) < (node.lineno, node.col_offset):
            return constant
        return None

    def defines(self, name: str) -> bool:
        """Whether the file itself binds this global."""
        return name in self._meanings or name in self._rebindable

    def top_level(self, name: str) -> Meaning:
        """What a global stands for, to a file that imports it."""
        return self._global_meaning(name) if self.defines(name) else None

    def annotation(self, node: ast.expr | None) -> str:
        """The dotted path of the type that an annotation names, or "" if that is not known.

        The annotation may be in quotes. Of `list[int]`, only the `list` counts.
        """
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            with suppress(SyntaxError, ValueError):
                node = ast.parse(node.value, mode="eval").body
        if isinstance(node, ast.Subscript):
            node = node.value
        meaning = self.meaning(node)
        return meaning if isinstance(meaning, str) else ""

    def is_fast(self, decorator: ast.expr) -> bool:
        """Whether a decorator is fixtrig's `fast`."""
        return self.meaning(decorator) == FAST

    def is_emitter(self, decorator: ast.expr) -> bool:
        """Whether a decorator is one such as `@micropython.viper`, going by its spelling."""
        return (
            isinstance(decorator, ast.Attribute) and plain_name(decorator.value) == "micropython"
        )

    def is_replaced(self, decorator: ast.expr) -> bool:
        """Whether a decorator only says how to compile a function, so that a build drops it."""
        if isinstance(decorator, ast.Attribute) and self.is_emitter(decorator):
            return decorator.attr in ("native", "bytecode")
        return self.is_fast(decorator)

    def other_decorators(self, node: ast.FunctionDef) -> list[ast.expr]:
        """The decorators of a function that a build keeps."""
        return [decorator for decorator in node.decorator_list if not self.is_replaced(decorator)]

    def is_hidden_const(self, name: str) -> bool:
        """Whether a name is of a const that we cannot fold, and that leaves no global."""
        return name.startswith("_") and name in self.const_names and name not in self._consts

    def _global_meaning(self, name: str) -> Meaning:
        if name in self._rebindable:
            return None
        if name in self._meanings:
            meaning = self._meanings[name]
            is_in_doubt = self._all_are_rebindable
        else:
            meaning = f"builtins.{name}"
            is_in_doubt = self._all_are_rebindable or self._has_unknown_star
        if is_in_doubt and not _is_stable(meaning):
            return None
        return meaning

    # Reading the file

    def _read_top_level(self, tree: ast.Module) -> None:
        """Record each binding of a global, in the order of the text."""
        assigned: dict[ast.AST, Meaning] = {}  # for each target, which follows its statement
        ignored: set[ast.AST] = set()
        outermost = set(tree.body)
        for node in own_nodes(tree):
            if node in outermost:
                self._is_conditional = not _always_runs_whole(node)
            if node in ignored:
                continue
            match node:
                case ast.Try():
                    ignored.update(fallback_nodes(node))
                case ast.Assign(targets, value):
                    for target in targets:
                        assigned[target] = self._read_assignment(target, value)
                case ast.AnnAssign(target, annotation, ast.expr() as value):
                    is_final = self.annotation(annotation) in _FINAL and node in outermost
                    assigned[target] = self._read_assignment(target, value, is_final)
                case ast.Name(name, ast.Store() | ast.Del()):
                    self._bind(name, assigned.get(node))
                case ast.Import(aliases):
                    self._read_import(aliases)
                case ast.ImportFrom(module, aliases, level):
                    self._read_import_from("." * level + (module or ""), aliases)
                case _ if isinstance(node, Comprehension):
                    ignored.update(ast.walk(node))  # its variables are its own
                case _ if isinstance(node, Scope | ast.ExceptHandler):
                    self._read_definition(node)

    def _bind(self, name: str, meaning: Meaning) -> None:
        """Record one binding of a global. Two that disagree leave it with no meaning."""
        if self._is_conditional and name in vars(builtins):
            meaning = None  # if the binding does not run, the name is still the builtin
        if self._meanings.setdefault(name, meaning) != meaning:
            self._meanings[name] = None

    def _read_definition(self, node: Scope | ast.ExceptHandler) -> None:
        if name := defined_name(node):
            self._bind(name, node if isinstance(node, ast.FunctionDef) else None)
        self._read_inner_consts(node)

    def _read_inner_consts(self, scope: ast.AST) -> None:
        """Record the `const()`s within a scope. MicroPython applies them to the whole file."""
        for node in own_nodes(scope):
            match node:
                case ast.Assign([target, *_], value) if is_const_call(value):
                    self._read_assignment(target, value)
                case ast.AnnAssign(target, _, ast.expr() as value) if is_const_call(value):
                    self._read_assignment(target, value)
                case _ if isinstance(node, Scope):
                    self._read_inner_consts(node)

    def _read_import(self, aliases: list[ast.alias]) -> None:
        for alias in aliases:
            if alias.asname:
                self._bind(alias.asname, alias.name)
            else:
                package = alias.name.partition(".")[0]
                self._bind(package, package)

    def _read_import_from(self, module: str, aliases: list[ast.alias]) -> None:
        if aliases[0].name == "*":
            self._read_star_import(module)
            return
        package = module.removesuffix(".") if not module.strip(".") else module  # `from . import`
        for alias in aliases:
            self._bind(alias.asname or alias.name, f"{package}.{alias.name}")

    def _read_star_import(self, module: str) -> None:
        names = dir(math) if module == "math" else library.public_names(module)
        for name in names:
            self._bind(name, f"{module}.{name}")
        if not names:
            # We cannot list this module, so it may rebind any name.
            self._has_unknown_star = True
            for name, meaning in self._meanings.items():
                if not _is_stable(meaning):
                    self._meanings[name] = None

    def _read_assignment(
        self, target: ast.expr, value: ast.expr, is_final: bool = False
    ) -> Meaning:
        """Record any constant that `target = value` defines, and return the target's meaning."""
        constant = Constants(self.meaning)[value]
        if isinstance(target, ast.Name):
            if isinstance(constant, int) and not INT32.holds(constant):
                self.wide_globals.add(target.id)
            if is_const_call(value):
                self.const_names.add(target.id)
                if constant is not UNKNOWN:
                    self._consts[target.id] = ast.copy_location(ast.Constant(constant), value)
            elif is_final and isinstance(constant, int):
                return ast.Constant(constant)
        meaning = self.meaning(value)
        # A plain copy of a constant is a variable, which another module may assign to.
        return None if isinstance(meaning, ast.Constant) else meaning


def _is_stable(meaning: Meaning) -> bool:
    """Whether a name keeps this meaning even after an unknown `import *` or use of `globals()`.

    Nobody rebinds these names in practice, and little could be compiled without them.
    """
    if not isinstance(meaning, str):
        return False
    is_from_fast = meaning == "fixtrig.fast" or meaning.startswith("fixtrig.fast.")
    return is_from_fast or meaning in _STABLE_BUILTINS


def _always_runs_whole(statement: ast.AST) -> bool:
    """Whether every binding in a statement at the top of a file is sure to run."""
    if isinstance(statement, ast.Try):
        return all(is_library_import(part) for part in statement.body)
    return not isinstance(statement, ast.If | ast.For | ast.While | ast.With)


def _nodes_for_hints(tree: ast.Module) -> list[ast.AST]:
    """The nodes that give the file's hints: attributes from any scope, but only global names."""
    nodes = [node for node in ast.walk(tree) if not isinstance(node, ast.Name | ast.arg)]
    global_names = [node for node in own_nodes(tree) if isinstance(node, ast.Name)]
    return [*nodes, *global_names]


def _declared_global(tree: ast.Module) -> set[str]:
    """The names in all of a file's `global` statements."""
    statements = [node for node in ast.walk(tree) if isinstance(node, ast.Global)]
    return {name for statement in statements for name in statement.names}


def _assigned_through_globals(tree: ast.Module) -> set[str] | None:
    """The names that a file may assign through `globals()`, or None if they could be any."""
    names = set()
    for parent in ast.walk(tree):
        if not any(_is_globals_call(child) for child in ast.iter_child_nodes(parent)):
            continue
        match parent:
            case ast.Subscript(ctx=ast.Load()) | ast.Compare():
                pass
            case ast.Attribute(attr=method) if method in _READ_ONLY_DICT_METHODS:
                pass
            case ast.Subscript(slice=ast.Constant(str(name))):
                names.add(name)
            case _:
                return None
    return names


def _is_globals_call(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Name("globals")):
            return True
    return False
