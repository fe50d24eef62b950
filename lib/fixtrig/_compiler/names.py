"""What the names at the top of a user's file stand for, where the file alone can tell."""

import ast
import math
from collections.abc import Container, Iterator
from contextlib import suppress

from fixtrig._compiler import library

# A dotted path such as "fixtrig.fixed.mul" or "builtins.len"; a function of the file; the value
# of a const(); or None for whatever may differ when the code runs.
Meaning = str | ast.FunctionDef | ast.Constant | None

SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
_SAFE_FROM_STARS = ("fixtrig.fast", "builtins.range", "builtins.len", "builtins.int")


def own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    """The nodes of a module or a function, in order, without the insides of those within it."""
    waiting = list(ast.iter_child_nodes(scope))[::-1]
    while waiting:
        node = waiting.pop()
        yield node
        if not isinstance(node, SCOPES):
            waiting += list(ast.iter_child_nodes(node))[::-1]


def bound_names(scope: ast.AST) -> set[str]:
    """The names that are local to a function."""
    names, declared = set(), set()
    for node in own_nodes(scope):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Global):
            declared.update(node.names)
        elif isinstance(node, SCOPES + (ast.ExceptHandler,)):
            names.add(getattr(node, "name", ""))
    return names - declared


class Names:
    """The global names of one file."""

    def __init__(self, tree: ast.Module) -> None:
        self._meanings: dict[str, Meaning] = {}
        self._unknown_star = False
        self._replaced: set[Meaning] = set()  # paths that the file assigns to
        # Those that a function may rebind at any moment.
        self.changing = {
            name for node in ast.walk(tree) if isinstance(node, ast.Global) for name in node.names
        }
        self.used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        self._read(tree)
        self._replaced = {
            self.meaning(node)
            for node in ast.walk(tree)
            if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load)
        }

    def _bind(self, name: str, meaning: Meaning) -> None:
        if self._meanings.setdefault(name, meaning) != meaning:
            self._meanings[name] = None

    def _read(self, tree: ast.Module) -> None:
        values: dict[ast.AST, ast.expr] = {}
        for node in own_nodes(tree):
            if isinstance(node, ast.Assign):
                values.update((target, node.value) for target in node.targets)
            elif isinstance(node, ast.AnnAssign) and node.value:
                values[node.target] = node.value
            elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
                self._bind(node.id, self._assigned(values[node]) if node in values else None)
            elif isinstance(node, ast.Import):
                for alias in node.names:
                    top = alias.name.partition(".")[0]
                    self._bind(alias.asname or top, alias.name if alias.asname else top)
            elif isinstance(node, ast.ImportFrom):
                self._import_from("." * node.level + (node.module or ""), node.names)
            elif isinstance(node, SCOPES + (ast.ExceptHandler,)):
                function = node if isinstance(node, ast.FunctionDef) else None
                self._bind(getattr(node, "name", ""), function)

    def _import_from(self, module: str, aliases: list[ast.alias]) -> None:
        if aliases[0].name == "*":
            names = dir(math) if module == "math" else library.public_names(module)
            aliases = [ast.alias(name) for name in names]
            if not names:  # it may rebind anything
                self._unknown_star = True
                for name, meaning in self._meanings.items():
                    if not str(meaning).startswith(_SAFE_FROM_STARS):
                        self._meanings[name] = (
                            meaning if isinstance(meaning, ast.Constant) else None
                        )
        for alias in aliases:
            self._bind(alias.asname or alias.name, module + "." + alias.name)

    def _assigned(self, value: ast.expr) -> Meaning:
        """MicroPython knows `const` by its spelling, and puts the value wherever it is used."""
        if not (isinstance(value, ast.Call) and getattr(value.func, "id", "") == "const"):
            return self.meaning(value)
        known = {k: m.value for k, m in self._meanings.items() if isinstance(m, ast.Constant)}
        nodes = [node for argument in value.args for node in ast.walk(argument)]
        if not any(isinstance(node, (ast.Call, ast.Attribute)) for node in nodes):
            with suppress(ArithmeticError, LookupError, NameError, TypeError, ValueError):
                return ast.Constant(eval(ast.unparse(value.args[0]), {"__builtins__": {}}, known))
        return None

    def meaning(self, node: ast.expr | None, shadowed: Container[str] = ()) -> Meaning:
        """What a name or a dotted name stands for, in a function with these locals."""
        found: Meaning = None
        if isinstance(node, ast.Attribute):
            base = self.meaning(node.value, shadowed)
            found = base + "." + node.attr if isinstance(base, str) else None
        elif isinstance(node, ast.Name) and not (node.id in shadowed or node.id in self.changing):
            builtin = "builtins." + node.id
            hidden = self._unknown_star and builtin not in _SAFE_FROM_STARS
            found = self._meanings.get(node.id, None if hidden else builtin)
        return None if found in self._replaced else found

    def defines(self, name: str) -> bool:
        """Whether the file itself binds this global."""
        return name in self._meanings or name in self.changing

    def annotation(self, node: ast.expr | None) -> str:
        """The path that an annotation names, quoted or not, or ""."""
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            with suppress(SyntaxError, ValueError):
                node = ast.parse(node.value, mode="eval").body
        meaning = self.meaning(node)
        return meaning if isinstance(meaning, str) else ""

    def is_fast(self, decorator: ast.expr) -> bool:
        """Whether a decorator is ours."""
        return self.meaning(decorator) == "fixtrig.fast.fast"
