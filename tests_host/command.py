"""Running the `fixtrig` command in this process, where it needs no board."""

import re

from fixtrig_tools import cli


def refused(capsys, *arguments):
    """Run the command, and return the one line with which it fails."""
    assert cli.main(arguments) == 1
    output, errors = capsys.readouterr()
    assert not output
    assert re.fullmatch(r"fixtrig: .+\n", errors)
    return errors


def write(folder, files):
    """Make these files, of text or bytes, by their paths in a folder."""
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)


def files_in(folder):
    """The contents of each file, by its path in a folder."""
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
