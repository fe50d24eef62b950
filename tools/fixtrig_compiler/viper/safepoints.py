"""The operations of safepoints, which keep their state in the module's `$counters`."""

from fixtrig_compiler.ir import ops
from fixtrig_compiler.viper import support
from fixtrig_compiler.viper.emitter import Emitter
from fixtrig_compiler.viper.preamble import COUNTER_BYTES
from fixtrig_compiler.viper.tree import Code, Local, code


class Safepoints:
    """Writes the safepoints of the function that `emit` is building."""

    def __init__(self, emit: Emitter) -> None:
        self._emit = emit
        self._counters_address: Local | None = None
        self._last_served = Local()  # the time that `$poll` last gave, or 0
        self._depth_counter: int | None = None

    def _counter(self, index: int) -> Code:
        """One of the words of `$counters`, to read or to assign to."""
        if self._counters_address is None:
            with self._emit.at_entry():
                self._counters_address = self._emit.let(Local(), "int(ptr8($counters))")
                self._emit.let(self._last_served, "0")
        return code("ptr32({} + {})[0]", self._counters_address, COUNTER_BYTES * index)

    def draw_fuel(self, op: ops.DrawFuel) -> None:
        """Take from the fuel that the module's functions share."""
        emit = self._emit
        fuel = self._counter(support.FUEL)
        left = emit.let(emit.word_local(op.results[0]), "{} - {}", fuel, emit.word(op.args[0]))
        emit.do("{} = {}", fuel, left)

    def poll(self) -> None:
        """Refill the fuel, and serve what is pending if it is time to."""
        self._emit.let(self._last_served, "int($poll({}))", self._last_served)

    def change_depth(self, op: ops.ChangeDepth) -> None:
        """Count a call's start or its return, in a counter that is this function's own."""
        emit = self._emit
        if self._depth_counter is None:
            self._depth_counter = emit.preamble.new_counter()
        counter = self._counter(self._depth_counter)
        depth = emit.let(emit.word_local(op.results[0]), "{} + {}", counter, op.change)
        emit.do("{} = {}", counter, depth)
