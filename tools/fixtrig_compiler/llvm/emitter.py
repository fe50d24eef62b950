"""The text of one LLVM function: its instructions, its basic blocks and its stack slots.

Nothing here knows our IR. An operand is LLVM's text for a value, such as "%v3" or "12", and an
address is an i32 operand.
"""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from enum import Enum

WORD_BITS = 32
LIKELY, UNLIKELY = "!prof !5", "!prof !6"  # how often a branch's condition is true
# A store to an item changes no field. These tags tell LLVM so.
FIELD_TAG, _ITEM_TAG = "!tbaa !2", "!tbaa !4"
# The end of every module, which defines those tags and each function's attributes `#0`.
METADATA = """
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
!10 = !DISubroutineType(types: !{})
"""
_FIRST_FREE_METADATA = 11
_SUBPROGRAM = "distinct !DISubprogram(file: !8, type: !10, spFlags: DISPFlagDefinition, unit: !7)"


class Memory(Enum):
    """What a load or a store touches."""

    FIELD = "field"  # an object's own fields, or the state. LLVM may reuse an earlier load.
    ITEM = "item"  # what an object holds. An interrupt may change it, so each access is volatile.


def _access(instruction: str, operands: str, bits: int, memory: Memory) -> str:
    if memory is Memory.ITEM:
        return f"{instruction} volatile {operands}, align {bits // 8}, {_ITEM_TAG}"
    return f"{instruction} {operands}, align {bits // 8}, {FIELD_TAG}"


class Emitter:
    """Collects the body of one function, an instruction at a time."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._slots: dict[Hashable, str] = {}
        self._allocas: list[str] = []
        self._name_count = 0
        self._scratch_words = 0
        self._block_is_open = True
        self._mirrored: set[Hashable] = set()
        self._subprogram = ""  # the metadata that stands for the function, if its lines are marked
        self._location = ""

    # The user's lines, for a profile. They change no instruction.

    def mark_lines(self, number: int) -> None:
        """Have `move_to_line` take effect. No other function of the module has this `number`."""
        self._subprogram = f"!{_FIRST_FREE_METADATA + number}"

    def move_to_line(self, line: int) -> None:
        """Mark the instructions that follow as being for this line."""
        if self._subprogram:
            self._location = f", !dbg !DILocation(line: {line}, scope: {self._subprogram})"

    # Instructions

    def fresh(self, stem: str) -> str:
        """A name that starts with `stem` and that nothing else in the function has."""
        self._name_count += 1
        return f"{stem}{self._name_count}"

    def emit(self, instruction: str) -> None:
        """Append an instruction that has no result."""
        if not self._block_is_open:
            self.start_block(self.fresh("unreached"))
        self._lines.append(f"  {instruction}{self._location}")

    def let(self, instruction: str) -> str:
        """Append an instruction, and return the name of its result."""
        name = self.fresh("%v")
        self.emit(f"{name} = {instruction}")
        return name

    # Basic blocks

    def start_block(self, label: str) -> None:
        """Start a basic block. The one before falls into it, unless that has ended."""
        self.jump(label)
        self._lines.append(f"{label}:")
        self._block_is_open = True

    def end_block(self, terminator: str) -> None:
        """End the current basic block with an instruction such as `ret`."""
        self.emit(terminator)
        self._block_is_open = False

    def jump(self, label: str) -> None:
        """End the current basic block with a jump to `label`, unless it has ended."""
        if self._block_is_open:
            self.end_block(f"br label %{label}")

    def unreachable(self) -> None:
        """End the current basic block, unless it has ended, as control never gets this far."""
        if self._block_is_open:
            self.end_block("unreachable")

    def branch(self, condition: str, if_true: str, if_false: str, odds: str = "") -> None:
        """End the current basic block with a choice of labels. `odds` is LIKELY or UNLIKELY."""
        instruction = f"br i1 {condition}, label %{if_true}, label %{if_false}"
        self.end_block(f"{instruction}, {odds}" if odds else instruction)

    # The stack. LLVM moves a slot into a register unless its address escapes or it is volatile.

    def _slot(self, key: Hashable, type: str) -> str:
        if key not in self._slots:
            self._slots[key] = f"%s{len(self._slots)}"
            alignment = "" if type == "i32" else ", align 8"
            self._allocas.append(f"  {self._slots[key]} = alloca {type}{alignment}")
        return self._slots[key]

    def set_slot(self, key: Hashable, value: str, type: str = "i32", is_news: bool = True) -> None:
        """Store a value in the stack slot that `key` names, which its first use creates.

        Any mirror of the slot gets the value too, if that `is_news` to it.
        """
        self.emit(f"store {type} {value}, ptr {self._slot(key, type)}")
        if is_news and key in self._mirrored:
            self.set_mirror(key, value, type)

    def set_mirror(self, key: Hashable, value: str, type: str) -> None:
        """Store a value in a second slot of `key`'s, which is never moved into a register."""
        self.emit(f"store volatile {type} {value}, ptr {self._slot(('mirror', key), type)}")

    def get_mirror(self, key: Hashable, type: str) -> str:
        """Load what `set_mirror` stored."""
        return self.let(f"load volatile {type}, ptr {self._slot(('mirror', key), type)}")

    @contextmanager
    def mirroring(self, keys: Iterable[Hashable]) -> Iterator[None]:
        """Within this `with`, a store to the slot of one of these keys also sets its mirror."""
        outer = self._mirrored
        self._mirrored = outer.union(keys)
        yield
        self._mirrored = outer

    def get_slot(self, key: Hashable, type: str = "i32") -> str:
        """Load the value in the stack slot that `key` names."""
        return self.let(f"load {type}, ptr {self._slot(key, type)}")

    def root(self, key: Hashable, value: str) -> None:
        """Spill an object to a slot of `key`'s that stays in the frame, for the collector."""
        self.emit(f"store volatile i32 {value}, ptr {self._slot(('root', key), 'i32')}")

    def stack_array(self, key: Hashable, words: int) -> str:
        """The address of so many words on the stack, which belong to `key` alone."""
        return self.let(f"ptrtoint ptr {self._slot(key, f'[{words} x i32]')} to i32")

    def scratch(self, words: int) -> str:
        """The address of so many words on the stack, which the next `scratch` reuses."""
        self._scratch_words = max(self._scratch_words, words)
        return self.let("ptrtoint ptr %scratch to i32")

    # Other memory

    def pointer(self, address: str, offset: int | str = 0) -> str:
        """The LLVM pointer to `offset` bytes past an address."""
        total = self.let(f"add i32 {address}, {offset}")
        return self.let(f"inttoptr i32 {total} to ptr")

    def load_field(self, address: str, offset: int | str) -> str:
        """Load the word at `offset` bytes into an object or the state."""
        pointer = self.pointer(address, offset)
        return self.let(_access("load", f"i32, ptr {pointer}", WORD_BITS, Memory.FIELD))

    def load(self, bits: int, address: str, memory: Memory, is_signed: bool = False) -> str:
        """Load so many bits from an address, and extend them to a word."""
        pointer = self.pointer(address)
        value = self.let(_access("load", f"i{bits}, ptr {pointer}", bits, memory))
        if bits == WORD_BITS:
            return value
        extension = "sext" if is_signed else "zext"
        return self.let(f"{extension} i{bits} {value} to i32")

    def store(self, bits: int, address: str, value: str, memory: Memory) -> None:
        """Store so many of a word's low bits at an address."""
        if bits != WORD_BITS:
            value = self.let(f"trunc i32 {value} to i{bits}")
        pointer = self.pointer(address)
        self.emit(_access("store", f"i{bits} {value}, ptr {pointer}", bits, memory))

    def definition(self, head: str) -> str:
        """The whole function. `head` is all that goes between `define` and the body."""
        scratch = f"  %scratch = alloca [{self._scratch_words} x i32], align 4"
        body = "\n".join(["{", *self._allocas, scratch, *self._lines, "}"])
        if self._subprogram:
            return (
                f"define {head} !dbg {self._subprogram} {body}\n{self._subprogram} = {_SUBPROGRAM}"
            )
        return f"define {head} {body}"
