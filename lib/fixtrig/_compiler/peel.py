"""Giving a loop's first round its own copy, where only that round converts objects to words.

`step = self.step` leaves an object, and the loop converts it where it first needs it, since that
is where a TypeError belongs. With that round apart, the others have nothing to ask.
"""

from fixtrig._compiler import ir
from fixtrig._compiler.ir import Call, Do, If, Loop

_LARGEST_BODY = 200  # statements, which make about 3 KB of code
_CALL_SIZE = 15
_FEWEST_ROUNDS = 8


def peel(block: ir.Block) -> ir.Block:
    """An equivalent block."""
    done: ir.Block = []
    for statement in block:
        statement = ir.with_blocks(statement, peel)
        if isinstance(statement, Loop) and _is_small_and_hot(statement):
            body = statement.body
            if _lazy_steps(body, (ir.UNBOX, ir.RUNS_METHODS)):
                # A `continue` in the copy repeats the copy, which is right for any round. A
                # conversion puts each pointer in doubt, and it does no harm to fetch one early.
                first = _copy(body + _lazy_steps(body, (ir.LENGTH, ir.NOTHING)))
                statement = Loop(first + [statement, ir.BREAK])
        done.append(statement)
    return done


def _copy(block: ir.Block) -> ir.Block:
    return [ir.with_blocks(each, _copy) for each in block]


def _is_small_and_hot(loop: Loop) -> bool:
    size = sum(_CALL_SIZE if isinstance(each, Call) else 1 for each in ir.walk(loop.body))
    calls = any(isinstance(do, Do) and do.effect >= ir.CALLS for do in loop.body)
    return loop.rounds >= _FEWEST_ROUNDS and size <= _LARGEST_BODY and not (calls or loop.each)


def _lazy_steps(body: ir.Block, line: tuple[str, int]) -> ir.Block:
    """Each `if not done_yet:` of a body that starts with this line, on an object that stays."""
    written = ir.written_in(body)
    steps: ir.Block = []
    for choice in body:
        if isinstance(choice, If) and choice.otherwise and not choice.then:
            first = choice.otherwise[0]
            if (
                isinstance(first, Do)
                and (first.text, first.effect) == line
                and first.inputs[0] not in written
            ):
                steps.append(choice)
    return steps
