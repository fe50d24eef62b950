"""Which functions may be entered again while they run, and which a loop may call.

The call graph goes by names. A wrong guess only leaves a recursion deaf to Ctrl-C until it ends.
"""

import ast
from collections.abc import Iterable, Iterator

from fixtrig_compiler.analysis.function import Function
from fixtrig_compiler.analysis.group import Group
from fixtrig_compiler.analysis.loops import builtin_calls

_BRANCHES = (ast.If, ast.IfExp, ast.BoolOp, ast.For, ast.While, ast.comprehension)
# These call back only through a special method or a function that they are given.
_PLAIN_MODULES = ("builtins", "math", "fixtrig")
_PLAIN_METHODS = {*dir(list), *dir(dict), *dir(str), *dir(bytearray), *dir(int)}


def _is_called_implicitly(function: Function) -> bool:
    """Whether an operator or an attribute may run a function, with no call in the source."""
    node = function.node
    is_special_method = node.name.startswith("__") and node.name != "__init__"
    return is_special_method or bool(function.names.other_decorators(node))  # such as `@property`


def _values_in(tree: ast.Module) -> set[str]:
    """The names that a file uses without calling them, as in `property(width)`, and never sets."""
    nodes = list(ast.walk(tree))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    read, assigned = set(), set()
    for node in nodes:
        match node:
            case ast.Name(name, ast.Load()) | ast.Attribute(_, name, ast.Load()):
                if node not in called:
                    read.add(name)
            case ast.Name(name) | ast.Attribute(_, name) | ast.arg(name):
                assigned.add(name)
    return read - assigned


def _reached(
    start: Function, callees: dict[Function, set[Function | None]]
) -> set[Function | None]:
    """All that a function calls, and all that those call in turn."""
    reached = set(callees[start])
    waiting = list(reached)
    while waiting:
        if callee := waiting.pop():
            waiting += callees[callee] - reached
            reached |= callees[callee]
    return reached


class CallGraph:
    """What each built function of a `group` may call.

    `called_by_loops` also has each function whose callers we cannot see, as of an operator.
    """

    def __init__(self, group: Group) -> None:
        self._group = group
        self._callees = {each: set(self._find(each, each.nodes)) for each in group.functions}
        used_as_values = {name for each in group.modules for name in _values_in(each.tree)}
        self._reached_implicitly: set[Function | None] = set()
        for function in group.functions:
            if _is_called_implicitly(function) or function.node.name in used_as_values:
                self._reached_implicitly |= {function, *_reached(function, self._callees)}
        self.called_by_loops = set(self._reached_implicitly)
        for function in group.functions:
            for callee in filter(None, self._find(function, function.nodes_in_loops)):
                self.called_by_loops |= {callee, *_reached(callee, self._callees)}

    def may_recurse(self, function: Function) -> bool:
        """Whether a function has a way back into itself, and a branch to stop by.

        One with no branch does not count, since its bytecode would have no safepoint either. Nor
        does a generator, whose call only starts it.
        """
        has_branch = any(isinstance(node, _BRANCHES) for node in function.nodes)
        if function.is_generator or not has_branch:
            return False
        reached = _reached(function, self._callees)
        if None in reached or function in reached:
            return True
        # An operator or an attribute in it may lead to a function that is called implicitly.
        return function in self._reached_implicitly

    def _find(self, function: Function, nodes: Iterable[ast.AST]) -> Iterator[Function | None]:
        """What some nodes of a function call. None stands for code that may call anything."""
        sources = function.loop_sources.values()
        inline = {call for source in sources for call in builtin_calls(source)}
        for call in nodes:
            if isinstance(call, ast.Call) and call not in inline:
                yield from map(self._group.built, self._definitions(function, call.func))

    def _definitions(self, function: Function, callee: ast.expr) -> list[ast.FunctionDef | None]:
        group = self._group
        definition = group.definition(function, callee)
        if isinstance(definition, ast.FunctionDef):
            return [definition]
        if function.path(callee).partition(".")[0] in _PLAIN_MODULES:
            return []
        if class_ := group.class_named(callee):
            return [group.inherited(class_, "__init__")]
        if isinstance(callee, ast.Attribute):
            if callee.attr in group.methods:
                return [*group.methods[callee.attr]]
            if callee.attr in _PLAIN_METHODS:
                return []
        return [None]
