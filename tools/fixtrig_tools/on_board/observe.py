"""Running the user's script under a recorder, and sending what that saw to the computer.

A recorder is a module with `begin(*arguments)`, and with `end()`, which gives rows of literals.
"""

import micropython

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CTRL_C = 3
launch = __import__("_fixtrig_launch")
timer: "Any" = None
has_ended = False


def make_timer() -> bool:
    """Whether the board has a virtual timer, which takes none that the script might want."""
    global timer
    try:
        timer = __import__("machine").Timer(-1)
    except (ImportError, AttributeError, ValueError):
        return False
    return True


def end(mark: str, recorder: "Any", is_running: bool) -> None:
    """Print each row after a `mark`, and last whether the script is still running."""
    global has_ended
    if has_ended:
        return
    has_ended = True
    micropython.kbd_intr(-1)
    try:
        for row in recorder.end():
            print(mark + repr(row))
        print(mark + repr(is_running))
    finally:
        micropython.kbd_intr(CTRL_C)


def run(mark: str, name: str, arguments: "Any", milliseconds: int, start_arguments: "Any") -> None:
    """Record the script until it ends, or for so long if `make_timer` has made one."""
    recorder = __import__(name)
    if timer:  # it repeats, since a full queue of callbacks would drop one
        timer.init(period=milliseconds, callback=lambda _: end(mark, recorder, True))
    recorder.begin(*arguments)
    try:
        launch.start(*start_arguments)
    finally:
        launch.unlock_heap()
        if timer:
            timer.deinit()
        end(mark, recorder, False)
