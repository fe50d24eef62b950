"""The manual's pages, and the code in them as programs that check what the text claims."""

import re

from fixtrig_tools import project

PAGES = [project.CHECKOUT / "README.md", *sorted(project.CHECKOUT.glob("docs/*.md"))]
# For the one-line examples in tables, which have no room for imports.
EVERYTHING = """
from fixtrig import *
from fixtrig.fixed import *
from fixtrig.powers import *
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
