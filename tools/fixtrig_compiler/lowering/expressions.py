"""Expressions, but for calls and arithmetic."""

import ast
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

from fixtrig_compiler import errors
from fixtrig_compiler.analysis import kinds
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.ops import WRAPS
from fixtrig_compiler.ir.values import (
    BOOL,
    I32,
    I64,
    NONE,
    OBJECT,
    Buffer,
    Int,
    Literal,
    Temp,
    Type,
    Value,
    Var,
    literal,
)
from fixtrig_compiler.lowering.frame import type_of
from fixtrig_compiler.lowering.integers import Integers
from fixtrig_compiler.ranges import INT32

GLOBALS = Literal("globals()")
# What the IR calls each comparison of integers, and how Python spells each operator.
_PREDICATES = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge", ast.Eq: "eq"}
SPELLINGS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**"},
    **{ast.LShift: "<<", ast.RShift: ">>", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
    **{ast.In: "in", ast.NotIn: "in"},
}
_LONGEST_WRITTEN_OUT = 8  # `x in (1, 2)` is a chain of comparisons, up to this many
_MOST_ON_THE_STACK = 12  # items of a display
Step = Callable[[], Value]


class Expressions(Integers):
    """Has a method for each sort of expression."""

    def expression(self, node: ast.expr) -> Value:
        wanted = type_of(self.function.kinds[node])
        if node in self.function.constants:
            constant = self.function.constants[node]
            return literal(constant) if wanted is OBJECT else Int(wanted, int(constant))
        outer, self.line = self.line, node.lineno
        value = self.convert(getattr(self, f"_of_{type(node).__name__}")(node), wanted)
        self.line = outer
        return value

    def objects(self, nodes: Sequence[ast.expr]) -> list[Value]:
        """The values of some expressions, as objects."""
        return [self.boxed(self.expression(node)) for node in nodes]

    def call_method(self, owner: Value, name: str, arguments: Callable[[], list[Value]]) -> Value:
        """The method is fetched before its arguments are worked out."""
        method = self.add(ops.GetMethod(name, results=[Temp(OBJECT), Temp(OBJECT)]), owner)
        return self.value(ops.CallMethod(), OBJECT, *method.results, *arguments())

    def _of_Name(self, node: ast.Name) -> Value:
        if node.id in self.function.places:
            return self.read(node.id)
        return self.value(ops.GetGlobal(node.id), OBJECT)

    def _of_Attribute(self, node: ast.Attribute) -> Value:
        return self.value(ops.GetAttr(node.attr), OBJECT, *self.objects([node.value]))

    def _of_BinOp(self, node: ast.BinOp) -> Value:
        if node not in self.function.on_objects:
            return self.arithmetic(node, None)
        operator = ops.BinaryOp(SPELLINGS[type(node.op)])
        return self.value(operator, OBJECT, *self.objects([node.left, node.right]))

    def _of_UnaryOp(self, node: ast.UnaryOp) -> Value:
        is_not = isinstance(node.op, ast.Not)
        return (
            self.negated(self.condition(node.operand)) if is_not else self.arithmetic(node, None)
        )

    # Items

    def key(self, node: ast.expr) -> list[Value]:
        """A subscript's key, as `ops.Subscript` takes it."""
        if isinstance(node, ast.Slice):
            ends = (node.lower, node.upper, node.step)
            return [self.objects([end])[0] if end else NONE for end in ends]
        if isinstance(node, ast.Tuple) and any(isinstance(i, ast.Slice) for i in node.elts):
            raise errors.Refusal(node, "slices in a tuple", "do that in a plain function")
        key = self.expression(node)
        return [key if key.type is I32 else self.boxed(key)]

    def load(self, buffer: Buffer, index: Value, is_within: bool = False) -> Value:
        """An item of an annotated buffer."""
        items, index = buffer.kind.items, self.convert(index, I32)
        if items.within(INT32):
            return self.value(ops.Load(buffer, is_within), I32, index, bounds=items)
        bits = self.value(ops.Load(buffer, is_within), I32, index)
        return self.arith("and", self.convert(bits, I64), items.high)

    def store(self, buffer: Buffer, index: Value, item: Value) -> None:
        """Write an item of an annotated buffer."""
        index, item = self.convert(index, I32), self.convert(item, I64)
        low, high = buffer.kind.items
        outside = self.arith("or", self.compare("lt", item, low), self.compare("gt", item, high))
        self.fail_if(outside, errors.PAST_THE_ITEM)
        overflow = ops.NEVER if INT32.holds(high) else WRAPS
        self.add(ops.Store(buffer), index, self.convert(item, I32, overflow))

    def _of_Subscript(self, node: ast.Subscript) -> Value:
        owner = self.objects([node.value])
        if name := self.function.buffer_indexed(node):
            return self.load(self.buffers[name], self.expression(node.slice))
        return self.value(
            ops.GetItem(self.function.hints.of(node.value)), OBJECT, *owner, *self.key(node.slice)
        )

    # Displays

    def _of_Tuple(self, node: ast.Tuple) -> Value:
        if len(node.elts) > _MOST_ON_THE_STACK:
            return self._by_bytecode(node.elts, lambda items: f"({', '.join(items)})")
        return self.value(ops.MakeTuple(), OBJECT, *self.objects(node.elts))

    def _of_List(self, node: ast.List) -> Value:
        if len(node.elts) > _MOST_ON_THE_STACK:
            return self._by_bytecode(node.elts, lambda items: f"[{', '.join(items)}]")
        return self.value(ops.MakeList(), OBJECT, *self.objects(node.elts))

    def _of_Set(self, node: ast.Set) -> Value:
        return self._by_bytecode(node.elts, lambda items: f"{{{', '.join(items)}}}")

    def _of_Dict(self, node: Any) -> Value:
        def display(items: list[str]) -> str:
            pairs = zip(items[1::2], items[::2], strict=True)
            return f"{{{', '.join(f'{key}: {value}' for key, value in pairs)}}}"

        # MicroPython works out each value before its key, and stores each pair at once.
        pairs = list(zip(node.values, node.keys, strict=True))
        if all(key in self.function.constants for key in node.keys):
            return self._by_bytecode([part for pair in pairs for part in pair], display)
        of_that_size = Literal(f"lambda: {display([repr('')] * 2 * len(pairs))}")
        made = self.value(ops.Call(), OBJECT, of_that_size)
        self.add(ops.DelItem(), made, literal(""))
        for pair in pairs:
            value, key = self.objects(pair)
            self.add(ops.SetItem(), made, key, value)
        return made

    def _by_bytecode(self, items: list[ast.expr], display: Callable[[list[str]], str]) -> Value:
        """Have a lambda make a display, as the firmware sizes and orders it, and off the stack.

        `display` is given the source of each item, and gives the source of the whole.
        """
        constants = self.function.constants
        computed = [item for item in items if item not in constants]
        if len(computed) <= _MOST_ON_THE_STACK:
            sources = {item: f"v{at}" for at, item in enumerate(computed)}
            names, given = ", ".join(sources.values()), self.objects(computed)
        else:
            sources = {item: f"v[{at}]" for at, item in enumerate(computed)}
            names, given = "v", [self._gathered(computed)]
        texts = [sources.get(item) or literal(constants[item]).source for item in items]
        return self.value(ops.Call(), OBJECT, Literal(f"lambda {names}: {display(texts)}"), *given)

    def _gathered(self, nodes: list[ast.expr]) -> Value:
        """A list of the values of some expressions, which never has many on the stack at once."""
        one = self.value(ops.MakeList(), OBJECT, NONE)
        made = self.value(ops.BinaryOp("*"), OBJECT, one, literal(len(nodes)))
        for at, node in enumerate(nodes):
            self.add(ops.SetItem(), made, Int(I32, at), *self.objects([node]))
        return made

    def _of_JoinedStr(self, node: ast.JoinedStr) -> Value:
        """As MicroPython does it, with str.format."""
        fields: list[ast.expr] = []

        def template(part: Any) -> str:
            if isinstance(part, ast.JoinedStr):
                return "".join(map(template, part.values))
            if isinstance(part, ast.Constant):
                return str(part.value).replace("{", "{{").replace("}", "}}")
            fields.append(part.value)
            conversion = f"!{chr(part.conversion)}" if part.conversion > 0 else ""
            specification = f":{template(part.format_spec)}" if part.format_spec else ""
            return f"{{{conversion}{specification}}}"

        return self.call_method(literal(template(node)), "format", lambda: self.objects(fields))

    # Choices and conditions

    def _choose(self, condition: Value, wanted: Type, then: Step, otherwise: Step) -> Value:
        result, choice = Var("choice", wanted), self.branch(condition)
        for arm, step in ((choice.then, then), (choice.otherwise, otherwise)):
            with self.into(arm):
                self.set(result, self.convert(step(), wanted))
        return self.get(result)

    def _of_IfExp(self, node: ast.IfExp) -> Value:
        arms = (lambda: self.expression(node.body)), (lambda: self.expression(node.orelse))
        return self._choose(self.condition(node.test), type_of(self.function.kinds[node]), *arms)

    def _short_circuit(self, steps: list[Step], stops_at: bool, wanted: Type) -> Value:
        """The first value whose truth is `stops_at`, or else the last."""
        if len(steps) == 1:
            return steps[0]()
        result, scope = Var("choice", wanted), self.add(ops.Scope())
        with self.into(scope.body):
            for step in steps:
                self.set(result, self.convert(value := step(), wanted))
                if step is not steps[-1]:
                    truth = self.truth(value)
                    self.leave_if(truth if stops_at else self.negated(truth), scope)
        return self.get(result)

    def _of_BoolOp(self, node: ast.BoolOp, as_condition: bool = False) -> Value:
        lower = self.condition if as_condition else self.expression
        steps: list[Step] = [partial(lower, value) for value in node.values]
        wanted = BOOL if as_condition else type_of(self.function.kinds[node])
        return self._short_circuit(steps, isinstance(node.op, ast.Or), wanted)

    def _of_Compare(self, node: ast.Compare, as_condition: bool = False) -> Value:
        wanted = BOOL if as_condition else type_of(self.function.kinds[node])
        nodes, values = [node.left, *node.comparators], [self.expression(node.left)]

        def link(at: int) -> Value:
            values.append(self.expression(nodes[at + 1]))
            op, (a, b) = node.ops[at], values[-2:]
            if self.function.compares_words(nodes[at], op, nodes[at + 1]):
                a, b = self.integer(a), self.integer(b)
                return self.compare(_PREDICATES.get(type(op), "ne"), a, b)
            if isinstance(op, ast.Is | ast.IsNot):
                found = self.value(ops.Is(), BOOL, self.boxed(a), self.boxed(b))
            elif isinstance(op, ast.In | ast.NotIn):
                found = self._contains(nodes[at + 1], a, b)
            else:
                operator = ops.BinaryOp(SPELLINGS[type(op)])
                return self.value(operator, wanted, self.boxed(a), self.boxed(b))
            return self.negated(found) if isinstance(op, ast.IsNot | ast.NotIn) else found

        steps: list[Step] = [partial(link, at) for at in range(len(node.ops))]
        return self._short_circuit(steps, False, wanted)

    def _contains(self, node: ast.expr, item: Value, container: Value) -> Value:
        choices = self.function.constants[node]
        is_short = isinstance(choices, tuple) and 0 < len(choices) <= _LONGEST_WRITTEN_OUT
        if item.type is I32 and is_short and {*map(kinds.of_constant, choices)} == {kinds.INT}:
            tests = [self.compare("eq", item, choice) for choice in choices]
            return reduce(partial(self.arith, "or"), tests)
        return self.value(ops.BinaryOp("in"), BOOL, self.boxed(item), self.boxed(container))

    def condition(self, node: ast.expr) -> Value:
        """An expression's truth, with no operand asked for its own twice."""
        if node in self.function.constants:
            return Int(BOOL, int(bool(self.function.constants[node])))
        if isinstance(node, ast.IfExp):
            arms = (lambda: self.condition(node.body)), (lambda: self.condition(node.orelse))
            return self._choose(self.condition(node.test), BOOL, *arms)
        if not isinstance(node, ast.BoolOp | ast.Compare):
            return self.truth(self.expression(node))
        outer, self.line = self.line, node.lineno
        value: Value = getattr(self, f"_of_{type(node).__name__}")(node, as_condition=True)
        self.line = outer
        return value
