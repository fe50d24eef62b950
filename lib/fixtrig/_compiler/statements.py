"""The user's statements, as statements of ir.py."""

import ast
from collections.abc import Callable
from typing import Any, NamedTuple

from fixtrig._compiler import buffers, ir
from fixtrig._compiler.expand import body_of
from fixtrig._compiler.expressions import Expressions
from fixtrig._compiler.ir import PREFIX, Do, Expr, Jump, Loop, Op, Set, Var
from fixtrig._compiler.kinds import BOOL, INT, OBJECT, Function, parameters
from fixtrig._compiler.library import INT_MAX, INT_MIN
from fixtrig._compiler.values import Converter, Value, word_value


class _OpenLoop(NamedTuple):
    advance: ir.Block  # what ends each round, before a `continue` too
    broke: Var


class _Place(NamedTuple):
    """A target whose object and index have been worked out."""

    load: Callable[[], Value]
    store: Callable[[Value], None]


class Lowered(NamedTuple):
    """A whole function. `returns` is viper's name for the type of its result."""

    parameters: list[Var]
    body: ir.Block
    returns: str


def lower(function: Function, wide: bool) -> Lowered:
    """A function in terms of ir.py."""
    code = Converter(wide)
    frame = _Statements(function, code)
    given = [Var(p.arg, not function.says_int(p.annotation)) for p in parameters(function.node)]
    frame.enter([code.object_value(v) if v.is_object else word_value(v) for v in given], {})
    frame.block(body_of(function.node))
    start: ir.Block = [Set(has_word, 0) for _, has_word in code.globals.values()]
    returns = {INT: "int", BOOL: "bool"}.get(function.returns, "object")
    return Lowered(given, start + code.block, returns)


class _Statements(Expressions):
    def __init__(self, function: Function, code: Converter) -> None:
        super().__init__(function, code)
        self._loops: list[_OpenLoop] = []

    def enter(self, arguments: list[Value], shared: dict[str, Any]) -> None:
        """Set the parameters. `shared` has buffers that the caller has checked already."""
        self.code.buffers += [b for name, b in self.buffers.items() if name not in shared]
        self.buffers.update(shared)
        pairs = list(zip(parameters(self.function.node), arguments, strict=True))
        for parameter, value in pairs:
            if self.function.says_int(parameter.annotation):
                value = word_value(self.code.word(value))
            self.code.store(self.variables[parameter.arg], value)
        for parameter, value in pairs:
            if parameter.arg in self.buffers and parameter.arg not in shared:
                self._assign_name(parameter.arg, value)

    def expand_helper(self, helper: Function, call: ast.Call) -> list[Value]:
        names = [parameter.arg for parameter in parameters(helper.node)]
        assigned = {
            n.id
            for n in ast.walk(helper.node)
            if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
        }
        arguments, shared = [], {}
        for parameter, node in zip(parameters(helper.node), call.args, strict=True):
            fetch = self.operand if helper.says_int(parameter.annotation) else self.value
            arguments.append(fetch(node))
        for name, node in zip(names, call.args, strict=True):
            ours = self.buffers.get(self.function.buffer_named(node) or "")
            if ours and ours.kind == helper.buffers.get(name) and name not in assigned:
                shared[name] = ours
        frame, count = _Statements(helper, self.code), len(self.code.buffers)
        frame.enter(arguments, shared)
        frame.block(helper.node.body)
        del self.code.buffers[count:]
        results = [
            frame.variables[name].value(helper.kind_at_end(name) or OBJECT)
            for name in helper.results
        ]
        return results or [self.constant(None)]  # none if it always raises

    def block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            getattr(self, "_" + type(statement).__name__)(statement)

    # Assignment

    def _assign_name(self, name: str, value: Value) -> None:
        if name in self.buffers:
            self.code.store(self.variables[name], self.code.object_value(self.code.object(value)))
            buffers.check(self.code, self.buffers[name], name in self.function.stored_to)
        elif name in self.variables:
            self.code.store(self.variables[name], value)
        else:
            self.code.do(name + " = {}", [], [value], ir.RAISES)

    def _place(self, node: Any) -> _Place:
        code = self.code
        if isinstance(node, ast.Name):
            return _Place(
                lambda: self.value(node), lambda value: self._assign_name(node.id, value)
            )
        if name := self.function.buffer_indexed(node):
            buffer, index = self.buffers[name], code.hold(self.words(node.slice)[0])
            return _Place(
                lambda: word_value(buffers.load(code, buffer, index)),
                lambda value: buffers.store(code, buffer, index, code.word(value)),
            )
        base: list[Value | Expr] = [self.object(node.value)]
        if isinstance(node, ast.Attribute):
            text, inputs, effect = "{}." + node.attr, base, ir.CALLS  # it may be a module's global
        else:
            text, inputs = self.subscript(node.slice)
            text, inputs, effect = "{}[%s]" % text, base + inputs, ir.RUNS_METHODS
        return _Place(
            lambda: code.result(text, inputs, ir.RUNS_METHODS),
            lambda value: code.do(text + " = {}", [], inputs + [value], effect),
        )

    def _assign(self, target: ast.expr, value: Any) -> None:
        """`value` is a Value, or a list of them and of such lists where no tuple need be made."""
        if not isinstance(target, (ast.Tuple, ast.List)):
            self._place(target).store(value)
            return
        if isinstance(value, Value):
            items = [Var(is_object=True) for _ in target.elts]
            text = "[%s] = {}" % ", ".join(["{}"] * len(items))
            self.code.do(text, items, [self.code.object(value)], ir.CALLS)
            value = list(map(self.code.object_value, items))
        for item, part in zip(target.elts, value, strict=True):
            self._assign(item, part)

    def _parts(self, targets: list[Any], node: Any) -> Any:
        """A value for some targets, item by item where all of them unpack it."""
        counts = {len(t.elts) if isinstance(t, (ast.Tuple, ast.List)) else -1 for t in targets}
        if isinstance(node, (ast.Tuple, ast.List)) and counts == {len(node.elts)}:
            return [
                self._parts([t.elts[at] for t in targets], item)
                for at, item in enumerate(node.elts)
            ]
        helper = self.function.callees.get(node)
        if isinstance(helper, Function) and len(helper.results) > 1:
            return self.expand_helper(helper, node)
        return self.code.kept(self.value(node))

    def _Assign(self, node: ast.Assign) -> None:
        first = node.targets[0]
        if len(node.targets) > 1 or isinstance(first, (ast.Tuple, ast.List)):
            value = self._parts(node.targets, node.value)
        else:
            value = (self.operand if self.function.buffer_indexed(first) else self.value)(
                node.value
            )
        for target in node.targets:
            self._assign(target, value)

    def _AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value and self.function.says_int(node.annotation):
            self._assign(node.target, word_value(self.words(node.value)[0]))
        elif node.value:
            self._assign(node.target, self.value(node.value))

    def _AugAssign(self, node: ast.AugAssign) -> None:
        place = self._place(node.target)
        place.store(self.operation(node, place.load(), node.value))

    # Jumps and choices

    def _Expr(self, node: ast.Expr) -> None:
        self.value(node.value)

    def _Pass(self, node: ast.stmt) -> None:
        pass

    _Global = _Pass

    def _Return(self, node: ast.Return) -> None:
        if node.value is None or self.function.constants.get(node.value, 0) is None:
            self.code.add(Jump("return"))
        elif self.function.returns in (INT, BOOL):
            text = "return {}" if self.function.returns == INT else "return bool({})"
            self.code.add(Jump(text, [self.value(node.value).word]))
        else:
            self.code.add(Jump("return {}", [self.object(node.value)]))

    def _Raise(self, node: Any) -> None:
        self.code.add(Jump("raise {}", [self.object(node.exc)]))

    def _Break(self, node: ast.Break) -> None:
        self.code.add(Set(self._loops[-1].broke, 1), ir.BREAK)

    def _Continue(self, node: ast.Continue) -> None:
        self.code.add(*self._loops[-1].advance)
        self.code.add(ir.CONTINUE)

    def _If(self, node: ast.If) -> None:
        choice = self.code.branch(self.condition(node.test))
        for block, statements in ((choice.then, node.body), (choice.otherwise, node.orelse)):
            with self.code.into(block):
                self.block(statements)

    # Loops

    def _loop(
        self,
        node: ast.For | ast.While,
        begin: Callable[[], None],
        advance: ir.Block,
        each: tuple[Var, Expr] | None = None,
        rounds: int = ir.MANY_ROUNDS,
    ) -> None:
        """Add a loop. `begin` writes the start of a round, and `advance` is its end."""
        code = self.code
        self._loops.append(_OpenLoop(advance, code.hold(0)))
        with code.into([]) as start:
            begin()
        with code.into([]) as rest:
            self.block(node.body)
        broke = self._loops.pop().broke
        body = start + rest + advance

        # Fetching a pointer costs as much as two subscripts, so it is not done where every round
        # would spoil it.
        with code.into([]) as refresh:
            if not (
                each or any(isinstance(do, Do) and do.effect >= ir.RUNS_METHODS for do in body)
            ):
                used = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
                for name, buffer in self.buffers.items():
                    if name in used and self.function.is_set_in(node, name):
                        buffers.refresh(code, buffer)
        # A `while` may be waiting for a global to change. And a call in the loop did not forget
        # those that come after it.
        with code.into([]) as forget:
            calls = any(isinstance(do, Do) and do.effect >= ir.CALLS for do in ir.walk(body))
            if calls or each or (isinstance(node, ast.While) and hasattr(node, "lineno")):
                code.forget_globals()
        code.add(*refresh)
        code.add(Loop(forget + start + refresh + rest + advance, each, rounds))
        if each:
            code.distrust(ir.CALLS)
        with code.into(code.branch(broke).otherwise):
            self.block(node.orelse)

    def _While(self, node: ast.While) -> None:
        rounds = ir.MANY_ROUNDS if hasattr(node, "lineno") else 1  # else it stands for a helper
        self._loop(
            node, lambda: self.code.leave_unless(self.condition(node.test)), [], None, rounds
        )

    def _For(self, node: Any) -> None:
        if self.function.callees.get(node.iter) == "builtins.range":
            self._for_range(node)
        elif name := self.function.buffer_named(node.iter):
            self._for_buffer(node, name)
        else:
            item, source = Var(is_object=True), self.object(node.iter)

            def begin() -> None:
                self.code.distrust(ir.CALLS)  # the iterator has just run
                self._assign(node.target, self.code.object_value(item))

            self._loop(node, begin, [], (item, source))

    def _for_range(self, node: Any) -> None:
        code, given = self.code, self.words(*node.iter.args)
        first, stop, step = map(
            code.hold, ([0] if len(given) == 1 else []) + given + ([1] if len(given) < 3 else [])
        )
        counter = code.hold(first, getattr(node.target, "id", ""))
        with code.into(code.branch(step).otherwise):
            code.add(Do("%srange(0, 0, 0)" % PREFIX, [], [], ir.RAISES))
        rising = Op("<", 0, step)

        def begin() -> None:
            going_up, going_down = Op("<", counter, stop), Op("<", stop, counter)
            code.leave_unless(
                Op("or", Op("and", rising, going_up), Op("and", ir.negation(rising), going_down))
            )
            self._assign(node.target, word_value(counter))

        with code.into([]) as advance:
            code.add(Set(counter, Op("+", counter, step)))
        # A step that is longer than 1 could wrap past the end, so one that would goes to the end.
        if len(given) == 3 and not isinstance(given[2], int):
            sign = code.hold(Op("|", Op(">>", step, 31), 1))
            stride = code.hold(Op("*", step, sign))
            falls_short = Op("u<", stride, Op("*", Op("-", stop, counter), sign))
            advance = [ir.If(falls_short, advance, [Set(counter, stop)])]
        elif len(given) == 3 and isinstance(given[2], int) and abs(given[2]) > 1:
            wraps = Op("<", INT_MAX - given[2], counter)
            if given[2] < 0:
                wraps = Op("<", counter, INT_MIN - given[2])
            advance = [ir.If(wraps, [Set(counter, stop)], advance)]
        known = [word for word in given if isinstance(word, int)]
        rounds = (
            len(range(*known)[: ir.MANY_ROUNDS])
            if known == given and 0 not in known[2:]
            else ir.MANY_ROUNDS
        )
        self._loop(node, begin, advance, None, max(1, rounds))

    def _for_buffer(self, node: Any, name: str) -> None:
        code, buffer = self.code, self.buffers[name]
        if any(
            isinstance(n, ast.Name) and n.id == name and isinstance(n.ctx, ast.Store)
            for n in ast.walk(node)
        ):
            buffer = buffers.new(buffer.kind, name, Var(is_object=True))  # it keeps the old one
            code.add(Set(buffer.object, self.buffers[name].object), Set(buffer.fresh, 0))
            code.buffers.append(buffer)
        index = code.hold(0)

        def begin() -> None:
            code.leave_unless(Op("<", index, buffers.length(code, buffer)))
            self._assign(node.target, word_value(buffers.load(code, buffer, index)))

        self._loop(node, begin, [Set(index, Op("+", index, 1))])
