"""The state that is shared while one function is lowered."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from typing import NamedTuple

from fixtrig_compiler.analysis.function import Function
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import OBJECT, Int, Temp, Type, Value, literal
from fixtrig_compiler.lowering.builder import FunctionBuilder
from fixtrig_compiler.lowering.frame import Frame, LocalTypes, type_of

# Lowers the expression for one item of a comprehension, and does something with its value.
Collector = Callable[[ast.expr], None]


class JumpTarget(NamedTuple):
    """The end of a scope, as somewhere to jump to, with the types that the locals have there."""

    scope: ops.Scope
    types: LocalTypes


class LoopTargets(NamedTuple):
    """Where a loop's `break` and its `continue` go."""

    on_break: JumpTarget
    on_continue: JumpTarget


class Context:
    """What each part of lowering needs, for the one analysed `function`.

    `lower_expression` and `lower_statement` choose the code for each class of node. They are
    passed in because their modules import the ones that use this.
    """

    def __init__(
        self,
        function: Function,
        lower_expression: Callable[[Context, ast.expr], Value],
        lower_statement: Callable[[Context, ast.stmt], None],
    ) -> None:
        self.function = function
        self.builder = FunctionBuilder([], function.node.lineno)
        self.frame = Frame(function, self.builder)
        self.own_class = Temp(OBJECT)  # the last parameter, if the function calls `super()`
        self.loop_targets: list[LoopTargets] = []  # the innermost loop's is last
        self.collectors: list[Collector] = []  # the innermost comprehension's is last
        # The operands of arithmetic so far. A variable mask uses some of them a second time.
        self.operand_values: dict[ast.AST, Value] = {}
        self._lower_expression = lower_expression
        self._lower_statement = lower_statement

    def type_of(self, node: ast.expr) -> Type:
        """The type that holds every value of an expression."""
        return type_of(self.function.kinds[node])

    def expression(self, node: ast.expr) -> Value:
        """Lower an expression, and return its value in the type that `type_of` gives."""
        wanted = self.type_of(node)
        if node in self.function.constants:
            constant = self.function.constants[node]
            return literal(constant) if wanted is OBJECT else Int(wanted, int(constant))
        with self.builder.at_line(node.lineno):
            return self.builder.convert(self._lower_expression(self, node), wanted)

    def as_object(self, node: ast.expr) -> Value:
        """Lower an expression, and return its value as an object."""
        return self.builder.boxed(self.expression(node))

    def as_objects(self, nodes: Sequence[ast.expr]) -> list[Value]:
        """Lower some expressions in order, and return their values as objects."""
        return [self.builder.boxed(self.expression(node)) for node in nodes]

    def statements(self, nodes: Sequence[ast.stmt]) -> None:
        """Lower some statements in order."""
        for node in nodes:
            with self.builder.at_line(node.lineno):
                self._lower_statement(self, node)

    def jump(self, target: JumpTarget) -> None:
        """Leave a scope, with the locals converted to the types that they have after it."""
        self.frame.convert_to(target.types)
        self.builder.add(ops.Break(target.scope.label))
