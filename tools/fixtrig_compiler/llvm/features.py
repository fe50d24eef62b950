"""Which of the runtime's optional fast paths a build is likely to take, and so is given.

A wrong guess costs only time: without a fast path, the firmware does the work.
"""

import ast
from collections.abc import Iterator
from functools import partial

from fixtrig_compiler.analysis.group import Group
from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.analysis.scopes import own_nodes
from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.llvm.runtime import layout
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
_FOR_METHODS = {
    "__init__": Setting.HAS_INIT,
    "__getitem__": Setting.HAS_SUBSCRIPTS,
    "__setitem__": Setting.HAS_SUBSCRIPTS,
    "__call__": Setting.HAS_CALLABLES,
}
# The methods that are called directly, less the underscores. `==` has rules of its own.
_ORDERINGS = {"lt": "<", "gt": ">", "le": "<=", "ge": ">="}
_SUMS = {"add": "+", "sub": "-"}
# Some firmware knows none of these, and most does not know their forms in place.
_OTHERS = {
    "mul": "*",
    "matmul": "@",
    "truediv": "/",
    "floordiv": "//",
    "mod": "%",
    "and": "&",
    "or": "|",
    "xor": "^",
    "lshift": "<<",
    "rshift": ">>",
}
# The source of one of those names if the firmware knows it, or else of 0.
_IF_KNOWN = "$if_known({!r})"
IF_KNOWN = """def {prefix}if_known(name):
    try:
        return type('_', (), {{'__mul__': lambda a, b: b}})() * name
    except TypeError:
        return 0
"""


def _is_plain(node: ast.ClassDef, module: Module) -> bool:
    """Whether a class plainly has no property, descriptor or __setattr__ of its own."""
    methods = [part for part in node.body if isinstance(part, ast.FunctionDef)]
    decorators = [decorator for method in methods for decorator in method.decorator_list]
    has_only_fast = all(module.names.is_fast(decorator) for decorator in decorators)
    has_objects = any(isinstance(part, ast.Call) for part in own_nodes(node))
    has_hooks = any(method.name in ("__setattr__", "__delattr__") for method in methods)
    return has_only_fast and not (has_objects or has_hooks)


def operators(group: Group) -> dict[int, str]:
    """The source of the name of each special method to look for, by its operator's number."""
    found = {}
    for stem, symbol in (_ORDERINGS | _SUMS | _OTHERS).items():
        name, in_place_name = f"__{stem}__", f"__i{stem}__"
        if not group.has_built(name) and not group.has_built(in_place_name):
            continue
        number = partial(layout.operator_number, PythonOperator(symbol))
        found[number()] = _IF_KNOWN.format(name) if stem in _OTHERS else repr(name)
        if stem in _SUMS:
            found[number(in_place=True)] = repr(in_place_name)
    return found


def _for_definitions(group: Group) -> Iterator[Setting]:
    yield from (setting for name, setting in _FOR_METHODS.items() if group.has_built(name))
    if any(function.is_generator for function in group.functions):
        yield Setting.HAS_GENERATORS
    if operators(group):
        yield Setting.HAS_OPERATORS
    if any(map(group.has_built, group.property_names)):
        yield Setting.HAS_PROPERTIES
    for module in group.modules:
        for node in ast.walk(module.tree):
            if isinstance(node, ast.ClassDef):
                has_unknown_base = bool(node.bases) and group.base(node) is None
                if has_unknown_base or not _is_plain(node, module):
                    yield Setting.MAY_MEET_ACCESSORS


def _for_operations(function: ops.Function, class_attributes: set[str]) -> Iterator[Setting]:
    for op in queries.walk(function.body):
        match op:
            case ops.GetAttr(name) if name[0].isupper() or name in class_attributes:
                yield Setting.READS_SHARED_ATTRIBUTES
            case ops.GetMethod(on_import=True) | ops.CallByName(on_import=True):
                yield Setting.CALLS_SHARED_FUNCTIONS
            case ops.Try():
                yield Setting.HANDLES_EXCEPTIONS
            case ops.MakeCell() | ops.OpenClosure():
                yield Setting.SHARES_VARIABLES
            case ops.Evaluate(formula):
                used = (part.operator for part in formula.walk())
                yield from (_FOR_OPERATORS[each] for each in used if each in _FOR_OPERATORS)


def of(group: Group, functions: list[ops.Function]) -> frozenset[Setting]:
    """The settings to turn on for a group, whose `functions` have been through every pass."""
    features = set(_for_definitions(group))
    in_classes = (part for node in group.classes for part in own_nodes(node))
    class_attributes = {part.id for part in in_classes if isinstance(part, ast.Name)}
    for function in functions:
        features.update(_for_operations(function, class_attributes))
    return frozenset(features)
