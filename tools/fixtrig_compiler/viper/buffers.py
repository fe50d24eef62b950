"""The operations on annotated buffers, which read and write items through a cached pointer."""

from typing import NamedTuple

from fixtrig_compiler import errors
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import Buffer, Value, bounds
from fixtrig_compiler.viper.emitter import Emitter
from fixtrig_compiler.viper.tree import Code, Local, code

_OUT_OF_RANGE = "uint({}) >= uint({})"  # of an index and a length
_INDEX_SHIFTS = {16: 1, 32: 2}  # from an index to an offset in bytes, by the bits of an item


class _Cache(NamedTuple):
    """The locals of one buffer."""

    owner: Local
    address: Local
    length: Local


class Buffers:
    """Writes the accesses to buffers in the function that `emit` is building.

    A buffer's address and length are fetched when an index fails its bounds check. So to
    invalidate them, whatever might resize the buffer only has to set the cached length to 0.
    """

    def __init__(self, emit: Emitter) -> None:
        self._emit = emit
        self._may_be_cached: dict[Buffer, bool] = {}  # for each buffer that has been bound

    def _cache(self, buffer: Buffer) -> _Cache:
        return _Cache(
            owner=self._emit.object_local(buffer),
            address=self._emit.word_local((buffer, "address")),
            length=self._emit.word_local((buffer, "length")),
        )

    def invalidate(self) -> None:
        """Drop each cached length, after an operation that may have run any Python."""
        for buffer, may_be_cached in self._may_be_cached.items():
            if may_be_cached:
                self._emit.let(self._cache(buffer).length, "0")
        self._may_be_cached = dict.fromkeys(self._may_be_cached, False)

    def join_paths(self) -> None:
        """Note that control may come here by another path, on which any buffer was fetched."""
        self._may_be_cached = dict.fromkeys(self._may_be_cached, True)

    def _fetch(self, buffer: Buffer) -> None:
        cache = self._cache(buffer)
        self._emit.let(cache.length, "int($len({}))", cache.owner)
        self._emit.let(cache.address, "int(ptr8({}))", cache.owner)
        self._may_be_cached[buffer] = True

    def bind(self, op: ops.Bind) -> None:
        """Check a buffer's new owner, and start with nothing cached."""
        emit, cache = self._emit, self._cache(op.buffer)
        emit.let(cache.owner, "{}", emit.object(op.args[0]))
        if not op.like:
            type_code = ord(op.buffer.kind.codes[0])
            arguments = cache.owner, type_code, int(op.writable), emit.line
            emit.do("$check({}, {}, {}, {})", *arguments, is_expression=True)
        emit.let(cache.address, "0")
        emit.let(cache.length, "0")
        self._may_be_cached[op.buffer] = False

    def length(self, op: ops.Length) -> None:
        """Read a buffer's length, which is fetched again if the cached one is 0."""
        emit, cache = self._emit, self._cache(op.buffer)
        with emit.into(emit.branch("{}", cache.length).otherwise):
            self._fetch(op.buffer)
        emit.let(emit.word_local(op.results[0]), "{}", cache.length)

    def _checked_item(self, buffer: Buffer, index_value: Value) -> Code:
        """Check an index, and return its item, to read or to assign to.

        That is always item 0 of its own address, since several compilers get others wrong.
        """
        emit, cache = self._emit, self._cache(buffer)
        index = emit.word(index_value)
        adjustable = None
        if bounds(index_value).low < 0:  # a copy, to which the length can be added
            adjustable = emit.let(Local(), "{}", index)
            index = adjustable
        with emit.into(emit.branch(_OUT_OF_RANGE, index, cache.length).then):
            self._fetch(buffer)
            if adjustable:
                emit.let(adjustable, "{} + ({} & {} >> 31)", index, cache.length, index)
            with emit.into(emit.branch(_OUT_OF_RANGE, index, cache.length).then):
                emit.fail(errors.BAD_INDEX)
        bits = buffer.kind.bits
        offset = index
        if bits in _INDEX_SHIFTS:
            offset = code("(int({}) << {})", index, _INDEX_SHIFTS[bits])
        return code(f"ptr{bits}({{}} + {{}})[0]", cache.address, offset)

    def load(self, op: ops.Load) -> None:
        """Read an item. Viper's pointers are unsigned, so its sign is extended here."""
        emit, kind = self._emit, op.buffer.kind
        item = self._checked_item(op.buffer, op.args[0])
        if kind.bits == 32 and not emit.is_32_bit:
            item = code("({} ^ int(1) << 31) - (int(1) << 31)", item)
        elif kind.is_signed and kind.bits < 32:
            sign_bit = -kind.items.low
            item = code("({} ^ {}) - {}", item, sign_bit, sign_bit)
        emit.let(emit.word_local(op.results[0]), "{}", item)

    def store(self, op: ops.Store) -> None:
        """Write an item."""
        index, item = op.args
        self._emit.do("{} = {}", self._checked_item(op.buffer, index), self._emit.word(item))
