"""Choosing the calls that are worth inlining. `passes/inline.py` then does it, behind a guard."""

import ast

from fixtrig_compiler.analysis.function import Function
from fixtrig_compiler.analysis.limits import count_terms
from fixtrig_compiler.analysis.scopes import parameters, plain_name
from fixtrig_compiler.ir import ops
from fixtrig_compiler.lowering.context import Context

# The most terms in a method, or in a function of another file. Its own code stays too, so each
# copy adds about 12 bytes a term, to save about 100 cycles a call.
_LARGEST_IN_LOOPS = 24
_LARGEST_ELSEWHERE = 6
_USE_THEIR_MODULE = ("globals", "eval", "exec", "dir", "__import__")


def may_inline(context: Context, node: ast.Call, op: ops.Call, callee: Function) -> bool:
    """Whether a call is worth a copy of the function that it most likely calls."""
    is_foreign = context.group.home(callee) is not context.group.home(context.function)
    if not is_foreign and not isinstance(op, ops.CallMethod):
        return True
    if is_foreign and _needs_its_own_module(callee):
        return False
    largest = _LARGEST_IN_LOOPS if _is_tight(context.function, node, op) else _LARGEST_ELSEWHERE
    return count_terms(callee.nodes) <= largest


def _is_tight(function: Function, call: ast.Call, op: ops.Call) -> bool:
    """Whether a call runs in each round of a loop, and most likely has one callee in all."""
    branches = (node for node in function.nodes_in_loops if isinstance(node, ast.If))
    statements = (line for branch in branches for line in (*branch.body, *branch.orelse))
    if call not in function.nodes_in_loops or any(call in ast.walk(line) for line in statements):
        return False
    if isinstance(op, ops.CallMethod) and isinstance(call.func, ast.Attribute):
        return plain_name(call.func.value) in [each.arg for each in parameters(function.node)]
    return True


def _needs_its_own_module(function: Function) -> bool:
    """Whether a function does more with its module than read the globals."""
    names = set(map(plain_name, function.nodes))
    return bool(function.outlines or function.global_names or names & set(_USE_THEIR_MODULE))
