"""Which of the runtime's fast paths a module is likely to take, and so is given."""

import ast

from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.analysis.scopes import own_nodes
from fixtrig_compiler.ir import ops, queries


def _is_plain(node: ast.ClassDef, module: Module) -> bool:
    """Whether a class plainly has no property, descriptor or __setattr__."""
    methods = [part for part in node.body if isinstance(part, ast.FunctionDef)]
    is_ours = all(module.names.is_fast(d) for method in methods for d in method.decorator_list)
    has_objects = any(isinstance(part, ast.Call) for part in own_nodes(node))
    has_hooks = any(method.name in ("__setattr__", "__delattr__") for method in methods)
    return is_ours and not (node.bases or has_objects or has_hooks)


def of(module: Module, functions: list[ops.Function]) -> dict[str, bool]:
    """The settings that `runtime.names` reads. Without a path, the firmware's is taken."""
    classes = [node for node in ast.walk(module.tree) if isinstance(node, ast.ClassDef)]
    in_classes = {getattr(part, "id", "") for node in classes for part in own_nodes(node)}
    every = [op for function in functions for op in queries.walk(function.body)]
    from_globals = {op.results[0] for op in every if isinstance(op, ops.GetGlobal)}
    selves = {
        function.parameters[0]
        for facts, function in zip(module.functions, functions, strict=True)
        if facts in module.classes and function.parameters
    }
    return {
        "reads_globals": bool(from_globals),
        "reads_shared_attributes": any(
            op.args[0] in from_globals or op.name[0].isupper() or op.name in in_classes
            for op in every
            if isinstance(op, ops.GetAttr)
        ),
        "calls_shared_functions": any(
            op.args[0] in from_globals for op in every if isinstance(op, ops.GetMethod)
        ),
        "may_meet_accessors": not all(_is_plain(node, module) for node in classes)
        or any(op.args[0] not in selves for op in every if isinstance(op, ops.SetAttr)),
    }
