"""Running the `fixtrig` command as a user does."""

import contextlib
import subprocess
import sysconfig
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
def plugged_in_pico(files=None):
    """A Pico that has the library, on a pseudo-terminal as a real one is on a serial port."""
    image = flash.image(library_on_flash() | (files or {}))
    with emulated_pico(pico_firmware(), image, pty=True) as pico:
        yield pico
