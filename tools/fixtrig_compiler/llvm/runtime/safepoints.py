"""The fuel that loops draw on, and the poll that follows when it runs out."""

from fixtrig_compiler.llvm.runtime import layout as at
from fixtrig_compiler.llvm.runtime.layout import slot
from fixtrig_compiler.llvm.runtime.primitives import (
    constant,
    invoke,
    load,
    load_item,
    rare,
    state,
    store_item,
    uint,
)
from fixtrig_compiler.passes.safepoints import POLL_INTERVAL_US, TANK


def draw(cycles: int) -> int:
    """Take some fuel, and give what is left."""
    fuel = load(32, state() + at.SAFEPOINTS) + at.FUEL
    left = load_item(32, fuel) - cycles
    store_item(32, fuel, left)
    return left


def _call(function: int) -> int:
    return invoke(slot(load(32, function), at.CALL_SLOT), function, 0, 0, 0)


@rare
def poll(last_served: int) -> int:
    """Refill the fuel, and serve what is pending if that was last done long enough ago.

    It takes and gives the time of that, as the clock's own object, or 0 at a function's first
    poll. Only then is the shared time used, since another core or an interrupt also moves it on.
    """
    shared_words = load(32, state() + at.SAFEPOINTS)
    if not last_served:
        last_served = load_item(32, shared_words + at.LAST_SERVED)
    now = _call(constant("$clock"))
    # An object is twice its value. If the clock has stopped or wrapped, the difference is huge.
    if uint(now - last_served - 2) >= 2 * POLL_INTERVAL_US:
        store_item(32, shared_words + at.LAST_SERVED, now)
        last_served = now
        _call(constant("$serve"))
    store_item(32, shared_words + at.FUEL, TANK)
    return last_served
