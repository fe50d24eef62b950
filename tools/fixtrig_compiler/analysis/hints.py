"""Guessing which type an expression gives, where that is not an int.

A hint is never a promise. Built code tries the hinted type first, behind a guard.
"""

import ast
from collections.abc import Container
from typing import NamedTuple

_TEXT = "str"
_FLOAT = "float"
_OTHER = "other"
_BUILTIN_TYPES = ("list", "tuple", "bytes", "bytearray", _TEXT, _FLOAT)
_MATH_ON_INTS = ("floor", "ceil", "trunc", "factorial", "isnan", "isinf", "isfinite", "isclose")
_ARRAY_CODES = ("b", "B", "h", "H", "i")


class Hint(NamedTuple):
    """The type that a value most likely has.

    `container` is the name of a builtin type, or the type code of an array. `is_constructed` is
    true if the file constructs every value that it assigns, and false if it only annotates them.
    """

    container: str
    is_constructed: bool

    @property
    def is_sequence(self) -> bool:
        """Whether built code has a quick way to its items."""
        return self.container not in (_TEXT, _FLOAT, _OTHER)


_A_FLOAT = Hint(_FLOAT, is_constructed=True)
AN_INSTANCE = Hint(_OTHER, is_constructed=True)


def _imported_from_math(nodes: list[ast.AST]) -> list[str]:
    """The names that are imported from `math`, less those of its functions that give no float."""
    imports = (
        node for node in nodes if isinstance(node, ast.ImportFrom) and node.module == "math"
    )
    aliases = (alias for statement in imports for alias in statement.names)
    return [alias.asname or alias.name for alias in aliases if alias.name not in _MATH_ON_INTS]


def annotated(path: str) -> Hint | None:
    """The hint from an annotation that names this dotted path, if that gives one."""
    name = path.removeprefix("builtins.")
    if name in _BUILTIN_TYPES:
        return Hint(name, is_constructed=False)
    return None


class Hints:
    """The hints for the names of one scope, from the assignments among its `nodes`.

    For a function, `outer` has the hints of its file. Only the file has hints for attributes. A
    name or an attribute has a hint only if all of its assignments agree. But one that is
    assigned a float literal, and no int literal, is taken to be a float. `classes` has the names
    of the project's classes, and `siblings` the hints of its other files.
    """

    def __init__(
        self, nodes: list[ast.AST], outer: "Hints | None" = None, classes: Container[str] = ()
    ) -> None:
        self.siblings: list[Hints] = []
        self._outer = outer
        self._classes: Container[str] = outer._classes if outer else classes
        self._hints: dict[str, Hint | None] = {}  # by `_key`
        self._of_operators: dict[ast.AST, Hint | None] = {}
        self._literal_types: dict[str, set[type]] = {}  # of the numbers that each is assigned
        self._from_math: set[str] = outer._from_math if outer else set(_imported_from_math(nodes))
        values: dict[ast.AST, ast.expr] = {}  # for each target, which follows its statement
        for node in nodes:
            match node:
                case ast.Assign(targets, value):
                    values.update(dict.fromkeys(targets, value))
                case ast.AnnAssign(target, _, ast.expr() as value):
                    values[target] = value
                case ast.AugAssign(target):
                    values[target] = target  # `a += b` leaves the type of `a` as it was
                case ast.arg(name, annotation):
                    self._hints[name] = AN_INSTANCE if self.names_a_class(annotation) else None
                case ast.Name(ctx=ast.Store()):
                    self._record(node, values.get(node))
                case ast.Attribute(ctx=ast.Store()) if outer is None:
                    self._record(node, values.get(node))
        self._of_operators.clear()  # those went by the assignments so far

    def declare(self, name: str, hint: Hint) -> None:
        """Record the hint from a name's annotation, unless its assignments already give one."""
        if self._hints.get(name) is None:
            self._hints[name] = hint

    def is_no_int(self, node: ast.expr) -> bool:
        """Whether an expression is most likely no int, so that a fast path for one is no use."""
        return self._guess(node) is not None

    def of(self, node: ast.expr) -> Hint | None:
        """The hint for an expression that is indexed or iterated over, if it has one."""
        hint = self._guess(node)
        if hint is None and isinstance(node, ast.Attribute):
            hint = (self._outer or self)._from_siblings(_key(node))
        return hint

    def _from_siblings(self, key: str) -> Hint | None:
        """The hint for an attribute that only other files assign to, if they agree."""
        found = {hints._hints[key] for hints in self.siblings if key in hints._hints}
        hint = found.pop() if len(found) == 1 and key not in self._hints else None
        return hint and Hint(hint.container, is_constructed=False)

    def names_a_class(self, node: ast.expr | None) -> bool:
        """Whether a name, a dotted name or one in quotes is that of a class of the project."""
        match node:
            case ast.Name(name) | ast.Attribute(attr=name) | ast.Constant(str(name)):
                return name in self._classes
        return False

    def _record(self, target: ast.Name | ast.Attribute, value: ast.expr | None) -> None:
        """Record one assignment. `value` is None if it has no expression, as in a `for`."""
        if isinstance(value, ast.Constant) and type(value.value) in (int, float):
            self._literal_types.setdefault(_key(target), set()).add(type(value.value))
        hint = None if value is None else self._guess(value)
        if self._hints.setdefault(_key(target), hint) != hint:
            self._hints[_key(target)] = None

    def _guess(self, node: ast.expr) -> Hint | None:
        match node:
            case ast.Name() | ast.Attribute() if _constructed_container(node) is None:
                return self._look_up(_key(node))
            case ast.Call(ast.Name(name)) if name in self._from_math:
                return _A_FLOAT
            case ast.Call(callee) if self.names_a_class(callee):
                return AN_INSTANCE
            case ast.BinOp() | ast.UnaryOp(ast.USub()):
                if node not in self._of_operators:  # or a long sum would take quadratic time
                    self._of_operators[node] = self._guess_operator(node)
                return self._of_operators[node]
        container = _constructed_container(node)
        return None if container is None else Hint(container, is_constructed=True)

    def _guess_operator(self, node: ast.BinOp | ast.UnaryOp) -> Hint | None:
        if isinstance(node, ast.UnaryOp):
            return self._guess(node.operand)
        if isinstance(node.op, ast.Div):
            return _A_FLOAT
        return self._guess(node.left) or self._guess(node.right)

    def _look_up(self, key: str) -> Hint | None:
        if self._literal_types.get(key) == {float}:
            return _A_FLOAT
        if key not in self._hints and self._outer is not None:
            return self._outer._look_up(key)
        return self._hints.get(key)


def _key(node: ast.Name | ast.Attribute) -> str:
    """The key of a name's or an attribute's hint. Attributes of one name share a hint."""
    return node.id if isinstance(node, ast.Name) else f".{node.attr}"


def _constructed_container(node: ast.expr) -> str | None:
    """The `Hint.container` of the object that an expression constructs, if it does."""
    match node:
        case ast.List() | ast.ListComp():
            return "list"
        case ast.Tuple():
            return "tuple"
        case ast.Constant(bytes()):
            return "bytes"
        case ast.Constant(str()) | ast.JoinedStr():
            return _TEXT
        case ast.Constant(float() | complex()):
            return _FLOAT
        case ast.Call(ast.Attribute(ast.Name("math"), name)) | ast.Attribute(
            ast.Name("math"), name
        ):
            return None if name in _MATH_ON_INTS else _FLOAT
        case ast.Set() | ast.Dict() | ast.SetComp() | ast.Subscript(slice=ast.Slice()):
            return _OTHER
        case ast.Call(ast.Name(name)) if name in _BUILTIN_TYPES:
            return name
        case ast.Call(
            ast.Name("array") | ast.Attribute(attr="array"), [ast.Constant(str(code)), *_]
        ):
            return code if code in _ARRAY_CODES else None
    return None
