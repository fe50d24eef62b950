"""The LLVM IR for one block of code, and the state that it expects.

A lone module is one `Runtime`, with the user's functions in it. In a build of several, each is a
`Unit` that imports the functions and the tables of one `Runtime` through its state.
"""

from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple

from fixtrig_compiler.errors import Failure
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import Table
from fixtrig_compiler.llvm.emitter import METADATA
from fixtrig_compiler.llvm.runtime import arithmetic, boxes, layout
from fixtrig_compiler.llvm.runtime.primitives import ATTRIBUTES
from fixtrig_compiler.llvm.runtime.settings import Setting
from fixtrig_compiler.llvm.state import State
from fixtrig_compiler.llvm.targets import Target
from fixtrig_compiler.lowering.low_level import lowered

START_SYMBOL = "start"  # of the function at the start of the block of code
_FORMULAS_SYMBOL = "formulas"

# These stand in the text for two settings that are known only once all of the code is written.
_FUN_TABLE_PLACEHOLDER = "$fun_table"
_STATE_WORDS_PLACEHOLDER = "$state_words"
_MANY_USES = 100  # of a word of the state, so that it is quick to reach

LowLevel = ops.Function | Callable[..., Any]  # a low-level function, as IR or as Python


class Import(NamedTuple):
    """The key of the word of a state that has the address of one of the runtime's symbols."""

    symbol: str


def as_ir(low_level: LowLevel) -> ops.Function:
    """The IR of a low-level function."""
    return low_level if isinstance(low_level, ops.Function) else lowered(low_level)


def _bytes_constant(data: bytes) -> str:
    escaped = "".join(f"\\{byte:02X}" for byte in data)
    return f'constant [{len(data)} x i8] c"{escaped}"'


class Unit:
    """Gathers a module's functions, and what they ask for as they are written.

    `import_name` is the module's own, and `runtime` is the unit that has the shared code.
    """

    def __init__(self, runtime: "Runtime", import_name: str, mark: str = "$own") -> None:
        self.runtime = runtime
        self.import_name = import_name
        self.state = State(mark)
        self.imports: dict[str, ops.Function | Table] = {}  # by the runtime's symbol for each
        self._definitions: list[str] = []
        self._unwritten: list[ops.Function] = []
        self._symbols: set[str] = set()

    @property
    def target(self) -> Target:
        """The chip."""
        return self.runtime.chip

    def add_definition(self, text: str) -> None:
        """Add a function's text to the module."""
        self._definitions.append(text)

    def declare(self, symbol: str, text: str) -> None:
        """Add the text that declares a symbol, unless the module has it."""
        if symbol not in self._symbols:
            self._symbols.add(symbol)
            self._definitions.append(text)

    def require(self, low_level: LowLevel) -> ops.Function:
        """Note that this block needs its own copy of a low-level function, and return its IR."""
        function = as_ir(low_level)
        if function.name not in self._symbols:
            self._symbols.add(function.name)
            self._unwritten.append(function)
        return function

    def take_unwritten(self) -> Iterator[ops.Function]:
        """Each required function that is still to be written, even one required meanwhile."""
        while self._unwritten:
            yield self._unwritten.pop()

    def imported(self, what: ops.Function | Table) -> str:
        """The offset in the state of the address of a function or a table in the runtime."""
        self.imports[what.name] = what
        self.runtime.export(what)
        return self.state.reserve(Import(what.name), "0")

    def text(self) -> str:
        """The whole module."""
        triple = f'target triple = "{self.target.triple}"'
        text = "\n\n".join([triple, *self._definitions, METADATA])
        return self.runtime.state.with_offsets(self.state.with_offsets(text))


class Runtime(Unit):
    """The unit that has the runtime, the kernels and the tables of a build for the `chip`.

    If it `is_shared`, it has no function of the user's. Otherwise it is the module `import_name`.
    `features` are the settings for its optional fast paths, and `operators` has the source of
    the name of each special method that it calls directly, by its operator's number.
    """

    def __init__(
        self,
        chip: Target,
        features: Collection[Setting] = (),
        operators: dict[int, str] | None = None,
        import_name: str = "",
        is_shared: bool = False,
    ) -> None:
        super().__init__(self, import_name, mark="$shared")
        self.chip = chip
        self.is_shared = is_shared
        self.failures: list[Failure] = []
        self.exports: set[str] = set()
        self.fun_table_index = 0  # which of the .mpy's constants is that table
        # LLVM's attributes for each function of the runtime that is never inlined, by its symbol.
        self.out_of_line = {lowered(function).name: text for function, text in ATTRIBUTES.items()}
        self._features = features
        self._operators = operators or {}
        self._tables: dict[str, Table] = {}
        self._formulas = bytearray()

    def export(self, what: ops.Function | Table) -> None:
        """Note that another unit imports a function or a table."""
        self.exports.add(what.name)
        if isinstance(what, Table):
            self.table(what)
        else:
            self.require(what)

    def linkage(self, symbol: str) -> str:
        """LLVM's word for whether another unit may use a symbol."""
        return "dso_local" if symbol in self.exports else "internal"

    def table(self, table: Table) -> str:
        """Add a constant table, and return its address."""
        self._tables[table.name] = table
        return f"ptrtoint (ptr @{table.name} to i32)"

    def formula(self, data: bytes) -> int:
        """Add the bytes of a formula, and return their offset among all the build's formulas."""
        if data not in self._formulas:
            self._formulas += data
        return self._formulas.index(data)

    def failure_number(self, failure: Failure) -> int:
        """The number by which the preamble's `error` knows a failure."""
        if failure not in self.failures:
            self.failures.append(failure)
        return self.failures.index(failure)

    def has(self, feature: Setting) -> bool:
        """Whether the build gets an optional part of the runtime."""
        return feature in self._features

    def setting(self, setting: Setting) -> str:
        """The operand that a setting has in this build."""
        match setting:
            case Setting.DIVIDES:
                return str(int(self.chip.divides))
            case Setting.MULTIPLIES_WIDE:
                return str(int(self.chip.multiplies_wide))
            case Setting.LONG_INT_CACHE:
                return self.state.reserve(setting, *["0"] * boxes.LONG_INT_CACHE_WORDS)
            case Setting.DIVIDER:
                return self.state.reserve(setting, arithmetic.DIVIDER, uses=_MANY_USES)
            case Setting.FILLER | Setting.STUB:
                return self.state.reserve(setting, "0")
            case Setting.OPERATOR_CACHES:
                return self.state.reserve(setting, *self._operator_caches())
            case Setting.FORMULAS:
                return f"ptrtoint (ptr @{_FORMULAS_SYMBOL} to i32)"
            case Setting.START_ADDRESS:
                return f"ptrtoint (ptr @{START_SYMBOL} to i32)"
            case Setting.FUN_TABLE_INDEX:
                return _FUN_TABLE_PLACEHOLDER
            case Setting.STATE_WORDS:
                return _STATE_WORDS_PLACEHOLDER
        return str(int(self.has(setting)))

    def _operator_caches(self) -> Iterator[str]:
        if not self.has(Setting.HAS_OPERATORS):
            yield "0"
            return
        for number in range(layout.OPERATOR_COUNT):
            yield self._operators.get(number, "0")
            yield "0"

    def text(self) -> str:
        """The whole module, with its tables."""
        constants = [f"@{_FORMULAS_SYMBOL} = internal {_bytes_constant(bytes(self._formulas))}"]
        for name, table in self._tables.items():
            constants.append(
                f"@{name} = {self.linkage(name)} {_bytes_constant(table.data)}, align 4"
            )
        text = "\n".join([super().text(), *constants])
        text = text.replace(_FUN_TABLE_PLACEHOLDER, str(self.fun_table_index))
        return text.replace(_STATE_WORDS_PLACEHOLDER, str(len(self.state.words())))
