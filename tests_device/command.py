"""Running the `fixtrig` command as a user does."""

import contextlib
import signal
import subprocess
import sysconfig
import threading
from pathlib import Path

from fixtrig_tools.device import flash
from fixtrig_tools.device.emulator import emulated_pico
from fixtrig_tools.device.session import library_on_flash
from fixtrig_tools.firmware.choose import pico_firmware

FIXTRIG = Path(sysconfig.get_path("scripts"), "fixtrig")


def fixtrig(*arguments, program=FIXTRIG, **options):
    done = subprocess.run(
        [program, *arguments], capture_output=True, text=True, timeout=900, **options
    )
    assert "fixtrig_tools" not in done.stderr, f"a traceback from the command:\n{done.stderr}"
    return done


@contextlib.contextmanager
def started(*arguments):
    """A command that is killed if it outlasts its limit or its test, so that no wait hangs."""
    with subprocess.Popen(
        [FIXTRIG, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A shell script starts a background job with SIGINT ignored, and children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        watchdog = threading.Timer(180, process.kill)
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            process.kill()


@contextlib.contextmanager
def plugged_in_pico(files=None):
    """A Pico that has the library, on a pseudo-terminal as a real one is on a serial port."""
    image = flash.image(library_on_flash() | (files or {}))
    with emulated_pico(pico_firmware(), image, pty=True) as pico:
        yield pico
