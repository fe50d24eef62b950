"""Calls of objects and of low-level functions, and the tuples that calls return.

`docs/built-code.md` explains the calling convention.
"""

from collections.abc import Sequence
from functools import cache

from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.values import Value
from fixtrig_compiler.llvm import escapes
from fixtrig_compiler.llvm.function import Argument, FunctionBuilder, Inlining
from fixtrig_compiler.llvm.runtime import boxes, calls as runtime, items
from fixtrig_compiler.llvm.runtime.layout import (
    KEYWORDS_SHIFT,
    NULL,
    SMALL_ZERO,
    TUPLE_ITEMS,
    WORD,
)
from fixtrig_compiler.llvm.runtime.settings import Setting

# The parameters of a user's function, as the firmware passes them.
FUNCTION, COUNT, KEYWORDS, ARGUMENTS = "%function", "%count", "%keywords", "%arguments"

_WORDS_FOR_A_SELF = 1  # below the arguments of any call

# A low-level function of up to this `_size` is inlined.
_LARGEST_INLINED = 40
_LARGEST_INLINED_IN_LOOPS = 320
_SIZE_OF_AN_OPERATION = 2


def spill_array(
    code: FunctionBuilder, values: Sequence[Argument], spare_words: int = 0, owner: object = None
) -> str:
    """Store objects side by side on the stack, after some spare words. Return their address.

    The next such array reuses the space, unless this one has an `owner`.
    """
    operands = code.operands(values)
    words = spare_words + max(1, len(values))
    space = code.text.stack_array(owner, words) if owner else code.text.scratch(words)
    address = code.text.let(f"add i32 {space}, {WORD * spare_words}")
    for index, operand in enumerate(operands):
        pointer = code.text.pointer(address, WORD * index)
        code.text.emit(f"store i32 {operand}, ptr {pointer}, align {WORD}")
    return address


class Calls:
    """Writes the calls of objects in `function`, and the tuples that it makes.

    `stack_keys` has those that are on the stack, and are only ever the key of an item.
    """

    def __init__(self, code: FunctionBuilder, function: ops.Function) -> None:
        self._code = code
        self._returned_tuples = escapes.returned_tuples(function)
        self._unpacked_by = queries.consumed_at_once(function.body, ops.Call, ops.Unpack)
        self._only_arguments = set(escapes.only_arguments(function))
        self._spaces: dict[Value, str] = {}  # where each of those is, if it is on the stack
        self.stack_keys: set[Value] = set()
        if code.unit.runtime.has(Setting.HAS_SUBSCRIPTS):
            self.stack_keys = escapes.only_keys(function)

    def _with_keyword_names(self, values: list[str], keywords: Sequence[str | None]) -> list[str]:
        """The arguments as the firmware takes them, with its name before each keyword's value."""
        positional_count = len(values) - len(keywords)
        arguments = values[:positional_count]
        for keyword, value in zip(keywords, values[positional_count:], strict=True):
            name = (
                str(NULL)
                if keyword is None
                else self._code.constant(self._code.unit.state.intern(keyword))
            )
            arguments += [name, value]
        return arguments

    def _stack_tuple_length(self, op: ops.Call) -> int:
        """The length of the tuple that a call may return on the stack, or 0 if it may not."""
        unpack = self._unpacked_by.get(op)
        if isinstance(unpack, ops.Unpack) and unpack.star is None and not self._code.is_rare:
            return len(unpack.results)
        return op.tuple_length if op.results[0] in self._only_arguments else 0

    def _safe_arguments(self, op: ops.Call) -> list[str]:
        """A call's arguments, with each tuple on the stack copied unless the callee may see it."""
        code = self._code
        function, *values = code.operands(op.args)
        for position, argument in enumerate(op.args[1:]):
            if argument not in self._spaces:
                continue
            callee = function
            if isinstance(op, ops.CallMethod):  # with no self, each position would be out by one
                has_self = code.text.let(f"icmp ne i32 {values[0]}, {NULL}")
                callee = code.text.let(f"select i1 {has_self}, i32 {function}, i32 {SMALL_ZERO}")
            space = self._spaces[argument]
            values[position] = code.result_of(items.as_argument, argument, space, callee, position)
        return values

    def call(self, op: ops.Call) -> str:
        """Call an object or a method, and return the result."""
        code = self._code
        function = code.operand(op.args[0])
        values = self._safe_arguments(op)
        arguments = self._with_keyword_names(values, op.keywords)
        if op.is_spread:
            return self._call_spread(op, function, arguments)
        tuple_length = self._stack_tuple_length(op)
        spare_words = TUPLE_ITEMS // WORD + tuple_length if tuple_length else _WORDS_FOR_A_SELF
        is_passed_on = tuple_length and op.results[0] in self._only_arguments
        address = spill_array(code, arguments, spare_words, owner=op if is_passed_on else None)
        count: Argument = len(values) - len(op.keywords)
        is_method = isinstance(op, ops.CallMethod)  # its first value is its self, or NULL
        if not op.keywords and not tuple_length:
            method = runtime.call_method if is_method else runtime.call
            return code.result_of(method, function, count, address)
        if is_method:
            count, address = code.call(runtime.with_self, count, address)
        if op.keywords:
            keywords = len(op.keywords)
            return code.result_of(runtime.call_with_keywords, function, count, address, keywords)
        if is_passed_on:
            self._spaces[op.results[0]] = code.text.let(f"sub i32 {address}, {WORD * spare_words}")
        return code.result_of(runtime.call_to_unpack, function, count, address, tuple_length)

    def call_by_name(self, op: ops.CallByName, cache: str) -> str:
        """Look up a method through an inline cache, call it, and return the result."""
        address = spill_array(self._code, op.args, _WORDS_FOR_A_SELF)
        return self._code.result_of(runtime.call_by_name, cache, len(op.args), address)

    def _call_spread(self, op: ops.Call, function: str, arguments: list[str]) -> str:
        """The firmware takes a last word that has a bit for each argument with a `*`."""
        has_self = isinstance(op, ops.CallMethod)
        positional_count = len(op.args) - len(op.keywords) - (2 if has_self else 1)
        stars = boxes.tagged(sum(1 << position for position in op.starred))
        address = spill_array(self._code, [function, *arguments, stars])
        counts = positional_count + (len(op.keywords) << KEYWORDS_SHIFT)
        return self._code.result_of(runtime.call_spread, has_self, counts, address)

    def make_tuple(self, op: ops.MakeTuple) -> str:
        """Make a tuple: on the stack if it does not escape, or else on the heap."""
        count = len(op.args)
        (result,) = op.results
        if result in self.stack_keys or result in self._only_arguments:
            words: list[Argument] = [self._code.constant("tuple"), count, *op.args]
            self._spaces[result] = spill_array(self._code, words, owner=op)
            return self._spaces[result]
        address = spill_array(self._code, op.args)
        if op in self._returned_tuples and count > 0:
            return self._code.result_of(items.returned_tuple, count, address, KEYWORDS, ARGUMENTS)
        return self._code.result_of(items.new_tuple, count, address)


def throw(code: FunctionBuilder, op: ops.Raise) -> None:
    """Raise an object."""
    code.call(runtime.throw, *op.args)
    code.text.unreachable()


@cache
def _size(function: ops.Function) -> int:
    """An estimate of a low-level function's code, with all that will be inlined into it."""
    size = 0
    for op in queries.walk(function.body):
        if not isinstance(op, ops.Get | ops.Set):
            size += _SIZE_OF_AN_OPERATION
        if isinstance(op, ops.CallDirect) and not op.callee.library_path:
            size += _size(op.callee)
    return size


def _inlining(code: FunctionBuilder, callee: ops.Function) -> Inlining:
    """Whether to inline a call here. A low-level function inlines all but its fallbacks."""
    is_fallback = code.is_rare and bool(callee.library_path)
    if code.is_low_level and not is_fallback:
        return Inlining.ALWAYS
    if code.is_rare:
        return Inlining.ALWAYS if _size(callee) <= _LARGEST_INLINED else Inlining.COLD
    largest = _LARGEST_INLINED_IN_LOOPS if code.is_in_loop else _LARGEST_INLINED
    return Inlining.ALWAYS if _size(callee) <= largest else Inlining.NEVER


def call_direct(code: FunctionBuilder, op: ops.CallDirect) -> list[str]:
    """Call a low-level function, and return its results."""
    return code.call(op.callee, *op.args, inlining=_inlining(code, op.callee))
