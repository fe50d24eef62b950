"""What one function declares, and the facts that `flow` finds in it."""

import ast

from fixtrig_compiler.analysis import hints, kinds
from fixtrig_compiler.analysis.constants import Constants
from fixtrig_compiler.analysis.loops import Source
from fixtrig_compiler.analysis.low_bits import Demand, Demands, of_operands
from fixtrig_compiler.analysis.names import Names
from fixtrig_compiler.analysis.scopes import (
    bound_names,
    defaults,
    own_nodes,
    parameters,
    stored_names,
)
from fixtrig_compiler.buffers import BUFFER_TYPES, BufferType
from fixtrig_compiler.errors import Refusal
from fixtrig_compiler.ranges import INT32

Operator = ast.BinOp | ast.UnaryOp | ast.AugAssign
_INTEGERS = {"builtins.int": kinds.INT, "fixtrig.fast.Int64": kinds.LONG}
_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


class Function:
    """A `@fast` function.

    A state packs the kind of every local into one int, so that two paths meet by `|`, and 0 is a
    place that no path reaches.
    """

    def __init__(self, node: ast.FunctionDef, names: Names, enclosing: set[str]) -> None:
        self.node, self.names = node, names
        self.places = {name: kinds.BITS * (at + 1) for at, name in enumerate(bound_names(node))}
        shadowed = {*self.places, *enclosing}
        self.constants = Constants(lambda part: names.meaning(part, shadowed))
        self.refusals: dict[ast.AST, Refusal] = {}
        self.buffers: dict[str, BufferType] = {}
        self.hints = hints.Hints(list(own_nodes(node)), names.hints)
        self.wide: set[str] = set()  # the locals that are Int64
        self._read_declarations()

        self.kinds: dict[ast.AST, int] = {}  # of each expression
        self.states: dict[tuple[ast.AST, str], int] = {}  # where paths meet, as at an `if`'s "end"
        self.on_objects: set[ast.AST] = set()  # the operators that are not arithmetic
        self.expanded: dict[ast.AST, str] = {}  # the path of each call that is not made
        self.sources: dict[ast.AST, Source] = {}  # of each `for`
        self.loops: dict[ast.AST, ast.stmt] = {}  # of each comprehension
        self.stored_to: set[str] = set()  # the buffers that must be writable
        self.unlooped: set[str] = set()  # the locals that may be read though their loop never ran

    def _read_declarations(self) -> None:
        given = zip(parameters(self.node), defaults(self.node), strict=True)
        self.wide.update(p.arg for p, value in given if value and self._is_wide(value))
        for node in ast.walk(self.node):
            if isinstance(node, ast.arg | ast.AnnAssign):
                name = node.arg if isinstance(node, ast.arg) else getattr(node.target, "id", "")
                self._declare(node, name, self.names.annotation(node.annotation))
            is_assignment = isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign)
            if is_assignment and (value := getattr(node, "value", None)):
                for target in node.targets if isinstance(node, ast.Assign) else [node.target]:  # type: ignore[attr-defined]
                    self._widen(target, value)

    def _declare(self, node: ast.AST, name: str, path: str) -> None:
        if name not in self.places:
            return
        if hint := hints.annotated(path):
            self.hints.declare(name, hint)
        elif _INTEGERS.get(path) == kinds.LONG:
            self.wide.add(name)
        elif (kind := BUFFER_TYPES.get(path)) and self.buffers.setdefault(name, kind) != kind:
            what = f"two kinds of buffer in {name}"
            self.refusals[node] = Refusal(node, what, "give each its own name")

    def _widen(self, target: ast.expr, value: ast.expr) -> None:
        if pairs := paired(target, value):
            for item, part in pairs:
                self._widen(item, part)
        elif self._is_wide(value):
            self.wide.update(stored_names(target))

    def _is_wide(self, node: ast.AST) -> bool:
        """Whether an expression has a constant past 32 bits."""
        if (value := self.constants.integer(node)) is not None:
            return not INT32.holds(value)
        if isinstance(node, ast.Name):
            return node.id in self.names.wide and node.id not in self.places
        return any(map(self._is_wide, ast.iter_child_nodes(node)))

    def path(self, node: ast.expr) -> str:
        """The dotted path that an expression stands for, or ""."""
        meaning = self.names.meaning(node, self.places)
        return meaning if isinstance(meaning, str) else ""

    def kind_in(self, state: int, name: str) -> int:
        """The kind of a local in a state."""
        return (state >> self.places[name]) & ((1 << kinds.BITS) - 1)

    def declared(self, name: str, annotation: ast.expr | None) -> int:
        """The kind of integer that an annotation makes of a value, or 0."""
        kind = _INTEGERS.get(self.names.annotation(annotation), 0)
        return kinds.LONG if kind and name in self.wide else kind

    def held(self, name: str, kind: int) -> int:
        """The kind that a local has once it is assigned a value of this kind."""
        if name in self.buffers:
            return kinds.OBJECT
        if not kind & kinds.COMPUTED:
            return kind
        is_narrow = name not in self.wide and not kind & ~(kinds.COMPUTED | kinds.INT)
        return kind & ~kinds.COMPUTED | (kinds.INT if is_narrow else kinds.LONG)

    def buffer_named(self, node: ast.expr) -> str | None:
        """The name of the buffer that this expression is, if it is one."""
        return node.id if isinstance(node, ast.Name) and node.id in self.buffers else None

    def buffer_indexed(self, node: ast.expr) -> str | None:
        """The name of the buffer of which this expression is one item, if it is."""
        if isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Slice | ast.Tuple):
            return self.buffer_named(node.value)
        return None

    def is_arithmetic(self, node: ast.AST) -> bool:
        """Whether this is an operator on integers, with work left for when it runs."""
        is_operator = isinstance(node, Operator)
        if not is_operator or isinstance(getattr(node, "op", None), ast.Not):
            return False
        return node not in self.on_objects and node not in self.constants

    def demands(self, node: Operator, demand: Demand) -> Demands:
        """What an operator needs of its operands, to meet a demand on its result."""
        if isinstance(node, ast.UnaryOp):
            return Demands(demand, demand)
        left, right = operands(node)
        return of_operands(node.op, left, right, demand, self.constants)

    def inputs(self, node: ast.expr, demand: Demand) -> list[ast.expr]:
        """The whole values from which the low bits of an expression are worked out."""
        if demand is None or not (isinstance(node, Operator) and self.is_arithmetic(node)):
            return [node]
        pairs = zip(operands(node), self.demands(node, demand)[:2], strict=False)
        return [found for pair in pairs for found in self.inputs(*pair)]

    def compares_words(self, left: ast.expr, op: ast.cmpop, right: ast.expr) -> bool:
        """An int is ordered only against an int, but anything may be equal to it."""
        words = [kinds.is_word(self.kinds[side]) for side in (left, right)]
        if isinstance(op, _ORDERINGS):
            return any(words)
        return all(words) and isinstance(op, ast.Eq | ast.NotEq)


def operands(node: Operator) -> list[ast.expr]:
    """Those of an operator, in order."""
    if isinstance(node, ast.UnaryOp):
        return [node.operand]
    return [node.left, node.right] if isinstance(node, ast.BinOp) else [node.target, node.value]


def paired(target: ast.expr, value: ast.expr) -> list[tuple[ast.expr, ast.expr]]:
    """Each of a tuple of targets with its expression, if the value is written out to match."""
    if isinstance(target, ast.Tuple | ast.List) and isinstance(value, ast.Tuple | ast.List):
        is_match = len(target.elts) == len(value.elts)
        return list(zip(target.elts, value.elts, strict=True)) if is_match else []
    return []
