"""Watching a script's floats, and giving the user the report."""

from functools import cache

from fixtrig_tools.console import say
from fixtrig_tools.ranges import hooks, quantities, report
from fixtrig_tools.running import rewriting
from fixtrig_tools.running.recording import Run, recorded


def ranges(run: Run, everything: bool) -> None:
    """Run a script and report on it, however it ends."""
    program = run.program("observe", "floats")
    sites = hooks.Sites()
    program.rewrite = cache(
        lambda path: hooks.with_hooks(rewriting.parsed(path), str(path), sites)
    )
    with (
        run.on_board(program),
        recorded(run, program, "floats", len(sites.by_key), sites.lasting) as rows,
    ):
        if rows is None:
            return
        trees = {str(path): rewriting.parsed(path) for path in program.python_files()}
        found = quantities.quantities(rows, sites.by_key, trees), quantities.literals(trees)
        if run.json:
            report.print_json(*found)
        else:
            report.print_text(*found, everything)
        if ("whole", False) in rows:
            say("The board had no room to watch every quantity; run less of the program at once")
