"""The user's expressions, as statements of ir.py that keep Python's order and laziness."""

import ast
from collections.abc import Callable
from typing import Any

from fixtrig._compiler import arithmetic, buffers, ir
from fixtrig._compiler.arithmetic import SYMBOLS
from fixtrig._compiler.ir import PREFIX, Call, Do, Expr, Op, Set, Var, negation
from fixtrig._compiler.kinds import BOOL, OBJECT, Function, is_word
from fixtrig._compiler.subset import ALIASED_CASTS
from fixtrig._compiler.values import Buffer, Converter, Value, variable, word_value


class Expressions:
    """Lowers the expressions of one function, or of one expansion of a helper."""

    def __init__(self, function: Function, code: Converter) -> None:
        self.function, self.code = function, code
        self.variables = {name: variable(name) for name in sorted(function.locals)}
        self.buffers: dict[str, Buffer] = {
            name: buffers.new(kind, name, self.variables[name].object)
            for name, kind in function.buffers.items()
        }

    def expand_helper(self, helper: Function, call: ast.Call) -> list[Value]:
        """The results of a helper. It has statements, so statements.py supplies this."""
        raise NotImplementedError

    def value(self, node: ast.expr) -> Value:
        """Work an expression out."""
        if node in self.function.constants:
            return self.constant(self.function.constants[node], self.function.kinds[node])
        value: Value = getattr(self, "_" + type(node).__name__)(node)
        return value

    def constant(self, value: Any, kind: int = OBJECT) -> Value:
        """A literal."""
        if is_word(kind):
            return word_value(int(value), kind)
        if isinstance(value, int):
            # The literal alone would be an object on a board, but a word on a 64-bit port.
            boxed = self.code.result("%sint(%s)" % (PREFIX, hex(value)), [], ir.NOTHING)
            return boxed._replace(word=value, has_word=1)
        # To viper, None is no object.
        return self.code.object_value(PREFIX + "none" if value is None else ascii(value))

    def operand(self, node: ast.expr) -> Value:
        """The same as `value`, for what will be used as a word: a global's can be kept."""
        if name := self.function.steady_global(node):
            return word_value(self.code.global_word(name))
        return self.value(node)

    def words(self, *nodes: ast.expr) -> list[Expr]:
        """Operands. All are worked out before any is found not to be an int."""
        return [self.code.word(value) for value in [self.operand(node) for node in nodes]]

    def object(self, node: ast.expr) -> Expr:
        """An expression as an object."""
        return self.code.object(self.value(node))

    def condition(self, node: ast.expr) -> Expr:
        """A word that is 0 if an expression is false. Each object is asked only once."""
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return negation(self.condition(node.operand))
        if isinstance(node, ast.BoolOp):
            symbol = "and" if isinstance(node.op, ast.And) else "or"
            whole = self.condition(node.values[0])
            for part in node.values[1:]:
                with self.code.into([]) as steps:
                    test = self.condition(part)
                whole = self._lazily(symbol, whole, steps, test)
            return whole
        if isinstance(node, ast.Compare):
            whole, left = 1, None
            for at in range(len(node.ops)):
                with self.code.into([]) as steps:
                    link, left = self._link(node, at, left)
                    test = self.code.truth(link)
                whole = self._lazily("and", whole, steps, test)
            return whole
        return self.code.truth(self.value(node))

    def _lazily(self, symbol: str, first: Expr, steps: ir.Block, second: Expr) -> Expr:
        """`first and second`, or the same with `or`, where the second needs some steps."""
        if first == 1 and symbol == "and":
            self.code.add(*steps)
            return second
        if not steps:
            return Op(symbol, first, second)
        result = self.code.hold(int(symbol == "or"))
        with self.code.into(self.code.branch(first if symbol == "and" else negation(first)).then):
            self.code.add(*steps)
            self.code.add(Set(result, self._flag(second)))
        return result

    def _flag(self, condition: Expr) -> Expr:
        """A condition as a word that can be stored, which `and` and `or` cannot."""
        inner = condition
        while isinstance(inner, Op) and inner.op == "==":
            inner = inner.left
        if not (isinstance(inner, Op) and inner.op in ("and", "or")):
            return condition
        flag = self.code.hold(0)
        self.code.branch(condition).then.append(Set(flag, 1))
        return flag

    def _first_deciding(
        self, node: ast.expr, parts: list[Callable[[], Value]], stops_on: bool
    ) -> Value:
        """The first of some values whose truth is `stops_on`, or else the last."""
        result, block = self.code.temporary(), self.code.block
        for part in parts:
            with self.code.into(block):
                value = part()
                self.code.store(result, value)
                if part is not parts[-1]:
                    choice = self.code.branch(self.code.truth(value))
                    block = choice.otherwise if stops_on else choice.then
        return result.value(self.function.kinds[node])

    def _BoolOp(self, node: ast.BoolOp) -> Value:
        parts: list[Any] = [lambda part=part: self.value(part) for part in node.values]
        return self._first_deciding(node, parts, isinstance(node.op, ast.Or))

    def _IfExp(self, node: ast.IfExp) -> Value:
        result = self.code.temporary()
        choice = self.code.branch(self.condition(node.test))
        for block, part in ((choice.then, node.body), (choice.otherwise, node.orelse)):
            with self.code.into(block):
                self.code.store(result, self.value(part))
        return result.value(self.function.kinds[node])

    def _link(self, node: ast.Compare, at: int, left: Value | None) -> tuple[Value, Value]:
        """One comparison of a chain, and its right side, which is the next one's left."""
        before, op, after = (
            ([node.left] + node.comparators)[at],
            node.ops[at],
            node.comparators[at],
        )
        on_words = self.function.compares_words(before, op, after)
        fetch = self.operand if on_words else self.value
        left = left or fetch(before)
        right = fetch(after) if after is node.comparators[-1] else self.value(after)
        if on_words:
            return word_value(
                arithmetic.compare(op, self.code.word(left), self.code.word(right)), BOOL
            ), right
        sides = [self.code.object(left), self.code.object(right)]
        effect = ir.NOTHING if isinstance(op, (ast.Is, ast.IsNot)) else ir.RUNS_METHODS
        return self.code.result("{} %s {}" % SYMBOLS[type(op)], sides, effect), right

    def _Compare(self, node: ast.Compare) -> Value:
        if self.function.kinds[node] == BOOL:
            return word_value(self._flag(self.condition(node)), BOOL)
        sides: list[Value | None] = [None]

        def link(at: int) -> Value:
            result, sides[0] = self._link(node, at, sides[0])
            return result

        parts: list[Any] = [lambda at=at: link(at) for at in range(len(node.ops))]
        return self._first_deciding(node, parts, False)

    def operation(
        self, node: ast.BinOp | ast.AugAssign, left: Value, right_node: ast.expr
    ) -> Value:
        """An operator, given its left operand."""
        if node not in self.function.on_objects:
            right = self.operand(right_node)
            word = arithmetic.binary(
                self.code, node.op, self.code.word(left), self.code.word(right)
            )
            return word_value(word, self.function.kinds[node])
        symbol, right = SYMBOLS[type(node.op)], self.value(right_node)
        sides = [self.code.object(left), self.code.object(right)]
        if isinstance(node, ast.BinOp):
            return self.code.result("{} %s {}" % symbol, sides, ir.RUNS_METHODS)
        result = Var(is_object=True)
        self.code.do("{0} = {1}; {0} %s= {2}" % symbol, [result], sides, ir.RUNS_METHODS)
        return self.code.object_value(result)

    def _BinOp(self, node: ast.BinOp) -> Value:
        fetch = self.value if node in self.function.on_objects else self.operand
        return self.operation(node, fetch(node.left), node.right)

    def _UnaryOp(self, node: ast.UnaryOp) -> Value:
        if isinstance(node.op, ast.Not):
            return word_value(self._flag(self.condition(node)), BOOL)
        return word_value(arithmetic.unary(node.op, *self.words(node.operand)))

    def _Name(self, node: ast.Name) -> Value:
        if node.id in self.variables:
            return self.variables[node.id].value(self.function.kinds[node])
        return self.code.result(
            PREFIX + node.id if node.id in ALIASED_CASTS else node.id, [], ir.RAISES
        )

    def _Attribute(self, node: ast.Attribute) -> Value:
        return self.code.result("{}." + node.attr, [self.object(node.value)], ir.RUNS_METHODS)

    def subscript(self, node: ast.expr) -> tuple[str, list[Value | Expr]]:
        """The text between a subscript's brackets, and its inputs."""
        if isinstance(node, ast.Slice):
            bounds = [node.lower, node.upper] + [node.step] * bool(node.step)
            values = [self.value(bound) if bound else self.constant(None) for bound in bounds]
            return ":".join(["{}"] * len(bounds)), list(map(self.code.object, values))
        if isinstance(node, ast.Tuple):
            parts = list(map(self.subscript, node.elts))
            return "".join(text + "," for text, _ in parts), [v for _, some in parts for v in some]
        return "{}", [self.value(node)]

    def _Subscript(self, node: ast.Subscript) -> Value:
        if name := self.function.buffer_indexed(node):
            (index,) = self.words(node.slice)
            return word_value(buffers.load(self.code, self.buffers[name], index))
        base: list[Value | Expr] = [self.object(node.value)]
        text, inputs = self.subscript(node.slice)
        return self.code.result("{}[%s]" % text, base + inputs, ir.RUNS_METHODS)

    def _Tuple(self, node: ast.Tuple | ast.List) -> Value:
        items = "{}, " * len(node.elts)
        text = "(%s)" % items if isinstance(node, ast.Tuple) else "[%s]" % items
        return self.code.result(text, list(map(self.value, node.elts)), ir.RAISES)

    _List = _Tuple

    def _Call(self, node: ast.Call) -> Value:
        callee = self.function.callees.get(node)
        if isinstance(callee, Function):
            return self.expand_helper(callee, node)[0]
        if callee == "builtins.len":
            return word_value(self._length(node.args[0]))
        if callee and callee.startswith("builtins."):
            name = callee.partition(".")[2]
            return word_value(arithmetic.builtin(self.code, name, self.words(*node.args)))
        if callee:
            result = Var()
            self.code.add(Call(result, callee, self.words(*node.args)))
            return word_value(result)
        # A method is not fetched ahead of its arguments, since that would allocate.
        head, method = node.func, ""
        if isinstance(node.func, ast.Attribute):
            head, method = node.func.value, "." + node.func.attr
        inputs: list[Value | Expr] = [self.object(head)]
        inputs += map(self.value, node.args + [keyword.value for keyword in node.keywords])
        places = ["{}"] * len(node.args) + ["%s={}" % keyword.arg for keyword in node.keywords]
        return self.code.result("{}%s(%s)" % (method, ", ".join(places)), inputs, ir.CALLS)

    def _length(self, node: ast.expr) -> Expr:
        if name := self.function.buffer_named(node):
            return buffers.length(self.code, self.buffers[name])
        length = Var()
        self.code.add_do(Do(ir.LENGTH, [length], [self.object(node)], ir.RUNS_METHODS))
        return length
