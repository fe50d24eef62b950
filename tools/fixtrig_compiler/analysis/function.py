"""The analysis of one function: what it declares, and what `flow` infers about it."""

import ast

from fixtrig_compiler.analysis import hints, kinds, low_bits
from fixtrig_compiler.analysis.constants import Constants, Meaning
from fixtrig_compiler.analysis.kinds import Kind, State
from fixtrig_compiler.analysis.loops import Source
from fixtrig_compiler.analysis.low_bits import Demand, Demands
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
_INTEGER_ANNOTATIONS = {"builtins.int": Kind.INT, "fixtrig.fast.Int64": Kind.LONG}
_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


class Function:
    """Everything that is known about one `@fast` function.

    `node` is its definition, `names` has the globals of its file, and `enclosing` has the locals
    of any functions around it.
    """

    def __init__(self, node: ast.FunctionDef, names: Names, enclosing: set[str]) -> None:
        self.node = node
        self.names = names
        self.local_names = set(bound_names(node))
        shadowed = self.local_names | enclosing
        self.constants = Constants(lambda part: names.meaning(part, shadowed))
        self.hints = hints.Hints(list(own_nodes(node)), names.hints)
        self.refusals: dict[ast.AST, Refusal] = {}
        self.buffers: dict[str, BufferType] = {}  # the locals that are annotated as buffers
        self._wide_locals: set[str] = set()  # the locals that hold 64 bits
        self._read_declarations()

        # `flow.infer` fills in the rest.
        self.kinds: dict[ast.AST, Kind] = {}  # of each expression and augmented assignment
        self.head_states: dict[ast.AST, State] = {}  # at the start of each loop's iterations
        self.end_states: dict[ast.AST, State] = {}  # just after each `if` and each loop
        self.object_operators: set[ast.AST] = set()  # the operators that are not arithmetic
        self.expanded_calls: dict[ast.AST, str] = {}  # the callee's path, if it is expanded inline
        self.loop_sources: dict[ast.AST, Source] = {}  # what each `for` goes through
        self.comprehension_loops: dict[ast.AST, ast.stmt] = {}  # each comprehension, as loops
        self.written_buffers: set[str] = set()  # the buffers that must be writable
        self.maybe_unset: set[str] = set()  # loop variables that are read where they may be unset

    def _read_declarations(self) -> None:
        """Find the buffers and the 64-bit locals, from annotations and from large constants."""
        for parameter, default in zip(parameters(self.node), defaults(self.node), strict=True):
            if default and self._has_wide_constant(default):
                self._wide_locals.add(parameter.arg)
        for node in ast.walk(self.node):
            match node:
                case ast.arg(name, annotation) | ast.AnnAssign(ast.Name(name), annotation):
                    self._declare(node, name, self.names.annotation(annotation))
            match node:
                case ast.Assign(targets, value):
                    for target in targets:
                        self._note_wide_assignment(target, value)
                case ast.AugAssign(target, _, value) | ast.AnnAssign(
                    target, _, ast.expr() as value
                ):
                    self._note_wide_assignment(target, value)

    def _declare(self, node: ast.AST, name: str, path: str) -> None:
        """Record that `node` annotates a name with the type that has this dotted path."""
        if name not in self.local_names:
            return
        if hint := hints.annotated(path):
            self.hints.declare(name, hint)
        elif _INTEGER_ANNOTATIONS.get(path) == Kind.LONG:
            self._wide_locals.add(name)
        elif path in BUFFER_TYPES:
            first_type = self.buffers.setdefault(name, BUFFER_TYPES[path])
            if first_type != BUFFER_TYPES[path]:
                what = f"two kinds of buffer in {name}"
                self.refusals[node] = Refusal(node, what, "give each its own name")

    def _note_wide_assignment(self, target: ast.expr, value: ast.expr) -> None:
        """A local holds 64 bits if any value that it is assigned has a constant past 32."""
        if pairs := paired(target, value):
            for item, part in pairs:
                self._note_wide_assignment(item, part)
        elif self._has_wide_constant(value):
            self._wide_locals.update(stored_names(target))

    def _has_wide_constant(self, node: ast.AST) -> bool:
        value = self.constants.integer(node)
        if value is not None:
            return not INT32.holds(value)
        if isinstance(node, ast.Name):
            return node.id in self.names.wide_globals and node.id not in self.local_names
        return any(map(self._has_wide_constant, ast.iter_child_nodes(node)))

    def meaning(self, node: ast.expr) -> Meaning:
        """What a name or a dotted name stands for within this function."""
        return self.names.meaning(node, self.local_names)

    def path(self, node: ast.expr) -> str:
        """The dotted path that an expression stands for, such as "builtins.len", or else ""."""
        meaning = self.meaning(node)
        return meaning if isinstance(meaning, str) else ""

    def declared_kind(self, name: str | None, annotation: ast.expr | None) -> Kind | None:
        """The kind of integer that an annotation converts a value to, or None if it does not.

        `name` is the annotated name, or None for an attribute or an item.
        """
        kind = _INTEGER_ANNOTATIONS.get(self.names.annotation(annotation))
        if kind is not None and name in self._wide_locals:
            return Kind.LONG
        return kind

    def stored_kind(self, name: str, kind: Kind) -> Kind:
        """The kind that the local `name` has once it is assigned a value of this kind."""
        if name in self.buffers:
            return Kind.OBJECT
        if Kind.COMPUTED not in kind:
            return kind
        others = kind & ~Kind.COMPUTED
        if name not in self._wide_locals and others in (Kind.NOTHING, Kind.INT):
            return Kind.INT
        return others | Kind.LONG

    def buffer_named(self, node: ast.expr) -> str | None:
        """The name of the buffer that this expression is, if it is one."""
        if isinstance(node, ast.Name) and node.id in self.buffers:
            return node.id
        return None

    def buffer_indexed(self, node: ast.expr) -> str | None:
        """The name of the buffer of which this expression is one item, if it is."""
        if isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Slice | ast.Tuple):
            return self.buffer_named(node.value)
        return None

    def is_arithmetic(self, node: ast.AST) -> bool:
        """Whether a node is an operator on integers that is not folded to a constant."""
        if not isinstance(node, Operator) or isinstance(node.op, ast.Not):
            return False
        return node not in self.object_operators and node not in self.constants

    def demands(self, node: Operator, demand: Demand) -> Demands:
        """The bits that an operator needs of its operands, to meet a demand on its result."""
        if isinstance(node, ast.UnaryOp):
            return Demands(demand, demand)
        left, right = operands(node)
        return low_bits.of_operands(node.op, left, right, demand, self.constants)

    def inputs(self, node: ast.expr, demand: Demand) -> list[ast.expr]:
        """The parts of an expression that are evaluated in full to find its demanded bits."""
        if demand is None or not isinstance(node, Operator) or not self.is_arithmetic(node):
            return [node]
        demands = self.demands(node, demand)
        found = []
        for operand, bits in zip(operands(node), (demands.left, demands.right), strict=False):
            found += self.inputs(operand, bits)
        return found

    def compares_words(self, left: ast.expr, op: ast.cmpop, right: ast.expr) -> bool:
        """Whether `left op right` is compiled as a comparison of machine integers.

        An int can be ordered only against an int, so one known side is enough for `<`. Any object
        may be equal to an int, so `==` needs both.
        """
        is_word = [kinds.is_word(self.kinds[side]) for side in (left, right)]
        if isinstance(op, _ORDERINGS):
            return any(is_word)
        return all(is_word) and isinstance(op, ast.Eq | ast.NotEq)


def operands(node: Operator) -> list[ast.expr]:
    """The operands of an operator, from left to right."""
    match node:
        case ast.UnaryOp():
            return [node.operand]
        case ast.BinOp():
            return [node.left, node.right]
        case ast.AugAssign():
            return [node.target, node.value]


def paired(target: ast.expr, value: ast.expr) -> list[tuple[ast.expr, ast.expr]]:
    """Each target with its own expression, in an assignment such as `a, b = b, a`.

    The list is empty unless both sides are written out, with the same number of items.
    """
    if not isinstance(target, ast.Tuple | ast.List) or not isinstance(value, ast.Tuple | ast.List):
        return []
    if len(target.elts) != len(value.elts):
        return []
    return list(zip(target.elts, value.elts, strict=True))
