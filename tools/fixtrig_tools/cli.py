"""The command line. It imports only the standard library until the arguments are good."""

import argparse
import os
import signal
import sys
from collections.abc import Sequence

from fixtrig_tools.errors import ToolError

_PORT_HELP = "a real board, in any form that `mpremote connect` takes: /dev/ttyACM0, COM3, auto"
_INTERRUPTED = 130


def _add_target(parser: argparse.ArgumentParser) -> None:
    target = parser.add_mutually_exclusive_group()
    target.add_argument("--port", help=f"{_PORT_HELP} (default: an emulated Pico)")
    target.add_argument(
        "--firmware",
        metavar="FILE.uf2|VERSION",
        help="for the emulator (default: built once on Debian, downloaded once elsewhere)",
    )


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="fixtrig", description="Deploy, run and time fixtrig on a MicroPython board."
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)

    bench = command("bench", "check the board against the host, and time it against floats")
    bench.add_argument(
        "names", nargs="*", metavar="NAME", help="such as sin, fixed.mul or doom (default: all)"
    )
    bench.add_argument("--json", action="store_true", help="print the report as JSON")
    _add_target(bench)

    run = command("run", "deploy the library and run a script")
    run.add_argument("file", metavar="FILE")
    _add_target(run)

    deploy = command("deploy", "compile the library for a board and copy it to /lib")
    deploy.add_argument("--port", required=True, help=_PORT_HELP)

    firmware = command("firmware", "build a .uf2 with the library frozen in flash")
    firmware.add_argument(
        "--micropython",
        metavar="DIR",
        help="your MicroPython checkout (default: Debian's sources)",
    )
    firmware.add_argument(
        "--board", default="RPI_PICO", help="an rp2 board in that checkout (default: RPI_PICO)"
    )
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
    status: int = getattr(commands, options.pop("command"))(**options)
    return status


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status."""
    arguments = _parser().parse_args(argv)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as for Ctrl-C
    try:
        return _dispatch(arguments)
    except KeyboardInterrupt:
        print("fixtrig: interrupted", file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:  # as with `| head`; Python would complain again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ToolError, OSError) as error:
        print(f"fixtrig: {error}", file=sys.stderr)
    return 1
