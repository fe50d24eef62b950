"""Fewer calls and lookups for the checks of buffers, which are much of a short function's time."""

import re
from collections import Counter

from fixtrig._compiler import ir
from fixtrig._compiler.ir import PREFIX, Do, Var

_GLOBAL = r"(?<![.\w])%s\b(?!=)"  # so not an attribute or a keyword of that name
_OUR_GLOBAL = re.compile(_GLOBAL % (PREFIX + r"(?:len|type|check|checked_length|kit\d+)"))


def fuse(block: ir.Block) -> ir.Block:
    """The block with one call in place of two, where a buffer's length follows its check."""
    done: ir.Block = []
    for statement in block:
        last, outputs = done[-1] if done else None, ir.writes(statement)
        if (
            isinstance(last, Do)
            and last.text.startswith(ir.CHECK)
            and statement == Do(ir.LENGTH, outputs, last.inputs, ir.NOTHING)
        ):
            call = last.text.replace(ir.CHECK, PREFIX + "checked_length")
            done[-1] = last._replace(text="{} = int(%s)" % call, outputs=outputs)
        else:
            done.append(ir.with_blocks(statement, fuse))
    return done


def look_up_once(body: ir.Block) -> ir.Block:
    """A body that keeps in a local each of our own globals that it is sure to use twice."""
    lines = [statement.text for statement in body if isinstance(statement, Do)]
    uses = Counter(_OUR_GLOBAL.findall(" ".join(lines)))
    held = {name: Var(is_object=True) for name, count in uses.items() if count > 1}

    def with_locals(do: Do) -> Do:
        for name, var in held.items():
            if found := re.search(_GLOBAL % name, do.text):
                before, after = do.text[: found.start()], do.text[found.end() :]
                at, inputs = before.count("{}") - len(do.outputs), list(do.inputs)
                do = Do(
                    before + "{}" + after, do.outputs, inputs[:at] + [var] + inputs[at:], do.effect
                )
        return do

    fetches: ir.Block = [Do("{} = " + name, [var], [], ir.NOTHING) for name, var in held.items()]
    return fetches + [with_locals(each) if isinstance(each, Do) else each for each in body]
