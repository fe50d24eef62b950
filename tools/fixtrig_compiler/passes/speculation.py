"""Settles what lowering left open, once inlining has shown what it can.

Expects: that helpers are inlined, and that `simplify` has run since.

Promises: each `Split` has limits, and one that had none takes only small ints, for which a test of
one bit is enough. So does one of a word in a function with no loop, where a large int can meet
only a few fallbacks. No `UnboxDual` is GUARDED.

Leaves alone: everything else. `simplify` must come next, to narrow the arithmetic to suit.
"""

from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ranges import INT32, SMALL


def speculate_small_ints(function: ops.Function) -> None:
    """Take each operand that is still an object to be a small int, behind its guard."""
    has_loop = any(isinstance(op, ops.Loop) for op in queries.walk(function.body))
    if not has_loop:
        for op in queries.walk_usual(function.body):
            if isinstance(op, ops.Split) and op.limits == INT32 and not op.wraps:
                op.limits = SMALL
    for op in queries.walk(function.body):
        if isinstance(op, ops.Split) and op.limits is None:
            op.limits = SMALL
        elif isinstance(op, ops.UnboxDual) and op.overflow is ops.GUARDED:
            op.overflow = ops.CHECKED
