"""The fuel that loops draw on, and the poll that follows when it runs out."""

from fixtrig_compiler.llvm.runtime import convention, layout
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
    """Take fuel for so many cycles, and return what is left."""
    fuel = load(32, state() + convention.SAFEPOINTS) + convention.FUEL
    left = load_item(32, fuel) - cycles
    store_item(32, fuel, left)
    return left


def _call(function: int) -> int:
    """Call a function object with no arguments, without draining the fuel."""
    return invoke(slot(load(32, function), layout.CALL_SLOT), function, 0, 0, 0)


@rare
def poll(last_served: int) -> int:
    """Refill the fuel, and serve what is pending if that was last done long enough ago.

    `last_served` is the time of that, as the clock's own object, and the new time is returned. It
    is 0 at a function's first poll. Only then is the shared time used, since another core or an
    interrupt also moves it on.
    """
    shared_words = load(32, state() + convention.SAFEPOINTS)
    if not last_served:
        last_served = load_item(32, shared_words + convention.LAST_SERVED)
    now = _call(constant("$clock"))
    # An object is twice its value. If the clock has stopped or wrapped, the difference is huge.
    if uint(now - last_served - 2) >= 2 * POLL_INTERVAL_US:
        store_item(32, shared_words + convention.LAST_SERVED, now)
        last_served = now
        _call(constant("$serve"))
    store_item(32, shared_words + convention.FUEL, TANK)
    return last_served
