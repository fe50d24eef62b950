"""`make counts`, `make speed`, `make versus`, and the docs' part of `make generate`."""

import argparse
import sys
from collections.abc import Collection, Sequence

from rich.console import Console

from fixtrig_dev.counts import check, file, pages, tables
from fixtrig_dev.versus import measure
from fixtrig_tools.bench import runner
from fixtrig_tools.bench.measure_programs import BUILT_WAYS, WAYS
from fixtrig_tools.bench.programs import STEPS
from fixtrig_tools.errors import ToolError

_OURS = [way for way in WAYS if way != "floats"]


def _count(names: Sequence[str], ways: Collection[str]) -> file.Counts:
    # A count depends a little on what shares its interpreter, so a call brings its whole module.
    wanted = set(map(runner.sitting, runner.select(names)))
    cases = [case for case in runner.select([]) if runner.sitting(case) in wanted]
    results = runner.run(cases, ways=ways)
    if wrong := results.mismatches():
        raise ToolError(f"the board's results differ from the host's for {', '.join(wrong)}")
    return file.of(results)


def _with_versus(counts: file.Counts, names: Sequence[str]) -> file.Counts:
    steps = [step for step in STEPS if step in runner.select(names)]
    measured = measure.measure(steps) if steps else {}
    rows = counts["versus"] | {label: file.of_forms(forms) for label, forms in measured.items()}
    in_order = {step.label: rows[step.label] for step in STEPS if step.label in rows}
    return counts | {"versus": in_order}


def take(names: Sequence[str], ours: bool) -> None:
    """Measure, and write the counts and the docs' tables."""
    new = _count(names, _OURS if ours else WAYS)
    file.write(file.merged(file.read(), new))  # which is kept even if there is no C compiler
    file.write(_with_versus(file.read(), names))
    pages.rewrite()


def versus(names: Sequence[str]) -> None:
    """Time the steps through each back end and in C, and print that table."""
    counts = _with_versus(file.read() | {"versus": {}}, names)
    if not counts["versus"]:
        raise ToolError(f"name a step: {', '.join(step.label for step in STEPS)}")
    print(tables.versus(counts, []))


def guard(names: Sequence[str], built: bool) -> None:
    """Measure our own code, and fail if it is worse than the committed counts."""
    old, new = file.read(), _count(names, BUILT_WAYS if built else _OURS)
    Console(highlight=False, width=100).print(check.comparison(old, new))
    if faults := check.faults(old, new):
        raise ToolError(
            f"these are missing from {file.PATH.name}, or over {check.MOST_PERCENT_WORSE}% worse:"
            + "".join(f"\n  {fault}" for fault in faults)
            + "\nMend them or, if the change is meant, run `make counts`."
        )


def main(argv: Sequence[str] | None = None) -> None:
    """Run one of the four."""
    parser = argparse.ArgumentParser(prog="python -m fixtrig_dev.counts")
    jobs = parser.add_subparsers(required=True)
    taking = jobs.add_parser("take", help=take.__doc__)
    taking.add_argument("--ours", action="store_true", help="keep the committed floats")
    guarding = jobs.add_parser("guard", help=guard.__doc__)
    guarding.add_argument("--built", action="store_true", help="skip the programs as typed")
    comparing = jobs.add_parser("versus", help=versus.__doc__)
    for job, function in ((taking, take), (guarding, guard), (comparing, versus)):
        job.add_argument("names", nargs="*", metavar="NAME", help="as for `fixtrig bench`")
        job.set_defaults(job=function)
    jobs.add_parser("pages", help=pages.rewrite.__doc__).set_defaults(job=pages.rewrite)
    options = vars(parser.parse_args(argv))
    try:
        options.pop("job")(**options)
    except ToolError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
