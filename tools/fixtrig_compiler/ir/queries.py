"""Questions about a block that change nothing in it."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.ops import Block, Op
from fixtrig_compiler.ir.values import Value, bounds


def walk(block: Block) -> Iterator[Op]:
    """Every operation in a block, at any depth, in order."""
    waiting = list(reversed(block))
    while waiting:
        op = waiting.pop()
        yield op
        for inner in reversed(op.blocks):
            waiting.extend(reversed(inner))


def every_block(block: Block) -> list[Block]:
    """A block, and all the blocks within it at any depth."""
    return [block, *(inner for op in walk(block) for inner in op.blocks)]


def is_rare_arm(op: Op, block: Block) -> bool:
    """Whether one of an operation's blocks is seldom run."""
    match op:
        case ops.If():
            return op.rare and block is op.then
        case ops.Scope():
            return op.rare
        case ops.Guarded():
            return block is op.fallback
        case ops.Try():
            return block is op.handler
    return False


def is_guard(op: Op) -> bool:
    """Whether an operation may go to the fallback of the `Guarded` around it."""
    is_guarded = isinstance(op, ops.MayOverflow) and op.overflow is ops.GUARDED
    return is_guarded or isinstance(op, ops.Guard)


def usual_blocks(op: Op) -> list[Block]:
    """The blocks that are directly within an operation, less a rare arm."""
    return [block for block in op.blocks if not is_rare_arm(op, block)]


def walk_usual(block: Block) -> Iterator[Op]:
    """Every operation in a block, at any depth, that is not in a rare arm."""
    for op in block:
        yield op
        for inner in usual_blocks(op):
            yield from walk_usual(inner)


def definitions(block: Block) -> dict[Value, Op]:
    """The operation that gives each result."""
    return {result: op for op in walk(block) for result in op.results}


def use_counts(block: Block) -> Counter[Value]:
    """How often each value is an argument."""
    return Counter(arg for op in walk(block) for arg in op.args)


def consumed_at_once(
    block: Block, producer: type[Op] | tuple[type[Op], ...], consumer: type[Op]
) -> dict[Op, Op]:
    """Each `producer` whose result is used only by a `consumer` just after it, and that consumer.

    Such a result does not escape, so a back end need not put it on the heap.
    """
    uses = use_counts(block)
    return {
        op: following
        for inner in every_block(block)
        for op, following in pairwise(inner)
        if isinstance(op, producer) and isinstance(following, consumer)
        if following.args == op.results and uses[op.results[0]] == 1
    }


def most_rounds(loop: ops.Loop) -> int | None:
    """The most rounds that a loop can make, or None if there is no limit."""
    if isinstance(loop, ops.CountedLoop):
        low, high = bounds(loop.results[0])
        return (high - low) // abs(loop.step) + 1
    return loop.most_rounds
