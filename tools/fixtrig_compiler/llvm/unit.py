"""One module's LLVM IR, and the state that its code expects."""

from collections.abc import Callable, Hashable, Iterator
from typing import Any

from fixtrig_compiler.errors import Failure
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import Table
from fixtrig_compiler.llvm.emitter import METADATA
from fixtrig_compiler.llvm.runtime import boxes, convention
from fixtrig_compiler.llvm.runtime.layout import WORD
from fixtrig_compiler.llvm.runtime.primitives import ATTRIBUTES
from fixtrig_compiler.llvm.runtime.settings import Setting
from fixtrig_compiler.llvm.targets import Target
from fixtrig_compiler.lowering.low_level import lowered

START_SYMBOL = "start"  # of the function at the start of the block of code
# These stand in the text for two settings that are known only once all of the code is written.
_FUN_TABLE_PLACEHOLDER = "$fun_table"
_STATE_WORDS_PLACEHOLDER = "$state_words"

LowLevel = ops.Function | Callable[..., Any]  # a low-level function, as IR or as Python


class Unit:
    """Gathers a module's functions, and what they ask for as they are written.

    `prefix` starts each global that the build adds. `features` are the settings for the optional
    fast paths that this module gets.
    """

    def __init__(
        self, target: Target, prefix: str = "", features: frozenset[Setting] = frozenset()
    ) -> None:
        self.target = target
        self.state = ["0"] * convention.FIXED_WORDS  # the Python source of each word
        self.state[convention.SAFEPOINTS // WORD] = convention.SAFEPOINT_MEMORY
        self.names: list[str] = []  # the strings that mpy-cross must intern
        self.failures: list[Failure] = []
        # LLVM's attributes for each function of the runtime that is never inlined, by its symbol.
        self.out_of_line = {lowered(function).name: text for function, text in ATTRIBUTES.items()}
        self._prefix = prefix
        self._features = features
        self._definitions: list[str] = []
        self._unwritten: list[ops.Function] = []
        self._offsets: dict[Hashable, int] = {}
        self._symbols: set[str] = set()

    # The state

    def reserve(self, key: Hashable, *sources: str) -> int:
        """The offset of `key`'s words in the state, which start as these Python expressions."""
        if key not in self._offsets:
            self._offsets[key] = WORD * len(self.state)
            self.state += sources
        return self._offsets[key]

    def offset_of(self, key: Hashable) -> int | None:
        """The offset of `key`'s words in the state, or None if no code has reserved them."""
        return self._offsets.get(key)

    def constant(self, source: str) -> int:
        """The offset in the state of what an expression gives. A first `$` is the prefix."""
        if source.startswith("$"):
            source = self._prefix + source.removeprefix("$")
        return self.reserve(source, source)

    def intern(self, name: str) -> str:
        """Have a string interned, so that a board can compare it by address. Return its source."""
        if name not in self.names:
            self.names.append(name)
        return repr(name)

    def inline_cache(self, name: str, group: Hashable) -> int:
        """The offset in the state of the inline cache that one group of a name's uses shares."""
        return self.reserve((name, group), self.intern(name), "0")

    def failure_number(self, failure: Failure) -> int:
        """The number by which the preamble's `error` knows a failure."""
        if failure not in self.failures:
            self.failures.append(failure)
        return self.failures.index(failure)

    def setting(self, setting: Setting) -> str:
        """The operand that a setting has in this module."""
        match setting:
            case Setting.DIVIDES:
                return str(int(self.target.divides))
            case Setting.MULTIPLIES_WIDE:
                return str(int(self.target.multiplies_wide))
            case Setting.LONG_INT_CACHE:
                return str(self.reserve(setting, *["0"] * boxes.LONG_INT_CACHE_WORDS))
            case Setting.SETATTR_CACHE:
                return str(self.inline_cache("__setattr__", ""))
            case Setting.START_ADDRESS:
                return f"ptrtoint (ptr @{START_SYMBOL} to i32)"
            case Setting.FUN_TABLE_INDEX:
                return _FUN_TABLE_PLACEHOLDER
            case Setting.STATE_WORDS:
                return _STATE_WORDS_PLACEHOLDER
        return str(int(setting in self._features))

    # The code

    def add_definition(self, text: str) -> None:
        """Add a function's text to the module."""
        self._definitions.append(text)

    def declare(self, symbol: str, text: str) -> None:
        """Add the text that declares a symbol, unless the module has it."""
        if symbol not in self._symbols:
            self._symbols.add(symbol)
            self._definitions.append(text)

    def table(self, table: Table) -> str:
        """Add a constant table, unless the module has it, and return its address."""
        symbol = f"@{table.name}"
        data = "".join(f"\\{byte:02X}" for byte in table.data)
        constant = f'private constant [{len(table.data)} x i8] c"{data}", align 4'
        self.declare(symbol, f"{symbol} = {constant}")
        return f"ptrtoint (ptr {symbol} to i32)"

    def require(self, low_level: LowLevel) -> ops.Function:
        """Note that the module needs a low-level function, and return its IR."""
        function = low_level if isinstance(low_level, ops.Function) else lowered(low_level)
        if function.name not in self._symbols:
            self._symbols.add(function.name)
            self._unwritten.append(function)
        return function

    def take_unwritten(self) -> Iterator[ops.Function]:
        """Each required function that is still to be written, even one required meanwhile."""
        while self._unwritten:
            yield self._unwritten.pop()

    def text(self, fun_table_index: int = 0) -> str:
        """The whole module. `fun_table_index` says which of the .mpy's constants is that table."""
        triple = f'target triple = "{self.target.triple}"'
        text = "\n\n".join([triple, *self._definitions, METADATA])
        text = text.replace(_FUN_TABLE_PLACEHOLDER, str(fun_table_index))
        return text.replace(_STATE_WORDS_PLACEHOLDER, str(len(self.state)))
