"""Progress and notices. They go to stderr, so that stdout holds results alone."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text

_console = Console(stderr=True, highlight=False, markup=False, emoji=False, soft_wrap=True)


def say(message: str) -> None:
    """Tell the user something in passing."""
    _console.print(message)


@contextmanager
def progress(title: str) -> Iterator[Callable[[str], None]]:
    """Announce a slow step, and yield a function that shows how far it has got."""
    say(title)
    with _console.status("") as status:
        yield lambda detail: status.update(Text(detail, no_wrap=True, overflow="ellipsis"))
