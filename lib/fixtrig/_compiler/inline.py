"""Expanding calls to the library, from its own source.

That source is viper already, so its operators mean what the machine's do, and only `uint` needs
following. A branch that raises, or whose line ends in `# rare`, becomes a call to the function.
"""

import ast
import inspect
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from fixtrig._compiler import arithmetic, forms, ir, library
from fixtrig._compiler.expand import expand
from fixtrig._compiler.ir import PREFIX, Assume, Call, Do, Expr, Op, Set, Var

_RESULT, _RARE = "<result>", "<rare>"


@cache
def _source(function: Callable[..., int]) -> tuple[list[str], list[ast.stmt]]:
    """A function's parameters, and its body as it is expanded."""
    lines = inspect.getsource(function).splitlines()
    definition = ast.parse("\n".join(lines)).body[0]
    assert isinstance(definition, ast.FunctionDef)
    for node in ast.walk(definition):
        if not isinstance(node, ast.If):
            continue
        line = node.lineno - 1
        for branch in (node.body, node.orelse):
            if branch:
                heading = lines[line : branch[0].lineno - 1]
                line = branch[-1].end_lineno or line
                marked = any(text.endswith("# rare") for text in heading)
                if marked or any(isinstance(statement, ast.Raise) for statement in branch):
                    branch[:] = [ast.Return(ast.Name(_RARE, ast.Load()))]
    names = [parameter.arg for parameter in definition.args.args]
    return names, expand(definition, {}, ast.Name(_RESULT, ast.Store()))


class Imports:
    """What one file's expansions need at its top: tables, and functions for the rare cases."""

    def __init__(self) -> None:
        self.tables: dict[bytes, str] = {}
        self.functions: dict[str, str] = {}

    def table(self, name: str, data: bytes) -> str:
        """The name of a table's copy."""
        return self.tables.setdefault(data, PREFIX + name.strip("_"))

    def function(self, path: str) -> str:
        """The name by which a function is imported."""
        return self.functions.setdefault(path, PREFIX + path.partition(".")[2].replace(".", "_"))


def inline(block: ir.Block, imports: Imports) -> ir.Block:
    """A function's body with every Call expanded, and the address of each table fetched first."""
    addresses: dict[str, Var] = {}

    def expanded(statements: ir.Block) -> ir.Block:
        code = ir.Writer()
        for statement in statements:
            if isinstance(statement, Call):
                _Expansion(code, statement, imports, addresses).write()
            else:
                for inner in ir.blocks(statement):
                    inner[:] = expanded(inner)
                code.add(statement)
        return code.block

    block = expanded(block)
    fetches: ir.Block = [
        Do("{} = int(ptr8({}))", [v], [name], ir.NOTHING) for name, v in addresses.items()
    ]
    return fetches + block


class _Expansion:
    def __init__(
        self, code: ir.Writer, call: Call, imports: Imports, addresses: dict[str, Var]
    ) -> None:
        self.code, self.imports, self.addresses = code, imports, addresses
        self.call = call._replace(
            arguments=[a if isinstance(a, int) else code.hold(a) for a in call.arguments]
        )
        self.locals = {_RESULT: call.var, "result": call.var}  # so that returning it is no copy
        self.unsigned: set[str] = set()
        self.globals: dict[str, Any] = {}
        self.rare_in_place = False

    def write(self, may_be_short: bool = True) -> None:
        var, path, given, ranges = self.call
        short = forms.choose(path, given, ranges) if may_be_short else None
        self.rare_in_place = bool(short) and path in forms.WITHOUT_CALLS
        function, arguments = short or (library.public(path).__wrapped__, given)
        self.globals = function.__globals__
        names, body = _source(function)
        self.locals.update(zip(names, map(self.code.hold, arguments), strict=True))
        self.block(body)
        self.code.add(Assume(var, library.result_range(path, ranges)))

    def block(self, statements: Sequence[Any]) -> None:
        code = self.code
        for node in statements:
            if isinstance(node, ast.If):
                self._choose(node.test, lambda part: self.block(part), node.body, node.orelse)
            elif isinstance(node, ast.While):
                with code.into([]) as body:
                    code.branch(self.condition(node.test)).otherwise.append(ir.BREAK)
                    self.block(node.body)
                code.add(ir.Loop(body, None, ir.FEW_ROUNDS if hasattr(node, "lineno") else 1))
            elif isinstance(node, (ast.Break, ast.Continue)):
                code.add(ir.BREAK if isinstance(node, ast.Break) else ir.CONTINUE)
            elif isinstance(node, ast.AugAssign):
                self._assign(node.target, ast.BinOp(node.target, node.op, node.value))
            elif not isinstance(node, ast.Pass):
                (target,) = node.targets
                self._assign(target, node.value)

    def _choose(
        self, test: ast.expr, write: Callable[[Any], None], then: Any, otherwise: Any
    ) -> None:
        choice = self.code.branch(self.condition(test))
        for block, part in ((choice.then, then), (choice.otherwise, otherwise)):
            with self.code.into(block):
                write(part)

    def _assign(self, target: Any, node: Any) -> None:
        if getattr(node, "id", "") == _RARE and self.rare_in_place:
            _Expansion(self.code, self.call, self.imports, self.addresses).write(False)
            return
        if getattr(node, "id", "") == _RARE:
            places = ", ".join(["{}"] * len(self.call.arguments))
            text = "{} = int(%s(%s))" % (self.imports.function(self.call.path), places)
            self.code.add(Do(text, [self.call.var], self.call.arguments, ir.RAISES))
            return
        targets, nodes = getattr(target, "elts", [target]), getattr(node, "elts", [node])
        values, signs = list(map(self.word, nodes)), list(map(self._is_unsigned, nodes))
        if nodes[1:]:
            values = list(map(self.code.hold, values))
        for name, value, unsigned in zip(targets, values, signs, strict=True):
            self.code.add(Set(self.locals.setdefault(name.id, Var()), value))
            if unsigned:
                self.unsigned.add(name.id)

    def _is_unsigned(self, node: Any) -> bool:
        """In viper, an operation has the type of its left operand."""
        if isinstance(node, ast.Call):
            return getattr(node.func, "id", "") == "uint"
        for field in ("left", "operand", "orelse"):
            if hasattr(node, field) and not isinstance(node, ast.Compare):
                return self._is_unsigned(getattr(node, field))
        return getattr(node, "id", "") in self.unsigned

    def condition(self, node: ast.expr) -> Expr:
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return ir.negation(self.condition(node.operand))
        if not isinstance(node, ast.BoolOp):
            return self.word(node)
        whole = self.condition(node.values[0])
        for part in node.values[1:]:
            whole = Op(
                "and" if isinstance(node.op, ast.And) else "or", whole, self.condition(part)
            )
        return whole

    def word(self, node: Any) -> Expr:
        if isinstance(node, ast.Constant):
            assert isinstance(node.value, int)
            return int(node.value)
        if isinstance(node, ast.Name):
            return self.locals.get(node.id) or self._constant(node.id)
        if isinstance(node, ast.Call):  # a cast
            assert getattr(node.func, "id", "") in ("int", "uint", "ptr8")
            return self.word(node.args[0])
        if isinstance(node, ast.Subscript):
            return Op("byte", self.word(node.value), self.word(node.slice))
        if isinstance(node, ast.UnaryOp):
            return arithmetic.unary(node.op, self.word(node.operand))
        if isinstance(node, ast.IfExp):
            result = Var()
            self._choose(
                node.test,
                lambda part: self.code.add(Set(result, self.word(part))),
                node.body,
                node.orelse,
            )
            return result
        sign = "u" if self._is_unsigned(node.left) else ""
        if isinstance(node, ast.Compare):
            (op,), (right,) = node.ops, node.comparators
            return arithmetic.compare(op, self.word(node.left), self.word(right), sign + "<")
        symbol = arithmetic.SYMBOLS[type(node.op)]
        return Op(
            sign + symbol if symbol == ">>" else symbol,
            self.word(node.left),
            self.word(node.right),
        )

    def _constant(self, name: str) -> Expr:
        value = self.globals[name]
        if isinstance(value, bytes):
            table = self.imports.table(name, value)
            return self.addresses.setdefault(table, Var(name.strip("_").lower()))
        return int(value)
