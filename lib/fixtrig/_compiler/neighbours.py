"""One test for neighbouring items of a buffer, as in `x, y = points[i], points[i + 1]`.

Each access is an `If` with the pointer in one branch and the object in the other. The object is
right for any index, so a run of accesses can all take it unless both of its ends are in range.
"""

from typing import NamedTuple

from fixtrig._compiler import ir
from fixtrig._compiler.ir import Assume, Expr, If, Op, Set, Var

_MOST_BETWEEN = 8  # statements from one access to the next, since each is written twice
_OFFSETS = range(-256, 256)


class _Access(NamedTuple):
    length: Expr
    base: Var
    offset: int
    at: int  # in its block


def group(block: ir.Block) -> ir.Block:
    """An equivalent block."""
    block = [ir.with_blocks(each, group) for each in block]
    for run in reversed(_runs(block)):
        if run[1:]:
            length, base, _, first = run[0]
            offsets, part = [access.offset for access in run], slice(first, run[-1].at + 1)
            lowest, highest = Op("+", base, min(offsets)), Op("+", base, max(offsets))
            test = Op("and", ir.negation(Op("<", lowest, 0)), Op("u<", highest, length))
            block[part] = [If(test, _one_way(block[part], 0), _one_way(block[part], 1))]
    return block


def _one_way(run: ir.Block, way: int) -> ir.Block:
    parts = [ir.blocks(each)[way] if isinstance(each, If) else [each] for each in run]
    return [statement for part in parts for statement in part]


def _access(block: ir.Block, at: int) -> _Access | None:
    choice = block[at]
    if not (isinstance(choice, If) and choice.is_access):
        return None
    assert isinstance(choice.condition, Op)
    _, index, length = choice.condition
    if not isinstance(index, Var):
        return None
    changed: set[Var] = set()
    for before in reversed(block[max(0, at - _MOST_BETWEEN) : at]):
        changed |= ir.written_in([before])
        if index in changed:
            value = before.value if isinstance(before, Set) else None
            if isinstance(value, Op) and value.op == "+" and value.right in _OFFSETS:
                _, base, offset = value
                if isinstance(base, Var) and isinstance(offset, int) and base not in changed:
                    return _Access(length, base, offset, at)
            break
    return _Access(length, index, 0, at)


def _runs(block: ir.Block) -> list[list[_Access]]:
    """Accesses with one length and one base, and nothing but arithmetic between them."""
    runs: list[list[_Access]] = [[]]
    for at, statement in enumerate(block):
        last = runs[-1][-1] if runs[-1] else None
        if access := _access(block, at):
            if last and (access[:2] != last[:2] or at - last.at > _MOST_BETWEEN):
                runs.append([])
            runs[-1].append(last := access)
        elif not isinstance(statement, (Set, Assume)):
            runs.append([])
        if last and not ir.written_in([statement]).isdisjoint(ir.variables(*last[:2])):
            runs.append([])
    return runs
