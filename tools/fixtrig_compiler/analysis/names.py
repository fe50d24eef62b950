"""What the names at the top of a user's file stand for, where the file alone can tell."""

import ast
import builtins
import math
from collections.abc import Container, Iterator
from contextlib import suppress

from fixtrig_compiler.analysis import library
from fixtrig_compiler.analysis.constants import UNKNOWN, Constants, Meaning, is_const_call
from fixtrig_compiler.analysis.hints import Hints
from fixtrig_compiler.analysis.scopes import COMPREHENSIONS, SCOPES, own_nodes
from fixtrig_compiler.ranges import INT32

FAST = "fixtrig.fast.fast"
_FINAL = ("fixtrig.fast.Final", "typing.Final")
# No module that people import * from gives these another meaning.
_SAFE_FROM_STARS = ("fixtrig.fast", *(f"builtins.{n}" for n in ("range", "len", "int", "super")))
_READERS = ("get", "items", "keys", "values", "copy")


def _is_import_of_fixtrig(node: ast.stmt) -> bool:
    """Whether a statement imports only what the library has, and so cannot fail."""
    if isinstance(node, ast.Import):
        return all(library.public_names(alias.name) for alias in node.names)
    if not isinstance(node, ast.ImportFrom) or node.level or not node.module:
        return False
    known = library.public_names(node.module)
    return bool(known) and all(
        alias.name in (*known, "*") or library.public_names(f"{node.module}.{alias.name}")
        for alias in node.names
    )


def _stand_ins(node: ast.Try) -> Iterator[ast.AST]:
    """The parts of a `try`'s handlers that stand in for the library, which built code always has.

    If anything else in the `try` could fail, a handler may really run. Then only its stand-ins
    for `fixtrig.fast` are passed over, since building a function changes none of its results.
    """
    imports = list(map(_is_import_of_fixtrig, node.body))
    markers = library.public_names("fixtrig.fast")
    for handler in node.handlers:
        for part in ast.walk(handler):
            is_marker = getattr(part, "id", getattr(part, "name", "")) in markers
            if all(imports) or (any(imports) and is_marker):
                yield part


def _always_runs_whole(node: ast.AST) -> bool:
    if isinstance(node, ast.Try):
        return all(map(_is_import_of_fixtrig, node.body))
    return not isinstance(node, ast.If | ast.For | ast.While | ast.With)


def _rebound_by_globals(tree: ast.Module) -> set[str] | None:
    """The names that the file may assign through globals(); None if they could be any."""
    names = set()
    for node in ast.walk(tree):
        for child in ast.iter_child_nodes(node):
            match child, node:
                case ast.Call(ast.Name("globals")), ast.Subscript(ctx=ast.Load()) | ast.Compare():
                    pass
                case ast.Call(ast.Name("globals")), ast.Subscript(slice=ast.Constant(str(name))):
                    names.add(name)
                case ast.Call(ast.Name("globals")), _ if getattr(node, "attr", "") not in _READERS:
                    return None
    return names


class Names:
    """The global names of one file."""

    def __init__(self, tree: ast.Module) -> None:
        self._meanings: dict[str, Meaning] = {}
        self._replaced: set[Meaning] = set()  # paths that the file assigns to
        self.has_unknown_star = False
        self._consts: dict[str, ast.Constant] = {}  # each has the position of its `const()`
        self.const_names: set[str] = set()  # those too, and any whose values we do not know
        self.wide: set[str] = set()  # the globals that are given a constant past 32 bits
        self._anything_changes = False
        self._is_conditional = False  # whether the statement that is being read may not run
        through_globals = _rebound_by_globals(tree)
        declared = (node.names for node in ast.walk(tree) if isinstance(node, ast.Global))
        self._changing = set().union(*declared, through_globals or ())
        stored = [node for node in ast.walk(tree) if not isinstance(node, ast.Name | ast.arg)]
        self.hints = Hints([*stored, *(n for n in own_nodes(tree) if isinstance(n, ast.Name))])
        self._read(tree)
        self._anything_changes = through_globals is None
        self._replaced = {
            self.meaning(node)
            for node in ast.walk(tree)
            if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load)
        }

    def _bind(self, name: str, meaning: Meaning) -> None:
        if self._is_conditional and hasattr(builtins, name):  # it may still be the builtin
            meaning = None
        if self._meanings.setdefault(name, meaning) != meaning:
            self._meanings[name] = None

    def _read(self, tree: ast.Module) -> None:
        meanings: dict[ast.AST, Meaning] = {}
        skipped: set[ast.AST] = set()
        unconditional = set(tree.body)
        for node in own_nodes(tree):
            if node in unconditional:
                self._is_conditional = not _always_runs_whole(node)
            if node in skipped:
                continue
            match node:
                case ast.Try():
                    skipped.update(_stand_ins(node))
                case ast.Assign(targets, value):
                    meanings.update((t, self._assigned(t, value, False)) for t in targets)
                case ast.AnnAssign(target, annotation, ast.expr() as value):
                    is_final = self.annotation(annotation) in _FINAL and node in unconditional
                    meanings[target] = self._assigned(target, value, is_final)
                case ast.Name(name, ast.Store() | ast.Del()):
                    self._bind(name, meanings.get(node))
                case ast.Import(aliases):
                    for alias in aliases:
                        top = alias.name.partition(".")[0]
                        self._bind(alias.asname or top, alias.name if alias.asname else top)
                case ast.ImportFrom(module, aliases, level):
                    self._import_from("." * level + (module or ""), aliases)
                case _ if isinstance(node, COMPREHENSIONS):
                    skipped.update(ast.walk(node))
                case _ if isinstance(node, (*SCOPES, ast.ExceptHandler)):
                    function = node if isinstance(node, ast.FunctionDef) else None
                    self._bind(getattr(node, "name", None) or "", function)
                    self._read_consts(node)

    def _read_consts(self, scope: ast.AST) -> None:
        for node in own_nodes(scope):
            if isinstance(node, ast.Assign) and is_const_call(node.value):
                self._assigned(node.targets[0], node.value, False)
            elif isinstance(node, ast.AnnAssign) and node.value and is_const_call(node.value):
                self._assigned(node.target, node.value, False)
            elif isinstance(node, SCOPES):
                self._read_consts(node)

    def _import_from(self, module: str, aliases: list[ast.alias]) -> None:
        if aliases[0].name == "*":
            names = dir(math) if module == "math" else library.public_names(module)
            aliases = [ast.alias(name) for name in names]
            if not names:  # it may rebind anything
                self.has_unknown_star = True
                for name, meaning in self._meanings.items():
                    if not str(meaning).startswith(_SAFE_FROM_STARS):
                        self._meanings[name] = None
        for alias in aliases:
            self._bind(alias.asname or alias.name, f"{module}.{alias.name}")

    def _assigned(self, target: ast.expr, node: ast.expr, is_final: bool) -> Meaning:
        value = Constants(self.meaning)[node]
        if isinstance(target, ast.Name) and is_const_call(node):
            self.const_names.add(target.id)
        if isinstance(target, ast.Name) and value is not UNKNOWN:
            if isinstance(value, int) and not INT32.holds(value):
                self.wide.add(target.id)
            if is_const_call(node):
                self._consts[target.id] = ast.copy_location(ast.Constant(value), node)
            elif is_final and isinstance(value, int):
                return ast.Constant(value)
        meaning = self.meaning(node)
        return None if isinstance(meaning, ast.Constant) else meaning

    def const(self, node: ast.expr) -> ast.Constant | None:
        """The constant that MicroPython's parser puts in place of a name, if it does.

        It replaces each use after the `const()` in the text, in any scope, and none before.
        """
        if not isinstance(node, ast.Name):
            return None
        if node.id == "__debug__":
            return ast.Constant(True)
        found = self._consts.get(node.id)
        if found and (found.lineno, found.col_offset) < (node.lineno, node.col_offset):
            return found
        return None

    def meaning(self, node: ast.expr | None, shadowed: Container[str] = ()) -> Meaning:
        """What a name or a dotted name stands for, in a function with these locals."""
        found: Meaning = None
        if isinstance(node, ast.Attribute):
            base = self.meaning(node.value, shadowed)
            found = f"{base}.{node.attr}" if isinstance(base, str) else None
        elif isinstance(node, ast.Name) and (constant := self.const(node)):
            return constant
        elif isinstance(node, ast.Name) and node.id not in shadowed:
            builtin = f"builtins.{node.id}"
            is_hidden = self.has_unknown_star and builtin not in _SAFE_FROM_STARS
            found = self._meanings.get(node.id, None if is_hidden else builtin)
            may_change = self._anything_changes and not str(found).startswith(_SAFE_FROM_STARS)
            if node.id in self._changing or may_change:
                return None
        return None if found in self._replaced else found

    def defines(self, name: str) -> bool:
        """Whether the file itself binds this global."""
        return name in self._meanings or name in self._changing

    def annotation(self, node: ast.expr | None) -> str:
        """The path that an annotation names, quoted or not, and less any [...]; or ""."""
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            with suppress(SyntaxError, ValueError):
                node = ast.parse(node.value, mode="eval").body
        meaning = self.meaning(node.value if isinstance(node, ast.Subscript) else node)
        return meaning if isinstance(meaning, str) else ""

    def is_fast(self, decorator: ast.expr) -> bool:
        """Whether a decorator is ours."""
        return self.meaning(decorator) == FAST
