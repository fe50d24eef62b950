"""The state that is shared while one function is lowered."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from fixtrig_compiler.analysis import library
from fixtrig_compiler.analysis.function import Function, Operator, operands
from fixtrig_compiler.analysis.group import Group
from fixtrig_compiler.analysis.kinds import Kind, Kinds
from fixtrig_compiler.analysis.low_bits import Demand
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import BOOL, I32, I64, OBJECT, Int, Temp, Value, Var, literal
from fixtrig_compiler.lowering import numbers
from fixtrig_compiler.lowering.builder import FunctionBuilder
from fixtrig_compiler.lowering.frame import Frame, storage_for
from fixtrig_compiler.lowering.options import Options
from fixtrig_compiler.lowering.storage import Storage, settled
from fixtrig_compiler.lowering.terms import MOST_LEAVES, Term
from fixtrig_compiler.operators import Builtin
from fixtrig_compiler.ranges import INT32, INT64

Code = Callable[[], None]  # lowers something, into whichever block is current when it is called
_OPERATOR_BUILTINS = [f"builtins.{builtin.value}" for builtin in Builtin]


class LoopTargets(NamedTuple):
    """The scopes that a loop's `break` and `continue` leave, and the cleanups around it."""

    on_break: ops.Scope
    on_continue: ops.Scope
    cleanups: int


@dataclass
class Cleanup:
    """A `finally` or a `with`, which must run before any jump out of it.

    Such a jump leaves the `scope`, with its own position among the `exits` in `exit_number`.
    """

    scope: ops.Scope
    exit_number: Var
    exits: list[Code] = field(default_factory=list)


class Context:
    """What each part of lowering needs, for the one analysed `function`.

    It is one of the `group`, and `options` are the back end's.
    `lower_expression` and `lower_statement` choose the code for each class of node. They are
    passed in because their modules import the ones that use this.
    """

    def __init__(
        self,
        function: Function,
        group: Group,
        options: Options,
        lower_expression: Callable[[Context, ast.expr, Demand], Term],
        lower_statement: Callable[[Context, ast.stmt], None],
    ) -> None:
        self.function = function
        self.group = group
        self.options = options
        is_compact = _is_compact(function, options)
        self.builder = FunctionBuilder(function.node.lineno, options.widest, is_compact)
        self._kinds = Kinds(function)
        self.frame = Frame(function, self._kinds, self.builder)
        self.own_class = Temp(OBJECT)  # the last parameter, if the function calls `super()`
        # In each of these, the innermost is last.
        self.loop_targets: list[LoopTargets] = []
        self.cleanups: list[Cleanup] = []
        self.caught: list[Value] = []  # the exception of each `except`
        self.collectors: list[Code] = []  # what each comprehension does for an item
        self._lower_expression = lower_expression
        self._lower_statement = lower_statement

    # Expressions

    def term(self, node: ast.expr, demand: Demand = None) -> Term:
        """Lower an expression, of which only the `demand` is needed."""
        if node in self.function.constants:
            return _constant(self.function.constants[node])
        with self.builder.at_line(node.lineno):
            return self._lower_expression(self, node, demand)

    def append_term(self, terms: list[Term], node: ast.expr, demand: Demand = None) -> None:
        """Lower an expression that Python evaluates after some `terms`, and add it to them."""
        if not self.may_overtake(node):
            terms[:] = [settled(self.builder, term) for term in terms]
        terms.append(self.term(node, demand))

    def may_overtake(self, node: ast.expr) -> bool:
        """Whether an expression can be lowered while an earlier tree is yet to be applied."""
        return self._plain_leaves(node) <= MOST_LEAVES

    def _plain_leaves(self, node: ast.expr) -> int:
        """The leaves of arithmetic on locals and constants. Any other counts as too many."""
        if node in self.function.constants:
            return 1
        if isinstance(node, ast.Name) and self.frame.is_surely_set(node.id):
            return 1
        if isinstance(node, Operator) and self.function.is_arithmetic(node):
            return sum(map(self._plain_leaves, operands(node)))
        if isinstance(node, ast.Call) and self.function.expanded_path(node) in _OPERATOR_BUILTINS:
            # With an operator or a bool among its arguments, it would apply some operator at once.
            are_names = all(isinstance(each, ast.Name) for each in node.args)
            if are_names and Kind.BOOL not in map(self._kinds.of, node.args):
                return sum(map(self._plain_leaves, node.args))
        return MOST_LEAVES + 1

    def as_object(self, node: ast.expr) -> Value:
        """Lower an expression, and return its value as an object."""
        term = self.term(node)
        with self.builder.at_line(node.lineno):
            return numbers.as_object(self.builder, term)

    def as_objects(self, nodes: Sequence[ast.expr]) -> list[Value]:
        """Lower some expressions in order, and return their values as objects."""
        return [self.as_object(node) for node in nodes]

    def storage_for(self, node: ast.expr) -> Storage:
        """New storage for the value of an expression."""
        kind = self._kinds.of(node)
        return storage_for(self.builder, "choice", Kind.WIDE if kind is Kind.WORD else kind)

    # Statements

    def statements(self, nodes: Sequence[ast.stmt]) -> None:
        """Lower a block of statements."""
        with self.frame.may_not_run():
            for node in nodes:
                with self.builder.at_line(node.lineno):
                    self._lower_statement(self, node)

    def jump(self, cleanups: int, finish: Code) -> None:
        """Run all but the outermost so many `cleanups`, and then the jump that `finish` lowers."""
        if len(self.cleanups) == cleanups:
            finish()
            return
        innermost = self.cleanups[-1]
        self.builder.set(innermost.exit_number, Int(I32, len(innermost.exits)))
        innermost.exits.append(lambda: self.jump(cleanups, finish))
        self.builder.add(ops.Break(innermost.scope.label))


def _is_compact(function: Function, options: Options) -> bool:
    calls = (node for node in function.nodes if isinstance(node, ast.Call))
    outside = (call for call in calls if call not in function.nodes_in_loops)
    count = sum(1 for call in outside if function.expanded_path(call) in library.KERNELS)
    return options.most_kernels is not None and count > options.most_kernels


def _constant(value: object) -> Value:
    if isinstance(value, bool):
        return Int(BOOL, int(value))
    if isinstance(value, int) and INT64.holds(value):
        return Int(I32 if INT32.holds(value) else I64, value)
    return literal(value)
