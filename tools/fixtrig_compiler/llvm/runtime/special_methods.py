"""Operators and subscripts on any object. A special method that is ours is called directly."""

from fixtrig_compiler.llvm.runtime import convention, functions, layout, maps
from fixtrig_compiler.llvm.runtime.firmware import drain_fuel, firmware, operate
from fixtrig_compiler.llvm.runtime.layout import NULL, SENTINEL, WORD, is_instance
from fixtrig_compiler.llvm.runtime.primitives import (
    cache_for,
    constant,
    invoke,
    load,
    rare,
    scratch,
    setting,
    shared,
    shared_state,
    state,
    store,
)
from fixtrig_compiler.llvm.runtime.settings import Setting

# On firmware that lacks it, nothing is equal to this.
_NOT_IMPLEMENTED = "getattr(__import__('builtins'), 'NotImplemented', [])"


def _method_for(operator: int, instance: int) -> int:
    """What `maps.inherited` gives for an operator's method, or SENTINEL if it has no cache."""
    caches = shared_state() - state() + setting(Setting.OPERATOR_CACHES)
    cache = caches + convention.CACHE_BYTES * operator
    if maps.name_of(cache) == layout.SMALL_ZERO:
        return SENTINEL
    return maps.class_attribute(load(32, instance), cache)


@rare
def _after_not_implemented(operator: int, a: int, b: int) -> int:
    """Go on as the firmware does: from in place to plain, and from plain to reflected."""
    if operator < layout.FIRST_IN_PLACE:
        return operate(
            operator, constant(_NOT_IMPLEMENTED), constant(_NOT_IMPLEMENTED)
        )  # it raises
    if operator < layout.FIRST_PLAIN:
        return operate(operator + layout.FIRST_PLAIN - layout.FIRST_IN_PLACE, a, b)
    return operate(operator + layout.FIRST_REFLECTED - layout.FIRST_PLAIN, b, a)


@shared
def binary_op(a: int, b: int, operator: int) -> int:
    """The object `a operator b`, for any objects. `operator` is the firmware's number."""
    if setting(Setting.HAS_OPERATORS) and is_instance(a):
        while True:
            method = _method_for(operator, a)
            if method or operator < layout.FIRST_IN_PLACE or operator >= layout.FIRST_PLAIN:
                break
            operator += layout.FIRST_PLAIN - layout.FIRST_IN_PLACE  # it has none in place
        if functions.found_ours(method):
            result = functions.call_on_pair(method, a, b)
            if result == constant(_NOT_IMPLEMENTED):
                return _after_not_implemented(operator, a, b)
            return result
    return operate(operator, a, b)


def subscript_method(owner: int, value: int) -> int:
    """Our own method for a load or a store of an item, or else NULL. See `subscript`."""
    if not setting(Setting.HAS_SUBSCRIPTS) or not is_instance(owner) or value == NULL:
        return NULL
    cache = cache_for("__getitem__") if value == SENTINEL else cache_for("__setitem__")
    method = maps.class_attribute(load(32, owner), cache)
    return method if functions.found_ours(method) else NULL


def call_subscript_method(method: int, owner: int, key: int, value: int) -> int:
    """Call what `subscript_method` has found."""
    arguments = scratch(3)
    store(32, arguments, owner)
    store(32, arguments + WORD, key)
    store(32, arguments + 2 * WORD, value)
    return functions.call_implicitly(method, 2 if value == SENTINEL else 3, arguments)


@shared
def subscript(owner: int, key: int, value: int) -> int:
    """Store `owner[key]`; or load it if `value` is SENTINEL, or delete it for NULL."""
    method = subscript_method(owner, value)
    if method:
        return call_subscript_method(method, owner, key, value)
    return drain_fuel(invoke(firmware(layout.SUBSCRIPT), owner, key, value))
