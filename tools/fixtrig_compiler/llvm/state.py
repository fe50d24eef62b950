"""A module's state: the words that its code reads and writes, which are the items of a list."""

import re
from collections import Counter
from collections.abc import Hashable
from functools import cached_property

from fixtrig_compiler.llvm.runtime import convention
from fixtrig_compiler.llvm.runtime.layout import WORD


class State:
    """Gathers the words that code asks for, and then lays them out.

    A Thumb reaches only the first 32 words in one instruction, so those that are used most go
    first. Until then, an offset is a placeholder, which starts with this state's `mark`.
    """

    def __init__(self, mark: str) -> None:
        self.names: list[str] = []  # the strings that mpy-cross must intern
        self._mark = mark
        self._sources: dict[Hashable, list[str]] = {}  # the Python for each key's words
        self._numbers: dict[Hashable, int] = {}
        self._uses: Counter[Hashable] = Counter()

    def reserve(self, key: Hashable, *sources: str, uses: int = 1) -> str:
        """The offset of `key`'s words, which start as these Python expressions."""
        self._sources.setdefault(key, list(sources))
        self._uses[key] += uses
        return f"{self._mark}{self._numbers.setdefault(key, len(self._numbers))}$"

    def has(self, key: Hashable) -> bool:
        """Whether any code has reserved words for a key."""
        return key in self._sources

    def replace(self, key: Hashable, source: str) -> None:
        """Have the one word of a key start as something else."""
        self._sources[key] = [source]

    def intern(self, name: str) -> str:
        """Have a string interned, so that a board can compare it by address. Return its source."""
        if name not in self.names:
            self.names.append(name)
        return repr(name)

    def inline_cache(self, name: str, group: Hashable) -> str:
        """The offset of the inline cache that one group of a name's uses shares."""
        return self.reserve((name, group), self.intern(name), "0", uses=2)

    # Once any of these is called, nothing more may be reserved.

    @cached_property
    def _offsets(self) -> dict[Hashable, int]:
        offsets = {}
        offset = WORD * convention.FIXED_WORDS
        for key in sorted(self._sources, key=lambda k: -self._uses[k] / len(self._sources[k])):
            offsets[key] = offset
            offset += WORD * len(self._sources[key])
        return offsets

    def offset_of(self, key: Hashable) -> int:
        """The offset of `key`'s words, or 0 if no code has reserved them."""
        return self._offsets.get(key, 0)

    def words(self) -> list[str]:
        """The Python for each word. The fixed ones are 0 here."""
        fixed = ["0"] * convention.FIXED_WORDS
        return fixed + [source for key in self._offsets for source in self._sources[key]]

    def with_offsets(self, text: str) -> str:
        """Some text, with each of this state's placeholders replaced."""
        offsets = [str(self._offsets[key]) for key in self._numbers]
        return re.sub(rf"{re.escape(self._mark)}(\d+)\$", lambda m: offsets[int(m[1])], text)
