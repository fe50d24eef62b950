"""Joins the lookup of a method and its call into one `CallByName`, which is shorter and quicker.

Expects: that calls are inlined, since an inlined call needs its lookup for its guard.
Promises: a lookup only moves past operations that can neither be seen nor see it.
Leaves alone: a call that has a keyword or a star, or may pass or return a tuple on the stack.
"""

from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.ops import Function, Op
from fixtrig_compiler.ir.rewriter import Rewriter


class _Joiner(Rewriter):
    def __init__(self, function: Function) -> None:
        super().__init__()
        self._uses = queries.use_counts(function.body)
        self._unpacked = queries.consumed_at_once(function.body, ops.Call, ops.Unpack)

    def _is_plain_call_of(self, op: Op | None, lookup: ops.GetMethod) -> bool:
        if not isinstance(op, ops.CallMethod) or op.keywords or op.starred or op in self._unpacked:
            return False
        if op.only_read or op.tuple_length:  # a tuple on the stack needs to know its callee
            return False
        return op.args[0] is lookup.results[0] and self._uses[op.args[0]] == 1

    def visit_get_method(self, op: ops.GetMethod) -> None:
        following = (each for each in self.upcoming if not isinstance(each, ops.Pure))
        call = next(following, None)
        if op.name.startswith("__") or not self._is_plain_call_of(call, op):
            self.keep(op)
            return
        while (between := self.take_next()) is not call:
            self.keep(between)
        _function, _self, *arguments = between.args
        self.line = between.line
        joined = ops.CallByName(name=op.name, on_import=op.on_import, results=between.results)
        self.add(joined, *op.args, *arguments)


def join_calls(function: Function) -> None:
    """Make a `CallByName` of each lookup and call that has only pure operations between."""
    _Joiner(function).rewrite(function.body)
