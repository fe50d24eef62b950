"""Writing a function of ir.py as viper, in forms that every release of its compiler gets right."""

from fixtrig import MAX
from fixtrig._compiler import ir
from fixtrig._compiler.ir import COMMUTATIVE, Do, Expr, If, Jump, Loop, Op, Set, Var
from fixtrig._compiler.slots import REGISTERS, Slots

_INDENT = "    "
_REGISTERS_ON_A_BOARD = 3  # the compiler in a firmware has one more to spare than mpy-cross


def _number(value: int) -> str:
    if -MAX <= value <= MAX:
        return (
            hex(value)
            if abs(value) > 255 and abs(value).bit_count() in (1, abs(value).bit_length())
            else str(value)
        )
    # Any larger literal would be an object. The cast keeps the parser from folding it into one.
    shifted = "(int(%s) << 16)" % _number(value >> 16)
    return "(%s | %d)" % (shifted, value & 0xFFFF) if value & 0xFFFF else shifted


class Printer:
    """Prints one function, whose locals have these slots and these names."""

    def __init__(self, slots: Slots, names: list[str], wide: bool) -> None:
        self._wide = wide
        self._numbers, self._names = slots.numbers, names
        self._holders = slots.holders
        self._typed: set[int] = set()  # slots that are set on an earlier line
        self._untyped: list[int] = []  # those that were read before that

    def _local(self, var: Var) -> str:
        at = self._numbers[var]
        if at not in self._typed and at not in self._untyped:
            self._untyped.append(at)
        return self._names[at]

    def _cost(self, value: Expr) -> int:
        """How much an operand disturbs the other. Viper does best with the greater on the left."""
        if isinstance(value, Var):
            return int(self._numbers[value] >= REGISTERS)
        return 2 if isinstance(value, Op) else 0

    def _operand(self, value: Expr) -> str:
        text = self.expression(value)
        is_infix = isinstance(value, Op) and value.op not in ("<", "u<", "==", "u>>", "byte")
        return "(%s)" % text if is_infix else text

    def expression(self, value: Expr) -> str:
        """An expression of type int, or an object."""
        if isinstance(value, Var):
            return self._local(value)
        if not isinstance(value, Op):
            return _number(value) if isinstance(value, int) else value
        op, left, right = value
        if op in ("<", "u<", "=="):
            return "int(%s)" % self._comparison(value)
        if op == "bool":
            return "bool(%s)" % self.expression(left)
        if op == "index":
            # 1.26 and 1.27 shift an index in its register, and up to 1.25 Xtensa stores the wrong
            # value at a constant one.
            if self._wide and isinstance(left, int):
                return "int(%s) + 0" % _number(left)
            if (
                self._wide
                and isinstance(left, Var)
                and self._numbers[left] < _REGISTERS_ON_A_BOARD
            ):
                return self._local(left) + " + 0"
            return self.expression(left)
        if op == "byte":
            return "ptr8(%s)[%s]" % (self.expression(left), self.expression(right))
        if op == "u>>":
            return "int(uint(%s) >> %s)" % (self.expression(left), self._operand(right))
        if op in COMMUTATIVE and self._cost(left) < self._cost(right):
            left, right = right, left
        if op == "+" and isinstance(right, int) and right < 0:
            op, right = "-", -right
        first = (
            "int(%s)" % _number(left)
            if isinstance(left, int) and isinstance(right, int)
            else self._operand(left)
        )
        return "%s %s %s" % (first, op, self._operand(right))

    def _comparison(self, value: Op) -> str:
        op, left, right = value
        symbol = "==" if op == "==" else "<"
        if self._cost(left) < self._cost(right):
            left, right, symbol = right, left, symbol.replace("<", ">")
        if op == "u<":
            return "uint(%s) %s uint(%s)" % (self.expression(left), symbol, self.expression(right))
        return "%s %s %s" % (self._operand(left), symbol, self._operand(right))

    def _condition(self, value: Expr, holds: bool = True) -> str:
        if isinstance(value, Op) and value.op == "==" and value.right == 0:
            return self._condition(value.left, not holds)
        if isinstance(value, Op) and value.op in ("and", "or"):
            op = value.op if holds else {"and": "or", "or": "and"}[value.op]
            return "(%s %s %s)" % (
                self._condition(value.left, holds),
                op,
                self._condition(value.right, holds),
            )
        # Viper's comparisons are slower than its arithmetic.
        if isinstance(value, Op) and value.op == "==":
            value, holds = Op("^", value.left, value.right), not holds
        if isinstance(value, Op) and value.op == "<" and value.right == 0 and not self._wide:
            value = Op(">>", value.left, 31)
        if isinstance(value, Op) and value.op in ("<", "u<"):
            text = self._comparison(value)
        else:
            text = self.expression(value)
        return text if holds else "not " + text

    def _line(self, text: str, outputs: list[Var], inputs: list[Expr]) -> str:
        read = list(map(self.expression, inputs))
        self._typed.update(self._numbers[var] for var in outputs)
        return text.format(*(list(map(self._local, outputs)) + read))

    def _within(self, block: ir.Block) -> list[str]:
        return [_INDENT + line for line in self._block(block) or ["pass"]]

    def _block(self, block: ir.Block) -> list[str]:
        lines = []
        for statement in block:
            if isinstance(statement, Set):
                var, value = statement
                if not (isinstance(value, Var) and self._numbers[value] == self._numbers[var]):
                    lines.append(self._line("{} = {}", [var], [value]))
            elif isinstance(statement, (Do, Jump)):
                lines.append(
                    self._line(statement.text, list(ir.writes(statement)), list(statement.inputs))
                )
            elif isinstance(statement, If):
                lines += self._if(statement)
            elif isinstance(statement, Loop):
                lines += self._loop(statement)
        return lines

    def _if(self, choice: If) -> list[str]:
        # The last branch needs no jump at its end, so it is the one that is likely to be taken.
        def is_slow(block: ir.Block) -> bool:
            return any(isinstance(do, Do) and "(" + ir.PREFIX in do.text for do in block[:1])

        holds = bool(choice.then) and not is_slow(choice.otherwise)
        first, second = (
            (choice.then, choice.otherwise) if holds else (choice.otherwise, choice.then)
        )
        lines = ["if %s:" % self._condition(choice.condition, holds)] + self._within(first)
        second = [statement for statement in second if not isinstance(statement, ir.Assume)]
        rest = self._block(second)
        if rest and len(second) == 1 and isinstance(second[0], If):
            return lines + ["el" + rest[0]] + rest[1:]
        return lines + (["else:"] + [_INDENT + line for line in rest] if rest else [])

    def _loop(self, loop: Loop) -> list[str]:
        if loop.each:
            return [self._line("for {} in {}:", [loop.each[0]], [loop.each[1]])] + self._within(
                loop.body
            )
        first = loop.body[0] if loop.body else None
        if (
            isinstance(first, If)
            and [ir.BREAK] in (first.then, first.otherwise)
            and [] in ir.blocks(first)
        ):
            # Viper compiles the test of a `while` after its body, so it sets no type for that.
            test = self._condition(first.condition, not first.then)
            return ["while %s:" % test] + self._within(loop.body[1:])
        return ["while True:"] + self._within(loop.body)

    def body(self, block: ir.Block, parameter_count: int) -> list[str]:
        """The function's lines. They first name what must get a register, or have a type."""
        self._typed.update(range(parameter_count))
        lines = self._within(block)
        spare_registers = list(range(parameter_count, REGISTERS))
        first = spare_registers + [at for at in self._untyped if at not in spare_registers]
        blanks = ['""' if self._holders[at].is_object else "0" for at in first]
        return [
            "%s%s = %s" % (_INDENT, self._names[at], blanks[n]) for n, at in enumerate(first)
        ] + lines
