"""The attributes that an `__init__` is sure to give its instance first, and their order."""

import ast

from fixtrig_compiler.analysis.group import Group
from fixtrig_compiler.analysis.scopes import body_of, is_bare_super, parameters, plain_name


def first_attributes(init: ast.FunctionDef, group: Group) -> list[str]:
    """The attributes that an `__init__` stores before anything else can see its instance."""
    return _Reader(group).read(init)


def _targets(statement: ast.stmt) -> list[ast.expr]:
    """All that a statement assigns to each time that it runs, from left to right."""
    match statement:
        case ast.Assign(targets):
            return [item for target in targets for item in _flattened(target)]
        case ast.AnnAssign(target, _, ast.expr()):
            return [target]
    return []


def _flattened(target: ast.expr) -> list[ast.expr]:
    if isinstance(target, ast.Tuple | ast.List):
        return [item for part in target.elts for item in _flattened(part)]
    return [target]


def _is_call_of_super_init(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(owner, "__init__"))):
            return is_bare_super(owner)
    return False


class _Reader:
    """Goes through an `__init__`, and into that of a base, until the instance may escape."""

    def __init__(self, group: Group) -> None:
        self._group = group
        self._names: list[str] = []
        self._seen: set[ast.FunctionDef] = set()

    def read(self, init: ast.FunctionDef) -> list[str]:
        """The names."""
        self._reads_to_the_end(init)
        return self._names

    def _reads_to_the_end(self, init: ast.FunctionDef | None) -> bool:
        if init is None or init in self._seen or not parameters(init):
            return False
        self._seen.add(init)
        return all(self._takes(init, statement) for statement in body_of(init))

    def _takes(self, init: ast.FunctionDef, statement: ast.stmt) -> bool:
        """Add a statement's new attributes, unless it may do more. Return whether to go on."""
        instance = parameters(init)[0].arg
        is_super_call = _is_call_of_super_init(statement)
        stores = [
            target
            for target in _targets(statement)
            if isinstance(target, ast.Attribute) and plain_name(target.value) == instance
            if target.attr not in self._group.property_names and not target.attr.startswith("__")
        ]
        nodes = list(ast.walk(statement))
        harmless = {
            node.value
            for node in nodes
            if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Del)
            if node in stores or node.attr in self._names
        }
        lets_it_escape = any(plain_name(n) == instance and n not in harmless for n in nodes)
        super_calls = sum(1 for node in nodes if is_bare_super(node))
        may_return = any(isinstance(node, ast.Return) for node in nodes)
        if lets_it_escape or may_return or super_calls > int(is_super_call):
            return False
        if is_super_call:
            class_ = self._group.class_of(init)
            base = class_ and self._group.base(class_)
            return self._reads_to_the_end(self._group.inherited(base, "__init__"))
        for store in stores:
            if store.attr not in self._names:
                self._names.append(store.attr)
        return True
