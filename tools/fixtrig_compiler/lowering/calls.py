"""Calls, the builtins that are expanded in place, and comprehensions."""

import ast
from collections.abc import Callable
from functools import partial, reduce

from fixtrig_compiler import errors
from fixtrig_compiler.analysis import library
from fixtrig_compiler.analysis.function import Function
from fixtrig_compiler.analysis.loops import Collect
from fixtrig_compiler.analysis.scopes import parameters
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.ops import CHECKED, WRAPS
from fixtrig_compiler.ir.values import BOOL, I32, I64, NONE, OBJECT, Int, Literal, Temp, Value, Var
from fixtrig_compiler.lowering import low_level
from fixtrig_compiler.lowering.expressions import GLOBALS, Expressions
from fixtrig_compiler.lowering.frame import type_of
from fixtrig_compiler.ranges import SMALL, Range

LENGTHS = Range(0, SMALL.high)
OWN_CLASS = "_fast_class"
# Built code does not switch to its module's globals, so it calls these through a lambda.
_NEED_GLOBALS = ("builtins.eval", "builtins.exec", "builtins.dir")


def _is_super(function: Function, node: ast.AST) -> bool:
    match node:
        case ast.Call(callee, []):
            return function.path(callee) == "builtins.super"
    return False


def calls_super(function: Function) -> bool:
    """Whether it needs a last parameter, which is the class that it was defined in."""
    return any(_is_super(function, node) for node in ast.walk(function.node))


class Calls(Expressions):
    """Lowers each call as one of the library's, a builtin's, a method's or any other."""

    def __init__(self, function: Function) -> None:
        super().__init__(function)
        self.own_class = Temp(OBJECT)
        self._collectors: list[Callable[[ast.expr], None]] = []

    def _of_Call(self, node: ast.Call) -> Value:
        path = self.function.path(node.func)
        if node in self.function.expanded:
            if path in library.KERNELS:
                return self._library_call(path, node.args)
            if isinstance(generator := node.args[0], ast.GeneratorExp) and path != "builtins.bool":
                return self._reduction(path.removeprefix("builtins."), generator, node)
            return self._builtin(path.removeprefix("builtins."), node.args)
        if path == "builtins.sum" and len(node.args) == 1 and not node.keywords:
            return self.value(ops.Sum(), OBJECT, *self.objects(node.args))
        if path == "builtins.globals" and not node.args:
            return GLOBALS
        if _is_super(self.function, node):
            return self.value(ops.Call(), OBJECT, Literal("super"), *self._class_and_self())
        keywords = tuple(keyword.arg or "" for keyword in node.keywords)
        given = [*node.args, *(keyword.value for keyword in node.keywords)]
        if isinstance(node.func, ast.Attribute):
            is_super, results = (
                _is_super(self.function, node.func.value),
                [Temp(OBJECT), Temp(OBJECT)],
            )
            method = (ops.GetSuperMethod if is_super else ops.GetMethod)(
                node.func.attr, results=results
            )
            self.add(
                method, *(self._class_and_self() if is_super else self.objects([node.func.value]))
            )
            return self.value(
                ops.CallMethod(keywords), OBJECT, *method.results, *self.objects(given)
            )
        if path in _NEED_GLOBALS:
            callee: Value = Literal(f"lambda *given: {path.partition('.')[2]}(*given)")
        else:
            (callee,) = self.objects([node.func])
        meaning = self.function.names.meaning(node.func, self.function.places)
        expected = meaning.lineno if isinstance(meaning, ast.FunctionDef) else None
        return self.value(ops.Call(keywords, expected), OBJECT, callee, *self.objects(given))

    def _class_and_self(self) -> list[Value]:
        return [self.own_class, self.boxed(self.read(parameters(self.function.node)[0].arg))]

    def words(self, nodes: list[ast.expr], demands: list[int | None]) -> list[Value]:
        """The arguments of one of the library's functions, or of range()."""
        given = list(map(self.operand, nodes, demands))
        return [
            self.convert(value, I32, CHECKED if demand is None else WRAPS)
            for value, demand in zip(given, demands, strict=True)
        ]

    def _library_call(self, path: str, nodes: list[ast.expr]) -> Value:
        kernel = low_level.lowered(library.KERNELS[path])
        arguments = self.words(nodes, library.argument_bits(path))
        return self.value(low_level.call_of(kernel), I32, *arguments)

    def _builtin(self, name: str, nodes: list[ast.expr]) -> Value:
        if name == "bool":
            return self.condition(nodes[0])
        if name == "len":
            owner = self.objects(nodes)
            if buffer := self.function.buffer_named(nodes[0]):
                return self.value(ops.Length(self.buffers[buffer]), I32, bounds=LENGTHS)
            return self.value(ops.Len(), I32, *owner)
        values = list(map(self.integer, list(map(self.expression, nodes))))
        if name == "abs":
            return self.arith("max", values[0], self.arith("sub", Int(I64, 0), values[0], CHECKED))
        return reduce(partial(self.arith, name), values)

    # Comprehensions

    def _each(self, node: ast.expr, collector: Callable[[ast.expr], None]) -> None:
        types = dict(self.types)
        self._collectors.append(collector)
        self.statements([self.function.loops[node]])
        self._collectors.pop()
        self.types = types

    def _do_Collect(self, node: Collect) -> None:
        self._collectors[-1](node.value)

    def _of_ListComp(self, node: ast.ListComp | ast.GeneratorExp) -> Value:
        made = self.value(ops.MakeList(), OBJECT)

        def append(item: ast.expr) -> None:
            self.add(ops.Append(), made, *self.objects([item]))

        self._each(node, append)
        return made

    _of_GeneratorExp = _of_ListComp  # for a builtin that takes all of it, as with a `key`

    def _reduction(self, name: str, generator: ast.GeneratorExp, call: ast.Call) -> Value:
        result = Var(name, type_of(self.function.kinds[call]))
        if name == "sum":
            self.set(
                result,
                self.integer(self.expression(call.args[1])) if call.args[1:] else Int(I64, 0),
            )

            def add(item: ast.expr) -> None:
                value = self.integer(self.expression(item))
                self.set(result, self.arith("add", self.get(result), value, CHECKED))

            self._each(generator, add)
        elif name in ("any", "all"):
            self._search(name == "any", generator, result)
        else:
            self._extreme(name, generator, result)
        return self.get(result)

    def _search(self, sought: bool, generator: ast.GeneratorExp, result: Var) -> None:
        self.set(result, Int(BOOL, int(sought)))
        scope = self.add(ops.Scope())

        def test(item: ast.expr) -> None:
            truth = self.condition(item)
            self.leave_if(truth if sought else self.negated(truth), scope)

        with self.into(scope.body):
            self._each(generator, test)
            self.set(result, Int(BOOL, int(not sought)))

    def _extreme(self, name: str, generator: ast.GeneratorExp, result: Var) -> None:
        is_empty = Var("is_empty", BOOL)
        self.set(is_empty, Int(BOOL, 1))
        self.set(result, NONE if result.type is OBJECT else Int(I64, 0))

        def keep_best(item: ast.expr) -> None:
            value = self.convert(self.expression(item), result.type)
            first = self.branch(self.get(is_empty))
            with self.into(first.then):
                self.set(is_empty, Int(BOOL, 0))
                self.set(result, value)
            with self.into(first.otherwise):
                if result.type is I64:
                    self.set(result, self.arith(name, self.get(result), value))
                    return
                beats = ops.BinaryOp("<" if name == "min" else ">")
                with self.into(self.branch(self.value(beats, BOOL, value, self.get(result))).then):
                    self.set(result, value)

        self._each(generator, keep_best)
        self.fail_if(self.get(is_empty), errors.NO_ITEMS)
