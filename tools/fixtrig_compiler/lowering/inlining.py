"""Choosing the calls that are worth inlining. `passes/inline.py` then does it, behind a guard."""

import ast

from fixtrig_compiler.analysis.function import Function
from fixtrig_compiler.analysis.limits import count_terms
from fixtrig_compiler.analysis.scopes import plain_name
from fixtrig_compiler.lowering.context import Context

# The most terms in a method, or in a function of another file. Its own code stays too, so each
# copy adds about 12 bytes a term, to save about 100 cycles a call.
_LARGEST_IN_LOOPS = 24
_LARGEST_ELSEWHERE = 6
_USE_THEIR_MODULE = ("globals", "eval", "exec", "dir", "__import__")


def expected_function(context: Context, call: ast.Call) -> Function | None:
    """The built function that a call of a global most likely makes, if it may be inlined."""
    group = context.group
    callee = group.built(group.definition(context.function, call.func))
    if callee is None or group.home(callee) is group.home(context.function):
        return callee
    return callee if _is_worth_a_copy(context, call, callee) else None


def expected_method(context: Context, call: ast.Call, method: ast.Attribute) -> Function | None:
    """The built method that a call most likely makes, if it may be inlined."""
    if not context.options.reads_objects or context.function.is_module_or_class(method.value):
        return None
    callee = context.group.likely_method(context.function, method)
    return callee if callee and _is_worth_a_copy(context, call, callee) else None


def _is_worth_a_copy(context: Context, call: ast.Call, callee: Function) -> bool:
    is_foreign = context.group.home(callee) is not context.group.home(context.function)
    if is_foreign and _needs_its_own_module(callee):
        return False
    largest = _LARGEST_IN_LOOPS if call in context.function.nodes_in_loops else _LARGEST_ELSEWHERE
    return count_terms(callee.nodes) <= largest


def _needs_its_own_module(function: Function) -> bool:
    """Whether a function does more with its module than read the globals."""
    names = set(map(plain_name, function.nodes))
    return bool(function.outlines or function.global_names or names & set(_USE_THEIR_MODULE))
