"""The rules of `simplify` for variables: forward a known value, and drop a needless assignment."""

from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import OBJECT, Int
from fixtrig_compiler.passes.abstract_state import AbstractValue
from fixtrig_compiler.passes.folding import Folded, Folder


class VariableFolder(Folder):
    """Folds `Get` and `Set`, and keeps the abstract state's variables up to date."""

    def visit_get(self, op: ops.Get) -> Folded:
        state = self.analysis.state
        content = state.variables.get(op.var)
        if content is not None and content.value is not None:
            return [content.value]
        (result,) = op.results
        span = state.range_of_variable(op.var)
        if result.bounds is not None:
            span = span.meet(result.bounds)
        result.bounds = span
        if span.is_constant and result.type is not OBJECT:
            return [Int(result.type, span.low)]
        state.variables[op.var] = AbstractValue(result, span)
        return None

    def visit_set(self, op: ops.Set) -> Folded:
        state = self.analysis.state
        (value,) = op.args
        content = state.variables.get(op.var)
        if content is not None and content.value == value:
            return []
        state.variables[op.var] = AbstractValue(value, state.range(value))
        return None
