"""Running the `fixtrig` command as a user does."""

import contextlib
import subprocess
import sysconfig
from pathlib import Path

from fixtrig_tools.device.emulator import emulated_pico
from fixtrig_tools.device.session import ready_board, saved_flash
from fixtrig_tools.firmware.choose import pico_firmware

FIXTRIG = Path(sysconfig.get_path("scripts"), "fixtrig")


def fixtrig(*arguments, program=FIXTRIG, **options):
    done = subprocess.run(
        [program, *arguments], capture_output=True, text=True, timeout=900, **options
    )
    assert "fixtrig_tools" not in done.stderr, f"a traceback from the command:\n{done.stderr}"
    return done


def warm_cache():
    """Build the firmware and deploy to it, if that has not been done."""
    if not saved_flash(pico_firmware()).exists():
        with ready_board():
            pass


@contextlib.contextmanager
def plugged_in_pico():
    """A Pico that has the library, on a pseudo-terminal as a real one is on a serial port."""
    warm_cache()
    with emulated_pico(pico_firmware(), saved_flash(pico_firmware()), pty=True) as pico:
        yield pico
