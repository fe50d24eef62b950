"""Stack probes, for a function whose frame is too large for the firmware's own check.

The firmware checks the stack before a frame exists, and on an RP2040 leaves only 256 bytes beyond
its limit. So a large frame is first walked in small steps, each of which the firmware checks.
"""

from fixtrig_compiler.llvm.runtime import layout as at
from fixtrig_compiler.llvm.runtime.calls import FRAME_BYTES, OWN_CODE
from fixtrig_compiler.llvm.runtime.layout import WORD
from fixtrig_compiler.llvm.runtime.primitives import invoke, load, rare, scratch, store_item, uint

# On a Cortex-M0, a bytecode function goes 192 bytes past the check, and 40 more to make a call.
# Ours go no further, even with a leaf below them, whose call is not checked.
UNCHECKED_BYTES = 208
LARGEST_LEAF_BYTES = 80
_STEP_WORDS = 16
_CALLEE_BYTES = 32  # for the start of a call that the function makes, before that is checked
_PROBING = -1  # in place of a count of arguments


@rare
def _probe(function: int, lowest: int) -> None:
    """RuntimeError unless the stack reaches to within a step of an address."""
    step = scratch(_STEP_WORDS)
    store_item(32, step, 0)
    if uint(step) > uint(lowest):
        through_the_check = load(32, load(32, function) + at.SLOTS + WORD)
        invoke(through_the_check, function, _PROBING, lowest, 0)
        store_item(32, step, 0)  # so that the frame lasts for the call


def enter_large_frame(function: int, count: int, keywords: int, given: int) -> int:
    """What the firmware calls in place of such a function's own code."""
    if count == _PROBING:
        _probe(function, keywords)
        return 0
    _probe(function, scratch(1) - (load(32, function + FRAME_BYTES) >> 1) - _CALLEE_BYTES)
    return invoke(load(32, function + OWN_CODE), function, count, keywords, given)
