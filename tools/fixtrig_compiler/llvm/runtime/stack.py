"""Checks of the stack, for a direct call, and for a frame that is too large for the firmware's.

The firmware checks the stack before a frame exists, and on an RP2040 leaves only 256 bytes beyond
its limit. So a large frame is first walked in small steps, each of which the firmware checks. That
is a stack probe.
"""

from fixtrig_compiler.llvm.runtime import convention, layout
from fixtrig_compiler.llvm.runtime.convention import FRAME_BYTES, LAST_CHECKED, OWN_CODE
from fixtrig_compiler.llvm.runtime.primitives import (
    invoke,
    load,
    load_item,
    rare,
    scratch,
    stack_pointer,
    state,
    store_item,
    uint,
)

# On a Cortex-M0, a bytecode function goes 192 bytes past the check, and 40 more to make a call.
# Ours go no further.
UNCHECKED_BYTES = 176

_STEP_WORDS = 16
_CALLEE_BYTES = 64  # for the runtime's frames, and the start of a call before that is checked
_MARGIN_BYTES = 256  # beyond each stack's limit, so no other thread's frame can be so near
_PROBING = -1  # in place of a count of arguments


def _check_through(definer: int) -> None:
    """Have the firmware check the stack, as it does for a call of any viper function."""
    invoke(layout.slot(load(32, definer), layout.CALL_SLOT), definer, 0, 0, 0)


def check() -> None:
    """Raise RuntimeError if the stack is past its limit."""
    _check_through(load(32, state() + convention.DEFINER))  # given nothing, it does nothing


@rare
def _probe(function: int, lowest: int) -> None:
    """Raise RuntimeError unless the stack reaches to within a step of the address `lowest`.

    Each step calls `function` through the firmware, which checks the stack and comes back to
    `enter_large_frame`.
    """
    step = scratch(_STEP_WORDS)
    store_item(32, step, 0)
    if uint(step) > uint(lowest):
        checked_call = load(32, load(32, function) + convention.TYPE_CALL)
        invoke(checked_call, function, _PROBING, lowest, 0)
        store_item(32, step, 0)  # so that the frame lasts for the call


@rare
def _check_afresh(function: int, here: int) -> None:
    _check_through(load(32, load(32, function + convention.STATE) + convention.DEFINER))
    frame_bytes = load(32, function + FRAME_BYTES) >> 1
    if frame_bytes:
        _probe(function, here - frame_bytes - _CALLEE_BYTES)
    store_item(32, function + LAST_CHECKED, here)


def check_for(function: int) -> None:
    """Raise RuntimeError unless there is room to run one of our functions.

    Most calls come from the same depth as the last, or a little less, and so have the room too.
    """
    here = stack_pointer()
    if uint(here - load_item(32, function + LAST_CHECKED)) >= _MARGIN_BYTES:
        _check_afresh(function, here)


@rare
def enter_large_frame(function: int, count: int, keywords: int, arguments: int) -> int:
    """Probe the stack, and then run a function's own code. This is the ENTRY of a large frame.

    For a step of the probe, `count` is _PROBING and `keywords` is the lowest address that is
    needed.
    """
    if count == _PROBING:
        _probe(function, keywords)
        return 0
    check_for(function)
    return invoke(load(32, function + OWN_CODE), function, count, keywords, arguments)
