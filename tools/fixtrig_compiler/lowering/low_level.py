"""Compiling a low-level function: a kernel of the library, or a part of LLVM's runtime.

Both are written in one dialect of Python, in which each value is a machine word and nothing is
checked at run time. Code means what it does in Python, but for the rules under "Words". Anything
that is not listed here raises a `DialectError`, which names the function and the line.

Words
- A value has a `Kind`: `int`, `uint`, `ptr8`, `bool` or, in the runtime, `long`. Each parameter
  and result is annotated with one. `Pointer` and `bytes` mean `ptr8`, and an alias of int `int`.
- A local keeps the kind of its first value, and `a if c else b` has the kind of `a`.
- `int()`, `uint()`, `ptr8()` and `long()` are casts, which keep the low bits. Without one, a value
  only widens, from `bool` or to `long`. An argument or a result may also change from one kind of
  32 bits to another.
- As in viper, an operator has the kind of its left operand, and its result wraps. A bool counts
  as an int, and if either operand is a long then so is the result.
- The author promises that a shift's count is from 0 to under the width, that an index is within
  its table, that a divisor is not 0, and for `//` what `IntOperator.BOUNDED_DIV` asks.

Expressions
- Constants: literals, the module's names and their attributes, and arithmetic on those. An int
  is a `long` if it needs over 32 bits, and may not need over 64. Bytes are a table, as a `ptr8`.
- `+ - * << >> & | ^`, unary `+ - ~`, and `not`. `//` and `%` take only ints.
- One comparison at a time. A uint is compared with a uint, a long, or a constant from 0 up.
- `and` and `or` between bools, or between any words where only the truth of the result is used.
- `a if c else b`, and `pointer[index]`, which reads a byte.
- A call of a primitive or of another low-level function, with each argument by position, and no
  recursion. A keyword may only rename a local of the callee, which `kernels` explains.

Statements
- Assignment to a name or a tuple of names, and augmented assignment. A local must be set on every
  path to a read of it.
- `if`, `while` with no `else`, `break`, `pass`, a call, and `raise BuiltinError("constant")`.
- `return`, with a tuple for several results. If there are results, then every path ends in a
  `return`, a `raise`, an endless loop, or a call of a function that is annotated `NoReturn`.
"""

import ast
import builtins
import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from typing import NamedTuple

from fixtrig_compiler.analysis import library
from fixtrig_compiler.analysis.scopes import body_of
from fixtrig_compiler.errors import Failure
from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.ops import WRAPS
from fixtrig_compiler.ir.values import BITS, BOOL, I32, LIMITS, Int, Table, Temp, Value, Var
from fixtrig_compiler.lowering.low_level_source import (
    NOT_CONSTANT,
    DialectError,
    Kind,
    LowLevelFunction,
    Source,
    source_of,
)
from fixtrig_compiler.operators import IntOperator, Predicate
from fixtrig_compiler.ranges import INT32, INT64, Range

_LIBRARY_PATHS = {kernel: path for path, kernel in library.KERNELS.items()}
_CASTS = {kind.value: kind for kind in (Kind.INT, Kind.UINT, Kind.PTR8, Kind.LONG)}
_BYTE = Range(0, 0xFF)
_LOW_WORD = (1 << BITS[I32]) - 1
_OPERATORS: dict[type[ast.operator], IntOperator] = {
    ast.Add: IntOperator.ADD,
    ast.Sub: IntOperator.SUB,
    ast.Mult: IntOperator.MUL,
    ast.FloorDiv: IntOperator.BOUNDED_DIV,
    ast.Mod: IntOperator.MOD,
    ast.LShift: IntOperator.SHL,
    ast.RShift: IntOperator.SAR,
    ast.BitAnd: IntOperator.AND,
    ast.BitOr: IntOperator.OR,
    ast.BitXor: IntOperator.XOR,
}
_PREDICATES: dict[type[ast.cmpop], Predicate] = {
    ast.Eq: Predicate.EQ,
    ast.NotEq: Predicate.NE,
    ast.Lt: Predicate.LT,
    ast.LtE: Predicate.LE,
    ast.Gt: Predicate.GT,
    ast.GtE: Predicate.GE,
}
_UNSIGNED_PREDICATES = _PREDICATES | {
    ast.Lt: Predicate.ULT,
    ast.LtE: Predicate.ULE,
    ast.Gt: Predicate.UGT,
    ast.GtE: Predicate.UGE,
}

_Node = ast.stmt | ast.expr
# The functions that are being lowered now. A call of one of them is a recursion.
_in_progress: set[LowLevelFunction] = set()


class _Word(NamedTuple):
    """A value of the IR, with the kind that the dialect gives it."""

    value: Value
    kind: Kind

    @property
    def is_also_a_uint(self) -> bool:
        """Whether its bits are known to stand for the same number if they are read as a uint."""
        if self.kind is Kind.INT:
            return isinstance(self.value, Int) and self.value.value >= 0
        return self.kind in (Kind.UINT, Kind.BOOL)


class _Local(NamedTuple):
    """A variable of the IR, with the kind of its first value."""

    var: Var
    kind: Kind


@dataclass
class _OpenLoop:
    """A loop that is being lowered, and the locals that are set at each of its exits so far."""

    op: ops.Loop
    exits: list[frozenset[str] | None] = field(default_factory=list)


def _joined(paths: list[frozenset[str] | None]) -> frozenset[str] | None:
    """The locals that are set where some paths meet. None stands for a path that is not taken."""
    taken = [names for names in paths if names is not None]
    return frozenset.intersection(*taken) if taken else None


class _Lowerer:
    """Builds the IR of the function in `source`, and checks as it goes that the dialect has it."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._code = Builder([])
        self._locals: dict[str, _Local] = {}
        self._loops: list[_OpenLoop] = []
        # The locals that are set on every path to this point, or None if no path comes here.
        self._assigned: frozenset[str] | None = frozenset()

    def parameters(self, constants: tuple[int | None, ...]) -> list[Temp]:
        """Set each parameter's local, and return the parameters that no constant replaces."""
        node, kinds = self._source.node, self._source.signature.parameters
        if len(constants) > len(kinds):
            raise self._source.error(node, "there are more constants than parameters")
        constant_of = dict(zip(kinds, constants, strict=False))
        remaining = []
        for name, kind in kinds.items():
            constant = constant_of.get(name)
            if constant is None:
                parameter = Temp(kind.type)
                remaining.append(parameter)
                self._assign(node, name, _Word(parameter, kind))
            elif LIMITS[kind.type].holds(constant):
                self._assign(node, name, _Word(Int(kind.type, constant), kind))
            else:
                raise self._source.error(node, f"the constant {constant} does not fit `{name}`")
        return remaining

    def body(self) -> ops.Block:
        """Lower the function's statements, and return their block."""
        node, signature = self._source.node, self._source.signature
        self._statements(body_of(node))
        if self._assigned is not None and (signature.results or signature.never_returns):
            raise self._source.error(node.body[-1], "a path ends with no `return` or `raise`")
        # The IR needs a jump here even if no path comes to it, and then any results will do.
        self._code.add(ops.Return(), *[Int(kind.type, 0) for kind in signature.results])
        return self._code.block

    def _unsupported(self, node: _Node) -> DialectError:
        first_line = ast.unparse(node).splitlines()[0]
        return self._source.error(node, f"the dialect does not have `{first_line}`")

    # Conversions

    def _cast(self, word: _Word, kind: Kind) -> Value:
        """A word's low bits as any kind but bool, or a bool as itself."""
        value = self._code.convert(word.value, kind.type, WRAPS)
        if kind is Kind.LONG and word.kind in (Kind.UINT, Kind.PTR8):
            return self._code.arith(IntOperator.AND, value, _LOW_WORD)
        return value

    def _passed(self, node: _Node, word: _Word, kind: Kind) -> Value:
        """A word as an argument or a result of some kind, which must have as many bits."""
        if BITS[word.kind.type] > BITS[kind.type]:
            reason = f"{word.kind.value} does not fit {kind.value}; use a cast or a comparison"
            raise self._source.error(node, reason)
        return self._cast(word, kind)

    def _store(self, node: _Node, local: _Local, word: _Word) -> None:
        """Assign to a variable, whose kind must give the word's bits the same meaning."""
        is_reinterpreted = word.kind is not local.kind and word.kind.type is local.kind.type
        if is_reinterpreted and not (local.kind is Kind.UINT and word.is_also_a_uint):
            reason = f"this was first {local.kind.value}, and is now {word.kind.value}; use a cast"
            raise self._source.error(node, reason)
        self._code.set(local.var, self._passed(node, word, local.kind))

    # Statements

    def _statements(self, nodes: list[ast.stmt]) -> None:
        for node in nodes:
            self._statement(node)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign([ast.Name(name)], value):
                self._assign(node, name, self._word(value))
            case ast.Assign([ast.Tuple(targets)], value) if len(targets) > 1:
                self._unpack(node, targets, value)
            case ast.AugAssign(ast.Name(name) as target, operator, value):
                self._assign(node, name, self._binary(node, operator, target, value))
            case ast.Expr(ast.Call() as call):
                self._call(call)
            case ast.If():
                self._if(node)
            case ast.While():
                self._while(node)
            case ast.Break():
                loop = self._loops[-1]
                loop.exits.append(self._assigned)
                self._jump(ops.Break(loop.op.label))
            case ast.Return():
                self._return(node)
            case ast.Raise(ast.Call(ast.Name(exception), [message], []), None):
                self._raise(node, exception, message)
            case ast.Pass():
                pass
            case _:
                raise self._unsupported(node)

    def _assign(self, node: _Node, name: str, word: _Word) -> None:
        if name not in self._locals:
            self._locals[name] = _Local(Var(name, word.kind.type, may_wrap=True), word.kind)
        self._store(node, self._locals[name], word)
        if self._assigned is not None:
            self._assigned |= {name}

    def _unpack(self, node: ast.stmt, targets: list[ast.expr], value: ast.expr) -> None:
        for target, word in zip(targets, self._words(value, len(targets)), strict=True):
            if not isinstance(target, ast.Name):
                raise self._unsupported(node)
            self._assign(node, target.id, word)

    def _if(self, node: ast.If) -> None:
        branch = self._code.branch(self._truth(node.test))
        before = self._assigned
        after = []
        for block, statements in ((branch.then, node.body), (branch.otherwise, node.orelse)):
            self._assigned = before
            with self._code.into(block):
                self._statements(statements)
            after.append(self._assigned)
        self._assigned = _joined(after)
        branch.rare = _is_slow_path(branch.then)

    def _while(self, node: ast.While) -> None:
        if node.orelse:
            raise self._source.error(node, "the dialect does not have `while ... else`")
        loop = _OpenLoop(self._code.add(ops.Loop()))
        self._loops.append(loop)
        with self._code.into(loop.op.body):
            self._code.leave_if(self._code.negated(self._truth(node.test)), loop.op)
            is_endless = self._source.constant(node.test) is True
            if not is_endless:
                loop.exits.append(self._assigned)
            self._statements(node.body)
        self._loops.pop()
        self._assigned = _joined(loop.exits)

    def _jump(self, op: ops.Jump, *args: Value) -> None:
        self._code.add(op, *args)
        self._assigned = None

    def _return(self, node: ast.Return) -> None:
        signature = self._source.signature
        if signature.never_returns:
            raise self._source.error(node, "a `NoReturn` function cannot return")
        if node.value is not None and self._source.constant(node.value) is not None:
            words = self._words(node.value, len(signature.results))
        elif signature.results:
            raise self._source.error(node, "this `return` needs a value")
        else:
            words = []
        pairs = zip(words, signature.results, strict=True)
        self._jump(ops.Return(), *[self._passed(node, word, kind) for word, kind in pairs])

    def _raise(self, node: ast.Raise, exception: str, message: ast.expr) -> None:
        text = self._source.constant(message)
        if exception not in vars(builtins) or not isinstance(text, str):
            raise self._source.error(node, "`raise` takes a builtin with a constant message")
        self._jump(ops.Fail(Failure(exception, text)))

    # Expressions

    def _truth(self, node: ast.expr) -> Value:
        """An expression of which only the truth is used, as a bool."""
        if isinstance(node, ast.BoolOp):
            return self._short_circuit(node, node.values, self._truth)
        word = self._word(node)
        if word.kind is Kind.BOOL:
            return word.value
        return self._code.compare(Predicate.NE, word.value, 0)

    def _bool_operand(self, node: ast.expr) -> Value:
        """An operand of an `and` or an `or` whose value is used."""
        word = self._word(node)
        if word.kind is not Kind.BOOL:
            reason = f"`and` and `or` give a value only for bools; compare `{ast.unparse(node)}`"
            raise self._source.error(node, reason)
        return word.value

    def _words(self, node: ast.expr, count: int) -> list[_Word]:
        """The values of a tuple, a call or a single expression, which must be `count` in all."""
        if isinstance(node, ast.Tuple) and len(node.elts) > 1:
            words = [self._word(item) for item in node.elts]
        elif isinstance(node, ast.Call):
            words = self._call(node)
        else:
            words = [self._word(node)]
        if len(words) != count:
            reason = f"`{ast.unparse(node)}` has the wrong number of values"
            raise self._source.error(node, f"{reason}: {len(words)}, not {count}")
        return words

    def _word(self, node: ast.expr) -> _Word:
        """An expression that has one value."""
        constant = self._source.constant(node)
        if constant is not NOT_CONSTANT:
            return self._constant(node, constant)
        match node:
            case ast.Name():
                return self._read(node)
            case ast.Call():
                return self._words(node, 1)[0]
            case ast.BinOp(left, operator, right):
                return self._binary(node, operator, left, right)
            case ast.Compare(left, [comparison], [right]) if type(comparison) in _PREDICATES:
                return self._compare(node, comparison, self._number(left), self._number(right))
            case ast.UnaryOp():
                return self._unary(node)
            case ast.Subscript():
                return self._table_item(node)
            case ast.IfExp(test, then, otherwise):
                arms = partial(self._word, then), partial(self._word, otherwise)
                return self._choose(node, self._truth(test), *arms)
            case ast.BoolOp(_, operands):
                return _Word(self._short_circuit(node, operands, self._bool_operand), Kind.BOOL)
        raise self._unsupported(node)

    def _number(self, node: ast.expr) -> _Word:
        """An operand of an operator."""
        word = self._word(node)
        if word.kind is Kind.PTR8:
            raise self._source.error(node, "a ptr8 is no number; cast it to uint")
        return word

    def _constant(self, node: ast.expr, constant: object) -> _Word:
        match constant:
            case bool():
                return _Word(Int(BOOL, int(constant)), Kind.BOOL)
            case int() if INT64.holds(constant):
                kind = Kind.INT if INT32.holds(constant) else Kind.LONG
                return _Word(Int(kind.type, int(constant)), kind)
            case bytes() if isinstance(node, ast.Name):
                return _Word(Table(node.id, constant), Kind.PTR8)
            case bytes() if isinstance(node, ast.Attribute):
                return _Word(Table(node.attr, constant), Kind.PTR8)
        reason = f"`{ast.unparse(node)}` is neither an int that fits 64 bits nor a named table"
        raise self._source.error(node, reason)

    def _read(self, node: ast.Name) -> _Word:
        may_be_unset = self._assigned is not None and node.id not in self._assigned
        if may_be_unset or node.id not in self._locals:
            raise self._source.error(node, f"`{node.id}` may be read before it is set")
        local = self._locals[node.id]
        return _Word(self._code.get(local.var), local.kind)

    def _table_item(self, node: ast.Subscript) -> _Word:
        table, index = self._word(node.value), self._number(node.slice)
        if table.kind is not Kind.PTR8:
            raise self._source.error(node, "only a ptr8 has items")
        if isinstance(index.value, Int) and index.value.value < 0:
            raise self._source.error(node, "a ptr8 has no end for an index to count from")
        offset = self._passed(node, index, Kind.INT)
        address = self._code.arith(IntOperator.ADD, table.value, offset, WRAPS)
        return _Word(self._code.value(ops.ReadTable(), I32, address, bounds=_BYTE), Kind.INT)

    def _unary(self, node: ast.UnaryOp) -> _Word:
        if isinstance(node.op, ast.Not):
            return _Word(self._code.negated(self._truth(node.operand)), Kind.BOOL)
        operand = self._number(node.operand)
        kind = _result_kind(operand.kind, operand.kind)
        value = self._cast(operand, kind)
        if isinstance(node.op, ast.USub):
            value = self._code.arith(IntOperator.SUB, Int(kind.type, 0), value, WRAPS)
        elif isinstance(node.op, ast.Invert):  # ~x is -1 - x
            value = self._code.arith(IntOperator.SUB, Int(kind.type, -1), value, WRAPS)
        return _Word(value, kind)

    def _binary(self, node: _Node, symbol: ast.operator, first: ast.expr, last: ast.expr) -> _Word:
        if type(symbol) not in _OPERATORS:
            raise self._unsupported(node)
        operator = _OPERATORS[type(symbol)]
        left, right = self._number(first), self._number(last)
        kind = _result_kind(left.kind, right.kind)
        constant = right.value.value if isinstance(right.value, Int) else None
        if operator in (IntOperator.BOUNDED_DIV, IntOperator.MOD):
            if kind is not Kind.INT or right.kind is Kind.UINT:
                raise self._source.error(node, "`//` and `%` take only ints")
            if constant == 0:
                raise self._source.error(node, "this divides by zero")
        if operator in (IntOperator.SHL, IntOperator.SAR):
            if constant is not None and constant not in range(BITS[kind.type]):
                raise self._source.error(node, f"{kind.value} cannot be shifted by {constant}")
            if operator is IntOperator.SAR and kind is Kind.UINT:
                operator = IntOperator.SHR
        a, b = self._cast(left, kind), self._cast(right, kind)
        return _Word(self._code.arith(operator, a, b, WRAPS), kind)

    def _compare(self, node: ast.expr, symbol: ast.cmpop, left: _Word, right: _Word) -> _Word:
        kind = _result_kind(left.kind, right.kind)
        predicates = _PREDICATES
        if kind is not Kind.LONG and Kind.UINT in (left.kind, right.kind):
            if not (left.is_also_a_uint and right.is_also_a_uint):
                raise self._source.error(node, "this compares an int with a uint; cast one")
            predicates = _UNSIGNED_PREDICATES
        a, b = self._cast(left, kind), self._cast(right, kind)
        return _Word(self._code.compare(predicates[type(symbol)], a, b), Kind.BOOL)

    def _choose(
        self,
        node: ast.expr,
        condition: Value,
        then: Callable[[], _Word],
        otherwise: Callable[[], _Word],
    ) -> _Word:
        """The value of one of two arms. Each is a function that lowers its own expression."""
        branch = self._code.branch(condition)
        with self._code.into(branch.then):
            word = then()
            result = _Local(Var("choice", word.kind.type, may_wrap=True), word.kind)
            self._store(node, result, word)
        with self._code.into(branch.otherwise):
            self._store(node, result, otherwise())
        return _Word(self._code.get(result.var), result.kind)

    def _short_circuit(
        self, node: ast.BoolOp, operands: list[ast.expr], lower: Callable[[ast.expr], Value]
    ) -> Value:
        """The `and` or the `or` of some operands, each of which `lower` turns into a bool."""
        first, *rest = operands
        if not rest:
            return lower(first)
        is_or = isinstance(node.op, ast.Or)

        def decided() -> _Word:
            return _Word(Int(BOOL, int(is_or)), Kind.BOOL)

        def undecided() -> _Word:
            return _Word(self._short_circuit(node, rest, lower), Kind.BOOL)

        if is_or:
            return self._choose(node, lower(first), decided, undecided).value
        return self._choose(node, lower(first), undecided, decided).value

    # Calls

    def _call(self, node: ast.Call) -> list[_Word]:
        """A cast or a call, and all of its results."""
        name = ast.unparse(node.func)
        if name in _CASTS and name not in self._source.local_names:
            if len(node.args) != 1 or node.keywords:
                raise self._source.error(node, f"`{name}` takes one argument")
            kind = _CASTS[name]
            return [_Word(self._cast(self._word(node.args[0]), kind), kind)]
        function = self._source.constant(node.func)
        if not inspect.isfunction(function):
            raise self._source.error(node, f"`{name}` is no low-level function")
        if function in _in_progress:
            raise self._source.error(node, f"the call of `{name}` is a recursion")
        callee = source_of(function)
        self._check_keywords(node, callee)
        detail, values = self._arguments(node, callee)
        op = ops.Primitive(function, detail) if callee.is_primitive else call_of(lowered(function))
        kinds = callee.signature.results
        op.results = [Temp(kind.type) for kind in kinds]
        self._code.add(op, *values)
        if callee.signature.never_returns:
            self._assigned = None
        return [_Word(result, kind) for result, kind in zip(op.results, kinds, strict=True)]

    def _check_keywords(self, node: ast.Call, callee: Source) -> None:
        """A keyword that renames a local matters only to `make generate`. No other is taken."""
        renamable = callee.local_names - {each.arg for each in callee.node.args.args}
        for keyword in node.keywords:
            is_renaming = keyword.arg in renamable and isinstance(keyword.value, ast.Name)
            if callee.is_primitive or not is_renaming:
                reason = f"`{ast.unparse(keyword)}` renames no local; pass arguments by position"
                raise self._source.error(node, reason)

    def _arguments(self, node: ast.Call, callee: Source) -> tuple[object, list[Value]]:
        """A call's constant detail, or None if the callee takes none, and its other arguments."""
        signature = callee.signature
        arguments = list(node.args)
        detail = None
        if signature.takes_detail:
            detail = self._source.constant(arguments.pop(0)) if arguments else NOT_CONSTANT
            if detail is NOT_CONSTANT:
                raise self._source.error(node, "the first argument must be a constant")
        kinds = list(signature.parameters.values())
        while signature.variadic and len(kinds) < len(arguments):
            kinds.append(signature.variadic)
        if len(arguments) != len(kinds):
            reason = f"`{callee.node.name}` has the wrong number of arguments"
            raise self._source.error(node, f"{reason}: {len(arguments)}, not {len(kinds)}")
        words = [self._word(argument) for argument in arguments]
        pairs = zip(words, kinds, strict=True)
        return detail, [self._passed(node, word, kind) for word, kind in pairs]


def _result_kind(left: Kind, right: Kind) -> Kind:
    """The kind in which an operator works, for operands of these kinds."""
    if right is Kind.LONG:
        return Kind.LONG
    return Kind.INT if left is Kind.BOOL else left


def _is_slow_path(block: ops.Block) -> bool:
    """Whether a block raises, or returns what one of the library's public functions does."""
    match block:
        case [*_, ops.Fail()]:
            return True
        case [*_, ops.CallDirect(callee), ops.Return()]:
            return bool(callee.library_path)
    return False


def _has_side_effects(op: ops.Op) -> bool:
    """Whether an operation of a low-level function does anything that its caller could see."""
    if isinstance(op, ops.CallDirect):
        return op.has_side_effects
    return isinstance(op, ops.Fail | ops.Primitive)


def call_of(callee: ops.Function) -> ops.CallDirect:
    """An operation that calls a function which `lowered` gave. It has no arguments yet."""
    return ops.CallDirect(callee, any(map(_has_side_effects, queries.walk(callee.body))))


@cache
def lowered(function: LowLevelFunction, constants: tuple[int | None, ...] = ()) -> ops.Function:
    """The IR of a low-level function. It is shared, so no one may change it.

    Each of `constants` replaces the parameter at the same position, unless it is None.
    """
    source = source_of(function)
    lowerer = _Lowerer(source)
    parameters = lowerer.parameters(constants)
    _in_progress.add(function)
    try:
        body = lowerer.body()
    finally:
        _in_progress.discard(function)
    module = function.__module__.split(".", 2)[-1]  # such as "public.core" or "runtime.names"
    suffixes = [str(constant) for constant in constants if constant is not None]
    return ops.Function(
        name=".".join([module, source.node.name, *suffixes]),
        parameters=parameters,
        returns=[kind.type for kind in source.signature.results],
        body=body,
        library_path=_LIBRARY_PATHS.get(function, ""),
    )
