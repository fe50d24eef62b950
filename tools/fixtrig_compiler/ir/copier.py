"""Copying a block, for the passes that inline or duplicate one."""

from copy import copy
from dataclasses import fields, replace
from typing import Any

from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.ops import Block, Op
from fixtrig_compiler.ir.values import Buffer, Cursor, Label, Var

Renaming = dict[Any, Any]  # from each temporary, label or variable to what stands for it


def _own(original: Var | Buffer | Cursor, renamed: Renaming) -> Any:
    """The copy's own variable, buffer or cursor for one of the original's."""
    if original not in renamed:
        renamed[original] = replace(original)
        if isinstance(original, Var) and original.flag_of:
            renamed[original].flag_of = _own(original.flag_of, renamed)
    return renamed[original]


def _copied_op(op: Op, renamed: Renaming, own_variables: bool) -> Op:
    new = copy(op)
    new.args = [renamed.get(arg, arg) for arg in op.args]
    new.results = [replace(temp) for temp in op.results]
    renamed.update(zip(op.results, new.results, strict=True))
    if isinstance(op, ops.Scope):
        renamed[op.label] = Label()
    for name in (detail.name for detail in fields(op)):
        part = getattr(op, name)
        if any(part is inner for inner in op.blocks):
            setattr(new, name, copied(part, renamed, own_variables=own_variables))
        elif isinstance(part, Label):  # one that is outside the block stays as it is
            setattr(new, name, renamed.get(part, part))
        elif own_variables and isinstance(part, Var | Buffer | Cursor):
            setattr(new, name, _own(part, renamed))
    return new


def copied(block: Block, renamed: Renaming, *, own_variables: bool = False) -> Block:
    """A copy of a block, with new temporaries and labels, which are added to `renamed`.

    With `own_variables`, the copy shares no variable, buffer or cursor with the original either.
    """
    return [_copied_op(op, renamed, own_variables) for op in block]
