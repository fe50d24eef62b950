"""What each subcommand does. Each returns the exit status."""

import itertools
from pathlib import Path

from fixtrig_tools import script
from fixtrig_tools.bench import report, runner
from fixtrig_tools.device.board import BoardError, connect
from fixtrig_tools.device.deploy import deploy as deploy_to
from fixtrig_tools.device.session import ready_board
from fixtrig_tools.errors import ToolError
from fixtrig_tools.firmware import build, debian


def bench(names: list[str], json: bool, port: str | None, firmware: str | None) -> int:
    """Measure the named functions, or all; fail if the board's results are not the host's."""
    cases = runner.select(names)
    with ready_board(port, firmware) as board:
        try:
            results = runner.run(board, cases, emulated=port is None)
        except BoardError as error:
            raise ToolError(
                f"{error}; the bench needs firmware with time, machine and json, "
                "and on a board with little RAM, a few names at a time"
            ) from None
    (report.print_json if json else report.print_tables)(results)
    wrong = [row.name for row in results.rows if not row.matches_host]
    if wrong:
        raise ToolError(
            f"the board's results differ from the host's for {', '.join(wrong)}; if its firmware "
            "has an older fixtrig frozen in, rebuild that, and otherwise report this as a bug"
        )
    return 0


def run(file: str, port: str | None, firmware: str | None) -> int:
    """Run a script on the board."""
    source = script.read(file)
    with ready_board(port, firmware) as board:
        return script.run(board, source, file)


def deploy(port: str) -> int:
    """Copy the library to a board."""
    with connect(port) as board:
        done = deploy_to(board)
    form = f"compiled for {done.architecture}"
    if done.architecture is None:
        form = "as source, since our mpy-cross does not match this firmware"
    print(
        f"fixtrig is in {done.folder}, {form}, and imports.\n"
        f"Files copied: {done.copied}, unchanged: {done.unchanged}, removed: {done.removed}."
    )
    return 0


def _save_beside_others(image: bytes, stem: str) -> Path:
    """Write `stem`.uf2 here, or a numbered name if a different file has that one."""
    for number in itertools.count(1):
        path = Path(f"{stem}.uf2" if number == 1 else f"{stem}-{number}.uf2")
        if not path.exists():
            path.write_bytes(image)
        if path.read_bytes() == image:
            break
    return path


def firmware(micropython: str | None, board: str) -> int:
    """Build an image with the library frozen, and say how to flash it."""
    if micropython is not None:
        image = build.from_checkout(Path(micropython), board)
    elif board != "RPI_PICO":
        raise ToolError(f"--board {board} needs a checkout to find it in; add --micropython DIR")
    elif not debian.is_debian():
        raise ToolError("this system is not Debian, so give the sources with --micropython DIR")
    else:
        image = build.from_debian("pico", "manifest.py").read_bytes()
    path = _save_beside_others(image, f"fixtrig-{board}")
    print(f"Built {path}, with fixtrig frozen in flash.")
    print("To flash it, hold BOOTSEL as you plug the board in, then copy it to the new drive.")
    if micropython is None:
        print(
            "It is built from Debian's packages, so it lacks TLS, SHA-1, cryptolib and the stock\n"
            "drivers (dht, ds18x20, neopixel, onewire). For those, use --micropython DIR."
        )
    return 0
