"""Copying a block, for the passes that inline or duplicate one."""

from copy import copy
from dataclasses import fields, replace
from typing import Any

from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.ops import Block
from fixtrig_compiler.ir.values import Buffer, Cursor, Var


def copied(block: Block, renamed: dict[Any, Any], *, own_variables: bool = False) -> Block:
    """A block with new temporaries and labels, which are added to `renamed`.

    With `own_variables` it shares no variable, buffer or cursor with the original either.
    """
    result = []
    for op in block:
        new = copy(op)
        new.args = [renamed.get(arg, arg) for arg in op.args]
        new.results = [replace(temp) for temp in op.results]
        renamed.update(zip(op.results, new.results, strict=True))
        if isinstance(op, ops.Scope):
            renamed[op.label] = replace(op.label)
        for name in (detail.name for detail in fields(op)):
            part = getattr(op, name)
            if any(part is inner for inner in op.blocks):
                setattr(new, name, copied(part, renamed, own_variables=own_variables))
            elif name == "label" or (own_variables and isinstance(part, Var | Buffer | Cursor)):
                if name != "label" and part not in renamed:
                    renamed[part] = replace(part)
                setattr(new, name, renamed.get(part, part))
        result.append(new)
    return result
