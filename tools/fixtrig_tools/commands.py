"""What each subcommand does. Each returns the exit status."""

import itertools
import sys
from pathlib import Path

from fixtrig_tools.bench import report, runner
from fixtrig_tools.building import outputs
from fixtrig_tools.device import cross
from fixtrig_tools.device.board import connect
from fixtrig_tools.device.deploy import deploy as deploy_to
from fixtrig_tools.errors import ScriptEndedError, ToolError
from fixtrig_tools.firmware import build as images, debian
from fixtrig_tools.running import stopwatch, written
from fixtrig_tools.running.program import Program


def bench(names: list[str], json: bool, port: str | None, firmware: str | None) -> int:
    """Measure the named functions, or all; fail if the board's results are not the host's."""
    cases = runner.select(names)
    results = runner.run(cases, port, firmware)
    (report.print_json if json else report.print_tables)(results)
    wrong = results.mismatches()
    if wrong:
        raise ToolError(
            f"the board's results differ from the host's for {', '.join(wrong)}; if its firmware "
            "has an older fixtrig frozen in, rebuild that, and otherwise report this as a bug"
        )
    return 0


def build(paths: list[Path], out: Path, arch: str, source: bool) -> int:
    """Build modules and packages, and say what to do with them."""
    known = cross.ARCHITECTURES.values()
    if arch not in known:
        raise ToolError(f"there is no architecture {arch}; choose from {', '.join(known)}")
    for path in outputs.build(paths, out, arch, source):
        print(f"Built {path} ({path.stat().st_size:,} bytes)")
    if not source:
        print(
            f"Copy what is in {out} to a board that has fixtrig, with mpremote or Thonny.\n"
            "A .py of the same name on the board would hide a .mpy, so remove any there."
        )
    return 0


def run(
    file: Path, data: list[Path], out: Path | None, port: str | None, firmware: str | None
) -> int:
    """Run a script on the board."""
    program = Program(file, data, main=True)
    if out:
        try:
            out.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise ToolError(
                f"cannot make the folder {out} ({error.strerror}); choose another with --out"
            ) from None
    with (
        program.on_board(port, firmware) as board,
        written.brought_back(board, out, program.sources()) if out else written.mentioned(board),
    ):
        program.start(sys.stdout.buffer)
    return 0


def time(
    file: Path, statements: list[str], json: bool, port: str | None, firmware: str | None
) -> int:
    """Time statements in the names of a file."""
    try:
        results = stopwatch.measure(file, statements, port, firmware)
    except ScriptEndedError as ended:
        if ended.status:
            raise
        raise ToolError(
            f"{file} exited before it was timed; "
            'keep what runs the program under `if __name__ == "__main__":`'
        ) from None
    (stopwatch.print_json if json else stopwatch.print_table)(results)
    return 0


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


def firmware(micropython: str | None, board: str, variant: str | None) -> int:
    """Build an image with the library frozen, and say how to flash it."""
    if micropython is not None:
        image = images.from_checkout(Path(micropython), board, variant)
    elif board != "RPI_PICO":
        raise ToolError(f"--board {board} needs a checkout to find it in; add --micropython DIR")
    elif variant is not None:
        raise ToolError(f"--variant {variant} needs a checkout; add --micropython DIR and --board")
    elif not debian.is_debian():
        raise ToolError("this system is not Debian, so give the sources with --micropython DIR")
    else:
        image = images.from_debian("pico", "manifest.py").read_bytes()
    path = _save_beside_others(
        image, f"fixtrig-{board}-{variant}" if variant else f"fixtrig-{board}"
    )
    print(f"Built {path}, with fixtrig frozen in flash.")
    print("To flash it, hold BOOTSEL as you plug the board in, then copy it to the new drive.")
    if micropython is None:
        print(
            "It is built from Debian's packages, so it lacks TLS, SHA-1, cryptolib and the stock\n"
            "drivers (dht, ds18x20, neopixel, onewire). For those, use --micropython DIR."
        )
    return 0
