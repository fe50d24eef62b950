"""The committed counts, the docs' tables of them, and the check that `make speed` makes."""

import copy

import pytest

from fixtrig_dev.counts import check, file, pages, tables
from fixtrig_tools import project
from fixtrig_tools.bench import runner, sources
from fixtrig_tools.bench.costs import COSTS
from fixtrig_tools.bench.measure_programs import screens_agree, traces_agree
from fixtrig_tools.bench.programs import STEPS
from fixtrig_tools.errors import ToolError

COUNTS = file.read()


def test_the_docs_show_the_committed_counts():
    assert not list(pages.stale()), "run: make generate"


def test_everything_in_the_bench_is_counted():
    labels = [case.label for case in runner.select([])]
    assert [*COUNTS["calls"], *COUNTS["programs"], *COUNTS["costs"]] == labels, "run: make counts"
    assert list(COUNTS["versus"]) == [step.label for step in STEPS], "run: make counts"
    assert list(COUNTS["memory"]) == project.PUBLIC_MODULES, "run: make footprint"


def test_the_bench_runs_in_batches_that_keep_its_order_and_split_no_sitting():
    cases = runner.select([])
    batches = runner.batches(cases)
    assert len(batches) > 1
    assert [case for batch in batches for case in batch] == cases
    sittings = [name for batch in batches for name in set(map(runner.sitting, batch))]
    assert len(sittings) == len(set(sittings))


@pytest.mark.parametrize(("percent", "fails"), [(50, False), (102.9, False), (103.1, True)])
def test_a_count_may_be_3_percent_worse(percent, fails):
    new = copy.deepcopy(COUNTS)
    new["programs"]["plasma"]["ours"]["built cycles"] *= percent / 100
    new["calls"]["sin"]["floats"]["cycles"] *= 2  # which is not ours to guard
    assert len(check.faults(COUNTS, new)) == fails


def test_a_construct_that_slows_fails():
    new = copy.deepcopy(COUNTS)
    new["costs"]["costs.method"]["ours"]["cycles"] *= 1.04
    assert len(check.faults(COUNTS, new)) == 1


# The four with no loop are timed against an empty function, and not a twin.
@pytest.mark.parametrize("cost", [c for c in COSTS if c.less and c.per > 4], ids=lambda c: c.name)
def test_a_twin_loop_gives_what_the_loop_with_the_construct_does(cost):
    names = {"step": sources.on_host(cost.subject.path)}
    exec(project.board_script("buffers") + cost.subject.setup, names)
    assert eval(cost.call, names) == eval(cost.less, names) != 0


def test_a_built_float_original_that_slows_fails():
    new = copy.deepcopy(COUNTS)
    new["programs"]["leg"]["ours"]["built floats cycles"] *= 1.04
    assert len(check.faults(COUNTS, new)) == 1


def test_built_floats_are_shown_against_the_same_source_as_typed():
    counts = copy.deepcopy(COUNTS)
    for label, built in (("leg", 1250), ("foc", 800), ("radio", 100)):
        counts["programs"][label]["floats"]["cycles"] = 1000
        counts["programs"][label]["ours"]["built floats cycles"] = built
    lines = tables.built_floats(counts, ["leg", "foc", "radio"]).splitlines()[2:]
    gains = [line.split("|")[4].strip() for line in lines]
    assert gains == ["0.80", "1.25", "10.00", "**1.25**", "**0.80**"]


@pytest.mark.parametrize("wrong", [None, "floats", "as_typed", "built", "built_floats"])
def test_a_way_that_gives_other_outputs_is_a_mismatch(wrong):
    traces = {"floats": [[0.5]], "as_typed": [[32768]], "built": [[32768]]}
    traces["built_floats"] = [[0.5]]
    if wrong:
        traces[wrong] = [[0]]
    assert traces_agree(traces, on_host=[[32768]]) == (wrong is None)


@pytest.mark.parametrize("wrong", [None, "floats", "as_typed", "built", "built_floats"])
def test_a_way_that_draws_another_screen_is_a_mismatch(wrong):
    screens = {"floats": b"1", "built_floats": b"1", "as_typed": b"2", "built": b"2"}
    if wrong:
        screens[wrong] = b"3"
    assert screens_agree(screens) == (wrong is None)


def test_the_headline_has_all_nine_untuned_programs_and_the_application_apart():
    counts = copy.deepcopy(COUNTS)
    for times, row in enumerate(counts["programs"].values(), 1):
        row["floats"]["cycles"] = times * row["ours"]["built cycles"]
        row["ours"] |= {"as typed code": 1024, "built code": times * 1024}
    lines = tables.headline(counts, []).splitlines()[2:4]
    nine, application = ([cell.strip() for cell in line.split("|")[2:-1]] for line in lines)
    assert nine == ["**5.0**", "1.0", "9.0", "1.0 KB", "5.0 KB"]
    assert application == ["**10.0**", "", "", "1.0 KB", "10.0 KB"]


def test_a_call_that_starts_to_allocate_fails():
    new = copy.deepcopy(COUNTS)
    new["calls"]["sin"]["ours"]["allocated"] = 1
    assert check.faults(COUNTS, new) == ["sin: allocated 1, up from 0"]


@pytest.mark.parametrize("marker", ["nothing", "calls nothing", "programs nothing"])
def test_a_table_that_does_not_exist(marker):
    with pytest.raises(ToolError, match="nothing"):
        pages.filled(f"<!-- generated: {marker} -->\n<!-- end of generated -->\n", COUNTS)
