"""Writing one function's LLVM IR: its values, its control flow, and its calls of kernels.

A variable is an `alloca`, which LLVM puts in a register. Every kernel takes the module's state and
the user's line as two last arguments, which LLVM drops where they are not used.
"""

from collections.abc import Callable, Hashable
from functools import cache
from typing import Any

from fixtrig_compiler.errors import Failure
from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.ops import Block, Function, Op
from fixtrig_compiler.ir.values import Built, Int, Label, Literal, Table, Temp, Type, Value
from fixtrig_compiler.llvm.runtime import arithmetic, boxes, calls
from fixtrig_compiler.llvm.unit import FIELD, ITEM, TYPES, UNLIKELY, Unit, returned
from fixtrig_compiler.lowering.low_level import lowered
from fixtrig_compiler.ranges import SMALL

# A kernel of up to so many operations is inlined: anywhere, and in a loop.
_ALWAYS_INLINED, _INLINED_IN_LOOPS = 40, 320
# These touch nothing that built code can see, so no buffer needs to be fetched again after them.
_UNSEEN = (
    *(boxes.box_slowly, boxes.box_word_slowly, boxes.unbox_slowly, boxes.unbox_word_slowly),
    *(arithmetic.checked_product, arithmetic.long_floor, arithmetic._checked_word_product),
)
Argument = Value | str | int  # text is an LLVM operand


@cache
def _size(kernel: Function) -> int:
    """Its operations, once all is inlined that will be."""
    inner = [op for op in queries.walk(kernel.body) if not isinstance(op, ops.Get | ops.Set)]
    called = [op.callee for op in inner if isinstance(op, ops.CallDirect)]
    return 2 * len(inner) + sum(_size(other) for other in called if not other.library_path)


class Writer:
    """Has a method for each operation on variables and control. Its subclasses have the rest."""

    def __init__(self, unit: Unit, is_kernel: bool) -> None:
        self.unit, self.is_kernel = unit, is_kernel
        self.operands: dict[Value, str] = {}
        self.line = "%line"
        self.is_rare, self.loops = False, 0
        self._lines: list[str] = []
        self._allocas: dict[Hashable, str] = {}
        self._ends: dict[Label, str] = {}
        self._traps: dict[tuple[Failure, str], str] = {}
        self._returns: list[Type] | None = None
        self._count = self._shared_words = 0
        self._is_open = True

    def fresh(self, stem: str) -> str:
        """A new name."""
        self._count += 1
        return f"{stem}{self._count}"

    def do(self, instruction: str) -> None:
        """Append an instruction."""
        if not self._is_open:
            self.start(self.fresh("unreached"))
        self._lines.append(f"  {instruction}")

    def let(self, instruction: str) -> str:
        """Append an instruction, and give its result."""
        name = self.fresh("%v")
        self.do(f"{name} = {instruction}")
        return name

    def end(self, terminator: str) -> None:
        """End a basic block."""
        self.do(terminator)
        self._is_open = False

    def start(self, label: str) -> None:
        """Start a basic block, into which the one before falls."""
        self.go_to(label)
        self._lines.append(f"{label}:")
        self._is_open = True

    def go_to(self, label: str) -> None:
        """Jump, if this place can be reached."""
        if self._is_open:
            self.end(f"br label %{label}")

    def alloca(self, key: Hashable, type: str) -> str:
        """The same room on the stack, for the same key."""
        if key not in self._allocas:
            alignment = "" if type == "i32" else ", align 8"
            self._allocas[key] = f"%s{len(self._allocas)} = alloca {type}{alignment}"
        return self._allocas[key].partition(" ")[0]

    def room(self, words: int, key: Hashable = None) -> str:
        """The address of some words on the stack. With no key, the next use may have them too."""
        if key is None:
            self._shared_words = max(self._shared_words, words)
            return self.let("ptrtoint ptr %shared to i32")
        return self.let(f"ptrtoint ptr {self.alloca(key, f'[{words} x i32]')} to i32")

    def pointer(self, address: str, offset: int = 0) -> str:
        """A word as a pointer."""
        return self.let(f"inttoptr i32 {self.let(f'add i32 {address}, {offset}')} to ptr")

    def load(self, address: str, offset: int) -> str:
        """A word of an object's own fields, or of the state."""
        return self.let(f"load i32, ptr {self.pointer(address, offset)}, align 4, {FIELD}")

    def constant(self, source: str) -> str:
        """The object that an expression gave at import."""
        return self.load("%state", self.unit.constant(source))

    def operand(self, value: Argument) -> str:
        """A value as LLVM writes it."""
        match value:
            case Temp():
                return self.operands[value]
            case Int(_, number):
                return str(number)
            case Literal(source, number):
                is_small = number is not None and SMALL.holds(number)
                return str(2 * (number or 0) + 1) if is_small else self.constant(source)
            case Built():
                return self.load("%state", self.unit.place(value, "0"))
            case Table():
                return self.unit.table(value)
        return str(int(value) if isinstance(value, bool) else value)

    def call(
        self, kernel: Function | Callable[..., Any], *given: Argument, how: str = ""
    ) -> list[str]:
        """Call a kernel, or a function of the runtime. `how` is an attribute for the call."""
        function = self.unit.kernel(kernel)
        pairs = zip(function.parameters, given, strict=True)
        arguments = [f"{TYPES[wanted.type]} {self.operand(value)}" for wanted, value in pairs]
        arguments += ["i32 %state", f"i32 {self.line}"]
        if function.name not in self.unit.attributes:
            how = how or "alwaysinline"
        elif any(function is lowered(unseen) for unseen in _UNSEEN):
            how = "memory(inaccessiblemem: readwrite)"
        else:
            how = ""
        type = returned(function.returns)
        text = f'call {type} @"{function.name}"({", ".join(arguments)}) {how}'
        if not function.returns:
            self.do(text)
            return []
        result, places = self.let(text), range(len(function.returns))
        return (
            [self.let(f"extractvalue {type} {result}, {n}") for n in places]
            if places[1:]
            else [result]
        )

    def fail_if(self, condition: str, failure: Failure) -> None:
        """Raise one of our own errors, on a condition."""
        trap = self._traps.setdefault((failure, self.line), self.fresh("fail"))
        self.end(
            f"br i1 {condition}, label %{trap}, label %{(after := self.fresh('ok'))}, {UNLIKELY}"
        )
        self.start(after)

    def _fail(self, failure: Failure) -> None:
        self.go_to(self._traps.setdefault((failure, self.line), self.fresh("fail")))

    def block(self, block: Block) -> None:
        """Write each operation."""
        for op in block:
            self.line = str(op.line) if op.line else "%line"
            results = getattr(self, f"_{type(op).__name__}")(op)
            given = [results] if isinstance(results, str) else results or []
            self.operands.update(zip(op.results, given, strict=True))
            for result in op.results:
                self.defined(result)
            if op.side_effect is ops.SideEffect.RUNS_CODE and not self.is_kernel:
                self.after_code()

    def after_code(self) -> None:
        """What follows an operation that may have run any Python."""

    def defined(self, value: Value) -> None:
        """What follows the definition of a value."""

    def finish(self, head: str) -> None:
        """Add the function to the module."""
        if self._is_open:
            self.end("unreachable")
        if self._returns is not None:
            self._write_return(self._returns)
        for (failure, line), label in self._traps.items():
            self.start(label)
            self.call(calls.throw_failure, self.unit.failure(failure), line)
            self.end("unreachable")
        allocas = [f"  {text}" for text in self._allocas.values()]
        allocas.append(f"  %shared = alloca [{self._shared_words} x i32], align 4")
        self.unit.definitions.append("\n".join([f"define {head} {{", *allocas, *self._lines, "}"]))

    # Operations

    def _Get(self, op: ops.Get) -> str:
        type = TYPES[op.var.type]
        return self.let(f"load {type}, ptr {self.alloca(op.var, type)}")

    def _Set(self, op: ops.Set) -> None:
        type = TYPES[op.var.type]
        self.do(f"store {type} {self.operand(op.args[0])}, ptr {self.alloca(op.var, type)}")

    def _If(self, op: ops.If) -> None:
        then, otherwise, end = map(self.fresh, ("then", "else", "end"))
        odds = f", {UNLIKELY}" if op.rare else ""
        self.end(f"br i1 {self.operand(op.args[0])}, label %{then}, label %{otherwise}{odds}")
        was_rare = self.is_rare
        for label, arm, is_rare in ((then, op.then, op.rare), (otherwise, op.otherwise, False)):
            self.start(label)
            self.is_rare = was_rare or is_rare
            self.block(arm)
            self.go_to(end)
        self.start(end)

    def _Scope(self, op: ops.Scope) -> None:
        self._ends[op.label] = self.fresh("end")
        self.block(op.body)
        self.start(self._ends[op.label])

    def _Loop(self, op: ops.Loop) -> None:
        head, self._ends[op.label] = self.fresh("loop"), self.fresh("end")
        self.start(head)
        self.loops += 1
        self.block(op.body)
        self.loops -= 1
        self.go_to(head)
        self.start(self._ends[op.label])

    def _Break(self, op: ops.Break) -> None:
        self.go_to(self._ends[op.label])

    def _Return(self, op: ops.Return) -> None:
        for at, arg in enumerate(op.args):
            type = TYPES[arg.type]
            self.do(f"store {type} {self.operand(arg)}, ptr {self.alloca(('result', at), type)}")
        self._returns = [arg.type for arg in op.args]
        self.go_to("return")

    def _write_return(self, types: list[Type]) -> None:
        """There is just one, since LLVM threads no jump through a choice of structures."""
        self.start("return")
        whole, value = returned(types), "poison"
        for at, type in enumerate(map(TYPES.get, types)):
            part = self.let(f"load {type}, ptr {self.alloca(('result', at), '')}")
            value = (
                self.let(f"insertvalue {whole} {value}, {type} {part}, {at}")
                if types[1:]
                else part
            )
        self.end(f"ret {whole} {value}" if types else "ret void")

    def _Fail(self, op: ops.Fail) -> None:
        self._fail(op.failure)

    def _CallDirect(self, op: ops.CallDirect) -> list[str]:
        limit = _INLINED_IN_LOOPS if self.loops else _ALWAYS_INLINED
        if self.is_rare and (op.callee.library_path or not self.is_kernel):
            how = "noinline cold" if _size(op.callee) > _ALWAYS_INLINED else ""
        else:
            how = "" if self.is_kernel or _size(op.callee) <= limit else "noinline"
        return self.call(op.callee, *op.args, how=how)

    def _ReadTable(self, op: Op) -> str:
        byte = self.let(
            f"load i8, ptr {self.pointer(self.operand(op.args[0]))}, !invariant.load !{{}}"
        )
        return self.let(f"zext i8 {byte} to i32")

    def read(self, bits: int, address: str, is_item: bool, extension: str = "zext") -> str:
        """Load from an address, into a word."""
        how, tag = ("volatile ", ITEM) if is_item else ("", FIELD)
        value = self.let(
            f"load {how}i{bits}, ptr {self.pointer(address)}, align {bits // 8}, {tag}"
        )
        return value if bits == 32 else self.let(f"{extension} i{bits} {value} to i32")

    def write(self, bits: int, address: str, value: str, is_item: bool) -> None:
        """Store the low bits of a word."""
        how, tag = ("volatile ", ITEM) if is_item else ("", FIELD)
        value = value if bits == 32 else self.let(f"trunc i32 {value} to i{bits}")
        self.do(
            f"store {how}i{bits} {value}, ptr {self.pointer(address)}, align {bits // 8}, {tag}"
        )

    def _Primitive(self, op: ops.Primitive) -> str | None:
        given = list(map(self.operand, op.args))
        detail: Any = op.detail
        match op.function.__name__:
            case "load" | "load_item":
                return self.read(detail, given[0], op.function.__name__ == "load_item")
            case "load_pointer":
                pointer = self.pointer(given[0])
                return self.let(
                    f"load i32, ptr {pointer}, align 4, {FIELD}, !range !{{i32 8, i32 0}}"
                )
            case "store" | "store_item":
                self.write(detail, given[0], given[1], op.function.__name__ == "store_item")
            case "invoke" | "compute":
                arguments = ", ".join(f"i32 {argument}" for argument in given[1:])
                how = "memory(none) willreturn" * (op.function.__name__ == "compute")
                return self.let(f"call i32 {self.pointer(given[0])}({arguments}) {how}")
            case "scratch":
                return self.room(detail, op)
            case "state":
                return "%state"
            case "place":
                return str(self.unit.constant(detail))
            case "constant":
                return self.constant(detail)
            case "setting":
                return self.unit.setting(detail)
            case "address_of":
                return f'ptrtoint (ptr @"{self.unit.kernel(detail).name}" to i32)'
            case "divide":
                return self.let(f"sdiv i32 {given[0]}, {given[1]}")
            case "fail":
                self._fail(detail)
        return None
