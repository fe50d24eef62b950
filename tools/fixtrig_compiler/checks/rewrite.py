"""Rewriting a `@fast` function for CPython, with a call of `operations` for each check."""

import ast
import operator
from copy import copy
from functools import update_wrapper
from itertools import pairwise
from types import CellType, CodeType, FunctionType
from typing import Any

from fixtrig_compiler.analysis import library
from fixtrig_compiler.analysis.constants import OPERATORS
from fixtrig_compiler.analysis.function import Function, Operator, operands, paired
from fixtrig_compiler.analysis.kinds import Kind
from fixtrig_compiler.analysis.loops import (
    EnumerateSource,
    PlainSource,
    RangeSource,
    ReversedSource,
    Source,
    ZipSource,
    source_of,
)
from fixtrig_compiler.analysis.low_bits import Demand
from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.analysis.scopes import (
    body_of,
    elif_chain,
    parameters,
    plain_name,
    stored_names,
)
from fixtrig_compiler.checks import operations

_COMPARISONS = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_CONVERSIONS = {Kind.INT: operations.word, Kind.LONG: operations.integer}
# Names that no source can hold: the closure that has our objects, and the dict of held values.
_OURS, _HELD = "<fast>", "<held>"


def _load(name: str) -> ast.expr:
    return ast.Name(name, ast.Load())


def _store(name: str, value: ast.expr) -> ast.stmt:
    return ast.Assign([ast.Name(name, ast.Store())], value)


class _Rewriter:
    """Makes new nodes, since the analysis, which others share, is keyed by the old ones."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self.objects: list[object] = []
        self._line = function.node.lineno
        self._keys = 0
        self._to_hold: set[ast.AST] = set()  # operands that a variable mask may need again
        self._again: dict[ast.AST, ast.expr] = {}

    def _object(self, value: object) -> ast.expr:
        if isinstance(value, ast.expr):
            return value
        self.objects.append(value)
        return ast.Subscript(_load(_OURS), ast.Constant(len(self.objects) - 1), ast.Load())

    def _call(self, function: object, *arguments: object) -> ast.expr:
        return ast.Call(self._object(function), list(map(self._object, arguments)), [])

    def _check(self, check: object, *arguments: object) -> ast.expr:
        return self._call(
            check, operations.Location(self.function.node.name, self._line), *arguments
        )

    def _held(self, value: ast.expr) -> tuple[ast.expr, ast.expr]:
        """An expression that keeps a value as it gives it, and one that gives it again."""
        self._keys += 1
        key = ast.Constant(self._keys)
        again = ast.Subscript(_load(_HELD), key, ast.Load())
        return self._call(operations.hold, _load(_HELD), key, value), again

    def visit(self, node: Any) -> Any:
        if isinstance(node, list):
            visited = map(self.visit, node)
            return [new for some in visited for new in (some if type(some) is list else [some])]
        if not isinstance(node, ast.AST):
            return node
        outer, self._line = self._line, getattr(node, "lineno", self._line)
        new: Any
        match node:
            case _ if node in self.function.constants:
                new = self._constant(node)
            case ast.BinOp() | ast.UnaryOp() if self.function.is_arithmetic(node):
                new = self._arithmetic(node, None)
            case ast.Compare():
                new = self._comparison(node)
            case ast.Call():
                new = self._function_call(node)
            case ast.Subscript():
                new = self._subscript(node)
            case ast.If():
                new = self._if(node)
            case ast.For():
                new = self._for(node)
            case ast.comprehension():
                new = self._comprehension(node)
            case ast.Assign():
                new = self._assignment(node)
            case ast.AnnAssign():
                new = self._annotated_assignment(node)
            case ast.AugAssign():
                new = self._augmented_assignment(node)
            case _:
                new = self._children(node)
        self._line = outer
        for part in new if isinstance(new, list) else [new]:
            ast.copy_location(part, node)
        return new

    def _constant(self, node: ast.AST) -> ast.AST:
        """A call stays, so that it warns if it saturates. A const() holds in every later scope."""
        if isinstance(node, ast.Call) and self.function.path(node.func) in library.KERNELS:
            return self._children(node)  # type: ignore[no-any-return]
        return ast.Constant(self.function.constants[node])

    def _children(self, node: ast.AST) -> Any:
        new = copy(node)
        for field, value in ast.iter_fields(node):
            setattr(new, field, self.visit(value))
        return new

    # Arithmetic

    def _operand(self, node: Any, demand: Demand) -> ast.expr:
        if node in self._again:
            return self._again[node]
        if demand is not None and self.function.is_arithmetic(node):
            return self._arithmetic(node, demand)
        new: ast.expr = self.visit(node)
        if node in self._to_hold:
            new, self._again[node] = self._held(new)
        return new

    def _arithmetic(
        self, node: Operator, demand: Demand, first: ast.expr | None = None
    ) -> ast.expr:
        """An operator. `first` is its first operand, if that has been rewritten already."""
        sides, demands = operands(node), self.function.demands(node, demand)
        side_demands = (demands.left, demands.right)
        masked = 1 if demands.left is None else 0  # the index of the operand that is not the mask
        if demands.variable_mask:
            self._to_hold.update(self.function.inputs(sides[masked], side_demands[masked]))
        if first and sides[0] in self._to_hold:
            first, self._again[sides[0]] = self._held(first)
        given = [first or self._operand(sides[0], demands.left)]
        given += [self._operand(side, demands.right) for side in sides[1:]]
        if demands.variable_mask:
            nothing = ast.arguments([], [], None, [], [], None, [])
            recheck = ast.Lambda(nothing, self._operand(sides[masked], None))
            new = self._check(operations.mask, 1 - masked, recheck, *given)
        else:
            wanted = side_demands[: len(sides)]
            new = self._check(operations.operate, OPERATORS[type(node.op)], demand, wanted, *given)
        is_bool = self.function.kinds[node] == Kind.BOOL and demand is None
        return self._call(bool, new) if is_bool else new

    def _comparison(self, node: ast.Compare) -> ast.expr:
        links: list[ast.expr] = []
        before, left = node.left, self.visit(node.left)
        for op, after in zip(node.ops, node.comparators, strict=True):
            right, again = self._held(self.visit(after))
            if self.function.compares_words(before, op, after):
                links.append(self._check(operations.compare, _COMPARISONS[type(op)], left, right))
            else:
                links.append(ast.Compare(left, [op], [right]))
            before, left = after, again
        return ast.BoolOp(ast.And(), links) if len(links) > 1 else links[0]

    def _with_words(self, node: ast.Call, demands: list[Demand]) -> ast.expr:
        given = map(self._operand, node.args, demands)
        checked = ast.Starred(self._check(operations.arguments, demands, *given), ast.Load())
        return ast.Call(node.func, [checked], [])

    def _function_call(self, node: ast.Call) -> Any:
        path = self.function.expanded_calls.get(node, "")
        if path in library.KERNELS:
            return self._with_words(node, library.argument_bits(path))
        new = self._children(node)
        if self.function.path(node.func) == "builtins.super" and not node.args:
            new.args = [_load("__class__"), _load(parameters(self.function.node)[0].arg)]
        if not path or self.function.kinds[node] != Kind.COMPUTED:
            return new
        if path == "builtins.sum":
            return self._check(operations.total, *new.args)
        is_generator = isinstance(node.args[0], ast.GeneratorExp)
        check = operations.extreme if is_generator else operations.reduce
        return self._check(check, new.func, *new.args)

    def _subscript(self, node: ast.Subscript) -> Any:
        new = self._children(node)
        if (name := self.function.buffer_indexed(node)) and not isinstance(node.ctx, ast.Del):
            new.value = self._check(operations.Items, new.value, self.function.buffers[name])
        return new

    def _if(self, node: ast.If) -> Any:
        """In a loop, since a long chain of `elif`s is too deep for recursion."""
        chain = elif_chain(node)
        arms = [
            ast.copy_location(ast.If(self.visit(arm.test), self.visit(arm.body), []), arm)
            for arm in chain
        ]
        for arm, following in pairwise(arms):
            arm.orelse = [following]
        arms[-1].orelse = self.visit(chain[-1].orelse)
        return arms[0]

    # Loops

    def _iterable(self, source: Source) -> ast.expr:
        match source:
            case RangeSource(call):
                return self._with_words(call, [None] * len(call.args))
            case EnumerateSource(_, inner, ast.expr() as start):
                return self._check(operations.numbered, self._iterable(inner), self.visit(start))
            case EnumerateSource(call, inner) | ReversedSource(call, inner):
                return ast.Call(call.func, [self._iterable(inner)], [])
            case ZipSource(call, parts):
                return ast.Call(call.func, [self._iterable(part) for part in parts], [])
            case PlainSource(node):
                iterable: ast.expr = self.visit(node)
                return iterable

    def _for(self, node: ast.For) -> Any:
        new = copy(node)
        new.iter = self._iterable(self.function.loop_sources[node])
        new.target, new.orelse = self.visit(node.target), self.visit(node.orelse)
        new.body = self._buffer_checks(stored_names(node.target)) + self.visit(node.body)
        return new

    def _comprehension(self, node: ast.comprehension) -> Any:
        iterable = self._iterable(source_of(node.iter, self.function.path))
        return ast.comprehension(self.visit(node.target), iterable, self.visit(node.ifs), 0)

    # Assignment

    def _buffer_checks(self, names: list[str]) -> list[ast.stmt]:
        buffers, stored_to = self.function.buffers, self.function.written_buffers
        return [
            ast.Expr(self._check(operations.buffer, _load(name), buffers[name], name in stored_to))
            for name in names
            if name in buffers
        ]

    def _assign(self, target: ast.expr, value: ast.expr, kind: Kind) -> list[ast.stmt]:
        """An assignment of a value that has been rewritten, to a target that has not."""
        name = plain_name(target)
        if name in self.function.local_names and Kind.COMPUTED in kind:
            is_narrow = self.function.stored_kind(name, kind) == Kind.INT
            value = self._check(operations.word, value) if is_narrow else value
        return [
            ast.Assign([self.visit(target)], value),
            *self._buffer_checks(stored_names(target)),
        ]

    def _assignment(self, node: ast.Assign) -> list[ast.stmt]:
        evaluations: list[ast.stmt] = []

        def evaluated(value: ast.expr) -> ast.expr:
            keeping, again = self._held(self.visit(value))
            evaluations.append(ast.Expr(keeping))
            return again

        def assigned(target: ast.expr, value: ast.expr) -> list[ast.stmt]:
            if pairs := paired(target, value):
                return [statement for pair in pairs for statement in assigned(*pair)]
            return self._assign(target, evaluated(value), self.function.kinds[value])

        if len(node.targets) > 1:
            whole, kind = evaluated(node.value), self.function.kinds[node.value]
            stores = [new for target in node.targets for new in self._assign(target, whole, kind)]
        else:
            stores = assigned(node.targets[0], node.value)
        return evaluations + stores

    def _annotated_assignment(self, node: ast.AnnAssign) -> list[ast.stmt]:
        if node.value is None:
            return [ast.Pass()]
        value = self.visit(node.value)
        if declared := self.function.declared_kind(plain_name(node.target), node.annotation):
            value = self._check(_CONVERSIONS[declared], value)
        return self._assign(node.target, value, declared or self.function.kinds[node.value])

    def _augmented_assignment(self, node: ast.AugAssign) -> list[ast.stmt]:
        if node in self.function.object_operators:
            return [self._children(node), *self._buffer_checks(stored_names(node.target))]
        if isinstance(node.target, ast.Name):
            value = self._arithmetic(node, None, _load(node.target.id))
            return self._assign(node.target, value, self.function.kinds[node])
        # The right side runs first, so it keeps the object and the index for the left.
        target = self.visit(node.target)
        current = copy(target)
        current.ctx = ast.Load()
        current.value, target.value = self._held(target.value)
        if isinstance(target, ast.Subscript):
            current.slice, target.slice = self._held(target.slice)
        return [ast.Assign([target], self._arithmetic(node, None, current))]

    def definition(self) -> ast.FunctionDef:
        """The whole function, with no decorators, annotations or defaults."""
        node = self.function.node
        entry = [_store(_HELD, ast.Dict([], []))]
        for parameter in parameters(node):
            name = parameter.arg
            if declared := self.function.declared_kind(name, parameter.annotation):
                entry.append(_store(name, self._check(_CONVERSIONS[declared], _load(name))))
            entry += self._buffer_checks([name])
        by_position, either, by_keyword = [
            [ast.arg(parameter.arg) for parameter in group]
            for group in (node.args.posonlyargs, node.args.args, node.args.kwonlyargs)
        ]
        new = copy(node)
        new.args = ast.arguments(
            by_position, either, None, by_keyword, [None] * len(by_keyword), None, []
        )
        new.body, new.decorator_list, new.returns = entry + self.visit(body_of(node)), [], None
        return new


def _code_named(code: CodeType, path: list[str]) -> CodeType:
    for name in path:
        code = next(c for c in code.co_consts if isinstance(c, CodeType) and c.co_name == name)
    return code


def with_checks(original: Any, module: Module, function: Function) -> Any:
    """A twin of a function that raises where its built form would."""
    rewriter = _Rewriter(function)
    definition = rewriter.definition()
    # An outer function makes our name a closure. The class makes Python mangle `__private` names.
    frame: Any = ast.parse("def outer(ours):\n class _: pass")
    frame.body[0].args.args[0].arg = _OURS
    holder = frame.body[0].body[0]
    holder.name, holder.body = module.classes.get(function, "_"), [definition]
    frame.body[0].body.insert(0, ast.Global([holder.name]))
    code = compile(ast.fix_missing_locations(frame), module.filename, "exec")
    code = _code_named(code, ["outer", holder.name, definition.name])
    code = code.replace(co_qualname=original.__qualname__)
    cells = dict(zip(original.__code__.co_freevars, original.__closure__ or (), strict=True))
    cells[_OURS] = CellType(rewriter.objects)
    closure = tuple(cells[name] for name in code.co_freevars)
    twin = FunctionType(code, original.__globals__, None, original.__defaults__, closure)
    twin.__kwdefaults__ = original.__kwdefaults__
    return update_wrapper(twin, original)
