"""The operations: one small class for each. A docstring gives `args -> results`."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum, IntEnum
from itertools import pairwise
from typing import ClassVar

from fixtrig_compiler.analysis.hints import Hint
from fixtrig_compiler.errors import Failure
from fixtrig_compiler.ir.values import Buffer, Cursor, Label, Temp, Type, Value, Var, bounds


class Effect(IntEnum):
    """The most that an operation may do. Each includes those before it."""

    NONE = 0  # it can go, if nothing uses its results
    ACTS = 1  # it may write, jump or raise
    RUNS_CODE = 2  # it may run any Python, which may resize a buffer or rebind a name


class Overflow(Enum):
    """What becomes of a result that its type cannot hold."""

    CHECKED = "checked"  # OverflowError
    WRAPS = "wraps"  # only its low bits are used
    NEVER = "exact"  # it is known to fit


CHECKED, WRAPS, NEVER = Overflow
DEEPEST_CHAIN = 12  # of `If`s, each in the `otherwise` of the last. A longer chain stays flat.
CALLERS_LINE = 0  # the line of each operation in a kernel


@dataclass(eq=False)
class Op:
    """What every operation has. `line` is the user's, for the errors that it raises."""

    _: KW_ONLY
    args: list[Value] = field(default_factory=list)
    results: list[Temp] = field(default_factory=list)
    line: int = CALLERS_LINE

    most: ClassVar[Effect] = Effect.RUNS_CODE
    jumps: ClassVar[bool] = False

    @property
    def effect(self) -> Effect:
        """The most that it may do."""
        return self.most

    @property
    def blocks(self) -> list[list["Op"]]:
        """The blocks within it."""
        return []


Block = list[Op]


@dataclass(eq=False)
class Function:
    """A user's function, which takes and returns objects, or a kernel, which takes integers."""

    name: str
    parameters: list[Temp]
    returns: list[Type]
    body: Block = field(default_factory=list)
    line: int = CALLERS_LINE
    names: tuple[str, ...] = ()  # of a user's parameters
    public: str = ""  # the library's name for a kernel, if it has one


def walk(block: Block) -> Iterator[Op]:
    """Every operation in a block, at any depth, in order."""
    waiting = block[::-1]
    while waiting:
        op = waiting.pop()
        yield op
        for inner in reversed(op.blocks):
            waiting += inner[::-1]


def every_block(block: Block) -> list[Block]:
    """A block, and all those within it."""
    return [block, *(inner for op in walk(block) for inner in op.blocks)]


def most_rounds(loop: "Loop") -> int | None:
    """The most rounds that a loop can make, if there is a limit."""
    if isinstance(loop, Count):
        low, high = bounds(loop.results[0])
        return (high - low) // abs(loop.step) + 1
    return loop.most_rounds


def usual_blocks(op: Op) -> list[Block]:
    """An operation's own blocks, less a rare arm."""
    return op.blocks[isinstance(op, If) and op.rare :]


def usual(block: Block) -> Iterator[Op]:
    """Those that are not in a rare arm."""
    for op in block:
        yield op
        for arm in usual_blocks(op):
            yield from usual(arm)


def definitions(block: Block) -> dict[Value, Op]:
    """The operation that gives each result."""
    return {result: op for op in walk(block) for result in op.results}


def handed_on(block: Block, maker: type[Op], taker: type[Op]) -> dict[Op, Op]:
    """Each operation of one class whose result goes only to the next, of the other; and that."""
    uses = use_counts(block)
    return {
        op: following
        for inner in every_block(block)
        for op, following in pairwise(inner)
        if isinstance(op, maker) and isinstance(following, taker)
        if following.args == op.results and uses[op.results[0]] == 1
    }


def use_counts(block: Block) -> Counter[Value]:
    """How often each value is an argument."""
    return Counter(arg for op in walk(block) for arg in op.args)


class Pure(Op):
    """An operation that only gives results."""

    most = Effect.NONE


class Action(Op):
    """An operation that may write or raise, but runs none of the user's code."""

    most = Effect.ACTS


class Jump(Action):
    """The last operation of its block."""

    jumps = True


# Variables and control


@dataclass(eq=False)
class Get(Pure):
    """-> the variable's value"""

    var: Var


@dataclass(eq=False)
class Set(Action):
    """value ->"""

    var: Var


@dataclass(eq=False)
class If(Action):
    """condition ->. With `rare`, its `then` is seldom run, and should be small, not quick."""

    then: Block = field(default_factory=list)
    otherwise: Block = field(default_factory=list)
    rare: bool = False

    @property
    def blocks(self) -> list[Block]:
        return [self.then, self.otherwise]


@dataclass(eq=False)
class Scope(Action):
    """Runs its body once. `Break` leaves it."""

    label: Label = field(default_factory=Label)
    body: Block = field(default_factory=list)

    @property
    def blocks(self) -> list[Block]:
        return [self.body]


@dataclass(eq=False)
class Loop(Scope):
    """Runs its body until a `Break`, which comes within `most_rounds` if that is known."""

    most_rounds: int | None = None


@dataclass(eq=False)
class Count(Loop):
    """start, stop -> the counter, within the body. A loop over a range with a constant step.

    The stop may change meanwhile. It is then the length of the buffer that the loop goes
    `through`, or the variable `until`, and the argument is only a bound on that.
    """

    step: int = 1
    through: Buffer | None = None
    until: Var | None = None


@dataclass(eq=False)
class Break(Jump):
    """Goes to the end of a scope or a loop."""

    label: Label


@dataclass(eq=False)
class Return(Jump):
    """values ->"""


@dataclass(eq=False)
class Raise(Jump):
    """exception ->"""


@dataclass(eq=False)
class Fail(Jump):
    """Raises one of our own errors, with the function and the line."""

    failure: Failure


# Safepoints


class DrawFuel(Action):
    """cycles -> the fuel that is left. Code that finds it below 0 must `Poll`."""


class Poll(Op):
    """Refills the fuel and, if it is time to, serves Ctrl-C, USB, soft callbacks and threads."""


@dataclass(eq=False)
class ChangeDepth(Action):
    """-> how many calls of this function have begun and not returned, once `change` is added"""

    change: int


@dataclass(eq=False)
class Root(Action):
    """object ->. Stores it in a word of the frame, where the collector is sure to see it."""

    slot: int


# Integers


@dataclass(eq=False)
class Integer(Op):
    """An operation whose result may not fit."""

    overflow: Overflow

    @property
    def effect(self) -> Effect:
        return Effect.ACTS if self.overflow is CHECKED else Effect.NONE


@dataclass(eq=False)
class Arith(Integer):
    """a, b -> result, all of one type.

    `div` and `mod` floor, and b is not 0. `sar` keeps the sign and `shr` does not, and a shift's
    count is less than the type's bits. A `div` that wraps is a kernel's, which sees to it that
    the sizes of operands with different signs add up to a word.
    """

    operator: str

    OPERATORS: ClassVar = "add sub mul div mod shl sar shr and or xor min max".split()  # noqa: SIM905


@dataclass(eq=False)
class Compare(Pure):
    """a, b -> bool. `ult` and `ule` take the bits as unsigned."""

    predicate: str

    PREDICATES: ClassVar = ("eq", "ne", "lt", "le", "ult", "ule")


@dataclass(eq=False)
class Convert(Integer):
    """integer or bool -> the same number in another type"""


@dataclass(eq=False)
class Box(Pure):
    """integer or bool -> object"""


@dataclass(eq=False)
class Unbox(Integer):
    """object -> integer. TypeError for any other object, unless `IsInt` has made it exact."""

    @property
    def effect(self) -> Effect:
        return Effect.NONE if self.overflow is NEVER else Effect.ACTS


@dataclass(eq=False)
class IsInt(Pure):
    """objects -> whether all are small ints; or with `wide`, plain ints that fit 64 bits"""

    wide: bool = False


@dataclass(eq=False)
class CallKernel(Op):
    """integers -> integers"""

    kernel: Function
    raises: bool

    @property
    def effect(self) -> Effect:
        return Effect.ACTS if self.raises else Effect.NONE


@dataclass(eq=False)
class ReadTable(Pure):
    """address -> the byte there"""


@dataclass(eq=False)
class Primitive(Action):
    """What a back end defines for its own runtime. `detail` is the argument that is constant."""

    name: str
    detail: object = None


# Annotated buffers. A negative index counts from the end, and one out of range raises.


@dataclass(eq=False)
class Bind(Action):
    """object ->. TypeError unless it is a buffer of that kind, as it is if `like` has it now."""

    buffer: Buffer
    writable: bool
    like: Buffer | None = None


@dataclass(eq=False)
class Length(Pure):
    """-> the number of items, now"""

    buffer: Buffer


@dataclass(eq=False)
class Access(Action):
    """An operation on one item. If its index `is_within`, it is from 0 to under the length."""

    buffer: Buffer
    is_within: bool = False


class Load(Access):
    """index -> item. Of a Uint32Array it gives the bits, as a signed word."""


class Store(Access):
    """index, item ->. The item fits, or for a Uint32Array is the bits."""


# Objects. Each means what it does in Python, so a back end may specialise it only behind a guard.


@dataclass(eq=False)
class Named(Op):
    """An operation on a global or an attribute."""

    name: str


class GetGlobal(Named):
    """-> object"""

    most = Effect.ACTS


class SetGlobal(Named):
    """object ->"""


class GetAttr(Named):
    """owner -> object"""


class SetAttr(Named):
    """owner, object ->"""


class DelAttr(Named):
    """owner ->"""


class GetMethod(Named):
    """owner -> function, self. Only the next `CallMethod` that is not nested uses them."""


class GetSuperMethod(GetMethod):
    """class, owner -> function, self. It is that of `super(class, owner)`."""


@dataclass(eq=False)
class Item(Op):
    """An operation on an item. A key is an object, an i32, or a slice's three objects.

    `hint` is the sort of sequence that the owner most likely is.
    """

    hint: Hint | None = None


class GetItem(Item):
    """owner, key -> object"""


class SetItem(Item):
    """owner, key, object ->"""


class DelItem(Item):
    """owner, key ->"""


@dataclass(eq=False)
class Call(Op):
    """function, arguments -> object. The last arguments go by these `keywords`.

    `expected` is the line of the file's own function that this will most likely call.
    """

    keywords: tuple[str, ...] = ()
    expected: int | None = None


class CallMethod(Call):
    """function, self, arguments -> object"""


@dataclass(eq=False)
class Operate(Op):
    """a, b -> object, or its truth if the result is a bool. The operator is spelt as in Python."""

    operator: str


class Truth(Op):
    """object -> bool"""


class Is(Pure):
    """a, b -> bool"""


class Len(Op):
    """object -> i32"""


class Sum(Op):
    """iterable -> object, as the builtin gives"""


class MakeTuple(Pure):
    """objects -> object"""


class MakeList(Pure):
    """objects -> object"""


class Append(Action):
    """list, object ->. The list is one that `MakeList` gave."""


class Unpack(Op):
    """iterable -> objects"""


@dataclass(eq=False)
class Iterate(Op):
    """iterable ->. Starts a cursor, as `iter` or `reversed` would."""

    cursor: Cursor


@dataclass(eq=False)
class Next(Op):
    """-> whether there was an item, the item"""

    cursor: Cursor
