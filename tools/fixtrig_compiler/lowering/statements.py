"""The remaining statements, and a function as a whole."""

import ast

from fixtrig_compiler import errors
from fixtrig_compiler.analysis import kinds
from fixtrig_compiler.analysis.function import Function
from fixtrig_compiler.analysis.scopes import body_of, elif_chain, parameters
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import NONE, OBJECT, Literal, Temp
from fixtrig_compiler.lowering.assignments import Given
from fixtrig_compiler.lowering.calls import OWN_CLASS, calls_super
from fixtrig_compiler.lowering.loops import Loops


class _Statements(Loops):
    def statements(self, nodes: list[ast.stmt]) -> None:
        outer = self.line
        for node in nodes:
            self.line = node.lineno
            getattr(self, f"_do_{type(node).__name__}")(node)
        self.line = outer

    def _do_Expr(self, node: ast.Expr) -> None:
        self.expression(node.value)

    def _do_Pass(self, node: ast.stmt) -> None:
        pass

    _do_Global = _do_Pass

    def _do_Return(self, node: ast.Return) -> None:
        self.add(ops.Return(), *(self.objects([node.value]) if node.value else [NONE]))

    def _do_Raise(self, node: ast.Raise) -> None:
        assert node.exc
        self.add(ops.Raise(), *self.objects([node.exc]))

    def _do_Assert(self, node: ast.Assert) -> None:
        is_false = self.negated(self.condition(node.test))
        if node.msg is None:
            self.fail_if(is_false, errors.ASSERTION)
            return
        with self.into(self.branch(is_false, rare=True).then):
            given = Literal("AssertionError"), *self.objects([node.msg])
            self.add(ops.Raise(), self.value(ops.Call(), OBJECT, *given))

    def _flat_chain(self, chain: list[ast.If]) -> None:
        """Each arm leaves a scope, so that none is nested in the one before."""
        end, scope = self.types_at(chain[0], "end"), self.add(ops.Scope())
        with self.into(scope.body):
            for arm in chain:
                self.line = arm.lineno
                choice, before = self.branch(self.condition(arm.test)), dict(self.types)
                with self.into(choice.then):
                    self.statements(arm.body)
                    self.go_to(end)
                    self.add(ops.Break(scope.label))
                self.types = before
            self.statements(chain[-1].orelse)
            self.go_to(end)

    def _do_If(self, node: ast.If) -> None:
        if len(chain := elif_chain(node)) > ops.DEEPEST_CHAIN:
            self._flat_chain(chain)
            return
        choice = self.branch(self.condition(node.test))
        before, end = self.types, self.types_at(node, "end")
        for arm, body in ((choice.then, node.body), (choice.otherwise, node.orelse)):
            self.types = dict(before)
            with self.into(arm):
                self.statements(body)
                self.go_to(end)


def lower(function: Function) -> ops.Function:
    """A user's function, with nothing optimised. It takes and returns objects."""
    code, node = _Statements(function), function.node
    given = [Temp(OBJECT) for _ in parameters(node)]
    for parameter, value in zip(parameters(node), given, strict=True):
        name = parameter.arg
        code.write(name, *code.declare(name, parameter.annotation, Given(value, kinds.OBJECT)))
    code.statements(body_of(node))
    code.add(ops.Return(), NONE)
    names = [parameter.arg for parameter in parameters(node)]
    if calls_super(function):
        given.append(code.own_class)
        names.append(OWN_CLASS)
    return ops.Function(node.name, given, [OBJECT], code.block, node.lineno, tuple(names))
