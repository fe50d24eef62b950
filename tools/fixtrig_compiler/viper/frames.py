"""The size of a viper function's frame, and the stack probe that a large one needs."""

from fixtrig_compiler.viper import support
from fixtrig_compiler.viper.tree import After, Code, Local, Part, Simple, Statement, While, blocks

_WORD_BYTES = 4
_FIXED_WORDS = 20  # the registers that a function saves, and its handler for exceptions
# Bytes of frame that the firmware's check allows for, as in the LLVM runtime's `stack`.
# An ESP32 and the unix port leave a margin of 1,024 or more, where other ports leave 256.
_UNCHECKED_BYTES = 208
_UNCHECKED_BYTES_WITH_WIDE_MARGIN = 768
_WIDE_MARGIN_ARCHITECTURES = ("xtensawin", "x64", "x86")
_PROBING_ENTRY = """@micropython.viper
def {name}({parameters}):
    {prefix}reserve({prefix}reserve, {levels})
    return {callee}({parameters})
"""


def _expression_words(part: Part) -> int:
    """The most words of its operand stack that viper may need for an expression."""
    match part:
        case Local():
            return 1
        case After():
            return max(_block_words(part.statements), _expression_words(part.value))
        case Code():
            beneath = part.template.count("=") + 1  # a callee, and the name of each keyword
            # Each part is evaluated with the values of those before it on the stack.
            depths = (before + _expression_words(inner) for before, inner in enumerate(part.parts))
            return beneath + max(depths, default=0)


def _block_words(block: list[Statement]) -> int:
    """The most words of its operand stack that viper may need anywhere in a block."""
    needs = [0]
    for statement in block:
        needs.extend(map(_block_words, blocks(statement)))
        if not isinstance(statement, While):
            needs.append(_expression_words(statement.value))
        if isinstance(statement, Simple):
            needs.append(len(statement.targets))
    return max(needs)


def frame_bytes(slot_count: int, body: list[Statement]) -> int:
    """About how large the frame is, on a 32-bit chip, of a function with so many slots."""
    return _WORD_BYTES * (_FIXED_WORDS + slot_count + _block_words(body))


def needs_probe(size: int, architecture: str | None) -> bool:
    """Whether a frame of `size` bytes could pass the margin of the firmware's stack check."""
    if architecture in _WIDE_MARGIN_ARCHITECTURES:
        return size > _UNCHECKED_BYTES_WITH_WIDE_MARGIN
    return size > _UNCHECKED_BYTES


def probing_entry(name: str, callee: str, parameter_count: int, size: int, prefix: str) -> str:
    """The text of a function `name`, which checks for `size` bytes of stack and calls `callee`."""
    return _PROBING_ENTRY.format(
        name=name,
        callee=callee,
        prefix=prefix,
        parameters=", ".join(f"o{number}" for number in range(parameter_count)),
        levels=size // support.PROBE_LEVEL_BYTES,
    )
