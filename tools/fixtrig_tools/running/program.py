"""The user's program on a board: a script, the modules that it imports, and its data."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

from fixtrig_tools.building import choices, imports, mistakes, module, ready_made
from fixtrig_tools.building.notices import Notices
from fixtrig_tools.console import say
from fixtrig_tools.device import visit
from fixtrig_tools.device.board import Board, BoardError
from fixtrig_tools.device.session import PICO_ARCHITECTURE, ready_board
from fixtrig_tools.errors import ScriptEndedError, ToolError
from fixtrig_tools.running import relay
from fixtrig_tools.running.data import Data
from fixtrig_tools.running.observer import Observer
from fixtrig_tools.running.rewriting import OURS, Rewritten

_ON_BOARD = Path(__file__).parents[1] / "on_board"
_SCRIPT = f"{OURS}script"
_DATA_FOLDER = ".data"
# The last frame is launch.py's. A script that fills the heap shows its own there, or none at all.
_FAILED_TO_LOAD = re.compile(r", in start\nMemoryError\b")
_INTERRUPTED = re.compile(r"^KeyboardInterrupt: ?\Z", re.MULTILINE)
_FRAME = re.compile(r'  File "(?P<file>.*)"(, line (?P<line>\d+))?(?P<rest>.*\n)')
_STOCK_DRIVERS = {"dht", "ds18x20", "neopixel", "onewire"}


def _for_board(
    members: Sequence[module.Member], architecture: str | None, options: module.Options
) -> dict[str, bytes]:
    """The files by which a board imports some modules: built together, or with None as typed."""
    if architecture is None:
        return {f"{each.target.removesuffix('.mpy')}.py": each.text().encode() for each in members}
    built = module.build_group(members, architecture, options)
    return {name: each.data for name, each in built.items()}


def _helper_member(helper: str) -> module.Member:
    name = OURS + helper
    return module.Member(_ON_BOARD / f"{helper}.py", f"{name}.mpy", f"{name}.py")


class Program:
    """A script and all that goes with it. With `main`, it runs as "__main__".

    With no options for the `compiler`, the board gets its source, and `fast` does nothing.
    Otherwise `fast` has the names from `--fast`.
    `helpers` names the scripts in on_board/ that `call` may use.

    Before `on_board`, `rewrite` may be set to what gives each source for the board in place of the
    user's own. It may read `built`, which has the build of the user's own: each file's by its
    path, and any runtime's under None.
    """

    board: Board
    rewrite: Callable[[Path], Rewritten] | None = None

    def __init__(
        self,
        script: Path,
        data: Sequence[Path] = (),
        *,
        main: bool,
        compiler: module.Options | None,
        fast: Sequence[str] = (),
        helpers: Sequence[str] = (),
    ) -> None:
        self._script = script
        self._name = "__main__" if main else script.stem
        self._helpers = ["launch", *helpers]
        self._imports = imports.of_script(script)
        self._data = Data(script.parent, data, self._imports)
        self._late = {path for path in self._imports.late if path.suffix == ".py"}
        self._unbuildable = mistakes.unbuildable(self._late, None)
        with mistakes.all_reported(self.python_files(), PICO_ARCHITECTURE):
            called = module.keyword_calls(self.python_files())
            self._compiler = self._completed(compiler, fast, called) if compiler else None
        self.is_built = False
        self.built: dict[Path | None, module.Built] = {}
        self._is_emulated = False
        self._rewritten: dict[Path, Rewritten] = {}

    def _completed(
        self, options: module.Options, fast: Sequence[str], called: frozenset[str]
    ) -> module.Options:
        """The options, with what can be known only from the program's files."""
        files = [(self._script.name, self._script), *self._imports.files.items()]
        return replace(
            options,
            keyword_calls=options.keyword_calls | called,
            chosen=choices.chosen(fast, [self._script], files),
            notices=Notices(),
        )

    def _files(self, architecture: str | None) -> dict[str, bytes]:
        # The emulator has no files of the user's to keep clear of.
        data_folder = "" if self._is_emulated else _DATA_FOLDER
        files = {f"{data_folder}/{name}": data for name, data in self._data.files.items()}
        files |= {name: path.read_bytes() for name, path in self._imports.package_data.items()}
        ready_made.check(self._imports.files.values(), self._imports.certain, architecture)
        self._unbuildable |= mistakes.unbuildable(self._late - self._unbuildable, architecture)
        helpers = [*self._helpers, "one_core"] if self._is_emulated else self._helpers
        files |= _for_board([*map(_helper_member, helpers)], architecture, module.DEFAULTS)

        members = [module.Member(self._script, f"{_SCRIPT}.mpy", str(self._script), self._name)]
        for name, path in self._imports.files.items():
            if path.suffix == ".mpy" or path in self._unbuildable:
                files[name] = path.read_bytes()
            else:
                members.append(module.Member(path, module.mpy_name(name), str(path)))
        with mistakes.all_reported(self.python_files(), architecture):
            return files | self._users_modules(members, architecture if self._compiler else None)

    def _users_modules(
        self, members: list[module.Member], architecture: str | None
    ) -> dict[str, bytes]:
        options = self._compiler or module.DEFAULTS
        self.is_built = architecture is not None
        if architecture is not None:
            built = module.build_group(members, architecture, options)
            paths = {member.target: member.path for member in members}
            self.built = {paths.get(name): each for name, each in built.items()}
            if self.rewrite is None:
                return {name: each.data for name, each in built.items()}
        if self.rewrite is not None:
            self._rewritten = {path: self.rewrite(path) for path in self.python_files()}
            members = [m._replace(rewritten=self._rewritten[m.path].text) for m in members]
        return _for_board(members, architecture, replace(options, notices=None))

    @contextmanager
    def on_board(
        self, port: str | None, firmware: str | None, sample: bool = False
    ) -> Iterator[Board]:
        """Build it, and bring it to a board that has the library. `sample` is for an emulator."""
        self._is_emulated = port is None
        with ready_board(port, firmware, self._files, sample) as self.board:
            if self._compiler and not self.is_built:
                say("fixtrig cannot compile for this firmware, so @fast code runs as typed")
            if self._is_emulated:
                self._say_what_the_emulator_lacks()
            yield self.board

    def _say_what_the_emulator_lacks(self) -> None:
        if "_thread" in self._imports.others:
            say("The emulator has one core, so _thread cannot start a thread; use --port")
        for name in sorted(self._imports.others & _STOCK_DRIVERS):
            try:
                self.board.run(f"__import__({name!r})")
            except BoardError:
                say(
                    f"The emulator's firmware lacks the stock driver {name}; put {name}.py "
                    "beside the script, or use an official release, as with --firmware 1.25.0"
                )

    def python_files(self) -> list[Path]:
        """Its sources, as the user would write their paths. The script is first."""
        imported = (path for path in self._imports.files.values() if path.suffix == ".py")
        return [
            path
            for path in dict.fromkeys([self._script, *imported])
            if path not in self._unbuildable
        ]

    def imports_from_the_board(self, name: str) -> bool:
        """Whether it imports a module of this name that it does not bring."""
        return name in self._imports.others

    def sources(self) -> set[Path]:
        """The files of its code, on the host."""
        return {path.resolve() for path in (self._script, *self._imports.files.values())}

    @staticmethod
    def helper(name: str) -> str:
        """An expression for one of the helpers, on the board."""
        return f"__import__('{OURS}{name}')"

    def start(self, output: BinaryIO) -> None:
        """Run the script to its end; ScriptEndedError if it raises or exits."""
        self.call(output, f"{self.helper('launch')}.start", *self.start_arguments())

    def start_arguments(self) -> tuple[object, ...]:
        """Those of `start` in on_board/launch.py."""
        as_typed = None if self.is_built else (str(self._script), self._name, self._script.name)
        # The emulator has the data in its top folder, where it needs no help to be found.
        data = (
            {}
            if self._is_emulated
            else {name: name in self._data.optional for name in self._data.files}
        )
        return _SCRIPT, as_typed, self._is_emulated, data, self._data.folders

    def call(
        self, output: BinaryIO, function: str, *arguments: object, observer: Observer | None = None
    ) -> Any:
        """Call a function on the board that runs the user's code, for as long as that takes."""
        call = f"{self.helper('launch')}.report({relay.END!r}, {function}, {arguments!r})"
        try:
            status, result = relay.run(self.board, call, output, observer)
        except BoardError as error:
            if observer and observer.is_stopping and _INTERRUPTED.search(error.traceback):
                return None
            traceback = self._users_part(error.traceback)
            if _FAILED_TO_LOAD.search(error.traceback) and '  File "' not in traceback:
                raise ToolError(
                    f"{self._script} does not fit in the RAM of {self.board.name}; "
                    "move its data to a file that it opens, or use @fast on less of it"
                ) from None
            print(traceback, file=sys.stderr)
            raise ScriptEndedError(1) from None
        if status is None:
            return result
        if result is not None:
            print(result, file=sys.stderr)
        raise ScriptEndedError(status)

    def shown_file(self, on_board: str) -> str | None:
        """How the user knows the file that a traceback names, or None if it is one of ours."""
        name = on_board.rpartition(f"{visit.FOLDER}/")[2]
        if name == "<stdin>" or name.startswith(OURS):
            return None
        return on_board if name == on_board else str(self._imports.files.get(name, name))

    def _users_part(self, traceback: str) -> str:
        """A traceback without our frames, and with the user's own paths and lines."""

        def frame(found: re.Match[str]) -> str:
            shown, line = self.shown_file(found["file"]), found["line"]
            if shown is None:
                return ""
            if line and (rewritten := self._rewritten.get(Path(shown))):
                line = rewritten.lines.get(int(line), line)
            place = f'"{shown}", line {line}' if line else f'"{shown}"'
            return f"  File {place}{found['rest']}"

        return _FRAME.sub(frame, traceback)
