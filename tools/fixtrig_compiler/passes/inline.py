"""Inlining: small `@fast` functions behind a guard, and kernels where a call is dear."""

from collections.abc import Callable
from copy import copy
from typing import Any

from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.copier import copied
from fixtrig_compiler.ir.ops import Block, Function, Op
from fixtrig_compiler.ir.values import BOOL, I32, Built, Temp, Value, Var

Finish = Callable[[Builder, list[Value]], None]  # takes what the inlined function returns


def _splice(code: Builder, callee: Function, arguments: list[Value], finish: Finish) -> None:
    renamed: dict[Any, Any] = dict(zip(callee.parameters, arguments, strict=True))
    scope = code.add(ops.Scope(body=copied(callee.body, renamed, own_variables=True)))
    for op in queries.walk(scope.body):
        op.line = op.line or code.line
    for block in queries.every_block(scope.body):
        if block and isinstance(block[-1], ops.Return):
            returned = block.pop().args
            with code.into(block):
                finish(code, returned)
                code.add(ops.Break(scope.label))


def _gather(code: Builder, variables: list[Var], results: list[Temp]) -> None:
    for variable, result in zip(variables, results, strict=True):
        code.add(ops.Get(variable, results=[result]))


def _arguments(call: ops.Call, callee: Function) -> list[Value] | None:
    """In the order of the parameters, if the call gives every one."""
    given = call.args[1:]
    count = len(given) - len(call.keywords)
    by_name = dict(zip(call.keywords, given[count:], strict=True))
    if len(given) != len(callee.parameters):
        return None
    return [*given[:count], *(by_name[name] for name in callee.parameter_names[count:])]


def _guarded(
    code: Builder, call: ops.Call, callee: Function, user: Op | None, boxes: dict[Value, Value]
) -> None:
    """`user` unpacks or unboxes the result. It goes to each return, where it may then fold.

    The rare call boxes its own arguments, so that the usual path may need no `boxes` at all.
    """
    results = (user or call).results
    variables = [Var("result", result.type) for result in results]

    def finish(code: Builder, values: list[Value]) -> None:
        if user:
            again = copy(user)
            again.args, again.results = values, [Temp(result.type) for result in results]
            code.block.append(again)
            values = [*again.results]
        for variable, value in zip(variables, values, strict=True):
            code.set(variable, value)

    is_ours = code.value(ops.Is(), BOOL, call.args[0], Built(callee.line))
    choice = code.branch(code.negated(is_ours), rare=True)
    with code.into(choice.then):
        given = [code.boxed(boxes.get(arg, arg)) for arg in call.args]
        finish(code, [code.value(ops.Call(call.keywords), call.results[0].type, *given)])
    with code.into(choice.otherwise):
        _splice(code, callee, _arguments(call, callee) or [], finish)
    _gather(code, variables, results)


def _rewrite(block: Block, expand: Callable[..., int], is_held: bool, is_rare: bool) -> None:
    """`expand` appends what stands for some operations, and says how many they were."""
    waiting, methods = block[::-1], 0
    block.clear()
    while waiting:
        op = waiting[-1]
        methods += isinstance(op, ops.GetMethod) - isinstance(op, ops.CallMethod)
        in_arguments = is_held or methods > 0
        if count := expand(Builder(block, op.line), waiting[:-3:-1], in_arguments, is_rare):
            del waiting[-count:]
            continue
        block.append(waiting.pop())
        for inner in op.blocks:
            is_rare_arm = isinstance(op, ops.If) and op.rare and inner is op.then
            _rewrite(inner, expand, in_arguments, is_rare or is_rare_arm)


def inline_helpers(
    function: Function, helpers: Callable[[int], Function | None], into_arguments: bool
) -> None:
    """Inline each call whose expected callee `helpers` gives, for as long as it is that one.

    Without `into_arguments`, none is inlined between a method's lookup and its call.
    """
    uses = queries.use_counts(function.body)
    made = (op for op in queries.walk(function.body) if isinstance(op, ops.Box))
    boxes: dict[Value, Value] = {op.results[0]: op.args[0] for op in made}

    def expand(code: Builder, coming: list[Op], in_arguments: bool, is_rare: bool) -> int:
        call, following = coming[0], coming[-1]
        if not isinstance(call, ops.Call) or call.expected is None or is_rare:
            return 0
        callee = helpers(call.expected) if into_arguments or not in_arguments else None
        if callee is None or _arguments(call, callee) is None:
            return 0
        is_word = isinstance(following, ops.Unbox) and following.results[0].type is I32
        is_only_user = following.args == call.results and uses[call.results[0]] == 1
        folds = is_only_user and (is_word or isinstance(following, ops.Unpack))
        _guarded(code, call, callee, following if folds else None, boxes)
        return 1 + folds

    _rewrite(function.body, expand, False, False)


def inline_kernels(function: Function) -> None:
    """Inline every kernel, but for the library's own where they are rare or in a method's call."""

    def expand(code: Builder, coming: list[Op], in_arguments: bool, is_rare: bool) -> int:
        call = coming[0]
        if not isinstance(call, ops.CallDirect):
            return 0
        if call.callee.library_path and (in_arguments or is_rare):
            return 0
        variables = [Var("result", result.type, may_wrap=True) for result in call.results]

        def finish(code: Builder, values: list[Value]) -> None:
            for variable, value in zip(variables, values, strict=True):
                code.set(variable, value)

        _splice(code, call.callee, call.args, finish)
        _rewrite(code.block[-1].blocks[0], expand, in_arguments, is_rare)
        _gather(code, variables, call.results)
        return 1

    _rewrite(function.body, expand, False, False)
