"""What a build tells the user in passing: functions that stay bytecode, and spoilt constants."""

from pathlib import Path

from fixtrig_compiler import translate
from fixtrig_tools.console import say


class Notices:
    """One command's notices. It gives each once, though it may build a file several times."""

    def __init__(self) -> None:
        self._given: set[tuple[Path, int, str]] = set()

    def give(self, path: Path, module: translate.Module) -> None:
        """Give those for the file at `path`, which has been built, in the order of its lines."""
        notices = list(translate.spoilt_constants(module))
        for each in module.unbuilt:
            notices.append((each.line, f"{each.name} stays bytecode, since {each.reason}"))
        for line, text in sorted(notices, key=lambda notice: notice[0]):
            key = path.resolve(), line, text
            if key not in self._given:
                self._given.add(key)
                say(f"{path}, line {line}: {text}")
