"""Rewriting a `@fast` function for CPython, with a call of `operations` to check each promise."""

import ast
from copy import copy
from functools import update_wrapper
from itertools import pairwise
from types import CellType, CodeType, FunctionType
from typing import Any

from fixtrig_compiler.analysis.function import Function
from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.analysis.scopes import all_parameters, elif_chain, parameters, stored_names
from fixtrig_compiler.checks import operations

# Names that no source can hold: the closure that has our objects, and a value on its way.
_OURS, _UNCHECKED = "<fast>", "<unchecked>"


def has_promises(function: Function) -> bool:
    """Whether a function has anything to check."""
    annotated = (node for node in function.nodes if isinstance(node, ast.AnnAssign))
    return bool(function.buffers or function.promises) or any(map(function.promised, annotated))


def _load(name: str) -> ast.expr:
    return ast.Name(name, ast.Load())


class _Rewriter:
    """Makes new nodes, since the analysis, which others share, is keyed by the old ones."""

    def __init__(self, function: Function) -> None:
        self._function = function
        self._built = set(function.nodes)
        self._stand_ins = 0
        self.objects: list[object] = []

    def _object(self, value: object) -> ast.expr:
        self.objects.append(value)
        return ast.Subscript(_load(_OURS), ast.Constant(len(self.objects) - 1), ast.Load())

    def _check(self, check: object, line: int, value: ast.expr, *details: object) -> ast.expr:
        place = operations.Location(self._function.node.name, line)
        arguments = [self._object(place), value, *map(self._object, details)]
        return ast.Call(self._object(check), arguments, [])

    def _is_promised(self, name: str | None) -> bool:
        return name in self._function.promises or name in self._function.buffers

    def _checked(self, name: str, line: int, value: ast.expr) -> ast.expr:
        """A value for a local that has a promise."""
        function = self._function
        if name in function.promises:
            return self._check(operations.integer, line, value, function.promises[name])
        is_written = name in function.written_buffers
        return self._check(operations.buffer, line, value, function.buffers[name], is_written)

    def _store(self, name: str, line: int, value: ast.expr) -> ast.stmt:
        statement = ast.Assign([ast.Name(name, ast.Store())], self._checked(name, line, value))
        statement.lineno = statement.end_lineno = line
        return statement

    def _has_promise(self, target: ast.expr | None) -> bool:
        return target is not None and any(map(self._is_promised, stored_names(target)))

    def _target(self, target: ast.expr, later: list[ast.stmt]) -> Any:
        """A target, or a stand-in for one that has a promise. `later` gets the real stores."""
        if not self._has_promise(target):
            return self.visit(target)
        return self._stand_in(target, later)

    def _stand_in(self, target: ast.expr, later: list[ast.stmt]) -> ast.expr:
        if isinstance(target, ast.Starred):
            return ast.Starred(self._stand_in(target.value, later), ast.Store())
        if isinstance(target, ast.Tuple | ast.List):
            return ast.Tuple([self._stand_in(item, later) for item in target.elts], ast.Store())
        self._stand_ins += 1
        name = f"{_UNCHECKED}{self._stand_ins}"
        if isinstance(target, ast.Name) and self._is_promised(target.id):
            later.append(self._store(target.id, target.lineno, _load(name)))
        else:
            later.append(ast.copy_location(ast.Assign([self.visit(target)], _load(name)), target))
        later.append(ast.Delete([ast.Name(name, ast.Del())]))
        return ast.Name(name, ast.Store())

    def visit(self, node: Any) -> Any:
        if isinstance(node, list):
            visited = map(self.visit, node)
            return [new for some in visited for new in (some if type(some) is list else [some])]
        if not isinstance(node, ast.AST) or node not in self._built:
            return node
        new = self._rewritten(node)
        for part in new if isinstance(new, list) else [new]:
            if not hasattr(part, "lineno"):
                ast.copy_location(part, node)
        return new

    def _rewritten(self, node: ast.AST) -> Any:
        later: list[ast.stmt] = []
        match node:
            case ast.If():
                return self._if(node)
            case ast.Assign(targets, value) if any(map(self._has_promise, targets)):
                new_targets = [self._stand_in(target, later) for target in targets]
                return [ast.Assign(new_targets, self.visit(value)), *later]
            case ast.AnnAssign(target, _, ast.expr() as value):
                new_value = self.visit(value)
                if limits := self._function.promised(node):
                    new_value = self._check(operations.integer, node.lineno, new_value, limits)
                return [ast.Assign([self._target(target, later)], new_value), *later]
            case ast.AugAssign(ast.Name(name) as target, op, value) if self._is_promised(name):
                stand_in = self._target(target, later)
                update = ast.AugAssign(stand_in, op, self.visit(value))
                return [ast.Assign([stand_in], _load(name)), update, *later]
            case ast.NamedExpr(ast.Name(name) as target, value) if self._is_promised(name):
                return ast.NamedExpr(target, self._checked(name, node.lineno, self.visit(value)))
            case ast.For(target, iterable, body, orelse):
                new_target = self._target(target, later)
                return ast.For(
                    new_target, self.visit(iterable), later + self.visit(body), self.visit(orelse)
                )
            case ast.With(items, body):
                new_body = self.visit(body)
                for item in reversed(items):  # nested, so that each is checked before the next
                    later = []
                    bound = item.optional_vars and self._target(item.optional_vars, later)
                    new_item = ast.withitem(self.visit(item.context_expr), bound)
                    new_body = [ast.copy_location(ast.With([new_item], later + new_body), node)]
                return new_body
        new: Any = copy(node)
        for field, value in ast.iter_fields(node):
            setattr(new, field, self.visit(value))
        is_access = isinstance(node, ast.Subscript) and not isinstance(node.ctx, ast.Del)
        if is_access and (buffer := self._function.buffer_indexed(new)):
            kind = self._function.buffers[buffer]
            new.value = self._check(operations.Items, new.lineno, new.value, kind)
        return new

    def _if(self, node: ast.If) -> ast.If:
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

    def definition(self) -> ast.FunctionDef:
        """The whole function, with no decorators, annotations or defaults."""
        node = self._function.node
        names = [parameter.arg for parameter in parameters(node)]
        entry = [self._store(n, node.lineno, _load(n)) for n in names if self._is_promised(n)]
        bare = {parameter: ast.arg(parameter.arg) for parameter in all_parameters(node)}
        given = node.args
        new = copy(node)
        new.args = ast.arguments(
            posonlyargs=[bare[each] for each in given.posonlyargs],
            args=[bare[each] for each in given.args],
            vararg=given.vararg and bare[given.vararg],
            kwonlyargs=[bare[each] for each in given.kwonlyargs],
            kw_defaults=[None for _ in given.kwonlyargs],
            kwarg=given.kwarg and bare[given.kwarg],
            defaults=[],
        )
        new.body, new.decorator_list, new.returns = entry + self.visit(node.body), [], None
        return new


def _code_named(code: CodeType, path: list[str]) -> CodeType:
    for name in path:
        code = next(c for c in code.co_consts if isinstance(c, CodeType) and c.co_name == name)
    return code


def with_checks(original: FunctionType, module: Module, function: Function) -> FunctionType:
    """A twin of a function that raises where its built form would, for a broken promise."""
    rewriter = _Rewriter(function)
    definition = rewriter.definition()
    cells = dict(zip(original.__code__.co_freevars, original.__closure__ or (), strict=True))
    cells[_OURS] = CellType(rewriter.objects)
    # An outer function has those variables. The class makes Python mangle `__private` names.
    frame: Any = ast.parse("def outer():\n class _: pass")
    outer = frame.body[0]
    outer.args.args = [ast.arg(name) for name in cells]
    holder = outer.body[0]
    holder.name, holder.body = module.classes.get(function, "_"), [definition]
    if holder.name not in cells:
        outer.body.insert(0, ast.Global([holder.name]))
    code = compile(ast.fix_missing_locations(frame), module.filename, "exec")
    code = _code_named(code, ["outer", holder.name, definition.name])
    code = code.replace(co_qualname=original.__qualname__)
    closure = tuple(cells[name] for name in code.co_freevars)
    twin = FunctionType(code, original.__globals__, None, original.__defaults__, closure)
    twin.__kwdefaults__ = original.__kwdefaults__
    update_wrapper(twin, original)
    return twin
