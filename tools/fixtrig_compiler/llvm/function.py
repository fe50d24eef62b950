"""What the writers of all operations share, within one function: operands, calls and exits.

Every low-level function takes the module's state and the user's line as two last arguments, which
LLVM drops where they are not used.
"""

from collections.abc import Container, Hashable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum

from fixtrig_compiler import errors
from fixtrig_compiler.errors import Failure
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import (
    BOOL,
    I32,
    I64,
    OBJECT,
    UNDEFINED,
    Built,
    Int,
    Literal,
    Table,
    Temp,
    Type,
    Value,
)
from fixtrig_compiler.llvm.emitter import FIELD_TAG, UNLIKELY, Emitter
from fixtrig_compiler.llvm.runtime import arithmetic, boxes, calls, convention, formulas
from fixtrig_compiler.llvm.unit import LowLevel, Unit, as_ir
from fixtrig_compiler.lowering.low_level import lowered
from fixtrig_compiler.ranges import SMALL

TYPES = {BOOL: "i1", I32: "i32", I64: "i64", OBJECT: "i32"}
STATE, CALLERS_LINE = "%state", "%line"  # the two last parameters of a low-level function

# These write nothing that built code can see, so LLVM need load no field again after them.
WITHOUT_VISIBLE_WRITES = {
    lowered(boxes.box_slow_path).name,
    lowered(boxes.box_word_slow_path).name,
    lowered(boxes.unbox_slow_path).name,
    lowered(boxes.unbox_word_slow_path).name,
    lowered(formulas.split_slow_path).name,
    lowered(arithmetic.checked_product).name,
    lowered(arithmetic.word_product_fits).name,
    lowered(arithmetic.long_floor).name,
    lowered(arithmetic.long_remainder).name,
    lowered(arithmetic.divide_by_a_call).name,
}
NO_VISIBLE_WRITES = "memory(inaccessiblemem: readwrite)"
_USES_OF_A_COPY = 3  # a guess at how often a low-level function is inlined

Argument = Value | str | int  # a str is already an LLVM operand


class Inlining(Enum):
    """Whether one call is inlined. The value is LLVM's attribute for the call."""

    ALWAYS = "alwaysinline"
    NEVER = "noinline"
    COLD = "noinline cold"


def thunk_symbol(function: ops.Function) -> str:
    """The symbol of the code, in a module, that calls a function of the shared runtime."""
    return f"{function.name}.thunk"


def result_type(types: Sequence[Type]) -> str:
    """The LLVM type that carries a function's results: void, one type, or a structure."""
    match [TYPES[type] for type in types]:
        case []:
            return "void"
        case [only]:
            return only
        case several:
            return "{" + ", ".join(several) + "}"


class FunctionBuilder:
    """One function of a unit, while it is written. It is a user's unless it `is_low_level`.

    The `spilled` temporaries are kept in stack slots, so that they can be saved and restored.
    """

    def __init__(self, unit: Unit, is_low_level: bool, spilled: Container[object] = ()) -> None:
        self._spilled = spilled
        self._fallback = ""  # the label to which a guard goes if it fails
        self.unit = unit
        self.is_low_level = is_low_level
        self.text = Emitter()
        self._operands: dict[Value, str] = {}
        self.state = STATE
        self._callers_line = CALLERS_LINE
        self._line = CALLERS_LINE
        self._is_rare = False
        self._loop_depth = 0
        self._failure_labels: dict[tuple[Failure, str], str] = {}
        self._returned_types: list[Type] | None = None  # None until something returns

    # Where the code that is being written lies

    @property
    def is_rare(self) -> bool:
        """Whether this code is seldom run, so that it should be small rather than quick."""
        return self._is_rare

    @property
    def is_in_loop(self) -> bool:
        """Whether this code is within a loop."""
        return self._loop_depth > 0

    @property
    def is_hot(self) -> bool:
        """Whether this code is on the usual path of a loop, where speed is worth most bytes."""
        return self.is_in_loop and not self.is_rare

    @contextmanager
    def in_arm(self, is_rare: bool) -> Iterator[None]:
        """Write one arm of a branch. All that is within a rare arm is rare."""
        was_rare = self._is_rare
        self._is_rare = was_rare or is_rare
        yield
        self._is_rare = was_rare

    @contextmanager
    def in_loop(self) -> Iterator[None]:
        """Write the body of a loop."""
        self._loop_depth += 1
        yield
        self._loop_depth -= 1

    def move_to_line(self, line: int) -> None:
        """Have the errors of the code that follows report this line of the user's file.

        In a user's function, a jump that a pass made has no line, and keeps the one before it.
        """
        if line != ops.CALLERS_LINE:
            self._line = str(line)
            self.text.move_to_line(line)
        elif self.is_low_level:
            self._line = self._callers_line

    def act_as(self, state: str, line: str) -> None:
        """Have the rest of a low-level function use these in place of its last two parameters."""
        self.state = state
        self._callers_line = line

    # Values

    def define(self, temp: Temp, operand: str) -> None:
        """Record the operand that holds a parameter or an operation's result."""
        if self.is_spilled(temp):
            self.text.set_slot(temp, operand, TYPES[temp.type])
        else:
            self._operands[temp] = operand

    def is_spilled(self, value: Value) -> bool:
        """Whether a value is a temporary that is kept in a stack slot."""
        return value in self._spilled

    def shared_state(self) -> str:
        """The address of the state that the build's modules share."""
        if self.unit.runtime.is_shared:
            return self.text.load_field(self.state, convention.SHARED)
        return self.state

    def _word(self, key: Hashable, source: str, is_shared: bool) -> str:
        """Load a word of the shared state, or else of the module's own."""
        uses = _USES_OF_A_COPY if self.is_low_level else 1
        if is_shared or self.unit is self.unit.runtime:
            offset = self.unit.runtime.state.reserve(key, source, uses=uses)
            return self.text.load_field(self.shared_state(), offset)
        return self.text.load_field(self.state, self.unit.state.reserve(key, source, uses=uses))

    def constant(self, source: str) -> str:
        """Load what a Python expression gave at import. A first `$` is the runtime's prefix."""
        return self._word(source, source, is_shared=source.startswith("$"))

    def _table(self, table: Table) -> str:
        if self.unit is self.unit.runtime:
            return self.unit.runtime.table(table)
        word = self.text.pointer(self.state, self.unit.imported(table))
        pointer = self.text.let(
            f"load ptr, ptr {word}, align 4, {FIELD_TAG}, !align !{{i64 4}}, !noundef !{{}}"
        )
        return self.text.let(f"ptrtoint ptr {pointer} to i32")

    def operand(self, value: Argument) -> str:
        """A value as LLVM writes it. For an object in the state, this emits a load."""
        match value:
            case Temp() if self.is_spilled(value):
                return self.text.get_slot(value, TYPES[value.type])
            case Temp():
                return self._operands[value]
            case Literal() if value == UNDEFINED:
                return "undef"
            case Int(_, number):
                return str(number)
            case Literal(source, small):
                if small is not None and SMALL.holds(small):
                    return str(boxes.tagged(small))
                return self.constant(source)
            case Built():
                return self._word(value, "0", is_shared=value.module != self.unit.import_name)
            case Table():
                return self._table(value)
            case int():
                return str(int(value))  # a bool becomes 0 or 1
            case str():
                return value

    def operands(self, values: Sequence[Argument]) -> list[str]:
        """The `operand` of each value, in order."""
        return [self.operand(value) for value in values]

    # Calls

    def _mark_as_cold(self) -> None:
        """Tell LLVM that this block is seldom run. Unlike a branch's odds, this is never lost."""
        self.unit.declare("@llvm.sideeffect", "declare void @llvm.sideeffect()")
        self.text.emit("call void @llvm.sideeffect() cold")

    def _callee(self, function: ops.Function, inlining: Inlining) -> tuple[str, str]:
        """The symbol to call for a low-level function, and the attribute for that call."""
        runtime = self.unit.runtime
        is_marked = function.name in runtime.out_of_line
        is_inlined = inlining is Inlining.ALWAYS and not is_marked
        if self._is_rare and not is_inlined:
            self._mark_as_cold()
        if self.unit is not runtime and not is_inlined:
            self.unit.imported(function)
            return thunk_symbol(function), Inlining.ALWAYS.value
        self.unit.require(function)
        if function.name in WITHOUT_VISIBLE_WRITES:
            return function.name, NO_VISIBLE_WRITES
        return function.name, "" if is_marked else inlining.value

    def call(
        self,
        callee: LowLevel,
        *arguments: Argument,
        inlining: Inlining = Inlining.ALWAYS,
        may_fail: bool = True,
    ) -> list[str]:
        """Call a low-level function, and return its results.

        `inlining` does not apply to one that the runtime marks as `shared` or `rare`. Unless it
        `may_fail` with one of our own errors, it is not told the line.
        """
        function = as_ir(callee)
        typed = [
            f"{TYPES[parameter.type]} {self.operand(argument)}"
            for parameter, argument in zip(function.parameters, arguments, strict=True)
        ]
        typed += [f"i32 {self.state}", f"i32 {self._line if may_fail else 'undef'}"]
        type = result_type(function.returns)
        symbol, attribute = self._callee(function, inlining)
        instruction = f'call {type} @"{symbol}"({", ".join(typed)}) {attribute}'
        if not function.returns:
            self.text.emit(instruction)
            return []
        result = self.text.let(instruction)
        if len(function.returns) == 1:
            return [result]
        return [
            self.text.let(f"extractvalue {type} {result}, {index}")
            for index in range(len(function.returns))
        ]

    def result_of(
        self, callee: LowLevel, *arguments: Argument, inlining: Inlining = Inlining.ALWAYS
    ) -> str:
        """Call a low-level function that has one result, and return that."""
        (result,) = self.call(callee, *arguments, inlining=inlining)
        return result

    # Exits

    def _failure_label(self, failure: Failure) -> str:
        return self._failure_labels.setdefault((failure, self._line), self.text.fresh("fail"))

    def fail(self, failure: Failure) -> None:
        """Raise one of our own errors."""
        self.text.jump(self._failure_label(failure))

    def _leave_if(self, condition: str, label: str) -> None:
        passed = self.text.fresh("ok")
        self.text.branch(condition, label, passed, UNLIKELY)
        self.text.start_block(passed)

    @contextmanager
    def guarding(self, fallback: str) -> Iterator[None]:
        """Write the body of a `Guarded`, whose fallback has this label."""
        self._fallback = fallback
        yield
        self._fallback = ""

    def fall_back_if(self, condition: str) -> None:
        """Go to the fallback of the current `Guarded` if an i1 operand is true."""
        self._leave_if(condition, self._fallback)

    def keep_guards_apart(self) -> None:
        """Stop LLVM from merging the last guard with the next, which takes longer on a Thumb."""
        self.unit.declare("@llvm.sideeffect", "declare void @llvm.sideeffect()")
        self.text.emit("call void @llvm.sideeffect()")

    def overflow_if(self, condition: str, op: ops.MayOverflow) -> None:
        """Do as a CHECKED or a GUARDED operation must, if an i1 operand shows overflow."""
        if op.overflow is ops.GUARDED:
            self.fall_back_if(condition)
        else:
            is_wide = op.results[0].type is I64
            failure = errors.PAST_64_BITS if is_wide else errors.PAST_32_BITS
            self._leave_if(condition, self._failure_label(failure))

    def return_values(self, values: Sequence[Value | str]) -> None:
        """Return from the function, by way of its one `ret`. An operand is taken as an object."""
        types = [OBJECT if isinstance(value, str) else value.type for value in values]
        for index, (value, type) in enumerate(zip(values, types, strict=True)):
            self.text.set_slot(("result", index), self.operand(value), TYPES[type])
        self._returned_types = types
        self.text.jump("return")

    def _write_return(self, types: list[Type]) -> None:
        # There is just one `ret`, since LLVM threads no jump through a choice of structures.
        self.text.start_block("return")
        whole = result_type(types)
        if not types:
            self.text.end_block("ret void")
            return
        if len(types) == 1:
            value = self.text.get_slot(("result", 0), whole)
        else:
            value = "poison"
            for index, type in enumerate(types):
                part = self.text.get_slot(("result", index), TYPES[type])
                value = self.text.let(
                    f"insertvalue {whole} {value}, {TYPES[type]} {part}, {index}"
                )
        self.text.end_block(f"ret {whole} {value}")

    def finish(self, head: str) -> None:
        """Write the exits, and add the function to the unit. `head` is what follows `define`."""
        self.text.unreachable()
        if self._returned_types is not None:
            self._write_return(self._returned_types)
        for (failure, line), label in self._failure_labels.items():
            self.text.start_block(label)
            self.call(calls.throw_failure, self.unit.runtime.failure_number(failure), line)
            self.text.unreachable()
        self.unit.add_definition(self.text.definition(head))
