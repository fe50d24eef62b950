"""The passes of the viper back end, and its estimates of time for placing safepoints."""

import ast
from collections.abc import Collection
from functools import partial

from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import I32
from fixtrig_compiler.lowering.options import Options
from fixtrig_compiler.operators import PythonOperator
from fixtrig_compiler.passes import catalogue as passes
from fixtrig_compiler.passes.pipeline import Pipeline
from fixtrig_compiler.passes.safepoints import TANK, Costs
from fixtrig_compiler.viper.wrappers import last_name

_SLOWDOWN = 4  # of integer code, against LLVM's
_LARGEST_HELPER = 80  # the operations in a function that may be inlined
_MOST_KERNELS = 32  # outside loops. Each takes about 500 bytes, and an ESP32 has little for code.
# Costs in cycles, by how soon they use up the fuel and so bring on a poll.
_POLL_EACH_TIME = TANK + 1
_POLL_EVERY_SECOND_TIME = TANK // 2 + 1
_POLL_SELDOM = TANK // 16
_ORDERINGS = (
    PythonOperator.LESS,
    PythonOperator.LESS_EQUAL,
    PythonOperator.GREATER,
    PythonOperator.GREATER_EQUAL,
)


def _cycles_of_code(properties: Collection[str], op: ops.Op) -> int:
    """The cost of an operation that may run any Python, in a file that has these `properties`.

    Viper cannot tell when the firmware was slow, so the cost goes by how likely that is.
    """
    match op:
        case ops.CallBuiltin():
            return _POLL_EACH_TIME
        case ops.Subscript(args=[_owner, _start, _stop, _step, *_]):  # a slice
            return _POLL_EACH_TIME
        case ops.Call():
            return _POLL_EVERY_SECOND_TIME
        case ops.GetAttr() | ops.SetAttr() if op.name in properties:
            return _POLL_EVERY_SECOND_TIME
        case ops.BinaryOp() if op.operator not in _ORDERINGS:
            return _POLL_EVERY_SECOND_TIME
        case ops.Evaluate() if op.formula.operator not in _ORDERINGS:
            return _POLL_EVERY_SECOND_TIME
    return _POLL_SELDOM


def _property_names(tree: ast.AST) -> set[str]:
    return {
        node.name
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef) and "property" in map(last_name, node.decorator_list)
    }


def pipeline_for(module: Module) -> Pipeline:
    """The passes that this back end runs on a file."""
    costs = Costs(
        _SLOWDOWN, partial(_cycles_of_code, _property_names(module.tree)), draws_for_formulas=True
    )
    return Pipeline(
        early=[passes.inline_helpers(is_sparing=True), passes.SIMPLIFY, passes.DEAD_CODE],
        late=[
            passes.SPECULATE,
            passes.SIMPLIFY,
            passes.DEAD_CODE,
            passes.SIMPLIFY,
            passes.short_forms(in_method_calls=False),
            passes.DEAD_CODE,
            passes.insert_safepoints(costs),
            passes.LOWER_COUNTED_LOOPS,
            passes.INLINE_KERNELS,
            passes.SIMPLIFY,
            passes.DEAD_CODE,
            passes.LOWER_DUALS,
        ],
        largest_helper=_LARGEST_HELPER,
        lowering=Options(widest=I32, most_kernels=_MOST_KERNELS),
    )
