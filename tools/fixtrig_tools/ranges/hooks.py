"""Putting a call of on_board/floats.py wherever a script stores a value.

Nothing is evaluated twice, or out of its order: a property or a `__setitem__` may have an effect.
So a store to an attribute or an item is taken apart, through temporaries.
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from fixtrig_tools.ranges import expressions
from fixtrig_tools.ranges.records import SITE_SHIFT
from fixtrig_tools.ranges.scopes import Scope, parameters, without_items
from fixtrig_tools.running import rewriting
from fixtrig_tools.running.rewriting import OURS, Definition, Rewritten, hook

_ANY_PLACE = -1  # as an index: the item has no slot of its own


@dataclass(frozen=True)
class Site:
    """A place that stores to a quantity, or if it `is_step` adds to one.

    If it `needs_owner`, `name` is only an attribute's, and the board will tell the class.
    A setting is stored by `__init__`, and so may differ between instances and yet be constant.
    """

    name: str
    file: str
    line: int
    is_attribute: bool = False
    needs_owner: bool = False
    is_step: bool = False
    is_parameter: bool = False
    is_setting: bool = False
    is_difference: bool = False


class Sites:
    """Those of a whole program, by their keys. `lasting` has those of globals and attributes."""

    def __init__(self) -> None:
        self.by_key: dict[int, Site] = {}
        self.lasting: list[int] = []

    def add(self, site: Site) -> int:
        """Give a site its key."""
        key = len(self.by_key) << SITE_SHIFT
        self.by_key[key] = site
        return key


def _assign(target: ast.expr, value: ast.expr) -> ast.stmt:
    return ast.Assign([target], value)


def _leaves(target: ast.expr) -> Iterator[ast.expr]:
    """What a target such as `a, (b.x, *c)` stores to, in order."""
    if isinstance(target, ast.Tuple | ast.List):
        for item in target.elts:
            yield from _leaves(item)
    else:
        yield from _leaves(target.value) if isinstance(target, ast.Starred) else [target]


def _pairs(target: ast.expr, value: ast.expr) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Each target that plainly has an expression of its own, with that expression."""
    if not isinstance(target, ast.Tuple | ast.List):
        yield target, value
    elif isinstance(value, ast.Tuple) and len(value.elts) == len(target.elts):
        for pair in zip(target.elts, value.elts, strict=True):
            yield from _pairs(*pair)


def _has_slice(node: ast.expr) -> bool:
    return any(isinstance(part, ast.Slice) for part in ast.walk(node))


def _plain_index(node: ast.expr) -> ast.expr | int:
    """An index, if to read it again has no effect."""
    return node if isinstance(node, ast.Name | ast.Constant) else _ANY_PLACE


class _Replacer(ast.NodeTransformer):
    def __init__(self, replacements: dict[ast.expr, ast.expr]) -> None:
        self._replacements = replacements

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.expr) and node in self._replacements:
            return self._replacements[node]
        return self.generic_visit(node)


class _Hooks(ast.NodeTransformer):
    """Rewrites the body of one scope."""

    def __init__(self, sites: Sites, file: str, scope: Scope) -> None:
        self._sites, self._file, self._scope = sites, file, scope
        self._differences: set[str] = set()
        self._numbers = count()  # of temporaries, within a statement

    def visit(self, node: ast.AST) -> ast.AST | list[ast.stmt]:
        if not isinstance(node, ast.stmt):
            return super().visit(node)  # type: ignore[no-any-return]
        self._numbers = count()
        result = super().visit(node)
        return (
            [ast.copy_location(each, node) for each in result]
            if isinstance(result, list)
            else node
        )

    def _temporary(self) -> ast.Name:
        return ast.Name(f"{OURS}{next(self._numbers)}", ast.Load())

    # Calls of the recorder

    def _key(self, target: ast.expr, **kinds: bool) -> ast.expr | None:
        """The key of a new site for a target. Another object's must be in a variable."""
        base, scope = without_items(target), self._scope
        is_setting = isinstance(scope.node, Definition) and scope.node.name == "__init__"
        kinds |= {"is_setting": is_setting, "is_attribute": isinstance(base, ast.Attribute)}
        if isinstance(base, ast.Name) and base.id in scope.integers:
            return None
        if name := scope.quantity(base):
            return ast.Constant(self._sites.add(Site(name, self._file, base.lineno, **kinds)))
        if isinstance(base, ast.Attribute) and isinstance(base.value, ast.Name):
            site = Site(base.attr, self._file, base.lineno, needs_owner=True, **kinds)
            return hook("key_for", base.value, self._sites.add(site))
        return None

    def _noting(self, target: ast.expr, value: ast.expr, **kinds: bool) -> ast.expr:
        """An expression that gives a `value`, and notes it for a target."""
        key = self._key(target, **kinds)
        if key is None:
            return value
        if isinstance(target, ast.Subscript):
            outer = target.value
            row = _plain_index(outer.slice) if isinstance(outer, ast.Subscript) else None
            return hook("note_item", value, key, row, _plain_index(target.slice))
        return hook("note", value, key)

    def _note(self, target: ast.expr, value: ast.expr, **kinds: bool) -> list[ast.stmt]:
        """Statements that note the `value` which a target has been given."""
        call = self._noting(target, value, **kinds)
        if not isinstance(call, ast.Call):
            return []
        home = self._scope.home(target.id) if isinstance(target, ast.Name) else None
        is_lasting = not isinstance(target, ast.Subscript) and not (home and home.is_function)
        match call.args:
            case [_, ast.Constant(int(key))] if is_lasting:
                self._sites.lasting.append(key)
        return [ast.Expr(call)]

    def _note_names(self, target: ast.expr) -> list[ast.stmt]:
        names = (leaf for leaf in _leaves(target) if isinstance(leaf, ast.Name))
        return [statement for name in names for statement in self._note(name, name)]

    # Stores

    def _pin_owner(self, target: ast.expr) -> list[ast.stmt]:
        """Change `a.b.x[i]` to `t.x[i]`, and return `t = a.b`."""
        base = without_items(target)
        if not isinstance(base, ast.Attribute) or isinstance(base.value, ast.Name):
            return []
        owner, base.value = base.value, self._temporary()
        return [_assign(base.value, owner)]

    def _is_difference(self, target: ast.expr, value: ast.expr, is_accumulator: bool) -> bool:
        is_difference = not is_accumulator and expressions.is_difference(value, self._differences)
        if is_difference and isinstance(target, ast.Name):
            self._differences.add(target.id)
        return is_difference

    def _with_steps(
        self, targets: list[ast.expr], value: ast.expr
    ) -> tuple[ast.expr, set[ast.expr]]:
        """A value that notes what it adds to its targets, and those that get a difference."""
        noted, differences = {}, set()
        for target, own in (pair for each in targets for pair in _pairs(each, value)):
            steps = list(expressions.steps(target, own))
            if self._is_difference(target, own, bool(steps)):
                differences.add(target)
            for step in steps:
                if not isinstance(step, ast.List | ast.ListComp | ast.Tuple):
                    noted[step] = self._noting(target, step, is_step=True)
        result = _Replacer(noted).visit(value)
        assert isinstance(result, ast.expr)
        return result, differences

    def _assignment(
        self, node: ast.Assign | ast.AnnAssign, targets: list[ast.expr]
    ) -> list[ast.stmt]:
        """An assignment to names is followed by a note of each. Any other is taken apart first:

        `a.b.x, y = f()` becomes `t0, t1 = f(); t2 = a.b; t2.x = t0; note(t0); y = t1; note(t1)`.
        """
        if node.value is None or not expressions.may_widen_range(node.value):
            return [node]
        self.generic_visit(node)
        node.value, differences = self._with_steps(targets, node.value)
        leaves = [leaf for target in targets for leaf in _leaves(target)]
        statements: list[ast.stmt] = [node]
        values: dict[ast.expr, ast.expr] = {leaf: leaf for leaf in leaves}
        is_taken_apart = not all(isinstance(leaf, ast.Name) for leaf in leaves)
        if is_taken_apart:
            values = {leaf: self._temporary() for leaf in leaves}
            statements = [ast.Assign([_Replacer(values).visit(t) for t in targets], node.value)]  # type: ignore[misc]
        for leaf, value in values.items():
            if is_taken_apart:
                statements += [*self._pin_owner(leaf), _assign(leaf, value)]
            statements += self._note(leaf, value, is_difference=leaf in differences)
        return statements

    def visit_Assign(self, node: ast.Assign) -> list[ast.stmt]:
        return self._assignment(node, node.targets)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> list[ast.stmt]:
        return self._assignment(node, [node.target])

    def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.stmt]:
        target = node.target
        base = without_items(target)
        is_promised = isinstance(base, ast.Name) and base.id in self._scope.integers
        result = ast.BinOp(target, node.op, node.value)
        if is_promised or _has_slice(target) or not expressions.may_hold_float(result):
            return [node]
        self.generic_visit(node)
        before = self._pin_owner(target)
        place = target  # the same, but with nothing in it that may not be evaluated twice
        if isinstance(target, ast.Subscript):
            container, index = self._temporary(), self._temporary()
            before += [_assign(container, target.value), _assign(index, target.slice)]
            place, target.slice = ast.Subscript(container, index, ast.Store()), index
        if expressions.is_sum(node) and not isinstance(node.value, ast.List | ast.ListComp):
            node.value = self._noting(target, node.value, is_step=True)
        if isinstance(target, ast.Name):
            return [node, *self._note(target, target)]
        node.target = value = self._temporary()
        return [
            *before,
            _assign(value, place),
            node,
            _assign(place, value),
            *self._note(target, value),
        ]

    def visit_NamedExpr(self, node: ast.NamedExpr) -> ast.AST:
        self.generic_visit(node)
        node.value = self._noting(node.target, node.value)
        return node

    def visit_For(self, node: ast.For) -> ast.AST:
        self.generic_visit(node)
        if expressions.may_hold_float(node.iter):
            node.body[:0] = self._note_names(node.target)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Attribute(items, "append"), [item]) if not isinstance(
                item, ast.Starred
            ):
                last = ast.Subscript(without_items(items), ast.Constant(_ANY_PLACE), ast.Store())
                if expressions.may_hold_float(item):
                    node.args = [self._noting(last, item)]
        return node

    # Scopes

    def _unchanged(self, node: ast.AST) -> ast.AST:
        return node

    visit_Lambda = visit_JoinedStr = _unchanged

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        _Hooks(self._sites, self._file, self._scope.inner(node)).generic_visit(node)
        return node

    def visit_FunctionDef(self, node: Definition) -> ast.AST:
        if rewriting.is_plain_python(node):
            _Hooks(self._sites, self._file, self._scope.inner(node))._rewrite_function(node)
        return node

    visit_AsyncFunctionDef = visit_FunctionDef

    def _rewrite_function(self, node: Definition) -> None:
        notes = []
        for parameter in parameters(node):
            name = ast.Name(parameter.arg, ast.Load(), lineno=parameter.lineno)
            if parameter.arg not in ("self", "cls"):
                notes += self._note(name, name, is_parameter=True)
        start = rewriting.body_start(node)
        body = ast.Module(node.body[start:], [])
        self.generic_visit(body)
        node.body[start:] = [*notes, *body.body]


def with_hooks(tree: ast.Module, file: str, sites: Sites) -> Rewritten:
    """A file with hooks, whose sites are added to `sites`."""
    _Hooks(sites, file, Scope(tree)).generic_visit(tree)
    return rewriting.finished(tree, "floats", ("note", "note_item", "key_for"))
