"""Generators. MicroPython's own, DRIVER, resumes a built function for each item.

A call of the function makes a frame on the heap, and returns the driver's generator. The driver
then calls it with the frame, any exception that was thrown in, and the driver itself, which no
other caller has. The function returns the driver in place of an item when it has ended.

Python sees a frame as a tuple of one item, which is the function's result. The rest is hidden.
"""

from fixtrig_compiler.llvm.runtime import layout
from fixtrig_compiler.llvm.runtime.calls import throw
from fixtrig_compiler.llvm.runtime.firmware import call_slow_path, firmware
from fixtrig_compiler.llvm.runtime.layout import NULL, WORD
from fixtrig_compiler.llvm.runtime.primitives import constant, invoke, load, scratch, shared, store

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
