"""`fixtrig time`: what the user's own statements cost."""

import ast
import json
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Column, Table

from fixtrig_compiler.translate import keyword_calls
from fixtrig_tools.building.module import Options
from fixtrig_tools.device.board import BoardError
from fixtrig_tools.errors import ToolError
from fixtrig_tools.running.program import Program

_US_PER_SECOND = 1e6
_PREFIX = "users_"  # on each of a statement's names, so that none is one of the stopwatch's


def _renamed(statement: str) -> tuple[str, dict[str, str]]:
    """The statement with its names changed, and the old name for each new one."""
    try:
        compile(statement, "<statement>", "exec")  # the parser alone would accept `return`
    except (SyntaxError, ValueError) as error:
        raise ToolError(
            f"{statement!r} is not a statement ({error.args[0]}); "
            'give Python in quotes, such as "step(1, 2)"'
        ) from None
    tree = ast.parse(statement)
    names = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            names[_PREFIX + node.id] = node.id
            node.id = _PREFIX + node.id
        elif isinstance(node, ast.arg):
            node.arg = _PREFIX + node.arg
    return ast.unparse(tree) or "pass", names


def measure(
    file: Path,
    statements: Sequence[str],
    compiler: Options | None,
    fast: Sequence[str],
    port: str | None,
    firmware: str | None,
) -> dict[str, Any]:
    """Import a file on a board and time statements in its names. Its output goes to stderr."""
    renamed = [_renamed(statement) for statement in statements]
    if compiler:
        called = (keyword_calls(statement, "<statement>") for statement in statements)
        compiler = replace(compiler, keyword_calls=compiler.keyword_calls.union(*called))
    program = Program(
        file, main=False, compiler=compiler, fast=fast, helpers=["timing", "statements"]
    )
    rows = []
    with program.on_board(port, firmware) as board:
        try:
            board.run(f"import sys\ntiming = {program.helper('timing')}")
        except BoardError as error:
            raise ToolError(f"{error}; timing needs firmware with time and machine") from None
        program.start(sys.stderr.buffer)  # first, as it may change the clock
        machine, version, clock_hz = board.value(
            "sys.implementation._machine, sys.version, timing.clock_hz() or None"
        )
        cost = f"{program.helper('statements')}.cost"
        for statement, (text, names) in zip(statements, renamed, strict=True):
            runs, total_us, allocated = program.call(
                sys.stderr.buffer, cost, statement, text, names
            )
            us = max(total_us, 0) / runs
            cycles = None if clock_hz is None else round(us * clock_hz / _US_PER_SECOND, 1)
            if allocated:  # it is None if the statement allocates more than the heap holds
                allocated = round(allocated / runs, 1)
            rows.append(
                {
                    "statement": statement,
                    "time": {"us": round(us, 3), "cycles": cycles},
                    "bytes_allocated": allocated,
                }
            )
    return {
        "board": machine,
        "firmware": version.partition("; ")[2],
        "clock_hz": clock_hz,
        "emulated": port is None,
        "as_typed": not program.is_built,
        "rows": rows,
    }


def print_json(report: dict[str, Any]) -> None:
    """Print what `measure` returned as one JSON object."""
    print(json.dumps(report, indent=2))


def print_table(report: dict[str, Any]) -> None:
    """Print what `measure` returned for a person to read."""
    figures = (Column(name, justify="right") for name in ("cycles", "us", "bytes allocated"))
    table = Table(Column("statement", overflow="fold"), *figures, box=None, pad_edge=False)
    for row in report["rows"]:
        cycles, allocated = row["time"]["cycles"], row["bytes_allocated"]
        table.add_row(
            row["statement"],
            "-" if cycles is None else f"{cycles:,.0f}",
            f"{row['time']['us']:,.2f}",
            "over the heap" if allocated is None else f"{allocated:,g}",
        )
    board = report["board"] + (", emulated" if report["emulated"] else "")
    clock = f" at {report['clock_hz'] / 1e6:g} MHz" if report["clock_hz"] else ""
    form = ", with the code as typed" if report["as_typed"] else ""
    print(f"{board}{clock}\n{report['firmware']}{form}\n")
    Console(highlight=False, markup=False, emoji=False).print(table)
