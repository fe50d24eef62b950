"""Generators. MicroPython's own, DRIVER, resumes a built function for each item.

A call of the function makes a frame on the heap, and returns the driver's generator. The driver
then calls it with the frame, any exception that was thrown in, and the driver itself, which no
other caller has. The function returns the driver in place of an item when it has ended.

The driver is slow, so a built loop resumes the function itself, for all but its first item and its
end. Meanwhile the driver stays at its `yield`, which is where it would be anyway.

Python sees a frame as a tuple of one item, which is the function's result. The rest is hidden.
"""

from fixtrig_compiler.llvm.runtime import functions, layout, stack
from fixtrig_compiler.llvm.runtime.calls import throw
from fixtrig_compiler.llvm.runtime.firmware import call_slow_path, firmware
from fixtrig_compiler.llvm.runtime.layout import NULL, WORD
from fixtrig_compiler.llvm.runtime.primitives import (
    constant,
    invoke,
    invoke_twice,
    load,
    load_item,
    rare,
    scratch,
    shared,
    store,
    store_item,
    uint,
)

DRIVER = """@micropython.native
def {prefix}generate(resume, frame, driver, anything=BaseException):
    thrown = None
    while True:
        item = resume(frame, thrown, driver)
        if item is driver:
            return frame[0]
        try:
            thrown = None
            yield item
        except anything as error:
            thrown = error
"""
_DRIVER_ARGUMENTS = 3
# The offsets in a frame.
_RESULT = layout.TUPLE_ITEMS
RESUME_POINT = _RESULT + WORD  # the number of the `Yield` at which it is suspended
SAVED = RESUME_POINT + WORD

# Or the point says how the function ended when a loop resumed it, for the driver to find.
_RETURNED = -1
_RAISED = -2  # what is in place of its result

_MOST_DRIVER_WORDS = 32  # in its state; with more, the firmware's generator is not as we think


def new_frame(size: int) -> int:
    """Make a frame of so many bytes."""
    frame = invoke(firmware(layout.NEW_TUPLE), (size - layout.TUPLE_ITEMS) >> 2, NULL)
    store(32, frame + layout.TUPLE_LENGTH, 1)
    return frame


@shared
def start(function: int, frame: int) -> int:
    """Make the generator for a function and its new frame."""
    arguments = scratch(_DRIVER_ARGUMENTS)
    store(32, arguments, function)
    store(32, arguments + WORD, frame)
    store(32, arguments + 2 * WORD, constant("$generate"))
    return call_slow_path(constant("$generate"), _DRIVER_ARGUMENTS, arguments)


def is_resuming(count: int, arguments: int) -> bool:
    """Whether a call is the driver's. The first of its arguments is then the frame."""
    return count == _DRIVER_ARGUMENTS and load(32, arguments + 2 * WORD) == constant("$generate")


def raise_any_thrown(arguments: int) -> None:
    """Raise the exception among the driver's arguments, if there is one."""
    if load(32, arguments + WORD) != constant("None"):
        throw(load(32, arguments + WORD))


def finish(frame: int, result: int) -> int:
    """What a function returns to the driver when it has ended with a result."""
    store(32, frame + _RESULT, result)
    return constant("$generate")


@rare
def end_again(frame: int) -> int:
    """End a function as it ended when a loop resumed it, now that the driver has done so."""
    if load(32, frame + RESUME_POINT) == _RAISED:
        throw(load(32, frame + _RESULT))
    return constant("$generate")


# Resuming with no driver


def driver_arguments(generator: int) -> int:
    """If an object is one of our generators, the address of its driver's third argument; or NULL.

    The frame is in the word after that, and then the function.
    """
    if layout.type_of(generator) != constant(layout.GENERATOR) or firmware(layout.SETJMP):
        return NULL
    words = load(16, generator + layout.GENERATOR_WORDS)
    is_ours = load(32, generator + layout.GENERATOR_FUNCTION) == constant("$generate")
    if not is_ours or uint(words - _DRIVER_ARGUMENTS) > _MOST_DRIVER_WORDS:
        return NULL
    third = generator + layout.GENERATOR_STATE + WORD * (words - _DRIVER_ARGUMENTS)
    return third if load(32, third) == constant("$generate") else NULL


@shared
def _resume(function: int, frame: int) -> int:
    """Run a function to its next item. Return that, or NULL with the frame saying how it ended."""
    handler = scratch(layout.HANDLER_WORDS)
    if invoke_twice(firmware(layout.PUSH_HANDLER), handler):
        store(32, frame + _RESULT, load_item(32, handler + layout.HANDLER_EXCEPTION))
        store(32, frame + RESUME_POINT, _RAISED)
        return NULL
    arguments = scratch(_DRIVER_ARGUMENTS)
    store(32, arguments, frame)
    store(32, arguments + WORD, constant("None"))
    store(32, arguments + 2 * WORD, constant("$generate"))
    item = functions.call_implicitly(function, _DRIVER_ARGUMENTS, arguments)
    invoke(firmware(layout.POP_HANDLER))
    if item != constant("$generate"):
        return item
    store(32, frame + RESUME_POINT, _RETURNED)
    return NULL


def next_item(generator: int, third: int) -> int:
    """The next item of one of our generators, or NULL if the firmware must take this step.

    `third` is what `driver_arguments` gave.
    """
    frame = load(32, third + WORD)
    function = load(32, third + 2 * WORD)
    is_idle = load_item(32, generator + layout.PENDING) == constant("None")
    if not is_idle or not load(32, generator + layout.GENERATOR_POSITION):
        return NULL
    if load(32, frame + RESUME_POINT) <= 0:  # the driver has yet to start
        return NULL
    stack.check_for(function)  # before the handler takes so much of it
    store_item(32, generator + layout.PENDING, NULL)
    item = _resume(function, frame)
    store_item(32, generator + layout.PENDING, constant("None"))
    return item
