"""The analysis of one file: which of its functions are built, and which stay bytecode."""

import ast
import hashlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple

from fixtrig_compiler.analysis import limits, top_level
from fixtrig_compiler.analysis.function import Function
from fixtrig_compiler.analysis.names import Names
from fixtrig_compiler.analysis.scopes import OWN_CLASS_NAME, bound_names, declared, own_nodes
from fixtrig_compiler.errors import Refusal, StaysBytecode

WHOLE_FILE = ""  # as a chosen name
_PREFIX_DIGITS = 6  # of a hash, in hex
_TOO_DEEP = "it is nested too deeply"
_UNTRACED = "its `fast` cannot be traced to fixtrig; write `from fixtrig.fast import fast`"
_CALLED = "a build cannot follow a call of fast(); write @fast above the def"

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


class Unbuilt(NamedTuple):
    """A function that was to be built. `reason` completes "NAME stays bytecode, since ..."."""

    name: str
    line: int
    reason: str


class Place(NamedTuple):
    """A line of a file, and the name of the function that it is in."""

    filename: str
    function: str
    line: int


class StartAgain(Exception):
    """A function has been left as bytecode, so what was built with it is out of date."""


class _Surroundings(NamedTuple):
    """What a definition takes from the classes and the functions that it is within."""

    name: str = ""  # their names, each with a dot after it
    class_name: str = ""  # of the innermost class
    variables: frozenset[str] = frozenset()
    is_chosen: bool = False


def class_names(tree: ast.Module) -> set[str]:
    """The name of each class that a file defines, at any depth."""
    return {node.name for node in ast.walk(tree) if isinstance(node, ast.ClassDef)}


class Module:
    """The analysis of one file.

    `tree` is the parsed `source`, and `filename` names the file in errors. The `chosen` names,
    such as "Display" or "Display.fill", count as decorated. `import_name` is what a board imports
    it by, such as "game.sprites" or "game.__init__", and `classes` has the name of each class of
    its project. If no board could run the file, the constructor raises a SyntaxError for the first
    cause, whose message lists any others.
    """

    def __init__(
        self,
        tree: ast.Module,
        source: str,
        filename: str,
        chosen: Collection[str] = (),
        import_name: str = "",
        classes: Collection[str] = (),
    ) -> None:
        self.tree = tree
        self.filename = filename
        self.lines = source.split("\n")
        self.import_name = import_name
        self.names = Names(tree, {*classes, *class_names(tree)})
        self.functions: list[Function] = []  # those to build, in the file's order
        self.unbuilt: list[Unbuilt] = []  # likewise
        self.defined_names: set[str] = set()  # of every def and class, as they can be chosen
        self.classes: dict[Function, str] = {}  # the innermost class around each, if it has one
        self.borrowed: list[Place] = []  # other files' lines, numbered on from this one's last
        self._chosen = chosen
        if refusals := list(top_level.refusals(tree, self.names)):
            raise self.refused(refusals)
        for argument in top_level.passed_to_fast(tree, self.names):
            self._note_unbuilt(ast.unparse(argument), argument.lineno, _CALLED)
        self._analyse_scope(tree, _Surroundings())

    @cached_property
    def prefix(self) -> str:
        """The start of the name of each global that a build adds.

        It is a hash of the file, so that `import *` cannot mix up two built files' globals.
        """
        stripped_lines = [line.strip() for line in self.lines]
        identity = "\n".join([PurePath(self.filename).stem, *stripped_lines]).rstrip()
        digest = hashlib.sha256(identity.encode(errors="surrogatepass")).hexdigest()
        return f"_fast_{digest[:_PREFIX_DIGITS]}_"

    def place(self, line: int) -> Place:
        """Where a line of one of the `functions` is, or one that is borrowed."""
        if line > len(self.lines):
            return self.borrowed[line - len(self.lines) - 1]
        nodes = (function.node for function in reversed(self.functions))  # inner ones first
        node = next(node for node in nodes if node.lineno <= line <= (node.end_lineno or 0))
        return Place(self.filename, node.name, line)

    def borrow(self, place: Place) -> int:
        """The number by which this file's code knows a line of another file."""
        if place not in self.borrowed:
            self.borrowed.append(place)
        return len(self.lines) + 1 + self.borrowed.index(place)

    def refused(self, refusals: list[Refusal]) -> Refusal:
        """One error to raise for some refusals: the first in the file, with the rest listed."""
        distinct = {(refusal.lineno or 1, refusal.msg): refusal for refusal in refusals}
        (first_line, first_message), *others = sorted(distinct)
        error = distinct[first_line, first_message]
        for line, message in others:
            error.msg += f"\n{self.filename}, line {line}: {message}"
        error.filename = self.filename
        error.text = self.lines[first_line - 1]
        return error.with_traceback(None)

    def leave(self, function: Function, reason: str) -> None:
        """Leave one of the `functions` as bytecode after all."""
        self.functions.remove(function)
        self._note_unbuilt(function.name, function.node.lineno, reason)

    @contextmanager
    def building(self, function: Function) -> Iterator[None]:
        """Within this `with`, leave a function that cannot be built, and raise StartAgain."""
        try:
            yield
        except RecursionError:
            self.leave(function, _TOO_DEEP)
            raise StartAgain from None
        except StaysBytecode as reason:
            self.leave(function, str(reason))
            raise StartAgain from None

    def _note_unbuilt(self, name: str, line: int, reason: str) -> None:
        self.unbuilt.append(Unbuilt(name, line, reason))
        self.unbuilt.sort(key=lambda unbuilt: unbuilt.line)

    def _analyse_scope(self, scope: ast.AST, around: _Surroundings) -> None:
        """Analyse each function to be built in a scope, at any depth."""
        for node in [node for node in own_nodes(scope) if isinstance(node, Definition)]:
            name = around.name + node.name
            self.defined_names.add(name)
            is_decorated = any(map(self.names.is_fast, node.decorator_list))
            is_named = name in self._chosen or WHOLE_FILE in self._chosen
            is_chosen = is_decorated or is_named or around.is_chosen
            if not is_chosen and self._has_doubtful_fast(node):
                self._note_unbuilt(name, node.lineno, _UNTRACED)
            if isinstance(node, ast.ClassDef):
                # In MicroPython, a class's own name hides an outer variable from its methods.
                variables = around.variables.difference(bound_names(node)) | {OWN_CLASS_NAME}
                within = _Surroundings(f"{name}.", node.name, variables, is_chosen)
            else:
                variables = around.variables.union(bound_names(node))
                variables = variables.difference(declared(node, ast.Global))
                within = _Surroundings(f"{name}.", around.class_name, variables)
                if is_chosen:
                    self._analyse_function(node, name, around)
            self._analyse_scope(node, within)

    def _has_doubtful_fast(self, node: Definition) -> bool:
        return any(
            top_level.is_doubtful_fast(d, self.tree, self.names) for d in node.decorator_list
        )

    def _analyse_function(
        self, node: ast.FunctionDef | ast.AsyncFunctionDef, name: str, around: _Surroundings
    ) -> None:
        """Add one function to `functions`, or else to `unbuilt`."""
        if isinstance(node, ast.AsyncFunctionDef):
            self._note_unbuilt(name, node.lineno, "it is an async def")
            return
        try:
            limits.check_definition(node, self.names)
            function = Function(node, name, self.names, around.variables)
            limits.check(function, self.tree)
        except RecursionError:
            self._note_unbuilt(name, node.lineno, _TOO_DEEP)
        except StaysBytecode as reason:
            self._note_unbuilt(name, node.lineno, str(reason))
        else:
            self.functions.append(function)
            if around.class_name:
                self.classes[function] = around.class_name
