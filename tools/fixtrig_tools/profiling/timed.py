"""Making a profile on a real board, from the counters of on_board/timed.py."""

from pathlib import Path

from fixtrig_tools.profiling import hooks
from fixtrig_tools.profiling.outline import Outlines
from fixtrig_tools.profiling.result import COLLECTING, SLEEPING, Function, Kind, Profile
from fixtrig_tools.running import rewriting
from fixtrig_tools.running.program import Program
from fixtrig_tools.running.rewriting import Definition, Rewritten

_US_PER_SECOND = 1e6
_SCHEDULER = Function("run_until_complete", "asyncio/core.py", kind=Kind.BYTECODE)


class Timing:
    """Gives a program its hooks as it goes to a board, and then reads what they counted."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._outlines: Outlines | None = None
        self._numbers = {
            SLEEPING: hooks.SLEEPING,
            COLLECTING: hooks.COLLECTING,
            _SCHEDULER: hooks.SCHEDULER,
        }
        program.rewrite = self._rewrite

    def _number(self, function: Function) -> int:
        return self._numbers.setdefault(function, max(self._numbers.values()) + 2)

    def _rewrite(self, path: Path) -> Rewritten:
        program = self._program
        self._outlines = outlines = self._outlines or Outlines(
            program.python_files(), program.built
        )
        outline = outlines.by_file[str(path)]

        def number_of(node: Definition) -> int | None:
            function = outline.function_at(node.lineno, node.name)
            # The hooks take far longer than such a function does, and would stop its inlining.
            if function is None or function in outlines.inlined:
                return None
            return self._number(function) + (hooks.IS_BUILT if function.kind is Kind.BUILT else 0)

        return hooks.with_hooks(rewriting.parsed(path), self._number(outline.top_level), number_of)

    def arguments(self) -> tuple[int, bool]:
        """Those of the recorder's `begin`."""
        has_asyncio = any(map(self._program.imports_from_the_board, ("asyncio", "uasyncio")))
        return max(self._numbers.values()) // 2 + 1, has_asyncio

    def profile(self, rows: list[list[int]]) -> Profile:
        """The profile, from the recorder's rows."""
        assert self._outlines is not None
        us, calls, _ = rows[hooks.BYTECODE_PROBE // 2]
        bytecode_hook_us = us / calls
        us, _, calls = rows[hooks.BUILT_PROBE // 2]
        built_hook_us = us / calls

        profile = Profile(self._outlines.functions, self._outlines.inlined, has_lines=False)
        for function, number in self._numbers.items():
            us, bytecode_hooks, built_hooks = rows[number // 2]
            overhead = bytecode_hooks * bytecode_hook_us + built_hooks * built_hook_us
            profile.stacks[(function,)] = max(0.0, us - overhead) / _US_PER_SECOND
        return profile
