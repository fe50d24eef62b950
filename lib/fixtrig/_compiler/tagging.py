"""Passing small ints between words and objects in place, which saves 50 cycles on each.

A small int's object is its value * 2 + 1, as all native code from mpy-cross assumes. Viper has no
cast that leaves the bits alone, but it gives `a if 1 else b` the bits of `a` and the type of `b`.
That is no promise of MicroPython's, so it is used only with the mpy-cross that we ship.
"""

from fixtrig._compiler import ir
from fixtrig._compiler.ir import Do, Expr, If, Op, Set, Var

_LARGEST_FUNCTION = 500  # statements. Each use adds 40 bytes, and one this long has some 8 KB.


def is_worth_its_bytes(body: ir.Block) -> bool:
    """Whether a function is small enough for time to matter more than RAM."""
    return len(list(ir.walk(body))) <= _LARGEST_FUNCTION


def tag(block: ir.Block) -> ir.Block:
    """An equivalent block."""
    done: ir.Block = []
    for statement in block:
        if not isinstance(statement, Do):
            done.append(ir.with_blocks(statement, tag))
        elif statement.text == ir.UNBOX and isinstance(statement.inputs[0], Var):
            (word,) = statement.outputs
            done.append(Do("{} = {} if 1 else 0", [word], statement.inputs, ir.NOTHING))
            done.append(If(Op("&", word, 1), [Set(word, Op(">>", word, 1))], [statement]))
        elif (statement.text, statement.effect) == (ir.LENGTH, ir.NOTHING):  # it is always small
            done.append(statement._replace(text="{} = (%slen({}) if 1 else 0) >> 1" % ir.PREFIX))
        elif statement.text == ir.BOX:
            done += _boxing(statement.outputs[0], statement.inputs[0])
        elif statement.effect >= ir.RUNS_METHODS:  # viper itself would box each word for this
            inputs = list(statement.inputs)
            for at, value in enumerate(inputs):
                if _is_computed_int(value):
                    inputs[at] = boxed = Var(is_object=True)
                    done += _boxing(boxed, value)
            done.append(statement._replace(inputs=inputs))
        else:
            done.append(statement)
    return done


def _is_computed_int(value: Expr) -> bool:
    if isinstance(value, Var):
        return not value.is_object
    return isinstance(value, Op) and value.op != "bool"


def _boxing(boxed: Var, value: Expr) -> ir.Block:
    word = Var()
    is_large = Op(">>", Op("+", Op(">>", word, 30), 1), 1)
    tagged = Op("+", Op("+", word, word), 1)
    small = Do('{} = ({}) if 1 else ""', [boxed], [tagged], ir.NOTHING)
    large = Do("{} = ({},)[0]", [boxed], [word], ir.NOTHING)  # this allocates in any case
    return [Set(word, value), If(is_large, [large], [small])]
