"""Lowering a kernel: Python in which each value is a machine word, and nothing is checked.

As in viper, an operator has the kind of its left operand: `int`, `uint`, `ptr8`, or for a back
end's runtime, `long`. Sums and products wrap. A local keeps the kind of its first value.
"""

import ast
import inspect
import textwrap
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from fixtrig_compiler.analysis import library
from fixtrig_compiler.analysis.constants import OPERATORS
from fixtrig_compiler.analysis.scopes import body_of
from fixtrig_compiler.errors import Failure
from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.ops import WRAPS
from fixtrig_compiler.ir.values import BITS, BOOL, I32, I64, Int, Table, Temp, Type, Value, Var
from fixtrig_compiler.ranges import INT32, Range

Kernel = Callable[..., Any]
_PUBLIC = {kernel: path for path, kernel in library.KERNELS.items()}
_CASTS = ("int", "uint", "ptr8", "long")
_SPELLINGS: dict[type, str] = {
    **{
        ast.Add: "add",
        ast.Sub: "sub",
        ast.Mult: "mul",
        ast.FloorDiv: "bounded_div",
        ast.Mod: "mod",
    },
    **{
        ast.LShift: "shl",
        ast.RShift: "sar",
        ast.BitAnd: "and",
        ast.BitOr: "or",
        ast.BitXor: "xor",
    },
    **{ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge", ast.Eq: "eq", ast.NotEq: "ne"},
}


class _Word(NamedTuple):
    value: Value
    kind: str = "int"


def _type(kind: str) -> Type:
    return I64 if kind == "long" else BOOL if kind == "bool" else I32


def _kind(annotation: ast.expr | None) -> str:
    name = getattr(annotation, "id", "")
    return "ptr8" if name == "Pointer" else name if name in (*_CASTS, "bool") else "int"


@cache
def _definition(kernel: Kernel) -> ast.FunctionDef:
    (node,) = ast.parse(textwrap.dedent(inspect.getsource(kernel))).body
    assert isinstance(node, ast.FunctionDef)
    return node


def _result_kinds(kernel: Kernel) -> list[str]:
    match note := _definition(kernel).returns:
        case ast.Constant(None) | ast.Name("NoReturn"):
            return []
        case ast.Subscript(slice=ast.Tuple(items)):
            return list(map(_kind, items))
    return [_kind(note)]


class _Lowerer(Builder):
    def __init__(self, kernel: Kernel) -> None:
        super().__init__([])
        self.kernel = kernel
        self.locals: dict[str, tuple[Var, str]] = {}
        self._loops: list[ops.Loop] = []

    def cast(self, word: _Word, kind: str) -> _Word:
        value, wanted = word.value, _type(kind)
        if wanted is BOOL and value.type is not BOOL:
            return _Word(self.compare("ne", value, 0), kind)
        value = self.convert(value, wanted, WRAPS)
        if (word.kind, kind) == ("uint", "long"):
            value = self.arith("and", value, (1 << BITS[I32]) - 1)
        return _Word(value, kind)

    # Statements

    def assign(self, name: str, word: _Word) -> None:
        var, kind = self.locals.setdefault(name, (Var(name, word.value.type, True), word.kind))
        self.set(var, self.cast(word, kind).value)

    def statements(self, nodes: list[ast.stmt]) -> None:
        for node in nodes:
            match node:
                case ast.Assign([ast.Name(name)], value):
                    self.assign(name, self.word(value))
                case ast.Assign([ast.Tuple(names)], value):
                    for target, word in zip(names, self.words(value), strict=True):
                        self.assign(ast.unparse(target), word)
                case ast.AugAssign(ast.Name(name) as target, op, value):
                    self.assign(name, self._operate(op, self.word(target), self.word(value)))
                case ast.Expr(value):
                    self.words(value)
                case ast.If(test, then, otherwise):
                    choice = self.branch(self.truth(test))
                    for arm, body in zip(choice.blocks, (then, otherwise), strict=True):
                        with self.into(arm):
                            self.statements(body)
                    choice.rare = _gives_up(choice.then)
                case ast.While(test, body, []):
                    self._loops.append(loop := self.add(ops.Loop()))
                    with self.into(loop.body):
                        self.leave_if(self.negated(self.truth(test)), loop)
                        self.statements(body)
                    self._loops.pop()
                case ast.Break():
                    self.add(ops.Break(self._loops[-1].label))
                case ast.Return(value):
                    words, wanted = self.words(value) if value else [], _result_kinds(self.kernel)
                    self.add(ops.Return(), *[w.value for w in map(self.cast, words, wanted)])
                case ast.Raise(ast.Call(ast.Name(exception), [message])):
                    self.add(ops.Fail(Failure(exception, self._constant(message))))
                case _:
                    raise NotImplementedError(f"a kernel cannot have `{ast.unparse(node)}`")

    # Expressions

    def _constant(self, node: ast.expr) -> Any:
        """The value of an expression of literals and the module's names, or None."""
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name) if name not in self.locals:
                return self.kernel.__globals__.get(name)
            case ast.Attribute(owner, name):
                return getattr(self._constant(owner), name, None)
            case ast.UnaryOp(op, operand) if type(op) in OPERATORS:
                value = self._constant(operand)
                return OPERATORS[type(op)](value) if isinstance(value, int) else None
            case ast.BinOp(left, op, right):
                values = self._constant(left), self._constant(right)
                is_known = all(isinstance(value, int) for value in values)
                return OPERATORS[type(op)](*values) if is_known else None
        return None

    def truth(self, node: ast.expr) -> Value:
        return self.cast(self.word(node), "bool").value

    def words(self, node: ast.expr) -> list[_Word]:
        if isinstance(node, ast.Tuple):
            return list(map(self.word, node.elts))
        return self._call(node) if isinstance(node, ast.Call) else [self.word(node)]

    def word(self, node: ast.expr) -> _Word:
        match self._constant(node), node:
            case bool(flag), _:
                return _Word(Int(BOOL, int(flag)), "bool")
            case int(number), _:
                kind = "int" if INT32.holds(number) else "long"
                return _Word(Int(_type(kind), int(number)), kind)
            case bytes(data), _:
                return _Word(Table(ast.unparse(node).rpartition(".")[2], data), "ptr8")
            case _, ast.Name(name):
                var, kind = self.locals[name]
                return _Word(self.get(var), kind)
            case _, ast.Call():
                return self._call(node)[0]
            case _, ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
                return self._operate(op, self.word(left), self.word(right))
            case _, ast.UnaryOp(ast.Not(), operand):
                return _Word(self.negated(self.truth(operand)), "bool")
            case _, ast.UnaryOp(op, operand):  # ~x is -1 - x
                word = self.word(operand)
                start = Int(word.value.type, 0 if isinstance(op, ast.USub) else -1)
                return _Word(self.arith("sub", start, word.value, WRAPS), word.kind)
            case _, ast.Subscript(table, index):
                address = self.arith("add", self.word(table).value, self.word(index).value, WRAPS)
                return _Word(self.value(ops.ReadTable(), I32, address, bounds=Range(0, 0xFF)))
            case _, ast.IfExp(test, then, otherwise):
                return self._choose(self.truth(test), then, otherwise)
            case _, ast.BoolOp(op, [first, *rest]):
                is_or = isinstance(op, ast.Or)
                later = ast.UnaryOp(ast.Not(), ast.BoolOp(op, rest) if rest[1:] else rest[0])
                arms: list[ast.expr] = [ast.UnaryOp(ast.Not(), later), ast.Constant(is_or)]
                return self._choose(self.truth(first), *(arms[::-1] if is_or else arms))
        raise NotImplementedError(f"a kernel cannot have `{ast.unparse(node)}`")

    def _choose(self, condition: Value, *arms: ast.expr) -> _Word:
        choice = self.branch(condition)
        name = f"choice.{id(choice)}"
        for block, arm in zip(choice.blocks, arms, strict=True):
            with self.into(block):
                self.assign(name, self.word(arm))
        var, kind = self.locals.pop(name)
        var.name = "choice"
        return _Word(self.get(var), kind)

    def _operate(self, op: ast.AST, left: _Word, right: _Word) -> _Word:
        name = _SPELLINGS[type(op)]
        kind = "long" if right.kind == "long" else "int" if left.kind == "bool" else left.kind
        a, b = self.cast(left, kind).value, self.cast(right, kind).value
        if isinstance(op, ast.cmpop):
            is_unsigned = kind == "uint" and name not in ("eq", "ne")
            return _Word(self.compare("u" * is_unsigned + name, a, b), "bool")
        return _Word(
            self.arith("shr" if (name, kind) == ("sar", "uint") else name, a, b, WRAPS), kind
        )

    def _call(self, node: ast.Call) -> list[_Word]:
        if (name := ast.unparse(node.func)) in _CASTS:
            return [self.cast(self.word(node.args[0]), name)]
        callee = self._constant(node.func)
        notes = [parameter.annotation for parameter in _definition(callee).args.args]
        given, detail = node.args, None
        is_primitive = getattr(callee, "is_primitive", False)
        if is_primitive and notes and getattr(notes[0], "id", "") == "Detail":
            detail, given, notes = self._constant(given[0]), given[1:], notes[1:]
        wanted = [*map(_kind, notes), *["int"] * len(given)]
        values = [word.value for word in map(self.cast, list(map(self.word, given)), wanted)]
        op = ops.Primitive(callee, detail) if is_primitive else call_of(lowered(callee))
        made = _result_kinds(callee)
        op.results = [Temp(_type(kind)) for kind in made]
        return list(map(_Word, self.add(op, *values).results, made))


def _gives_up(block: ops.Block) -> bool:
    """Whether a block raises, or returns what one of the library's whole functions does."""
    match block[-2:]:
        case [*_, ops.Fail()]:
            return True
        case [ops.CallDirect(kernel), ops.Return()]:
            return bool(kernel.library_path)
    return False


def call_of(kernel: ops.Function) -> ops.CallDirect:
    """An operation that calls a kernel."""
    return ops.CallDirect(kernel, any(map(_is_felt, queries.walk(kernel.body))))


def _is_felt(op: ops.Op) -> bool:
    return isinstance(op, ops.Fail | ops.Primitive) or getattr(op, "has_side_effects", False)


@cache
def lowered(kernel: Kernel, constants: tuple[int | None, ...] = ()) -> ops.Function:
    """A kernel's IR, which no one may change. Each of `constants` takes a parameter's place."""
    node, code, given = _definition(kernel), _Lowerer(kernel), []
    for at, parameter in enumerate(node.args.args):
        kind, constant = _kind(parameter.annotation), (*constants[at : at + 1], None)[0]
        if constant is None:
            given.append(Temp(_type(kind)))
        value = given[-1] if constant is None else Int(_type(kind), constant)
        code.assign(parameter.arg, _Word(value, kind))
    code.statements(body_of(node))
    returns = list(map(_type, _result_kinds(kernel)))
    code.add(ops.Return(), *[Int(type, 0) for type in returns])
    module = kernel.__module__.split(".", 2)[2]  # such as "public.core" or "runtime.names"
    name = ".".join([module, node.name, *(str(c) for c in constants if c is not None)])
    return ops.Function(name, given, returns, code.block, library_path=_PUBLIC.get(kernel, ""))
