"""Lowering a construct that runs as bytecode, to a call of its outline."""

import ast

from fixtrig_compiler import program
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import OBJECT, Literal, Value
from fixtrig_compiler.lowering.context import Context


def call_outline(context: Context, node: ast.AST) -> Value:
    """Run the outline for a node, and return what it returns."""
    builder, function = context.builder, context.function
    outline = function.outlines[node]
    name = program.outline_name(context.group.home(function).prefix, function, node)
    arguments = context.as_objects(outline.arguments)
    cells = [context.frame.cells[variable] for variable in function.shared_with(outline)]
    if not cells:
        return builder.value(ops.Call(), OBJECT, Literal(name), *arguments)
    # A closure is made once, at import, and only its function is used, with our own cells.
    closure = Literal(f"{name}({', '.join('0' for _ in cells)})")
    callee, _ = builder.values(ops.OpenClosure(), [OBJECT, OBJECT], closure)
    return builder.value(ops.Call(), OBJECT, callee, *cells, *arguments)
