"""Writing a function's tree as the text of a viper function."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from fixtrig_compiler.viper.slots import Slots
from fixtrig_compiler.viper.tree import After, Branch, Code, Local, Part, Simple, Statement, While

# Older compilers get a conditional branch wrong past 2 KB on Xtensa, and past 4 KB on ARMv7-M. So
# an `if` spans no more text than this, which makes at most half of the first. An `else` is passed
# by an unconditional jump, so it may be of any length.
_LONGEST_ARM = 500
_INDENT = "    "
_EMPTY_BLOCK = [f"{_INDENT}pass"]
_COMPARISONS = [f"int({{}} {symbol} {{}})" for symbol in ("==", "!=", "<", "<=")]


class _Condition(NamedTuple):
    """A condition that holds if a word is not 0, or if it `is_negated`, if the word is 0."""

    word: Part
    is_negated: bool

    def opposite(self) -> "_Condition":
        return _Condition(self.word, not self.is_negated)


def _simplified(value: Part) -> _Condition:
    """A branch's value as a condition, less the steps in which viper would compute a 0 or a 1."""
    match value:
        case Code("{}", (word,)) | Code("int({} != {})", (word, Code("0"))):
            return _simplified(word)
        case Code("int({} == {})", (word, Code("0"))):
            return _simplified(word).opposite()
        case Code("({} ^ {})", (Code(template) as bit, Code("1"))) if template in _COMPARISONS:
            return _simplified(bit).opposite()
    return _Condition(value, is_negated=False)


def _is_long(arm: list[str]) -> bool:
    return sum(len(line.strip()) for line in arm) > _LONGEST_ARM


def _if_else(test: str, then: list[str], otherwise: list[str]) -> Iterator[str]:
    yield f"if {test}:"
    yield from then
    if otherwise != _EMPTY_BLOCK:
        yield "else:"
        yield from otherwise


class Printer:
    """Writes one function.

    Its locals are named for their `slots`, and never like one of the `global_names` that it uses.
    `prefix` replaces each `$`.
    """

    def __init__(self, slots: Slots, global_names: Container[str], prefix: str) -> None:
        self._slots = slots
        self._global_names = global_names
        self._prefix = prefix

    def function(self, name: str, parameters: list[Local], body: list[Statement]) -> str:
        """The text of the whole function, with its decorator."""
        lines = []
        for local in self._slots.untyped:
            blank = "''" if local.is_object else "0"
            lines.append(f"{self._expression(local)} = {blank}")
        lines.extend(self._lines(body, depth=0))
        head = f"def {name}({', '.join(map(self._expression, parameters))}):"
        return "\n".join(["@micropython.viper", head, *(_INDENT + line for line in lines), ""])

    # Expressions

    def _unused_name(self, name: str) -> str:
        while name in self._global_names:
            name += "_"
        return name

    def _expression(self, part: Part) -> str:
        match part:
            case Local():
                letter = "o" if part.is_object else "w"
                return self._unused_name(f"{letter}{self._slots.numbers[part]}")
            case After():
                value = self._expression(part.value)
                return f"({value} if {self._as_true_condition(part.statements)} else {value})"
            case Code():
                template = part.template.replace("$", self._prefix)
                return template.format(*map(self._expression, part.parts))

    def _test(self, condition: _Condition) -> str:
        text = self._expression(condition.word)
        return f"not {text}" if condition.is_negated else text

    def _as_true_condition(self, statements: list[Statement]) -> str:
        """A condition that runs some statements, and is true. No object is asked for its truth."""
        steps = []
        for statement in statements:
            if isinstance(statement, Branch):
                then = self._as_true_condition(statement.then)
                otherwise = self._as_true_condition(statement.otherwise)
                steps.append(f"({self._expression(statement.value)} and {then} or {otherwise})")
            elif isinstance(statement, Simple):
                targets = "".join(f"{self._expression(each)} := " for each in statement.targets)
                steps.append(
                    f"((({targets}{self._expression(statement.value)}) if 1 else 0) or 1)"
                )
        if not steps:
            return "(1)"
        return f"({' and '.join(steps)})"

    # Statements. `depth` is the number of branches that are around them.

    def _lines(self, block: list[Statement], depth: int) -> Iterator[str]:
        for statement in block:
            match statement:
                case Simple():
                    yield from self._simple(statement)
                case Branch():
                    yield from self._branch(statement, depth)
                case While():
                    yield "while True:"
                    yield from self._indented(statement.body, depth)

    def _indented(self, block: list[Statement], depth: int) -> list[str]:
        return [_INDENT + line for line in self._lines(block, depth)] or _EMPTY_BLOCK

    def _simple(self, statement: Simple) -> Iterator[str]:
        value = self._expression(statement.value)
        targets = [self._expression(target) for target in statement.targets]
        is_unpacking = bool(targets) and not statement.is_expression
        if statement.star is not None:
            targets[statement.star] = f"*{targets[statement.star]}"
        if is_unpacking:
            yield f"[{', '.join(targets)}] = {value}"
        elif targets != [value]:  # a copy between locals that share a slot needs no code
            yield " = ".join([*targets, value])

    def _branch(self, branch: Branch, depth: int) -> Iterator[str]:
        """An `if`, arranged so that a long arm is always an `else`."""
        condition = _simplified(branch.value)
        then = self._indented(branch.then, depth + 1)
        otherwise = self._indented(branch.otherwise, depth + 1)
        if _is_long(then) and _is_long(otherwise):
            # Each arm is the `else` of an `if` of its own, so the condition is kept in a flag.
            flag = self._unused_name(f"c{depth}")
            yield f"{flag} = {self._expression(condition.word)}"
            saved = _Condition(Code(flag), condition.is_negated)
            yield from _if_else(self._test(saved.opposite()), _EMPTY_BLOCK, then)
            yield from _if_else(self._test(saved), _EMPTY_BLOCK, otherwise)
        elif _is_long(then) or (not branch.then and not _is_long(otherwise)):
            yield from _if_else(self._test(condition.opposite()), otherwise, then)
        else:
            yield from _if_else(self._test(condition), then, otherwise)
