"""One module's LLVM IR, and the state that its code expects."""

from collections.abc import Callable, Hashable
from typing import Any

from fixtrig_compiler.errors import Failure
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import BOOL, I32, I64, OBJECT, Table, Type
from fixtrig_compiler.llvm.runtime import boxes, layout, start
from fixtrig_compiler.llvm.runtime.primitives import ATTRIBUTES
from fixtrig_compiler.llvm.targets import Target
from fixtrig_compiler.lowering.low_level import lowered

TYPES = {BOOL: "i1", I32: "i32", I64: "i64", OBJECT: "i32"}
LATE_SETTINGS = ("fun_table", "state_words")  # known only once all of the code is written
ENTRY = "start"  # the symbol at the start of the code
FIELD, ITEM, LIKELY, UNLIKELY = "!tbaa !2", "!tbaa !4", "!prof !5", "!prof !6"
_EPILOGUE = """
attributes #0 = { nounwind "no-builtins" "no-jump-tables"="true" "frame-pointer"="none" }
!0 = !{!"memory"}
!1 = !{!"field", !0, i64 0}
!2 = !{!1, !1, i64 0}
!3 = !{!"item", !0, i64 0}
!4 = !{!3, !3, i64 0}
!5 = !{!"branch_weights", i32 2000, i32 1}
!6 = !{!"branch_weights", i32 1, i32 2000}
; With a compile unit, LLVM describes each function's frame, which `machine.compiled` reads.
!llvm.dbg.cu = !{!7}
!7 = distinct !DICompileUnit(language: DW_LANG_Python, file: !8, emissionKind: LineTablesOnly)
!8 = !DIFile(filename: "fixtrig", directory: "")
!llvm.module.flags = !{!9}
!9 = !{i32 2, !"Debug Info Version", i32 3}
"""


def returned(types: list[Type]) -> str:
    """The LLVM type that carries some results."""
    names = [TYPES[type] for type in types]
    return f"{{{', '.join(names)}}}" if names[1:] else names[0] if names else "void"


class Unit:
    """Gathers what the functions ask for, as they are written."""

    def __init__(self, target: Target, prefix: str = "") -> None:
        self.target, self.prefix = target, prefix
        self.state = ["0"] * layout.FIXED_WORDS  # the source of each item
        self.state[layout.SAFEPOINTS // layout.WORD] = start.SHARED_WORDS
        self.names: list[str] = []  # each must be interned
        self.failures: list[Failure] = []
        self.features: dict[str, bool] = {}  # the fast paths that are worth their bytes here
        self.definitions: list[str] = []
        self.waiting: list[ops.Function] = []  # the kernels that are called, and not yet written
        self.attributes = {lowered(function).name: text for function, text in ATTRIBUTES.items()}
        self._places: dict[Hashable, int] = {}
        self._symbols: set[str] = set()

    def place(self, key: Hashable, *sources: str) -> int:
        """The offset in the state of some words, which start as these expressions."""
        if key not in self._places:
            self._places[key] = layout.WORD * len(self.state)
            self.state += sources
        return self._places[key]

    def constant(self, source: str) -> int:
        """The offset in the state of what an expression gives. A first `$` is the prefix."""
        if source.startswith("$"):
            source = self.prefix + source.removeprefix("$")
        return self.place(source, source)

    def place_of(self, key: Hashable) -> int | None:
        """The same, if any code has asked for them."""
        return self._places.get(key)

    def intern(self, name: str) -> str:
        """The source of a string that a board can compare by its address."""
        self.names += [name] * (name not in self.names)
        return repr(name)

    def name(self, name: str, use: Hashable) -> int:
        """The offset of a name, with a cache for one use of it."""
        return self.place((name, use), self.intern(name), "0")

    def failure(self, failure: Failure) -> int:
        """The number by which the preamble's `error` knows a failure."""
        self.failures += [failure] * (failure not in self.failures)
        return self.failures.index(failure)

    def setting(self, name: str) -> str:
        """What the primitive of that name gives."""
        if name == "recent":
            return str(self.place(boxes, *["0"] * boxes.RECENT_WORDS))
        if name == "entry":
            return f"ptrtoint (ptr @{ENTRY} to i32)"
        if name in self.features:
            return str(int(self.features[name]))
        if name == "setattr":
            return str(self.name("__setattr__", ""))
        return f"${name}" if name in LATE_SETTINGS else str(int(getattr(self.target, name)))

    def declare(self, symbol: str, text: str) -> str:
        """A symbol, with its text added the first time."""
        if symbol not in self._symbols:
            self._symbols.add(symbol)
            self.definitions.append(text)
        return symbol

    def table(self, table: Table) -> str:
        """The address of a table."""
        data = "".join(f"\\{byte:02X}" for byte in table.data)
        constant = f'private constant [{len(table.data)} x i8] c"{data}", align 4'
        symbol = self.declare(f"@{table.name}", f"@{table.name} = {constant}")
        return f"ptrtoint (ptr {symbol} to i32)"

    def kernel(self, kernel: ops.Function | Callable[..., Any]) -> ops.Function:
        """A kernel or a function of the runtime, which will be written if it has not been."""
        function = kernel if isinstance(kernel, ops.Function) else lowered(kernel)
        if function.name not in self._symbols:
            self._symbols.add(function.name)
            self.waiting.append(function)
        return function

    def text(self, fun_table: int) -> str:
        """The whole module, where the firmware's table is that one of the .mpy's constants."""
        text = "\n\n".join(
            [f'target triple = "{self.target.triple}"', *self.definitions, _EPILOGUE]
        )
        for name, value in zip(LATE_SETTINGS, (fun_table, len(self.state)), strict=True):
            text = text.replace(f"${name}", str(value))
        return text
