"""A user's file: its `@fast` functions, or else all of its refusals."""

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
    SCOPES,
    bound_names,
    own_nodes,
    parameters,
    separate_comprehensions,
)
from fixtrig_compiler.analysis.subset import Subset
from fixtrig_compiler.errors import Refusal

# In terms: names, numbers, operators and statements. So many make more code than a Pico can load.
LARGEST_FUNCTION = 50_000
_PREFIX_DIGITS = 6
_TOO_DEEP = "code nested this deeply", "split it up"


def terms(node: ast.AST) -> int:
    """The size of some code."""
    return sum(isinstance(part, ast.expr | ast.stmt) for part in ast.walk(node))


class Module:
    """The analysis of one file. SyntaxError for the first refusal, which lists any others."""

    def __init__(self, tree: ast.Module, source: str, filename: str) -> None:
        self.tree, self.filename = tree, filename
        self.lines = source.split("\n")
        self.names = Names(tree)
        self.functions: list[Function] = []
        self.classes: dict[Function, str] = {}  # the innermost class around each that is in one
        refusals = [*top_level.refusals(tree, self.names), *self._analyse_within(tree, [])]
        if refusals:
            raise self.refused(refusals)

    @cached_property
    def names_used_as_values(self) -> set[str]:
        """The names that the file reads other than to call them, as in `property(width)`."""
        nodes = list(ast.walk(self.tree))
        called = {node.func for node in nodes if isinstance(node, ast.Call)}
        return {node.id for node in nodes if isinstance(node, ast.Name) and node not in called}

    @cached_property
    def prefix(self) -> str:
        """How each global that a build adds starts. No other file's build has the same."""
        identity = "\n".join([PurePath(self.filename).stem, *map(str.strip, self.lines)]).rstrip()
        digest = hashlib.sha256(identity.encode(errors="surrogatepass")).hexdigest()
        return f"_fast_{digest[:_PREFIX_DIGITS]}_"

    def refused(self, refusals: list[Refusal]) -> Refusal:
        """One error for them all, with the file's name and the text of the first one's line."""
        lines = sorted(
            {(refusal.lineno or 1, refusal.msg): refusal for refusal in refusals}.items()
        )
        (line, _), first = lines[0]
        first.msg += "".join(
            f"\n{self.filename}, line {at}: {text}" for (at, text), _ in lines[1:]
        )
        first.filename, first.text = self.filename, self.lines[line - 1]
        return first.with_traceback(None)

    @contextmanager
    def working_on(self, function: Function) -> Iterator[None]:
        """Report a refusal that a later stage makes."""
        try:
            yield
        except RecursionError:
            raise self.refused([Refusal(function.node, *_TOO_DEEP)]) from None
        except Refusal as refusal:
            refusal.lineno = refusal.lineno or function.node.lineno
            raise self.refused([refusal]) from None

    def _analyse_within(self, scope: ast.AST, within: list[ast.AST]) -> Iterator[Refusal]:
        for node in filter(lambda node: isinstance(node, SCOPES), list(own_nodes(scope))):
            ours = list(map(self.names.is_fast, getattr(node, "decorator_list", [])))
            if not any(ours):
                yield from self._analyse_within(node, [*within, node])
            elif not isinstance(node, ast.FunctionDef):
                what = "a class" if isinstance(node, ast.ClassDef) else "async def"
                yield Refusal(node, what, "put it on each plain def that does the maths")
            elif any(ours[:-1]):
                yield Refusal(node, "another decorator below it", "put @fast next to the def")
            elif terms(node) > LARGEST_FUNCTION:
                what = f"a function of over {LARGEST_FUNCTION} terms"
                yield Refusal(node, what, "no board could load it, so loop over what repeats")
            else:
                try:
                    yield from self._analyse(node, within)
                except RecursionError:
                    yield Refusal(node, *_TOO_DEEP)

    def _analyse(self, node: ast.FunctionDef, within: list[ast.AST]) -> list[Refusal]:
        separate_comprehensions(node)
        classes = [scope for scope in within if isinstance(scope, ast.ClassDef)]
        enclosing = {n for scope in within if scope not in classes for n in bound_names(scope)}
        function = Function(node, self.names, enclosing)
        is_method = bool(classes and classes[-1] is within[-1] and parameters(node))
        refusals = list(Subset(self.names, function.places, enclosing, is_method).refusals(node))
        if not refusals or self._can_follow(node):
            flow.infer(function)
        self.functions.append(function)
        self.classes.update((function, scope.name) for scope in classes)
        return [*refusals, *function.refusals.values()]

    @staticmethod
    def _can_follow(node: ast.FunctionDef) -> bool:
        """Whether a function that is refused can still be searched for unset locals."""
        untaken = (ast.NamedExpr, ast.Starred, ast.Lambda, ast.SetComp, ast.DictComp)
        statements = (part for part in own_nodes(node) if isinstance(part, ast.stmt))
        is_plain = not any(isinstance(part, untaken) for part in own_nodes(node))
        has_spread = node.args.vararg or node.args.kwarg
        return is_plain and not has_spread and all(map(flow.follows, statements))
