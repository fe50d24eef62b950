"""Forward substitution: a value that is used once goes into the expression that uses it.

Viper does not optimise, so each local that this removes saves a store and a load.
"""

from collections import Counter

from fixtrig_compiler.viper.tree import (
    After,
    Code,
    Local,
    Part,
    Simple,
    Statement,
    Use,
    While,
    blocks,
    events,
)

_DEEPEST = 12  # the nesting of an expression that may move; a board's compiler has little stack
_ONE_WRITE_AND_ONE_READ = 2


def _substituted(part: Part, local: Local, value: Part) -> Part:
    if isinstance(part, Code):
        return Code(part.template, tuple(_substituted(p, local, value) for p in part.parts))
    return value if part is local else part


def _depth(part: Part) -> int:
    if isinstance(part, Code):
        return 1 + max(map(_depth, part.parts), default=0)
    return 0


def _reads(part: Part) -> list[Local]:
    """The locals that an expression reads before any statement within it can run."""
    if isinstance(part, Local):
        return [part]
    if isinstance(part, Code) and not any(isinstance(inner, After) for inner in part.parts):
        return [local for inner in part.parts for local in _reads(inner)]
    return []


def _absorb(statement: Statement, previous: Statement, uses: Counter[Local]) -> bool:
    """Move the previous statement's value into a statement, and return whether that was done."""
    if isinstance(statement, While) or not isinstance(previous, Simple) or not previous.is_pure:
        return False
    (local,) = previous.targets
    if uses[local] != _ONE_WRITE_AND_ONE_READ or local not in _reads(statement.value):
        return False
    if _depth(previous.value) > _DEEPEST:
        return False
    statement.value = _substituted(statement.value, local, previous.value)
    return True


def _forward_in(block: list[Statement], uses: Counter[Local]) -> None:
    kept: list[Statement] = []
    for statement in block:
        while kept and _absorb(statement, kept[-1], uses):
            kept.pop()
        kept.append(statement)
        for inner in blocks(statement):
            _forward_in(inner, uses)
    block[:] = kept


def forward(body: list[Statement]) -> None:
    """In a function's body, move each pure value into the next statement if only that uses it."""
    uses = Counter(event.local for event in events(body) if isinstance(event, Use))
    _forward_in(body, uses)
