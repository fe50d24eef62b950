"""The analysis of a user's file: its `@fast` functions, or else all of its refusals."""

import ast
import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import PurePath

from fixtrig_compiler.analysis import flow, top_level
from fixtrig_compiler.analysis.function import Function
from fixtrig_compiler.analysis.names import Names
from fixtrig_compiler.analysis.scopes import (
    Scope,
    bound_names,
    own_nodes,
    parameters,
    separate_comprehensions,
)
from fixtrig_compiler.analysis.subset import Subset
from fixtrig_compiler.errors import Refusal

# In terms: names, numbers, operators and statements. So many make more code than a Pico can load.
LARGEST_FUNCTION = 50_000
_PREFIX_DIGITS = 6  # of a hash, in hex
_NOT_FOLLOWED = (ast.NamedExpr, ast.Starred, ast.Lambda, ast.SetComp, ast.DictComp)


class Module:
    """The analysis of one file.

    `tree` is the parsed `source`, and `filename` names the file in errors. If anything is refused,
    the constructor raises a SyntaxError for the first refusal, whose message lists any others.
    """

    def __init__(self, tree: ast.Module, source: str, filename: str) -> None:
        self.tree = tree
        self.filename = filename
        self.lines = source.split("\n")
        self.names = Names(tree)
        self.functions: list[Function] = []  # those with `@fast`, in the file's order
        self.classes: dict[Function, str] = {}  # the innermost class around each, if it has one
        refusals = [*top_level.refusals(tree, self.names), *self._analyse_scope(tree, [])]
        if refusals:
            raise self.refused(refusals)

    @cached_property
    def names_used_as_values(self) -> set[str]:
        """The names that the file uses other than to call them, as in `property(width)`."""
        nodes = list(ast.walk(self.tree))
        called = {node.func for node in nodes if isinstance(node, ast.Call)}
        return {node.id for node in nodes if isinstance(node, ast.Name) and node not in called}

    @cached_property
    def prefix(self) -> str:
        """The start of the name of each global that a build adds.

        It is a hash of the file, so that `import *` cannot mix up two built files' globals.
        """
        stripped_lines = [line.strip() for line in self.lines]
        identity = "\n".join([PurePath(self.filename).stem, *stripped_lines]).rstrip()
        digest = hashlib.sha256(identity.encode(errors="surrogatepass")).hexdigest()
        return f"_fast_{digest[:_PREFIX_DIGITS]}_"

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

    @contextmanager
    def reporting_refusals(self, function: Function) -> Iterator[None]:
        """Within this `with`, a later stage's refusal of a function gains its file and line."""
        try:
            yield
        except RecursionError:
            raise self.refused([_nested_too_deeply(function.node)]) from None
        except Refusal as refusal:
            if not refusal.lineno:
                refusal.lineno = function.node.lineno
            raise self.refused([refusal]) from None

    def _analyse_scope(self, scope: ast.AST, parents: list[Scope]) -> Iterator[Refusal]:
        """Analyse each `@fast` function in a scope, at any depth, and yield the refusals.

        `parents` has the classes and functions that those are within, with the innermost last.
        """
        inner_scopes = [node for node in own_nodes(scope) if isinstance(node, Scope)]
        for node in inner_scopes:
            decorators = [] if isinstance(node, ast.Lambda) else node.decorator_list
            is_fast = [self.names.is_fast(decorator) for decorator in decorators]
            if not any(is_fast):
                yield from self._analyse_scope(node, [*parents, node])
            elif not isinstance(node, ast.FunctionDef):
                what = "a class" if isinstance(node, ast.ClassDef) else "async def"
                yield Refusal(node, what, "put it on each plain def that does the maths")
            elif any(is_fast[:-1]):
                yield Refusal(node, "another decorator below it", "put @fast next to the def")
            elif _count_terms(node) > LARGEST_FUNCTION:
                what = f"a function of over {LARGEST_FUNCTION} terms"
                yield Refusal(node, what, "no board could load it, so loop over what repeats")
            else:
                try:
                    yield from self._analyse_function(node, parents)
                except RecursionError:
                    yield _nested_too_deeply(node)

    def _analyse_function(self, node: ast.FunctionDef, parents: list[Scope]) -> list[Refusal]:
        """Add one function to `functions`, and return its refusals."""
        separate_comprehensions(node)
        class_names = []
        enclosing_locals: set[str] = set()
        for scope in parents:
            if isinstance(scope, ast.ClassDef):
                class_names.append(scope.name)
            else:
                enclosing_locals.update(bound_names(scope))
        is_in_class_body = bool(parents) and isinstance(parents[-1], ast.ClassDef)
        is_method = is_in_class_body and bool(parameters(node))

        function = Function(node, self.names, enclosing_locals)
        subset = Subset(self.names, function.local_names, enclosing_locals, is_method)
        refusals = list(subset.refusals(node))
        if not refusals or _can_follow(node):
            flow.infer(function)
        self.functions.append(function)
        if class_names:
            self.classes[function] = class_names[-1]
        return [*refusals, *function.refusals.values()]


def _count_terms(node: ast.AST) -> int:
    """The size of some code, as its number of expressions and statements."""
    return len([part for part in ast.walk(node) if isinstance(part, ast.expr | ast.stmt)])


def _nested_too_deeply(node: ast.FunctionDef) -> Refusal:
    return Refusal(node, "code nested this deeply", "split it up")


def _can_follow(function: ast.FunctionDef) -> bool:
    """Whether a function that is refused can still be searched for unset locals."""
    if function.args.vararg or function.args.kwarg:
        return False
    for node in own_nodes(function):
        if isinstance(node, _NOT_FOLLOWED):
            return False
        if isinstance(node, ast.stmt) and not flow.follows(node):
            return False
    return True
