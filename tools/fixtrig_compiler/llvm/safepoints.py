"""The operations that safepoints are made of. `passes/safepoints.py` has the rules."""

from fixtrig_compiler.ir import ops
from fixtrig_compiler.llvm import integers
from fixtrig_compiler.llvm.emitter import WORD_BITS, Memory
from fixtrig_compiler.llvm.function import STATE, FunctionBuilder
from fixtrig_compiler.llvm.runtime import safepoints as runtime

_LAST_SERVED = "last served"  # the stack slot for the time that `runtime.poll` takes and returns


class Safepoints:
    """Writes the safepoints of one function, with the builder `code`."""

    def __init__(self, code: FunctionBuilder) -> None:
        self._code = code

    def initialise(self) -> None:
        """Note, at the function's start, that it has not yet polled."""
        self._code.text.set_slot(_LAST_SERVED, "0")

    def draw_fuel(self, op: ops.DrawFuel) -> str:
        """Take some fuel, and return what is left."""
        return self._code.result_of(runtime.draw, *op.args)

    def poll(self) -> None:
        """Refill the fuel, and serve what is pending if it is time to."""
        text = self._code.text
        last_served = self._code.result_of(runtime.poll, text.get_slot(_LAST_SERVED))
        text.set_slot(_LAST_SERVED, last_served)

    def change_depth(self, op: ops.ChangeDepth) -> str:
        """Change the function's depth of recursion, and return the new depth."""
        text = self._code.text
        offset = self._code.unit.state.reserve(self, "0")  # each function has its own word
        address = text.let(f"add i32 {STATE}, {offset}")
        # The word is a small int, so it moves by twice the change.
        old_depth = text.load(WORD_BITS, address, Memory.ITEM)
        depth = text.let(f"add i32 {old_depth}, {2 * op.change}")
        text.store(WORD_BITS, address, depth, Memory.ITEM)
        return integers.untag(self._code, depth)
