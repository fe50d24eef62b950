"""The code in the manual runs, and its links lead somewhere."""

import re

import pytest

from fixtrig_tools import project

PAGES = [project.CHECKOUT / "README.md", *sorted(project.CHECKOUT.glob("docs/*.md"))]
# For the one-line examples in tables, which have no room for imports.
EVERYTHING = """
from fixtrig import *
from fixtrig.fixed import *
from fixtrig.text import *
from fixtrig import doom
"""


def programs(page):
    """A page's Python blocks, in order, then each `a == b` in its prose as an assertion."""
    text = page.read_text(encoding="utf-8")
    blocks = re.findall(r"^```python\n(.*?)^```", text, re.M | re.S)
    prose = re.sub(r"^```.*?^```", "", text, flags=re.M | re.S)
    claims = [code for code in re.findall(r"`([^`]+)`", prose) if " == " in code]
    # A comment after print() gives what it prints.
    checked = [re.sub(r"print\((.*)\)  # (.*)", r"assert shown(\1) == '\2'", b) for b in blocks]
    helper = "def shown(*values):\n    return ' '.join(map(str, values))\n"
    return [
        helper + "".join(checked),
        EVERYTHING + "".join(f"assert {claim}, {claim!r}\n" for claim in claims),
    ]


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
