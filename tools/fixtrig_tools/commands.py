"""What each subcommand does. Each returns the exit status."""

import itertools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from fixtrig_compiler.translate import Stage, llvm_builds_for
from fixtrig_tools import cross
from fixtrig_tools.bench import report, runner
from fixtrig_tools.building import inputs, module, outputs, products, sizes as size_table
from fixtrig_tools.console import say
from fixtrig_tools.device.board import Board, connect
from fixtrig_tools.device.deploy import architecture_of, deploy as deploy_library
from fixtrig_tools.device.deploy_project import deploy_project
from fixtrig_tools.device.session import supply_library
from fixtrig_tools.errors import ScriptEndedError, ToolError
from fixtrig_tools.firmware import build as images, debian
from fixtrig_tools.profiling import command as profiler
from fixtrig_tools.ranges import command as range_finder
from fixtrig_tools.running import stopwatch
from fixtrig_tools.running.recording import Run


def bench(
    names: list[str], json: bool, backend: str | None, port: str | None, firmware: str | None
) -> int:
    """Measure the named functions, or all; fail if the board's results are not the host's."""
    cases = runner.select(names)
    results = runner.run(cases, port, firmware, backend=backend)
    (report.print_json if json else report.print_tables)(results)
    wrong = results.mismatches()
    if wrong:
        raise ToolError(
            f"the board's results differ from the host's for {', '.join(wrong)}; if its firmware "
            "has an older fixtrig frozen in, rebuild that, and otherwise report this as a bug"
        )
    return 0


def _emit(
    gathered: list[inputs.Input],
    architecture: str,
    stage: Stage,
    options: module.Options,
    after: str | None,
) -> None:
    can_use_llvm = llvm_builds_for(architecture) and options.backend != "viper"
    if stage in (Stage.LLVM, Stage.ASSEMBLY) and not can_use_llvm:
        raise ToolError(
            f"--emit {stage.value} shows the work of LLVM, which builds for ARM and RV32; "
            "for the viper back end, use --emit viper"
        )
    members = list(products.members_of(gathered).values())
    texts = module.emitted(members, architecture, stage, options, after)
    named_files = {path for each in gathered for path in each.own_sources.values()}
    chosen_files = {choice.file for choice in options.chosen}
    paths = {member.path for member in members}
    wanted = [path for path in paths if path in named_files or path.resolve() in chosen_files]
    sections = {str(path): texts[path] for path in sorted(wanted) if path in texts}
    if not sections:
        say("There is no @fast function to show")
        return
    if None in texts:
        sections["the shared runtime"] = texts[None]
    for title, text in sections.items():
        if len(wanted) > 1 or len(sections) > 1:
            print(f"==> {title} <==")
        print(text.rstrip("\n"))


def build(
    paths: list[Path],
    out: Path,
    arch: str,
    backend: str | None,
    fast: list[str],
    source: bool,
    emit: str | None,
    after: str | None,
    sizes: bool,
) -> int:
    """Build modules and packages, and say what to do with them."""
    known = cross.ARCHITECTURES.values()
    if arch not in known:
        raise ToolError(f"there is no architecture {arch}; choose from {', '.join(known)}")
    if source and backend == "llvm":
        raise ToolError("--source writes viper; leave out --backend, or use --emit llvm")
    if after is not None and emit != Stage.IR.value:
        raise ToolError("--after shows the IR after a pass; add --emit ir")
    if os.path.lexists(out) and not out.is_dir():
        raise ToolError(f"{out} is not a folder; choose another with --out")
    gathered = inputs.gather(paths, out)
    options = products.options_for(gathered, backend, fast, arch)
    if emit:
        _emit(gathered, arch, Stage(emit), options, after)
        return 0
    built = products.make(gathered, arch, options, source)
    written = outputs.write(gathered, built, out)
    if sizes:
        size_table.print_table(built)
    for path, product in written.files.items():
        verb = "Copied" if product.is_copy else "Built"
        print(f"{verb} {path} ({len(product.data):,} bytes)")
    for path in written.removed:
        print(f"Removed {path}, from an earlier build")
    if not source:
        print(
            f"This is for {arch}; for another chip, give --arch.\n"
            "`fixtrig deploy PATH --port PORT` builds for the board that it finds, and copies.\n"
            f"By hand, use Thonny or `mpremote cp -r {out.as_posix()}/. :` on a board that has "
            "fixtrig.\nA .py of the same name there would hide a .mpy, so remove any."
        )
    return 0


def _compiler(as_typed: bool, backend: str | None) -> module.Options | None:
    return None if as_typed else module.Options(backend)


def run(
    file: Path,
    data: list[Path],
    out: Path | None,
    as_typed: bool,
    backend: str | None,
    fast: list[str],
    port: str | None,
    firmware: str | None,
) -> int:
    """Run a script on the board."""
    request = Run(file, data, out, _compiler(as_typed, backend), fast, port, firmware)
    program = request.program()
    with request.on_board(program):
        program.start(request.output)
    return 0


def profile(
    flame: Path | None, everything: bool, as_typed: bool, backend: str | None, **run: Any
) -> int:
    """Run a script, and show where its time goes. `run` has the rest of a `Run`."""
    profiler.profile(Run(compiler=_compiler(as_typed, backend), **run), flame, everything)
    return 0


def ranges(everything: bool, as_typed: bool, backend: str | None, **run: Any) -> int:
    """Run a script, and show which units its floats need. `run` has the rest of a `Run`."""
    range_finder.ranges(Run(compiler=_compiler(as_typed, backend), **run), everything)
    return 0


def time(
    file: Path,
    statements: list[str],
    json: bool,
    as_typed: bool,
    backend: str | None,
    fast: list[str],
    port: str | None,
    firmware: str | None,
) -> int:
    """Time statements in the names of a file."""
    compiler = _compiler(as_typed, backend)
    try:
        results = stopwatch.measure(file, statements, compiler, fast, port, firmware)
    except ScriptEndedError as ended:
        if ended.status:
            raise
        raise ToolError(
            f"{file} exited before it was timed; "
            'keep what runs the program under `if __name__ == "__main__":`'
        ) from None
    (stopwatch.print_json if json else stopwatch.print_table)(results)
    return 0


def _deploy_library(board: Board, may_be_frozen: bool) -> None:
    done = supply_library(board) if may_be_frozen else deploy_library(board)
    if done:
        form = f"compiled for {done.architecture}"
        if done.architecture is None:
            form = "as source, since our mpy-cross does not match this firmware"
        print(
            f"fixtrig is in {done.folder}, {form}, and imports.\n"
            f"Files copied: {done.copied}, unchanged: {done.unchanged}, removed: {done.removed}."
        )


def _deploy_with_library(
    board: Board, gathered: list[inputs.Input], options: module.Options, sizes: bool
) -> None:
    architecture = architecture_of(board)
    # This comes first, so that a mistake in the project changes nothing on the board.
    built = products.make(gathered, architecture, options)
    if sizes:  # before the copy, as they are most wanted when the project does not fit
        size_table.print_table(built)
    _deploy_library(board, may_be_frozen=True)
    origins = products.origins(gathered, built, lambda each: each.board_path)
    files = {name: product.data for name, product in built.items()}
    done = deploy_project(board, files, origins, inputs.empty_folders(gathered))
    form = f"built for {architecture}" if architecture else "as typed, so @fast code is not built"
    print(
        f"The project is in {done.folder}, {form}.\n"
        f"Files copied: {done.copied}, unchanged: {done.unchanged}, removed: {done.removed}."
    )
    if "main.py" in built:
        print("Reset the board to start main.py.")


def deploy(paths: list[Path], backend: str | None, fast: list[str], sizes: bool, port: str) -> int:
    """Copy the library to a board, and any project, built for that board."""
    if fast and not paths:
        raise ToolError("--fast names code in your project; give its path, as in: deploy .")
    if sizes and not paths:
        raise ToolError("--sizes measures your project; give its path, as in: deploy .")
    gathered = inputs.gather(paths) if paths else []
    options = products.options_for(gathered, backend, fast, None)
    with connect(port) as board:
        if gathered:
            _deploy_with_library(board, gathered, options, sizes)
        else:
            _deploy_library(board, may_be_frozen=False)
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


# Each takes its subcommand's options as keywords.
BY_NAME: dict[str, Callable[..., int]] = {
    "bench": bench,
    "build": build,
    "deploy": deploy,
    "firmware": firmware,
    "profile": profile,
    "ranges": ranges,
    "run": run,
    "time": time,
}
