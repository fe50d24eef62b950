"""The command line. It imports only the standard library until the arguments are good."""

import argparse
import importlib.metadata
import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from fixtrig_tools.errors import ScriptEndedError, ToolError

_PORT_HELP = "a real board's port, such as auto, COM3 or /dev/ttyACM0"
_PATH_HELP = "a .py file, a package, a project's folder, or data"
_SIZES_HELP = "print the size of each compiled function"
_MOST_SECONDS = 86_400  # a day, which any board's timer can count
_INTERRUPTED = 130  # the exit status after Ctrl-C, as a shell gives it


def _add_target(parser: argparse.ArgumentParser) -> None:
    target = parser.add_mutually_exclusive_group()
    target.add_argument("--port", help=f"{_PORT_HELP} (default: an emulated Pico)")
    target.add_argument(
        "--firmware",
        metavar="FILE.uf2|VERSION",
        help="the emulator's MicroPython (default: built on Debian, and downloaded elsewhere)",
    )


def _add_compiler(parser: argparse.ArgumentParser, may_skip: bool = False) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument(
        "--backend",
        choices=["llvm", "viper"],
        help="what compiles @fast functions (default: llvm for ARM and RV32, and otherwise viper)",
    )
    if may_skip:
        choice.add_argument(
            "--as-typed",
            action="store_true",
            help="compile nothing: to see every line of a traceback, or to compare speeds",
        )


def _add_fast(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--fast",
        action="append",
        default=[],
        metavar="NAME",
        help="compile a module, class or function as if it had @fast, such as ili9341.Display; "
        "give it again for more, or list them as fast under [tool.fixtrig] in pyproject.toml",
    )


def _add_script(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the script")
    parser.add_argument(
        "data",
        nargs="*",
        type=Path,
        metavar="DATA",
        help="a file or folder for the script to open",
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="copy the files that the script writes here"
    )
    _add_compiler(parser, may_skip=True)
    _add_fast(parser)
    _add_target(parser)


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) <= _MOST_SECONDS:
            return float(text)
    raise argparse.ArgumentTypeError(f"give a number above 0 and up to {_MOST_SECONDS:,}")


def _add_report(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seconds",
        type=_seconds,
        metavar="N",
        help="stop after so long by the board's clock (default: when the script ends, or Ctrl-C)",
    )
    parser.add_argument(
        "--all", action="store_true", dest="everything", help="leave no row out of the report"
    )
    parser.add_argument("--json", action="store_true", help="print the report as JSON")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="fixtrig",
        description="Compile, run, profile and deploy MicroPython programs that use fixtrig.",
    )
    version = f"fixtrig {importlib.metadata.version('fixtrig')}"
    parser.add_argument("--version", action="version", version=version)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)

    bench = command("bench", "check the library on a board, and time it against floats")
    bench.add_argument(
        "names", nargs="*", metavar="NAME", help="such as sin, fixed.mul or doom (default: all)"
    )
    bench.add_argument("--json", action="store_true", help="print the report as JSON")
    _add_compiler(bench)
    _add_target(bench)

    build = command(
        "build", "compile your program into a folder, with each @fast function as machine code"
    )
    build.add_argument("paths", nargs="+", type=Path, metavar="PATH", help=_PATH_HELP)
    build.add_argument(
        "--out", type=Path, default="build", metavar="DIR", help="where to write (default: build)"
    )
    build.add_argument(
        "--arch",
        default="armv6m",
        help="the kind of chip, such as rv32imc or xtensawin (default: armv6m, for any ARM)",
    )
    _add_compiler(build)
    _add_fast(build)
    instead = build.add_mutually_exclusive_group()
    instead.add_argument(
        "--source",
        action="store_true",
        help="write .py files for the board to compile: slower, but they suit every chip",
    )
    instead.add_argument(
        "--emit",
        choices=["ir", "llvm", "asm", "viper"],
        help="print what the compiler makes of each @fast function, and write no files",
    )
    instead.add_argument("--sizes", action="store_true", help=_SIZES_HELP)
    build.add_argument(
        "--after",
        metavar="PASS",
        help="with --emit ir, print the IR after each run of this pass, such as simplify",
    )

    _add_script(
        command("run", "compile a script and its modules, and run it on a board or the emulator")
    )

    profile = command("profile", "run a script, and show where its time goes")
    _add_script(profile)
    _add_report(profile)
    profile.add_argument(
        "--flame", type=Path, metavar="FILE", help="write a flame graph, for speedscope to open"
    )

    ranges = command("ranges", "run a script, and show which integers can replace its floats")
    _add_script(ranges)
    _add_report(ranges)

    time = command("time", "import a file, and measure statements that call its functions")
    time.add_argument("file", type=Path, metavar="FILE")
    time.add_argument("statements", nargs="+", metavar="STATEMENT", help='such as "step(1, 2)"')
    time.add_argument("--json", action="store_true", help="print the report as JSON")
    _add_compiler(time, may_skip=True)
    _add_fast(time)
    _add_target(time)

    deploy = command("deploy", "put the library and your compiled program on a board")
    deploy.add_argument(
        "paths", nargs="*", type=Path, metavar="PATH", help=f"{_PATH_HELP} (default: none)"
    )
    _add_compiler(deploy)
    _add_fast(deploy)
    deploy.add_argument("--sizes", action="store_true", help=_SIZES_HELP)
    deploy.add_argument("--port", required=True, help=_PORT_HELP)

    firmware = command("firmware", "make firmware (a .uf2 file) that has the library in it")
    firmware.add_argument(
        "--micropython",
        metavar="DIR",
        help="your MicroPython checkout (default: Debian's sources)",
    )
    firmware.add_argument(
        "--board", default="RPI_PICO", help="an rp2 board in that checkout (default: RPI_PICO)"
    )
    firmware.add_argument("--variant", help="of that board, such as RISCV for RPI_PICO2")
    return parser


def _dispatch(arguments: argparse.Namespace) -> int:
    try:
        from fixtrig_tools import commands
    except ModuleNotFoundError as error:
        raise ToolError(
            f"the command needs {error.name}, which comes with the tools extra; "
            'in the checkout, run: pip install ".[tools]"'
        ) from None
    options = vars(arguments)
    return commands.BY_NAME[options.pop("command")](**options)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console may lack a character of a file's name
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = _parser().parse_args(argv)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as for Ctrl-C
    try:
        return _dispatch(arguments)
    except ScriptEndedError as ended:
        return ended.status
    except KeyboardInterrupt:
        print("fixtrig: interrupted", file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:  # as with `| head`; Python would complain again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ToolError, OSError) as error:
        print(f"fixtrig: {error}", file=sys.stderr)
    return 1
