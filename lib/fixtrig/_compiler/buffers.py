"""Reading and writing annotated buffers through pointers, safely.

An index within the length takes the pointer. Any other goes to the object, which wraps a negative
one or raises. Whatever might resize a buffer makes its length 0 until it is fetched again.
"""

from fixtrig import MAX
from fixtrig._compiler import ir
from fixtrig._compiler.ir import PREFIX, Assume, Do, Expr, Op, Set, Var
from fixtrig._compiler.kinds import BufferType
from fixtrig._compiler.library import INT_MAX
from fixtrig._compiler.values import Buffer, Converter


def new(kind: BufferType, name: str, holder: Var) -> Buffer:
    """The locals for the buffer that will be in `holder`."""
    return Buffer(kind, holder, Var(name + "_address"), Var(name + "_length"), Var())


def check(code: Converter, buffer: Buffer, stored_to: bool) -> None:
    """Raise TypeError unless the object is a buffer of the right item size; else fetch it."""
    bits = buffer.kind.bits
    checked = Do("%s({}, %skit%d)" % (ir.CHECK, PREFIX, bits), [], [buffer.object], ir.RAISES)
    block = code.block
    if bits == 8:
        # The types that need no further test are the usual ones, and asking costs half as much.
        kind, is_plain = Var(is_object=True), Var()
        code.add(Do("{} = %stype({})" % PREFIX, [kind], [buffer.object], ir.NOTHING))
        for name in ["bytearray"] + ["bytes"] * (not stored_to):
            text = "{} = int(bool({} is %s%s))" % (PREFIX, name)
            choice = ir.If(is_plain, [], [])
            block += [Do(text, [is_plain], [kind], ir.NOTHING), choice]
            block = choice.otherwise
    block.append(checked)
    code.add(Set(buffer.fresh, 0))
    refresh(code, buffer)


def refresh(code: Converter, buffer: Buffer) -> None:
    """Fetch the pointer and the length again, if they are in doubt."""
    with code.into(code.branch(buffer.fresh).otherwise):
        code.add(Do(ir.LENGTH, [buffer.length], [buffer.object], ir.NOTHING))
        code.add(Assume(buffer.length, (0, INT_MAX if code.wide else MAX)), Set(buffer.fresh, 1))
        code.add(Do("{} = int(ptr8({}))", [buffer.address], [buffer.object], ir.NOTHING))


def length(code: Converter, buffer: Buffer) -> Expr:
    """len() of the buffer."""
    refresh(code, buffer)
    return code.hold(buffer.length)


def _index(bits: int, index: Expr) -> Expr:
    """An index that viper will shift, marked as one."""
    return Op("index", index, 0) if bits > 8 else index


def load(code: Converter, buffer: Buffer, index: Expr) -> Expr:
    """An item, with the sign that the annotation says."""
    bits, item, index = buffer.kind.bits, Var(), code.hold(index)
    choice = code.branch(Op("u<", index, buffer.length), is_access=True)
    choice.then.append(
        Do(
            "{} = ptr%d({})[{}]" % bits,
            [item],
            [buffer.address, _index(bits, index)],
            ir.NOTHING,
        )
    )
    choice.otherwise.append(Do("{} = int({}[{}])", [item], [buffer.object, index], ir.RAISES))
    top_bit = 1 << (bits - 1)
    signed = Op("-", Op("^", item, top_bit), top_bit)
    if bits == 32:
        choice.then.extend([Set(item, signed)] if code.wide else [])
        return item
    choice.otherwise.append(Set(item, Op("&", item, 2 * top_bit - 1)))
    code.add(Assume(item, (0, 2 * top_bit - 1)))
    if not code.wide:
        signed = Op(">>", Op("<<", item, 32 - bits), 32 - bits)  # this has smaller numbers to load
    return signed if buffer.kind.signed else item


def store(code: Converter, buffer: Buffer, index: Expr, value: Expr) -> None:
    """Write an item."""
    value, index = code.hold(value), code.hold(index)
    choice = code.branch(Op("u<", index, buffer.length), is_access=True)
    text = "ptr%d({})[{}] = {}" % buffer.kind.bits
    choice.then.append(
        Do(text, [], [buffer.address, _index(buffer.kind.bits, index), value], ir.RAISES)
    )
    choice.otherwise.append(Do("{}[{}] = {}", [], [buffer.object, index, value], ir.RAISES))
