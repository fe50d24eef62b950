"""Exception handlers and generators, at each of which a function loses its registers.

A handler is entered as by `longjmp`. So whatever it may read is mirrored in the frame for as long
as its `Try` lasts, and is loaded from there. A generator saves whatever is live at each `Yield`.
"""

from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.liveness import Holder
from fixtrig_compiler.ir.values import Buffer, Cursor
from fixtrig_compiler.llvm.calls import ARGUMENTS, COUNT, FUNCTION
from fixtrig_compiler.llvm.emitter import LIKELY, UNLIKELY, WORD_BITS, Memory
from fixtrig_compiler.llvm.function import TYPES, FunctionBuilder
from fixtrig_compiler.llvm.runtime import generators, iteration, layout
from fixtrig_compiler.llvm.runtime.firmware import firmware
from fixtrig_compiler.llvm.runtime.layout import WORD

Live = Mapping[ops.Op, list[Holder]]  # as `ir.liveness.live_across` gives


class _Slot(NamedTuple):
    """A stack slot's key, and its LLVM type."""

    key: Hashable
    type: str


def _slots(holders: list[Holder]) -> Iterator[_Slot]:
    for holder in holders:
        if isinstance(holder, Buffer):
            yield from (_Slot((holder, part), "i32") for part in ("owner", "start"))
        elif isinstance(holder, Cursor):
            yield from (_Slot((holder, part), "i32") for part in ("owner", "index"))
        else:
            yield _Slot(holder, TYPES[holder.type])


class Handlers:
    """Writes the `Try`s of one function, with the builder `code`."""

    def __init__(self, code: FunctionBuilder, live: Live) -> None:
        self._code = code
        self._text = code.text
        self._live = live
        self._open: list[tuple[ops.Try, str]] = []  # each with its handler's label

    @property
    def depth(self) -> int:
        """How many `Try`s the code that is being written is within."""
        return len(self._open)

    def _buffer(self, depth: int) -> str:
        return self._text.stack_array(("handler", depth), layout.HANDLER_WORDS)

    def _push(self, depth: int) -> None:
        text = self._text
        op, handler = self._open[depth]
        for key, type in _slots(self._live[op]):
            text.set_mirror(key, text.get_slot(key, type), type)
        push = text.pointer(self._code.result_of(firmware, layout.PUSH_HANDLER))
        outcome = text.let(f"call i32 {push}(i32 {self._buffer(depth)}) returns_twice")
        body = text.fresh("try")
        text.branch(text.let(f"icmp ne i32 {outcome}, 0"), handler, body, UNLIKELY)
        text.start_block(body)

    def pop_to(self, depth: int) -> None:
        """Unregister all but so many handlers, before a jump out of their `Try`s."""
        for _ in range(depth, self.depth):
            pop = self._text.pointer(self._code.result_of(firmware, layout.POP_HANDLER))
            self._text.emit(f"call void {pop}()")

    def push_all(self) -> None:
        """Register every handler again, as a generator resumes."""
        for depth in range(self.depth):
            self._push(depth)

    @contextmanager
    def protecting(self, op: ops.Try, handler: str) -> Iterator[None]:
        """Write the body of a `Try`, whose handler has this label."""
        self._open.append((op, handler))
        self._push(self.depth - 1)
        with self._text.mirroring(key for key, _ in _slots(self._live[op])):
            yield
        self.pop_to(self.depth - 1)
        self._open.pop()

    def enter(self, op: ops.Try) -> None:
        """Load what the handler of a `Try` may read, at its start."""
        for key, type in _slots(self._live[op]):
            self._text.set_slot(key, self._text.get_mirror(key, type), type)

    def caught(self) -> str:
        """The exception, at the start of a handler."""
        address = self._text.let(f"add i32 {self._buffer(self.depth)}, {layout.HANDLER_EXCEPTION}")
        return self._text.load(WORD_BITS, address, Memory.ITEM)


class Generator:
    """Writes the suspending and resuming of one generator, as `runtime/generators.py` explains."""

    def __init__(self, code: FunctionBuilder, live: Live, handlers: Handlers) -> None:
        self._code = code
        self._text = code.text
        self._live = live
        self._handlers = handlers
        self._resume_labels: list[str] = []
        self._offsets: dict[Hashable, int] = {}  # in the frame, of each slot and each iterator
        self._frame_bytes = generators.SAVED
        holders = [h for op, some in live.items() if isinstance(op, ops.Yield) for h in some]
        for key, type in _slots(holders):
            self._allot(key, 2 if type == "i64" else 1)
        for cursor in (holder for holder in holders if isinstance(holder, Cursor)):
            self._allot(cursor, iteration.ITERATOR_WORDS)

    def _allot(self, key: Hashable, words: int) -> None:
        if key not in self._offsets:
            self._offsets[key] = self._frame_bytes
            self._frame_bytes += WORD * words

    def enter(self) -> None:
        """Leave for `dispatch` if the call is the driver's. What follows is for any other."""
        is_resuming = self._code.result_of(generators.is_resuming, COUNT, ARGUMENTS)
        self._text.branch(is_resuming, "resume", "start", LIKELY)
        self._text.start_block("start")

    def dispatch(self) -> None:
        """Write the jump to each `Yield`, once all of those are written."""
        text = self._text
        text.unreachable()
        text.start_block("resume")
        point = text.load_field(self._frame(), generators.RESUME_POINT)
        cases = " ".join(f"i32 {at}, label %{to}" for at, to in enumerate(self._resume_labels))
        text.end_block(f"switch i32 {point}, label %ended [{cases}]")
        text.start_block("ended")
        self._code.return_values([self._code.result_of(generators.end_again, self._frame())])

    def _frame(self) -> str:
        return self._text.load_field(ARGUMENTS, 0)

    def _copy(self, op: ops.Yield, frame: str, is_saving: bool) -> None:
        """Copy what is live at a `Yield` to the frame, or back from it."""
        text = self._text
        for key, type in _slots(self._live[op]):
            pointer = text.pointer(frame, self._offsets[key])
            if is_saving:
                text.emit(f"store {type} {text.get_slot(key, type)}, ptr {pointer}, align {WORD}")
            else:
                text.set_slot(key, text.let(f"load {type}, ptr {pointer}, align {WORD}"), type)
        for cursor in (holder for holder in self._live[op] if isinstance(holder, Cursor)):
            iterator = text.stack_array(cursor, iteration.ITERATOR_WORDS)
            for offset in range(0, WORD * iteration.ITERATOR_WORDS, WORD):
                on_stack = text.pointer(iterator, offset)
                in_frame = text.pointer(frame, self._offsets[cursor] + offset)
                source, target = (on_stack, in_frame) if is_saving else (in_frame, on_stack)
                text.emit(f"store i32 {text.let(f'load i32, ptr {source}')}, ptr {target}")

    def suspend(self, op: ops.Yield) -> None:
        """Return an item, or at the start the generator, and write the code that resumes there."""
        code, text = self._code, self._text
        frame = (
            self._frame() if op.args else code.result_of(generators.new_frame, self._frame_bytes)
        )
        self._copy(op, frame, is_saving=True)
        point = text.let(f"add i32 {frame}, {generators.RESUME_POINT}")
        text.store(WORD_BITS, point, str(len(self._resume_labels)), Memory.FIELD)
        self._handlers.pop_to(0)
        code.return_values(op.args or [code.result_of(generators.start, FUNCTION, frame)])

        self._resume_labels.append(text.fresh("resumed"))
        text.start_block(self._resume_labels[-1])
        self._copy(op, self._frame(), is_saving=False)
        self._handlers.push_all()
        if op.args:
            code.call(generators.raise_any_thrown, ARGUMENTS)

    def finish(self, op: ops.Return) -> None:
        """End the generator."""
        ended = self._code.result_of(generators.finish, self._frame(), *op.args)
        self._code.return_values([ended])
