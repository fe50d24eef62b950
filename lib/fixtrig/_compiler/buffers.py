"""Reading and writing annotated buffers through pointers, safely.

An index within the length takes the pointer. Any other goes to the object, which wraps a negative
one or raises. Whatever might resize a buffer makes its length 0 until it is fetched again.
"""

from fixtrig._compiler import ir
from fixtrig._compiler.ir import PREFIX, Assume, Do, Expr, Op, Set, Var
from fixtrig._compiler.kinds import BufferType
from fixtrig._compiler.library import INT_MAX
from fixtrig._compiler.values import Buffer, Converter

_LENGTH = "{} = int(%slen({}))" % PREFIX


def new(kind: BufferType, name: str, holder: Var) -> Buffer:
    """The locals for the buffer that will be in `holder`."""
    return Buffer(kind, holder, Var(name + "_address"), Var(name + "_length"), Var())


def _fetch(code: Converter, buffer: Buffer, length: Do) -> None:
    code.add(length, Assume(buffer.length, (0, INT_MAX)), Set(buffer.fresh, 1))
    code.add(Do("{} = int(ptr8({}))", [buffer.address], [buffer.object], ir.NOTHING))


def check(code: Converter, buffer: Buffer, stored_to: bool) -> None:
    """Raise TypeError unless the object is a buffer of the right item size; else fetch it."""
    bits = buffer.kind.bits
    text = "{} = int(%slength({}, %slike%d))" % (PREFIX, PREFIX, bits)
    checked = Do(text, [buffer.length], [buffer.object], ir.RAISES)
    if bits > 8:
        _fetch(code, buffer, checked)
        return
    # The types that need no further test are the usual ones, and asking costs a third as much.
    kind, plain = Var(is_object=True), Var()
    code.add(Do("{} = %stype({})" % PREFIX, [kind], [buffer.object], ir.NOTHING))
    test = (
        "{} = int(bool({} %s))" % ("is %sbytearray" if stored_to else "in %sbyte_types") % PREFIX
    )
    code.add(Do(test, [plain], [kind], ir.NOTHING))
    choice = code.branch(plain)
    with code.into(choice.then):
        _fetch(code, buffer, Do(_LENGTH, [buffer.length], [buffer.object], ir.NOTHING))
    with code.into(choice.otherwise):
        _fetch(code, buffer, checked)


def refresh(code: Converter, buffer: Buffer) -> None:
    """Fetch the pointer and the length again, if they are in doubt."""
    with code.into(code.branch(buffer.fresh).otherwise):
        _fetch(code, buffer, Do(_LENGTH, [buffer.length], [buffer.object], ir.NOTHING))


def length(code: Converter, buffer: Buffer) -> Expr:
    """len() of the buffer."""
    refresh(code, buffer)
    return code.hold(buffer.length)


def load(code: Converter, buffer: Buffer, index: Expr, wide: bool) -> Expr:
    """An item, with the sign that the annotation says. `wide` is for words of up to 64 bits."""
    bits, item, index = buffer.kind.bits, Var(), code.hold(index)
    choice = code.branch(Op("u<", index, buffer.length))
    choice.then.append(
        Do(
            "{} = ptr%d({})[{}]" % bits,
            [item],
            [buffer.address, Op("index", index, 0)],
            ir.NOTHING,
        )
    )
    choice.otherwise.append(Do("{} = int({}[{}])", [item], [buffer.object, index], ir.RAISES))
    top_bit = 1 << (bits - 1)
    signed = Op("-", Op("^", item, top_bit), top_bit)
    if bits == 32:
        choice.then.extend([Set(item, signed)] if wide else [])
        return item
    choice.otherwise.append(Set(item, Op("&", item, 2 * top_bit - 1)))
    code.add(Assume(item, (0, 2 * top_bit - 1)))
    return signed if buffer.kind.signed else item


def store(code: Converter, buffer: Buffer, index: Expr, value: Expr) -> None:
    """Write an item."""
    value, index = code.hold(value), code.hold(index)
    choice = code.branch(Op("u<", index, buffer.length))
    text = "ptr%d({})[{}] = {}" % buffer.kind.bits
    choice.then.append(Do(text, [], [buffer.address, Op("index", index, 0), value], ir.RAISES))
    choice.otherwise.append(Do("{}[{}] = {}", [], [buffer.object, index, value], ir.RAISES))
