"""Rewriting a `@fast` function for CPython, with a check from words.py at each machine word."""

import ast
import operator
from copy import copy
from functools import update_wrapper
from types import CellType, CodeType, FunctionType
from typing import Any

from fixtrig._compiler import library, words
from fixtrig._compiler.kinds import BOOL, OPERATORS, Function, parameters, takes_keywords
from fixtrig._compiler.module import Module

_COMPARISONS = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_CHECKS: dict[type, Any] = {
    ast.FloorDiv: words.operate_exactly,
    ast.Mod: words.operate_exactly,
    ast.Pow: words.shift,
    ast.LShift: words.shift,
    ast.RShift: words.shift,
}
_OURS = "<fast>"  # a name that no source can hold


def _load(name: str) -> ast.expr:
    return ast.Name(name, ast.Load())


def _store(name: str, value: ast.expr) -> ast.stmt:
    return ast.Assign([ast.Name(name, ast.Store())], value)


class _Rewriter:
    """Makes new nodes, since the analysis, which others share, is keyed by the old ones."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self.objects: list[object] = []  # the checks, which the code reaches through one closure
        self._temporaries = 0

    def _call(self, check: object, *arguments: object) -> ast.expr:
        def expression(value: object) -> ast.expr:
            if isinstance(value, ast.expr):
                return value
            self.objects.append(value)
            return ast.Subscript(_load(_OURS), ast.Constant(len(self.objects) - 1), ast.Load())

        return ast.Call(expression(check), list(map(expression, arguments)), [])

    def _held(self, value: ast.expr) -> tuple[ast.expr, ast.expr]:
        """An expression that keeps a value as it gives it, and one that gives it again."""
        self._temporaries += 1
        name = "%s%d" % (_OURS, self._temporaries)
        return ast.NamedExpr(ast.Name(name, ast.Store()), value), _load(name)

    def visit(self, node: Any) -> Any:
        if isinstance(node, list):
            visited = map(self.visit, node)
            return [
                new for some in visited for new in (some if isinstance(some, list) else [some])
            ]
        if not isinstance(node, ast.AST):
            return node
        method = getattr(self, "_" + type(node).__name__, self._children)
        new = self._children(node) if node in self.function.constants else method(node)
        for part in new if isinstance(new, list) else [new]:
            ast.copy_location(part, node)
        return new

    def _children(self, node: ast.AST) -> Any:
        new = copy(node)
        if node not in self.function.constants:
            for field, value in ast.iter_fields(node):
                setattr(new, field, self.visit(value))
        return new

    def _is_arithmetic(self, node: ast.AST) -> bool:
        if node in self.function.constants or node in self.function.on_objects:
            return False
        return type(getattr(node, "op", None)) in OPERATORS

    def _operand(self, node: Any) -> ast.expr:
        """An expression whose value may be words.Wrapped."""
        if not self._is_arithmetic(node):
            checked: ast.expr = self.visit(node)
            return checked
        sides = [node.left, node.right] if isinstance(node, ast.BinOp) else [node.operand]
        return self._operation(node, list(map(self._operand, sides)))

    def _operation(self, node: Any, operands: list[ast.expr]) -> ast.expr:
        check = _CHECKS.get(type(node.op), words.operate)
        call = self._call(check, OPERATORS[type(node.op)], node.lineno, *operands)
        return ast.copy_location(call, node)

    def _result(self, node: Any, value: ast.expr) -> ast.expr:
        value = self._call(words.fit, value, node.lineno)
        return self._call(bool, value) if self.function.kinds[node] == BOOL else value

    def _BinOp(self, node: ast.BinOp | ast.UnaryOp) -> Any:
        if self._is_arithmetic(node):
            return self._result(node, self._operand(node))
        return self._children(node)

    _UnaryOp = _BinOp

    def _Compare(self, node: ast.Compare) -> ast.expr:
        links: list[ast.expr] = []
        before, left = node.left, self.visit(node.left)
        for op, after in zip(node.ops, node.comparators, strict=True):
            right, again = self._held(self.visit(after))
            if self.function.compares_words(before, op, after):
                links.append(
                    self._call(words.compare, _COMPARISONS[type(op)], node.lineno, left, right)
                )
            else:
                links.append(ast.Compare(left, [op], [right]))
            before, left = after, again
        return ast.BoolOp(ast.And(), links) if links[1:] else links[0]

    def _Call(self, node: ast.Call) -> Any:
        path = self.function.callees.get(node)
        if not isinstance(path, str) or path in ("builtins.len", "builtins.int"):
            return self._children(node)
        angles = library.ANGLE_ARGUMENTS.get(path, [])
        arguments = map(self._operand, node.args)
        call = self._call(words.call, self.visit(node.func), angles, node.lineno, *arguments)
        return self._call(words.fit, call, node.lineno) if path == "builtins.abs" else call

    def _Subscript(self, node: ast.Subscript) -> Any:
        new = self._children(node)
        if name := self.function.buffer_indexed(node):
            new.value = self._call(
                words.Items, new.value, self.function.buffers[name], node.lineno
            )
        return new

    def buffer_checks(self, names: list[str], line: int) -> list[ast.stmt]:
        """Checks on those of these locals that are buffers."""
        buffers, stored_to = self.function.buffers, self.function.stored_to
        return [
            ast.Expr(self._call(words.buffer, _load(name), buffers[name], name in stored_to, line))
            for name in names
            if name in buffers
        ]

    def _assigned(self, targets: list[ast.expr], line: int) -> list[ast.stmt]:
        nodes = [node for target in targets for node in ast.walk(target)]
        names = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
        return self.buffer_checks(names, line)

    def _Assign(self, node: ast.Assign) -> list[ast.stmt]:
        return [self._children(node)] + self._assigned(node.targets, node.lineno)

    def _AnnAssign(self, node: ast.AnnAssign) -> list[ast.stmt]:
        if node.value is None:
            return [ast.Pass()]
        value = self.visit(node.value)
        if self.function.says_int(node.annotation):
            value = self._call(words.fit, value, node.lineno)
        assignment: ast.stmt = ast.Assign([self.visit(node.target)], value)
        return [assignment] + self._assigned([node.target], node.lineno)

    def _AugAssign(self, node: ast.AugAssign) -> list[ast.stmt]:
        if node in self.function.on_objects:
            return [self._children(node)] + self._assigned([node.target], node.lineno)
        target = self.visit(node.target)
        current = copy(target)
        current.ctx = ast.Load()
        # The right side runs first, so it keeps the object and the index for the left.
        if not isinstance(target, ast.Name):
            current.value, target.value = self._held(target.value)
        if isinstance(target, ast.Subscript) and not isinstance(target.slice, ast.Slice):
            current.slice, target.slice = self._held(target.slice)
        value = self._result(node, self._operation(node, [current, self._operand(node.value)]))
        assignment: ast.stmt = ast.Assign([target], value)
        return [assignment] + self._assigned([node.target], node.lineno)

    def _For(self, node: ast.For) -> Any:
        new = self._children(node)
        new.body = self._assigned([node.target], node.lineno) + new.body
        return new

    def definition(self) -> ast.FunctionDef:
        """The whole function, with no decorators, annotations or defaults."""
        node = self.function.node
        entry = [
            _store(p.arg, self._call(words.fit, _load(p.arg), node.lineno))
            for p in parameters(node)
            if self.function.says_int(p.annotation)
        ]
        entry += self.buffer_checks([p.arg for p in parameters(node)], node.lineno)
        by_position, either, by_keyword = [
            [ast.arg(parameter.arg) for parameter in group]
            for group in (node.args.posonlyargs, node.args.args, node.args.kwonlyargs)
        ]
        if not takes_keywords(node):
            by_position, either = by_position + either, []
        new = copy(node)
        new.args = ast.arguments(
            by_position, either, None, by_keyword, [None] * len(by_keyword), None, []
        )
        new.body, new.decorator_list, new.returns = entry + self.visit(node.body), [], None
        return new


def _code_named(code: CodeType, path: list[str]) -> CodeType:
    for name in path:
        code = next(c for c in code.co_consts if isinstance(c, CodeType) and c.co_name == name)
    return code


def with_checks(original: Any, module: Module, function: Function) -> Any:
    """A twin of a function that raises where its built form would differ from it."""
    rewriter = _Rewriter(function)
    definition = rewriter.definition()
    # An outer function makes our name a closure. The class makes Python mangle `__private` names.
    classes = [s.name for s in module.scopes[function.node] if isinstance(s, ast.ClassDef)]
    frame: Any = ast.parse("def outer(ours):\n class _: pass")
    frame.body[0].args.args[0].arg = _OURS
    holder = frame.body[0].body[0]
    holder.name, holder.body = (classes or ["_"])[-1], [definition]
    frame.body[0].body.insert(0, ast.Global([holder.name]))
    code = compile(ast.fix_missing_locations(frame), module.filename, "exec")
    code = _code_named(code, ["outer", holder.name, definition.name])
    code = code.replace(co_qualname=original.__qualname__)
    closure = (CellType(rewriter.objects),) if code.co_freevars else None
    twin = FunctionType(code, original.__globals__, None, original.__defaults__, closure)
    twin.__kwdefaults__ = original.__kwdefaults__
    return update_wrapper(twin, original)
