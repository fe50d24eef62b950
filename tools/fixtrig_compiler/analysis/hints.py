"""What sort of sequence a name most likely holds. Built code tries that first, behind a guard."""

import ast
from typing import NamedTuple

_TEXT = "str"  # of which an item is no quicker for knowing
_BUILTINS = ("list", "tuple", "bytes", "bytearray", _TEXT)
_ARRAY_CODES = ("b", "B", "h", "H", "i")


class Hint(NamedTuple):
    """`container` is a builtin's name, or an array's type code.

    It `is_constructed` here if the file makes every value that it assigns, and does not just annotate it.
    """

    container: str
    is_constructed: bool


def annotated(path: str) -> Hint | None:
    """The hint in an annotation that names this dotted path."""
    name = path.removeprefix("builtins.")
    return Hint(name, False) if name in _BUILTINS else None


def _key(node: ast.expr) -> str:
    """An attribute counts by its name, whoever has it."""
    return f".{node.attr}" if isinstance(node, ast.Attribute) else getattr(node, "id", "")


class Hints:
    """Those for the attributes of a file, and for the names of one of its scopes."""

    def __init__(self, nodes: list[ast.AST], outer: "Hints | None" = None) -> None:
        self._outer = outer
        self._hints: dict[str, Hint | None] = {}
        values: dict[ast.AST, ast.expr] = {}
        for node in nodes:
            if isinstance(node, ast.Assign):
                values.update((target, node.value) for target in node.targets)
            elif isinstance(node, ast.AnnAssign) and node.value:
                values[node.target] = node.value
            elif isinstance(node, ast.AugAssign):
                values[node.target] = node.target  # it stays what it was
            elif isinstance(node, ast.arg):
                self._hints[node.arg] = None
            elif isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store):
                hint = self._any(values[node]) if node in values else None
                if outer and isinstance(node, ast.Attribute):
                    continue
                if self._hints.setdefault(_key(node), hint) != hint:
                    self._hints[_key(node)] = None

    def declare(self, name: str, hint: Hint) -> None:
        """An annotation counts where the assignments say nothing."""
        self._hints[name] = self._hints.get(name) or hint

    def is_sequence(self, node: ast.expr) -> bool:
        """Whether an operator on an expression is most likely not arithmetic."""
        return self._any(node) is not None

    def of(self, node: ast.expr) -> Hint | None:
        """The hint for an expression whose items are wanted."""
        hint = self._any(node)
        return None if hint and hint.container == _TEXT else hint

    def _any(self, node: ast.expr) -> Hint | None:
        match node:
            case ast.List() | ast.ListComp():
                return Hint("list", True)
            case ast.Tuple():
                return Hint("tuple", True)
            case ast.Constant(bytes()):
                return Hint("bytes", True)
            case ast.Constant(str()) | ast.JoinedStr():
                return Hint(_TEXT, True)
            case ast.BinOp(left, ast.Mult() | ast.Add()):
                return self._any(left)
            case ast.Call(ast.Name(name)) if name in _BUILTINS:
                return Hint(name, True)
            case ast.Call(function, [ast.Constant(str(code)), *_]) if code in _ARRAY_CODES:
                return Hint(code, True) if _key(function).lstrip(".") == "array" else None
        if _key(node) in self._hints or not self._outer:
            return self._hints.get(_key(node))
        return self._outer._any(node)
