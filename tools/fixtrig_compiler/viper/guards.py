"""The guards of a `Guarded`, with no jump, so that they can be written within an expression.

failed = the first guard's risk
if not failed:
    ...
    failed = the next guard's risk
if not failed:
    the rest of the body
else:
    the fallback
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from fixtrig_compiler.viper.emitter import Emitter
from fixtrig_compiler.viper.tree import Branch, Local, Part, Statement


class Guards:
    """Writes the `Guarded`s of the function that `emit` is building."""

    def __init__(self, emit: Emitter) -> None:
        self._emit = emit
        self._failed: Local | None = None
        self._stretch = ExitStack()  # which has the arm that follows the last guard
        self._last_test: Branch | None = None
        self._stretch_block: list[Statement] = []
        self._is_in_loop = False

    @property
    def can_fail(self) -> bool:
        """Whether a guard can be written here. None can be within a branch of a body."""
        if self._failed is None:
            return False
        return self._is_in_loop or self._emit.block is self._stretch_block

    @contextmanager
    def body(self) -> Iterator[list[Statement]]:
        """Write a body. Afterwards, the list that this gives is the block for its fallback."""
        fallback: list[Statement] = []
        self._failed, self._last_test = Local(), None
        self._stretch_block = self._emit.block
        yield fallback
        self._stretch.close()
        if self._last_test is not None:
            self._last_test.then = fallback
        self._failed = None

    def fail_if(self, risk: Part) -> None:
        """Go to the fallback if a word is not 0."""
        emit, failed = self._emit, self._failed
        assert failed is not None
        if self._is_in_loop:  # only a power has a loop here, and it does no harm to finish that
            emit.let(failed, "{} | {}", failed, risk)
        else:
            emit.let(failed, "{}", risk)
            self._test()

    def _test(self) -> None:
        assert self._failed is not None
        self._stretch.close()
        self._last_test = self._emit.branch("{}", self._failed)
        self._stretch.enter_context(self._emit.into(self._last_test.otherwise))
        self._stretch_block = self._last_test.otherwise

    @contextmanager
    def around_loop(self) -> Iterator[None]:
        """Write a loop that has guards in it, which are tested after it."""
        assert self._failed is not None
        self._emit.let(self._failed, "0")
        self._is_in_loop = True
        yield
        self._is_in_loop = False
        self._test()
