"""The IR as text, for `fixtrig build --emit ir` and for the tests of each pass."""

from collections.abc import Iterator
from dataclasses import MISSING, fields
from enum import Enum

from fixtrig_compiler.analysis.hints import Hint
from fixtrig_compiler.errors import Failure
from fixtrig_compiler.ir import ops, values
from fixtrig_compiler.ir.ops import Block, Function, Op
from fixtrig_compiler.ranges import Range

_PREFIXES: dict[type, str] = {values.Temp: "%", values.Label: "L", values.Cursor: "cursor"}
_SECOND_BLOCKS = {ops.If: "Else", ops.Guarded: "Fallback", ops.Try: "Handler"}
_BLOCKS = ("then", "otherwise", "body", "fallback", "handler")
_SHOWN_APART = ("args", "results", "line", "has_side_effects", "widths", *_BLOCKS)


class _Printer:
    def __init__(self) -> None:
        self._numbers: dict[type, dict[object, int]] = {kind: {} for kind in _PREFIXES}

    def text(self, part: object) -> str:
        if type(part) in _PREFIXES:
            numbers = self._numbers[type(part)]
            return f"{_PREFIXES[type(part)]}{numbers.setdefault(part, len(numbers))}"
        match part:
            case values.Int(_, number):
                return str(number)
            case values.Literal(source):
                return f"<{source}>"
            case values.Built(line, module) if module:
                return f"<the function of line {line} of {module}>"
            case values.Built(line):
                return f"<the function of line {line}>"
            case values.Var(name) | values.Buffer(name) | values.Table(name) | Function(name):
                return name
            case Failure(word) | Hint(word):
                return word
            case Range(low, high):
                return f"[{low}, {high}]"
            case None:
                return "open"
            case Enum():
                return str(part.value)
        return str(part)

    def typed(self, temps: list[values.Temp]) -> str:
        return ", ".join(f"{self.text(temp)}: {temp.type.value}" for temp in temps)

    def details(self, op: Op) -> Iterator[str]:
        """An operation's own fields, less those that have their defaults."""
        for detail in fields(op):
            value = getattr(op, detail.name)
            if detail.name in _SHOWN_APART or value == detail.default or value is False:
                continue
            if value is True:
                yield detail.name
            elif detail.default is MISSING:
                yield self.text(value)
            else:
                yield f"{detail.name}={self.text(value)}"

    def block(self, block: Block, indent: str) -> Iterator[str]:
        for op in block:
            results = f"{self.typed(op.results)} = " if op.results else ""
            words = [type(op).__name__, *self.details(op), ", ".join(map(self.text, op.args))]
            colon = ":" if op.blocks else ""
            yield indent + results + " ".join(words).rstrip() + colon
            for inner in op.blocks:
                if inner and inner is not op.blocks[0]:
                    yield f"{indent}{_SECOND_BLOCKS[type(op)]}:"
                yield from self.block(inner, indent + "    ")


def show(function: Function) -> str:
    """A function, with an operation on each line."""
    printer = _Printer()
    head = f"{function.name}({printer.typed(function.parameters)}):"
    return "\n".join([head, *printer.block(function.body, "    ")]) + "\n"
