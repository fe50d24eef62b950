"""The text of a viper function."""

from collections.abc import Container, Iterator

from fixtrig_compiler.errors import Refusal
from fixtrig_compiler.viper import slots
from fixtrig_compiler.viper.tree import (
    After,
    Branch,
    Code,
    Local,
    Part,
    Simple,
    Statement,
    While,
    blocks,
)

_MOST_SLOTS = 200  # ARMv6-M reaches 255 words of the stack, and viper has its own there
# Older compilers get a conditional branch wrong past 2 KB on Xtensa, and past 4 KB on ARMv7-M. So
# an `if` spans no more text than this, which makes at most half of the first.
_LONGEST_ARM = 500
_FIXED_FRAME_WORDS = 20  # the registers that it saves, and its handler for exceptions
_INDENT = "    "
_COMPARISONS = [f"int({{}} {symbol} {{}})" for symbol in ("==", "!=", "<", "<=")]


def is_expressible(statements: list[Statement]) -> bool:
    """Whether these can run within an expression."""
    return all(
        statement.is_expression and not statement.targets[1:]
        if isinstance(statement, Simple)
        else isinstance(statement, Branch) and all(map(is_expressible, blocks(statement)))
        for statement in statements
    )


def _as_test(value: Part) -> tuple[Part, bool]:
    """A word with the same truth, or if True the opposite. Viper would make each 0 or 1 first."""
    match value:
        case Code("{}", (word,)):
            return _as_test(word)
        case Code("int({} != {})" | "int({} == {})" as template, (word, Code("0"))):
            word, is_negated = _as_test(word)
            return word, is_negated != ("==" in template)
        case Code("({} ^ {})", (Code(template) as bit, Code("1"))) if template in _COMPARISONS:
            word, is_negated = _as_test(bit)
            return word, not is_negated
    return value, False


class _Printer:
    def __init__(self, numbers: dict[Local, int], taken: Container[str], prefix: str) -> None:
        self._numbers, self._taken, self._prefix = numbers, taken, prefix
        self._depth = 0

    def name(self, stem: str) -> str:
        return self.name(f"{stem}_") if stem in self._taken else stem

    def text(self, part: Part) -> str:
        if isinstance(part, Local):
            return self.name(f"{'o' if part.is_object else 'w'}{self._numbers[part]}")
        if isinstance(part, After):
            value = self.text(part.value)
            return f"({value} if {self._always(part.statements)} else {value})"
        return part.template.replace("$", self._prefix).format(*map(self.text, part.parts))

    def _always(self, statements: list[Statement]) -> str:
        """A condition that runs some statements, and is true. No object is asked for its truth."""
        steps = []
        for statement in statements:
            if isinstance(statement, Branch):
                then, otherwise = map(self._always, blocks(statement))
                steps.append(f"({self.text(statement.value)} and {then} or {otherwise})")
            elif isinstance(statement, Simple):
                targets = "".join(f"{self.text(target)} := " for target in statement.targets)
                steps.append(f"((({targets}{self.text(statement.value)}) if 1 else 0) or 1)")
        return f"({' and '.join(steps) or 1})"

    def _within(self, block: list[Statement]) -> list[str]:
        return [_INDENT + line for line in list(self.lines(block)) or ["pass"]]

    def _branch(self, branch: Branch) -> Iterator[str]:
        value, is_negated = _as_test(branch.value)
        test = self.text(value)
        test, inverse = (f"not {test}", test) if is_negated else (test, f"not {test}")
        self._depth += 1
        arms = [(test, self._within(branch.then)), (inverse, self._within(branch.otherwise))]
        self._depth -= 1
        lengths = [sum(len(line.strip()) for line in lines) for _, lines in arms]
        if min(lengths) > _LONGEST_ARM:
            flag = self.name(f"c{self._depth}")
            yield f"{flag} = {self.text(value)}"
            opposites = (flag, f"not {flag}") if is_negated else (f"not {flag}", flag)
            for opposite, (_, lines) in zip(opposites, arms, strict=True):
                yield from (f"if {opposite}:", f"{_INDENT}pass", "else:", *lines)
            return
        is_swapped = lengths[0] > _LONGEST_ARM or (not branch.then and lengths[1] <= _LONGEST_ARM)
        (test, first), (_, second) = arms[::-1] if is_swapped else arms
        yield from (f"if {test}:", *first)
        yield from ["else:", *second] if second != [f"{_INDENT}pass"] else []

    def lines(self, block: list[Statement]) -> Iterator[str]:
        for statement in block:
            if isinstance(statement, Branch):
                yield from self._branch(statement)
            elif isinstance(statement, While):
                yield from ("while True:", *self._within(statement.body))
            else:
                value, targets = (
                    self.text(statement.value),
                    list(map(self.text, statement.targets)),
                )
                if not statement.is_expression and statement.targets:  # it unpacks
                    yield f"[{', '.join(targets)}] = {value}"
                elif targets != [value]:
                    yield " = ".join([*targets, value])


def _operand_words(part: Part | list[Statement]) -> int:
    """The most words of its operand stack that viper may need for an expression, or in a block."""
    if isinstance(part, list):
        inner = [block for statement in part for block in blocks(statement)]
        values = [statement.value for statement in part if not isinstance(statement, While)]
        targets = [len(statement.targets) for statement in part if isinstance(statement, Simple)]
        return max([*map(_operand_words, [*inner, *values]), *targets], default=0)
    if isinstance(part, After):
        return max(map(_operand_words, part))
    if isinstance(part, Code):
        beneath = part.template.count("=") + 1  # a callee, and the name of each keyword
        depths = (at + _operand_words(inner) for at, inner in enumerate(part.parts))
        return beneath + max(depths, default=0)
    return 1


def function_text(
    name: str, parameters: list[Local], body: list[Statement], names: list[str], prefix: str
) -> tuple[str, int]:
    """A whole function, none of whose locals has one of these global `names`; and about how many
    bytes its frame has on a 32-bit chip.
    """
    slots.forward(body)
    numbers, untyped = slots.allocate(parameters, body)
    count = max(numbers.values()) + 1
    if count > _MOST_SLOTS:
        what = f"a function that needs over {_MOST_SLOTS} values at once"
        raise Refusal(None, what, "split it up, or keep some of them in a list")
    printer = _Printer(numbers, set(names), prefix)
    blanks = [f"{printer.text(local)} = {repr('') if local.is_object else 0}" for local in untyped]
    lines = [_INDENT + line for line in (*blanks, *printer.lines(body))]
    head = f"def {name}({', '.join(map(printer.text, parameters))}):"
    frame_bytes = 4 * (_FIXED_FRAME_WORDS + count + _operand_words(body))
    return "\n".join(["@micropython.viper", head, *lines, ""]), frame_bytes
