"""Filling the docs' marked blocks: `<!-- generated: TABLE ROW, ROW -->`, from tables.py."""

import re
from pathlib import Path

from fixtrig_dev.counts import file
from fixtrig_dev.counts.tables import TABLES
from fixtrig_tools import project
from fixtrig_tools.errors import ToolError

_START, _END = "<!-- generated:", "<!-- end of generated -->"
_BLOCK = re.compile(rf"^({_START} (\w+)(.*?) -->\n)(?:(?!{_START}).*\n)*?{_END}", re.M)


def filled(page: str, counts: file.Counts) -> str:
    """A page with each of its marked blocks made afresh."""
    if len(re.findall(f"^{_START}", page, re.M)) != len(_BLOCK.findall(page)):
        raise ToolError(f"each `{_START} TABLE -->` needs its own `{_END}`")

    def fill(match: re.Match[str]) -> str:
        marker, table, rows = match.groups()
        if table not in TABLES:
            raise ToolError(f"there is no table {table}; choose from {', '.join(TABLES)}")
        names = [name.strip() for name in rows.split(",") if name]
        return f"{marker}\n{TABLES[table](counts, names)}\n\n{_END}"

    return _BLOCK.sub(fill, page)


def stale() -> dict[Path, str]:
    """The pages that are out of date, and what each should hold."""
    counts, texts = file.read(), {}
    for path in (project.CHECKOUT / "README.md", *sorted(project.CHECKOUT.glob("docs/*.md"))):
        page = path.read_text(encoding="utf-8")
        try:
            if (text := filled(page, counts)) != page:
                texts[path] = text
        except ToolError as error:
            raise ToolError(f"{path.relative_to(project.CHECKOUT)}: {error}") from None
    return texts


def rewrite() -> None:
    """Make the docs' tables show the committed counts."""
    for path, text in stale().items():
        path.write_text(text, encoding="utf-8")
        print("rewrote", path.relative_to(project.CHECKOUT))
