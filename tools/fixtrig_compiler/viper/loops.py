"""The IR's scopes, loops and labelled breaks, as `while True` and a `break` that has no label."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from fixtrig_compiler.ir.values import Label
from fixtrig_compiler.viper.emitter import Emitter
from fixtrig_compiler.viper.tree import Local, While


@dataclass
class _OpenWhile:
    """A `while` that is being written."""

    labels: list[Label]
    flag: Local | None = None  # is set by a break that comes from an inner `while`
    outer_flags: list[Local] = field(default_factory=list)  # of the breaks that pass through it


class Loops:
    """Keeps track of the open `while`s of the function that `emit` is building.

    A break that leaves several of them sets a flag, which is tested after each inner one.
    """

    def __init__(self, emit: Emitter) -> None:
        self._emit = emit
        self._open: list[_OpenWhile] = []

    @contextmanager
    def within(self, labels: list[Label], repeats: bool) -> Iterator[None]:
        """Write a `while`, whose body is what the `with` statement appends.

        A break to any of the `labels` leaves it. Unless it `repeats`, its body runs once.
        """
        emit = self._emit
        loop = While(repeats)
        opened = _OpenWhile(labels)
        self._open.append(opened)
        with emit.into(loop.body):
            yield
            if not repeats:
                emit.do("break")
        self._open.pop()
        if opened.flag:
            emit.let(opened.flag, "0")
        emit.add(loop)
        for flag in opened.outer_flags:
            with emit.into(emit.branch("{}", flag).then):
                emit.do("break")

    def leave(self, label: Label) -> None:
        """Break out of the open `while` that has a label, and out of any within it."""
        depth = next(depth for depth, each in enumerate(self._open) if label in each.labels)
        target, *crossed = self._open[depth:]
        if crossed:
            if target.flag is None:
                target.flag = Local()
            self._emit.let(target.flag, "1")
            for inner in crossed:
                if target.flag not in inner.outer_flags:
                    inner.outer_flags.append(target.flag)
        self._emit.do("break")
