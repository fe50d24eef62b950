"""The committed counts, the docs' tables of them, and the check that `make speed` makes."""

import copy

import pytest

from fixtrig_dev.counts import check, file, pages
from fixtrig_tools import project
from fixtrig_tools.bench import runner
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


def test_a_call_that_starts_to_allocate_fails():
    new = copy.deepcopy(COUNTS)
    new["calls"]["sin"]["ours"]["allocated"] = 1
    assert check.faults(COUNTS, new) == ["sin: allocated 1, up from 0"]


@pytest.mark.parametrize("marker", ["nothing", "calls nothing", "programs nothing"])
def test_a_table_that_does_not_exist(marker):
    with pytest.raises(ToolError, match="nothing"):
        pages.filled(f"<!-- generated: {marker} -->\n<!-- end of generated -->\n", COUNTS)
