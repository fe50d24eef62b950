"""Escape analysis: the tuples that no code can keep, and so may be on the stack."""

from collections import Counter
from collections.abc import Iterator

from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.values import I32, Value


def _kept(op: ops.Op) -> list[Value]:
    """The arguments of an operation, less any that is safe if it is a tuple on the stack."""
    match op:
        case ops.Unpack() | ops.Len() | ops.Root():
            return []
        case ops.GetItem(args=[_, index]) if index.type is I32:
            return []
        case ops.CallBuiltin("isinstance", args=[_, classes]):
            return [classes]
    return op.args


def only_read_parameters(function: ops.Function) -> list[int]:
    """The position of each parameter of which a function only reads the items."""
    if function.is_generator:
        return []
    operations = list(queries.walk(function.body))
    read = {op.args[0] for op in operations if isinstance(op, ops.Unpack | ops.GetItem)}
    read.difference_update(arg for op in operations for arg in _kept(op))
    positional = function.parameters[: function.positional_count]
    return [position for position, parameter in enumerate(positional) if parameter in read]


def returned_tuples(function: ops.Function) -> set[ops.Op]:
    """The operations that make a tuple only to return it."""
    if function.is_generator:
        return set()
    return set(queries.consumed_at_once(function.body, ops.MakeTuple, ops.Return))


def only_keys(function: ops.Function) -> set[Value]:
    """The tuples that are made only to be the key of an item."""
    operations = list(queries.walk(function.body))
    keys: set[Value] = {op.results[0] for op in operations if isinstance(op, ops.MakeTuple)}
    for op in operations:
        match op:
            case ops.GetItem(args=[owner, _]) if not op.is_attempt:
                keys.discard(owner)
            case ops.SetItem(args=[owner, _, item]) if not op.is_attempt:
                keys -= {owner, item}
            case ops.Root():
                pass
            case _:
                keys.difference_update(op.args)
    return set() if function.is_generator else keys


def only_arguments(function: ops.Function) -> Iterator[Value]:
    """The values whose only use is as an argument that its callee most likely only reads."""
    if function.is_generator:
        return
    operations = [op for op in queries.walk(function.body) if not isinstance(op, ops.Root)]
    uses = Counter(arg for op in operations for arg in op.args)
    for op in operations:
        if isinstance(op, ops.Call):
            passed = [op.args[1 + position] for position in op.only_read]
            yield from (value for value in passed if uses[value] == 1)
