"""The operations of the IR, with a class for each.

A docstring's first line gives `arguments -> results`. To add an operation, also give it a method
in `visitor.py`; mypy then names each back end that lacks one.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum, IntEnum
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from fixtrig_compiler.analysis.hints import Hint
from fixtrig_compiler.errors import Failure
from fixtrig_compiler.ir.formulas import Formula
from fixtrig_compiler.ir.values import Buffer, Built, Cursor, Label, Temp, Type, Value, Var
from fixtrig_compiler.operators import IntOperator, Predicate, PythonOperator
from fixtrig_compiler.ranges import Range

if TYPE_CHECKING:
    from fixtrig_compiler.ir.visitor import Visitor

T = TypeVar("T")


class SideEffect(IntEnum):
    """The most that an operation may do. Each includes those before it."""

    NONE = 0  # it can be removed, if nothing uses its results
    WRITES_OR_RAISES = 1  # or jumps
    RUNS_CODE = 2  # it may run any Python, which may resize a buffer or rebind a name


class Overflow(Enum):
    """What becomes of a result that its type cannot hold."""

    CHECKED = "checked"  # it raises OverflowError
    WRAPS = "wraps"  # its low bits are right, and no pass may assume anything of its range
    NEVER = "exact"  # it is known to fit
    GUARDED = "guarded"  # it fails as a `Guard` does


CHECKED, WRAPS, NEVER, GUARDED = Overflow
CALLERS_LINE = 0  # each operation of a low-level function reports the line of the user's call
DEEPEST_CHAIN = 12  # of `If`s, each in the `otherwise` of the last. A longer chain stays flat.


# It is no ABC, whose `isinstance` is several times as slow. mypy still demands `accept`.
@dataclass(eq=False)
class Op:
    """What every operation has. `line` is the line of the user's file that it came from."""

    _: KW_ONLY
    args: list[Value] = field(default_factory=list)
    results: list[Temp] = field(default_factory=list)
    line: int = CALLERS_LINE

    @property
    def side_effect(self) -> SideEffect:
        """The most that it may do."""
        return SideEffect.RUNS_CODE

    @property
    def is_jump(self) -> bool:
        """Whether control never goes on to the next operation."""
        return isinstance(self, Jump)

    @property
    def blocks(self) -> list[Block]:
        """The blocks that are directly within it."""
        return []

    @abstractmethod
    def accept(self, visitor: Visitor[T]) -> T:
        """Call the visitor's method for this class of operation."""


Block: TypeAlias = list[Op]


@dataclass(eq=False)
class Function:
    """A user's function, which takes and returns objects, or a low-level one, on integers."""

    name: str
    parameters: list[Temp]
    returns: list[Type]
    body: Block = field(default_factory=list)
    line: int = CALLERS_LINE
    parameter_names: tuple[str, ...] = ()  # of a user's function
    positional_count: int = 0  # how many of those can be passed by position
    is_generator: bool = False
    module: str = ""  # the name that its file is imported by
    class_name: str = ""  # of the class whose method it is, if it is one
    library_path: str = ""  # such as "fixtrig.sin", if it is one of the library's public functions


class Pure(Op):
    """An operation that only gives results."""

    @property
    def side_effect(self) -> SideEffect:
        return SideEffect.NONE


class Action(Op):
    """An operation that may write or raise, but runs none of the user's code."""

    @property
    def side_effect(self) -> SideEffect:
        return SideEffect.WRITES_OR_RAISES


@dataclass(eq=False)
class Attemptable(Op):
    """An operation that may run any Python, unless it `is_attempt`.

    An attempt has one more result, which says whether it could do its work with no Python run. If
    it could not, it has done nothing, and its other results are junk.
    """

    is_attempt: bool = field(default=False, kw_only=True)

    @property
    def side_effect(self) -> SideEffect:
        return SideEffect.WRITES_OR_RAISES if self.is_attempt else SideEffect.RUNS_CODE


class Jump(Action):
    """An operation that is always the last of its block."""


# Variables and control


@dataclass(eq=False)
class Get(Pure):
    """-> the variable's value"""

    var: Var

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_get(self)


@dataclass(eq=False)
class Set(Action):
    """value ->

    Assigns to the variable. One that `is_known` only states the value that it has already.
    """

    var: Var
    is_known: bool = False

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_set(self)


@dataclass(eq=False)
class If(Action):
    """condition ->

    With `rare`, the `then` block is seldom run, so it should be small rather than quick.
    """

    then: Block = field(default_factory=list)
    otherwise: Block = field(default_factory=list)
    rare: bool = False

    @property
    def blocks(self) -> list[Block]:
        return [self.then, self.otherwise]

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_if(self)


@dataclass(eq=False)
class Scope(Action):
    """Runs its body once, or with `rare`, seldom. A `Break` with its label leaves it early."""

    label: Label = field(default_factory=Label)
    body: Block = field(default_factory=list)
    rare: bool = field(default=False, kw_only=True)

    @property
    def blocks(self) -> list[Block]:
        return [self.body]

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_scope(self)


@dataclass(eq=False)
class Loop(Scope):
    """Runs its body again and again until a `Break`, which comes within any `most_rounds`.

    One that `is_versioned` holds the two versions of a loop, as `passes/versioning.py` shows. It
    seldom goes round again.
    """

    most_rounds: int | None = None
    is_versioned: bool = field(default=False, kw_only=True)

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_loop(self)


@dataclass(eq=False)
class CountedLoop(Loop):
    """start, stop -> the induction variable, within the body

    A loop over a range with a constant step. The stop may change while the loop runs. It is then
    the length of the buffer that the loop goes `through`, or the variable `until`, and the
    argument is only a bound on that.
    """

    step: int = 1
    through: Buffer | None = None
    until: Var | None = None

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_counted_loop(self)


@dataclass(eq=False)
class Break(Jump):
    """Goes to the end of the scope or the loop that has this label."""

    label: Label

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_break(self)


class Return(Jump):
    """values ->"""

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_return(self)


class Raise(Jump):
    """exception ->"""

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_raise(self)


@dataclass(eq=False)
class Fail(Jump):
    """Raises one of our own errors, which names the function and the line."""

    failure: Failure

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_fail(self)


@dataclass(eq=False)
class Guarded(Action):
    """Runs its body, or if a guard in that fails, its fallback instead, which is rare.

    The body has no side effect before its last guard, and no `Guarded` within it. `ends_loop` is
    a promise that the loop around it makes no more rounds after one that has run the fallback.
    """

    body: Block = field(default_factory=list)
    fallback: Block = field(default_factory=list)
    ends_loop: bool = False

    @property
    def blocks(self) -> list[Block]:
        return [self.body, self.fallback]

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_guarded(self)


class Guard(Action):
    """condition ->

    Unless the condition holds, goes to the fallback of the `Guarded` around it.
    """

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_guard(self)


@dataclass(eq=False)
class Try(Action):
    """Runs its body, and if that raises, its handler, which is rare and starts with `Caught`."""

    body: Block = field(default_factory=list)
    handler: Block = field(default_factory=list)

    @property
    def blocks(self) -> list[Block]:
        return [self.body, self.handler]

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_try(self)


class Caught(Op):
    """-> the exception, at the start of a handler"""

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_caught(self)


class Yield(Op):
    """object ->

    Suspends a generator. It raises whatever is then thrown into that. A generator starts with a
    `Yield` of nothing, at which its call returns.
    """

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_yield(self)


# Safepoints and roots


class DrawFuel(Action):
    """cycles -> the fuel that is left

    Code that finds the fuel below 0 must `Poll`.
    """

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_draw_fuel(self)


class Poll(Op):
    """Refills the fuel and, if it is time to, serves Ctrl-C, USB, soft callbacks and threads."""

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_poll(self)


@dataclass(eq=False)
class ChangeDepth(Action):
    """-> how many calls of this function have begun and not returned, once `change` is added"""

    change: int

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_change_depth(self)


@dataclass(eq=False)
class Root(Action):
    """object ->

    Stores the object in a slot of the frame, where the garbage collector is sure to see it.
    """

    slot: int

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_root(self)


# Integers


@dataclass(eq=False)
class MayOverflow(Op):
    """An operation whose result may not fit its type."""

    overflow: Overflow

    @property
    def side_effect(self) -> SideEffect:
        # A guard stays though its result is unused, as what was folded may rely on its range.
        is_tested = self.overflow in (CHECKED, GUARDED)
        return SideEffect.WRITES_OR_RAISES if is_tested else SideEffect.NONE


@dataclass(eq=False)
class Arith(MayOverflow):
    """a, b -> result, all of one type"""

    operator: IntOperator

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_arith(self)


@dataclass(eq=False)
class Compare(Pure):
    """a, b -> bool"""

    predicate: Predicate

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_compare(self)


class Convert(MayOverflow):
    """integer or bool -> the same number in another type"""

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_convert(self)


class Box(Pure):
    """integer or bool -> object"""

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_box(self)


class Unbox(MayOverflow):
    """object -> integer

    It raises TypeError for an object that is no int, and has no `__int__`. The passes take that
    method to change no buffer and no map.
    """

    @property
    def side_effect(self) -> SideEffect:
        return SideEffect.WRITES_OR_RAISES

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_unbox(self)


@dataclass(eq=False)
class CallDirect(Op):
    """integers -> integers

    Calls a low-level function: a kernel of the library, or a part of a back end's runtime.
    """

    callee: Function
    has_side_effects: bool

    @property
    def side_effect(self) -> SideEffect:
        return SideEffect.WRITES_OR_RAISES if self.has_side_effects else SideEffect.NONE

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_call_direct(self)


class ReadTable(Pure):
    """address -> the byte there, in a constant table"""

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_read_table(self)


@dataclass(eq=False)
class Primitive(Action):
    """integers -> integers

    An intrinsic that a back end defines for its own runtime. `detail` is its constant argument.
    """

    function: Callable[..., object]
    detail: object = None

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_primitive(self)


# Duals. A dual is any value that is most likely an int, or a bool. It has three parts: a word, a
# flag and an object. If the flag is set, the value is the object, and the word is junk that fits
# 32 bits. Otherwise the value is the word, and the object is undefined.


@dataclass(eq=False)
class Split(Pure):
    """object -> dual

    The flag is clear only for a plain int within the `limits`, which `in_whole_bits` gave. None
    leaves those to a later pass. One that `wraps` may give the low bits of any plain int instead.
    If the word is a bool, the flag is clear just for True and False.
    """

    limits: Range | None
    wraps: bool = False

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_split(self)


@dataclass(eq=False)
class Narrow(Pure):
    """dual -> the same value, as a dual whose word is within the `limits`"""

    limits: Range

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_narrow(self)


class Join(Pure):
    """dual -> object"""

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_join(self)


class UnboxDual(MayOverflow):
    """dual -> integer, as `Unbox` gives it, in the type of the word

    If it is GUARDED, then a pass may choose between a guard on the flag and the CHECKED form.
    """

    @property
    def side_effect(self) -> SideEffect:
        return SideEffect.WRITES_OR_RAISES

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_unbox_dual(self)


@dataclass(eq=False)
class Evaluate(Op):
    """leaves -> object

    Computes a formula as Python does, for any operands. A leaf is one argument of any type, or
    the three of a dual, and `widths` has that number for each. `on_ints` says that every operand
    is sure to be an int.
    """

    formula: Formula
    widths: list[int]
    on_ints: bool = False

    @property
    def leaves(self) -> list[list[Value]]:
        """The arguments of each leaf."""
        args = iter(self.args)
        return [[next(args) for _ in range(width)] for width in self.widths]

    @property
    def side_effect(self) -> SideEffect:
        return SideEffect.WRITES_OR_RAISES if self.on_ints else SideEffect.RUNS_CODE

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_evaluate(self)


# Cells, which are the firmware's own boxes for the variables that functions share


class MakeCell(Pure):
    """-> a cell with no value"""

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_make_cell(self)


class GetCell(Action):
    """cell -> whether it has a value, the value"""

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_get_cell(self)


class SetCell(Action):
    """cell, object ->

    With no object, it leaves the cell with no value.
    """

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_set_cell(self)


class OpenClosure(Pure):
    """closure -> its function, which takes its cells as first arguments; its first cell"""

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_open_closure(self)


# Annotated buffers. A negative index counts from the end, and one that is out of range raises.


@dataclass(eq=False)
class Bind(Action):
    """object ->

    Makes the object the buffer's owner, or raises TypeError if it is not of the buffer's kind.
    There is nothing to check if the buffer `like` has the same owner now.
    """

    buffer: Buffer
    writable: bool
    like: Buffer | None = None

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_bind(self)


@dataclass(eq=False)
class Length(Pure):
    """-> the number of items that the buffer has now"""

    buffer: Buffer

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_length(self)


@dataclass(eq=False)
class BufferAccess(Action):
    """An operation on one item. If its index `is_within`, it is from 0 to under the length."""

    buffer: Buffer
    is_within: bool = False


class Load(BufferAccess):
    """index -> item

    An item of a Uint32Array comes as its bits, in a signed word.
    """

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_load(self)


class Store(BufferAccess):
    """index, item ->

    The item fits the buffer, or for a Uint32Array is its bits.
    """

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_store(self)


# Objects. Each means what it does in Python, so a back end may specialise it only behind a guard.


@dataclass(eq=False)
class Named(Op):
    """An operation on a global or an attribute.

    The two flags are hints. `on_import` says that the owner is an imported name or a class, and
    `is_property` that some class has a property of this name.
    """

    name: str
    on_import: bool = False
    is_property: bool = False


class GetGlobal(Named):
    """-> object

    In code that is inlined from another module, it has an argument: the function it came from.
    """

    @property
    def side_effect(self) -> SideEffect:
        return SideEffect.WRITES_OR_RAISES

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_get_global(self)


class SetGlobal(Named):
    """object ->"""

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_set_global(self)


class GetAttr(Named):
    """owner -> object"""

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_get_attr(self)


class SetAttr(Named):
    """owner, object ->"""

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_set_attr(self)


class DelAttr(Named):
    """owner ->"""

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_del_attr(self)


class GetMethod(Named):
    """owner -> function, self

    Only a `CallMethod`, and the guard of its inlined form, may use the results. Except in a
    `with`, just one call does, and these pairs nest as the calls do in the source.
    """

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_get_method(self)


class GetSuperMethod(GetMethod):
    """class, owner -> function, self

    The method is that of `super(class, owner)`.
    """

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_get_super_method(self)


@dataclass(eq=False)
class Subscript(Attemptable):
    """An operation on an item of any object.

    A key is an object, an i32, or the three objects of a slice. `hint` is the container that
    the owner most likely is.
    """

    hint: Hint | None = None


class GetItem(Subscript):
    """owner, key -> object"""

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_get_item(self)


class SetItem(Subscript):
    """owner, key, object ->"""

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_set_item(self)


class DelItem(Subscript):
    """owner, key ->"""

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_del_item(self)


@dataclass(eq=False)
class Call(Op):
    """function, arguments -> object

    The last arguments go by these `keywords`, in which None is a `**`. `starred` has the position
    of each argument with a `*`. `expected` is the function that this will most likely call, if
    that is worth inlining.

    Two more guesses may keep a tuple off the heap. `only_read` has the position of each argument,
    counting any self, of which the callee only reads the items. `tuple_length` is that of the
    tuple that it returns, or 0.
    """

    keywords: tuple[str | None, ...] = ()
    expected: Built | None = None
    starred: tuple[int, ...] = ()
    only_read: tuple[int, ...] = ()
    tuple_length: int = 0

    @property
    def is_spread(self) -> bool:
        """Whether it has a `*` or a `**`."""
        return bool(self.starred) or None in self.keywords

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_call(self)


class CallMethod(Call):
    """function, self, arguments -> object"""

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_call_method(self)


@dataclass(eq=False)
class CallByName(Call):
    """owner, arguments -> object

    Looks up a method and calls it, with every argument by position.
    """

    name: str = field(kw_only=True)
    on_import: bool = field(default=False, kw_only=True)

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_call_by_name(self)


@dataclass(eq=False)
class BinaryOp(Op):
    """a, b -> object, or its truth if the result is a bool

    One that is `in_place` is an augmented assignment's, such as `+=`.
    """

    operator: PythonOperator
    in_place: bool = False

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_binary_op(self)


class Truth(Attemptable):
    """object -> bool"""

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_truth(self)


class Is(Pure):
    """a, b -> bool"""

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_is(self)


class Len(Attemptable):
    """object -> i32"""

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_len(self)


@dataclass(eq=False)
class CallBuiltin(Op):
    """objects -> object, or a bool for `isinstance`

    Calls `sum`, `sorted` or `isinstance`, which a back end may have a fast path for.
    """

    name: str

    @property
    def side_effect(self) -> SideEffect:
        return SideEffect.WRITES_OR_RAISES if self.name == "isinstance" else SideEffect.RUNS_CODE

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_call_builtin(self)


class MakeTuple(Pure):
    """objects -> object"""

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_make_tuple(self)


class MakeList(Pure):
    """objects -> object"""

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_make_list(self)


class Append(Action):
    """list, object ->

    The list is one that `MakeList` gave.
    """

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_append(self)


@dataclass(eq=False)
class Unpack(Op):
    """iterable -> objects

    The result at the position `star`, if there is one, is a list of the items that are left over.
    """

    star: int | None = None

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_unpack(self)


@dataclass(eq=False)
class Iterate(Op):
    """iterable ->

    Starts a cursor, as `iter` or `reversed` would.
    """

    cursor: Cursor

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_iterate(self)


@dataclass(eq=False)
class Next(Attemptable):
    """-> whether there was an item, the item"""

    cursor: Cursor

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_next(self)


# Slots. A slot is the place in a map that has one name's value, as an i32. It is good only until
# any Python runs, since that may move or remove it. None of these but the last runs any.


class MapOf(Enum):
    """Which map `Members` gives. An owner of the wrong kind has an empty one."""

    INSTANCE = "instance"
    MODULE = "module"
    GLOBALS = "globals"  # those of the owner, which is a built function; with no owner, our own


@dataclass(eq=False)
class Members(Pure):
    """owner -> the address of its map, which never changes"""

    map_of: MapOf

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_members(self)


@dataclass(eq=False)
class FindSlot(Pure):
    """map -> whether the inline cache finds the name, its slot or else 0"""

    name: str

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_find_slot(self)


@dataclass(eq=False)
class FindMethod(Pure):
    """owner -> whether it has a built method of this name, its slot or else 0"""

    name: str

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_find_method(self)


class LoadSlot(Pure):
    """slot -> object"""

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_load_slot(self)


class StoreSlot(Action):
    """slot, object ->"""

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_store_slot(self)


class HasAccessors(Pure):
    """instance -> whether its class has any property, descriptor or `__setattr__`"""

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_has_accessors(self)


@dataclass(eq=False)
class Initialise(Op):
    """owner, objects ->

    Assigns the objects to the first of these attributes, in order. It also makes room for the
    rest, which are about to be stored, though Python cannot see that.
    """

    names: tuple[str, ...]

    def accept(self, visitor: Visitor[T]) -> T:
        return visitor.visit_initialise(self)
