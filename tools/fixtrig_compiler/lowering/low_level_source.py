"""Reading the source of a low-level function: its `def`, its signature and its constants.

`low_level.py` defines the dialect, and compiles what is read here.
"""

import ast
import inspect
import textwrap
from collections.abc import Callable
from enum import Enum
from functools import cache
from typing import Annotated, Any, NamedTuple, get_args, get_origin

from fixtrig_compiler.analysis.constants import OPERATORS
from fixtrig_compiler.ir.values import BOOL, I32, I64, Type

LowLevelFunction = Callable[..., Any]
NOT_CONSTANT = object()


class DialectError(Exception):
    """A low-level function is outside the dialect. That is a fault in fixtrig, not a user's."""


class Kind(Enum):
    """What the bits of a value stand for. Each kind's value is its name in the source."""

    BOOL = "bool"
    INT = "int"  # 32 bits, signed
    UINT = "uint"  # 32 bits, unsigned
    PTR8 = "ptr8"  # the address of a byte in a constant table
    LONG = "long"  # 64 bits, signed

    @property
    def type(self) -> Type:
        """The IR's type for a value of this kind."""
        match self:
            case Kind.BOOL:
                return BOOL
            case Kind.LONG:
                return I64
        return I32


_ANNOTATIONS = {kind.value: kind for kind in Kind} | {"Pointer": Kind.PTR8, "bytes": Kind.PTR8}


class Signature(NamedTuple):
    """What a function takes and returns."""

    parameters: dict[str, Kind]  # by name, less any `Detail`
    results: list[Kind]
    never_returns: bool
    takes_detail: bool  # a primitive's first argument may be a constant of any type
    variadic: Kind | None  # the kind of a primitive's `*arguments`


class Source:
    """The parsed `def` of a low-level `function`, and the names that are visible within it."""

    def __init__(self, function: LowLevelFunction) -> None:
        lines, self._first_line = inspect.getsourcelines(function)
        self._function = function
        self.is_primitive = bool(vars(function).get("is_primitive"))
        node = ast.parse(textwrap.dedent("".join(lines))).body[0]
        if not isinstance(node, ast.FunctionDef):
            raise self.error(node, "only a plain `def` can be compiled")
        if function.__closure__ or inspect.unwrap(function) is not function:
            raise self.error(node, "a closure or a wrapped function cannot be compiled")
        self.node = node
        self.local_names = frozenset(function.__code__.co_varnames)
        self.signature = self._signature()

    def error(self, node: ast.stmt | ast.expr | ast.arg, reason: str) -> DialectError:
        """An error to raise, which names the function and the line of `node` in its file."""
        line = self._first_line + node.lineno - 1
        function = self._function
        return DialectError(f"{function.__module__}.{function.__name__}(), line {line}: {reason}")

    def constant(self, node: ast.expr) -> object:
        """The value of an expression of literals and the module's names, or NOT_CONSTANT."""
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name) if name not in self.local_names:
                return self._function.__globals__.get(name, NOT_CONSTANT)
            case ast.Attribute(owner_node, name):
                owner = self.constant(owner_node)
                if owner is not NOT_CONSTANT:
                    return getattr(owner, name, NOT_CONSTANT)
            case ast.UnaryOp(operator, operand):
                return self._folded(node, operator, [operand])
            case ast.BinOp(left, operator, right):
                return self._folded(node, operator, [left, right])
        return NOT_CONSTANT

    def _folded(self, node: ast.expr, operator: ast.AST, operands: list[ast.expr]) -> object:
        values = [self.constant(operand) for operand in operands]
        if type(operator) not in OPERATORS or not all(isinstance(v, int) for v in values):
            return NOT_CONSTANT
        try:
            return OPERATORS[type(operator)](*values)
        except (ArithmeticError, ValueError) as error:
            raise self.error(node, f"`{ast.unparse(node)}` has no value: {error}") from None

    def _signature(self) -> Signature:
        arguments = self.node.args
        if arguments.posonlyargs or arguments.kwonlyargs or arguments.kwarg or arguments.defaults:
            raise self.error(self.node, "parameters must be plain, with no defaults")
        variadic = None
        if arguments.vararg:
            if not self.is_primitive:
                raise self.error(self.node, "only a primitive may take `*arguments`")
            variadic = self._kind(arguments.vararg.annotation)
        parameters = list(arguments.args)
        takes_detail = False
        if self.is_primitive and parameters and _is_name(parameters[0].annotation, "Detail"):
            takes_detail = True
            del parameters[0]
        return Signature(
            parameters={each.arg: self._kind(each.annotation) for each in parameters},
            results=self._result_kinds(),
            never_returns=_is_name(self.node.returns, "NoReturn"),
            takes_detail=takes_detail,
            variadic=variadic,
        )

    def _result_kinds(self) -> list[Kind]:
        match self.node.returns:
            case ast.Constant(None) | ast.Name("NoReturn"):
                return []
            case ast.Subscript(ast.Name("tuple"), ast.Tuple(items)) if len(items) > 1:
                return [self._kind(item) for item in items]
        return [self._kind(self.node.returns)]

    def _kind(self, annotation: ast.expr | None) -> Kind:
        if annotation is None:
            raise self.error(self.node, "each parameter and the result need an annotation")
        # The spelling decides, since on the host `uint` and `long` may be only aliases of `int`.
        if isinstance(annotation, ast.Name) and annotation.id in _ANNOTATIONS:
            return _ANNOTATIONS[annotation.id]
        alias = self.constant(annotation)
        if get_origin(alias) is Annotated:
            alias = get_args(alias)[0]
        if alias is not int:
            raise self.error(annotation, f"`{ast.unparse(annotation)}` is no kind of word")
        return Kind.INT


def _is_name(node: ast.expr | None, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name


@cache
def source_of(function: LowLevelFunction) -> Source:
    """The source of a low-level function, which is parsed only once."""
    return Source(function)
