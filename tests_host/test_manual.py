"""The code in the manual runs, and its links lead somewhere."""

import re

import pytest

from tests_host.manual import PAGES, programs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_code_runs(page):
    for program in programs(page):
        exec(program, {})


def test_a_wrong_example_would_be_caught(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("```python\nprint(1, 2)  # 1 3\n```\nSo `sin(90) == ONE`.\n")
    for program in programs(page):
        with pytest.raises(AssertionError):
            exec(program, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
