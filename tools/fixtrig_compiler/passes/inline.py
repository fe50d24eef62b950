"""Two passes that inline: small `@fast` functions behind a guard, and low-level functions.

`inline_helpers`
- Expects: that a `Call` which may be inlined names its `expected` callee.
- Promises: the inlined body runs only while a guard finds that callee, and the call remains in a
  rare arm. The body has variables of its own, and keeps its own lines.
- Leaves alone: calls in rare arms, calls that leave out an argument, and the inlined body.

`inline_kernels`
- Expects: that no low-level function is recursive.
- Promises: the only `CallDirect`s left are of the library's public functions, in a rare arm or
  among a method's arguments. What is inlined reports the line of the call.
- Leaves alone: those calls, which a back end can make through the library itself.

Both leave a `Scope` and some variables at each call, for `simplify` and `dead_code` to remove.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.copier import Renaming, copied
from fixtrig_compiler.ir.ops import CALLERS_LINE, Function, Op
from fixtrig_compiler.ir.rewriter import Rewriter
from fixtrig_compiler.ir.values import BOOL, I32, Built, Label, Temp, Value, Var
from fixtrig_compiler.operators import IntOperator

HelperLookup = Callable[[Built], Function | None]  # a function's IR, if it may be inlined here


class _Results:
    """Carries what an inlined function returns, through variables, to the temporaries `results`.

    `consumer` is an operation to apply to the returned value first. The results are then its own.
    """

    def __init__(self, results: list[Temp], may_wrap: bool, consumer: Op | None = None) -> None:
        self._results = results
        self._variables = [
            Var("result", result.type, may_wrap, is_transient=True) for result in results
        ]
        if isinstance(consumer, ops.Split):
            word, is_boxed, boxed = self._variables
            word.may_wrap, is_boxed.flag_of = consumer.wraps, boxed
        self._consumer = consumer

    def store(self, code: Builder, returned: Sequence[Value]) -> None:
        """Build the code for one return."""
        if self._consumer is not None:
            temps = [Temp(result.type) for result in self._results]
            code.block.append(replace(self._consumer, args=list(returned), results=temps))
            returned = temps
        for variable, value in zip(self._variables, returned, strict=True):
            code.set(variable, value)

    def load(self, code: Builder) -> None:
        """Define the results, where the paths from all the returns have met."""
        for variable, result in zip(self._variables, self._results, strict=True):
            code.add(ops.Get(variable, results=[result]))


class _ReturnReplacer(Rewriter):
    """Makes a copy of a callee's body fit its caller: each return breaks to the label `end`."""

    def __init__(self, results: _Results, end: Label, call_line: int) -> None:
        super().__init__()
        self._results = results
        self._end = end
        self._call_line = call_line

    def default(self, op: Op) -> None:
        if op.line == CALLERS_LINE:
            op.line = self._call_line
        super().default(op)

    def visit_return(self, op: ops.Return) -> None:
        self.line = self._call_line
        self._results.store(self, op.args)
        self.add(ops.Break(self._end))


def _inline_body(
    code: Builder, callee: Function, arguments: list[Value], results: _Results
) -> ops.Scope:
    """Append a scope that has a copy of a callee's body, and return that scope."""
    renamed: Renaming = dict(zip(callee.parameters, arguments, strict=True))
    scope = code.add(ops.Scope(body=copied(callee.body, renamed, own_variables=True)))
    _ReturnReplacer(results, scope.label, code.line).rewrite(scope.body)
    return scope


def _ordered_arguments(
    call: ops.Call, arguments: list[Value], callee: Function
) -> list[Value] | None:
    """A call's arguments in the order of the parameters, or None unless it passes every one."""
    if len(arguments) != len(callee.parameters):
        return None
    positional = len(arguments) - len(call.keywords)
    by_name = dict(zip(call.keywords, arguments[positional:], strict=True))
    named = callee.parameter_names[positional:]
    if set(named) != set(by_name) or positional > callee.positional_count:
        return None
    return arguments[:positional] + [by_name[name] for name in named]


class _HelperInliner(Rewriter):
    def __init__(self, function: Function, helpers: HelperLookup, is_sparing: bool) -> None:
        super().__init__()
        loops = (op for op in queries.walk(function.body) if isinstance(op, ops.Loop))
        self._in_loops = {op for loop in loops for op in queries.walk(loop.body)}
        self._helpers = helpers
        self._is_sparing = is_sparing
        self._definitions = queries.definitions(function.body)
        # A consumer is copied to each return, where it may fold with the `Box` or `MakeTuple`.
        self._consumers = queries.consumed_at_once(function.body, ops.Call, ops.Unpack)
        self._consumers |= queries.consumed_at_once(function.body, ops.Call, ops.Split)
        for call, unbox in queries.consumed_at_once(function.body, ops.Call, ops.Unbox).items():
            if unbox.results[0].type is I32:
                self._consumers[call] = unbox

    def _callee(self, call: ops.Call) -> Function | None:
        if call.expected is None or self.is_rare:
            return None
        callee = self._helpers(call.expected)
        if callee is None or not self._is_sparing:
            return callee
        fallbacks = sum(1 for op in queries.walk(callee.body) if isinstance(op, ops.Guarded))
        is_worth_its_size = call in self._in_loops or fallbacks <= 1
        return callee if is_worth_its_size and not self.in_method_call else None

    def visit_call(self, op: ops.Call) -> None:
        _function, *arguments = op.args
        self._inline(op, arguments)

    def visit_call_method(self, op: ops.CallMethod) -> None:
        function, _self, *arguments = op.args
        if op.expected is None:
            self.keep(op)
        else:
            (owner,) = self._definitions[function].args
            self._inline(op, [owner, *arguments])

    def _inline(self, op: ops.Call, given: list[Value]) -> None:
        callee = self._callee(op)
        arguments = None if callee is None else _ordered_arguments(op, given, callee)
        if op.expected is None or callee is None or arguments is None:
            self.keep(op)
            return
        if op in self._consumers:
            consumer = self.take_next()
            results = _Results(consumer.results, may_wrap=False, consumer=consumer)
        else:
            results = _Results(op.results, may_wrap=False)
        is_expected = self.value(ops.Is(), BOOL, op.args[0], op.expected)
        if isinstance(op, ops.CallMethod):  # it is no method if the instance itself has it
            is_bound = self.value(ops.Is(), BOOL, op.args[1], given[0])
            is_expected = self.arith(IntOperator.AND, is_expected, is_bound)
        guard = self.branch(self.negated(is_expected), rare=True)
        with self.into(guard.then):
            objects = [self._boxed_again(arg) for arg in op.args]
            results.store(self, [self.value(type(op)(op.keywords), op.results[0].type, *objects)])
        with self.into(guard.otherwise):
            _inline_body(self, callee, arguments, results)
        results.load(self)

    def _boxed_again(self, argument: Value) -> Value:
        """The rare call boxes its own arguments, so that the usual path may need no `Box`."""
        definition = self._definitions.get(argument)
        if isinstance(definition, ops.Box | ops.Join):
            return self.value(type(definition)(), argument.type, *definition.args)
        return argument


def inline_helpers(function: Function, helpers: HelperLookup, is_sparing: bool) -> None:
    """Inline each call whose expected callee `helpers` gives, behind a guard.

    One that `is_sparing` inlines nothing between a method's lookup and its call, and outside loops
    no callee that has several fallbacks.
    """
    _HelperInliner(function, helpers, is_sparing).rewrite(function.body)


class _KernelInliner(Rewriter):
    def visit_call_direct(self, op: ops.CallDirect) -> None:
        if op.callee.library_path and (self.in_method_call or self.is_rare):
            self.keep(op)
            return
        results = _Results(op.results, may_wrap=True)
        scope = _inline_body(self, op.callee, op.args, results)
        self.rewrite_within(scope)
        results.load(self)


def inline_kernels(function: Function) -> None:
    """Inline the low-level functions that a function calls, for a back end with dear calls."""
    _KernelInliner().rewrite(function.body)
