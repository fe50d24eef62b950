"""Which of the runtime's optional fast paths a module is likely to take, and so is given.

A wrong guess costs only time: without a fast path, the firmware does the work.
"""

import ast

from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.analysis.scopes import own_nodes
from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.llvm.runtime.settings import Setting
from fixtrig_compiler.operators import Operation, PythonOperator

_FOR_OPERATORS: dict[Operation, Setting] = {
    PythonOperator.LEFT_SHIFT: Setting.FORMULAS_SHIFT,
    PythonOperator.RIGHT_SHIFT: Setting.FORMULAS_SHIFT,
    PythonOperator.MULTIPLY: Setting.FORMULAS_MULTIPLY,
    PythonOperator.FLOOR_DIVIDE: Setting.FORMULAS_DIVIDE,
    PythonOperator.MODULO: Setting.FORMULAS_DIVIDE,
    PythonOperator.POWER: Setting.FORMULAS_RAISE_TO_POWERS,
}


def _is_plain(node: ast.ClassDef, module: Module) -> bool:
    """Whether a class plainly has no property, descriptor or __setattr__."""
    methods = [part for part in node.body if isinstance(part, ast.FunctionDef)]
    decorators = [decorator for method in methods for decorator in method.decorator_list]
    has_only_fast = all(module.names.is_fast(decorator) for decorator in decorators)
    has_objects = any(isinstance(part, ast.Call) for part in own_nodes(node))
    has_hooks = any(method.name in ("__setattr__", "__delattr__") for method in methods)
    return has_only_fast and not (node.bases or has_objects or has_hooks)


def of(module: Module, functions: list[ops.Function]) -> frozenset[Setting]:
    """The settings to turn on for a module, whose `functions` have been through every pass."""
    classes = [node for node in ast.walk(module.tree) if isinstance(node, ast.ClassDef)]
    names_in_classes = {
        part.id for node in classes for part in own_nodes(node) if isinstance(part, ast.Name)
    }
    operations = [op for function in functions for op in queries.walk(function.body)]
    from_globals = {op.results[0] for op in operations if isinstance(op, ops.GetGlobal)}
    selves = {
        function.parameters[0]
        for analysed, function in zip(module.functions, functions, strict=True)
        if analysed in module.classes and function.parameters
    }

    features = set()
    if not all(_is_plain(node, module) for node in classes):
        features.add(Setting.MAY_MEET_ACCESSORS)
    for op in operations:
        match op:
            case ops.GetGlobal():
                features.add(Setting.READS_GLOBALS)
            case ops.GetAttr(name):
                if op.args[0] in from_globals or name[0].isupper() or name in names_in_classes:
                    features.add(Setting.READS_SHARED_ATTRIBUTES)
            case ops.GetMethod() if op.args[0] in from_globals:
                features.add(Setting.CALLS_SHARED_FUNCTIONS)
            case ops.SetAttr() if op.args[0] not in selves:
                features.add(Setting.MAY_MEET_ACCESSORS)
            case ops.Try():
                features.add(Setting.HANDLES_EXCEPTIONS)
            case ops.MakeCell() | ops.OpenClosure():
                features.add(Setting.SHARES_VARIABLES)
            case ops.Evaluate(formula):
                used = (part.operator for part in formula.walk())
                features.update(_FOR_OPERATORS[each] for each in used if each in _FOR_OPERATORS)
    return frozenset(features)
