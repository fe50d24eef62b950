"""Inferring kinds, by abstract interpretation of a function from its first line to its last."""

import ast
from collections.abc import Callable
from dataclasses import dataclass

from fixtrig_compiler.analysis import kinds, library
from fixtrig_compiler.analysis.function import Function, paired
from fixtrig_compiler.analysis.kinds import Kind, State
from fixtrig_compiler.analysis.loops import (
    Collect,
    EnumerateSource,
    PlainSource,
    RangeSource,
    ReversedSource,
    Source,
    ZipSource,
    as_loops,
    source_of,
)
from fixtrig_compiler.analysis.scopes import (
    body_of,
    bound_names,
    elif_chain,
    parameters,
    plain_name,
    stored_names,
)
from fixtrig_compiler.analysis.subset import REDUCTIONS
from fixtrig_compiler.errors import Refusal

# The kind of an assignment's right side. A list stands for a tuple that is unpacked at once.
Shape = Kind | list["Shape"]

_SEQUENCE_TYPES = [f"builtins.{name}" for name in ("str", "bytes", "bytearray", "list", "tuple")]
# The statements that `_Inference._statement` has a case for.
_STATEMENTS = (
    ast.Assign,
    ast.AnnAssign,
    ast.AugAssign,
    ast.Delete,
    ast.Expr,
    ast.Assert,
    ast.Pass,
    ast.Global,
    ast.Return,
    ast.Raise,
    ast.Break,
    ast.Continue,
    ast.If,
    ast.While,
    ast.For,
)


def infer(function: Function) -> None:
    """Infer the kinds in a function, and record the results in it."""
    _Inference(function).run()


def follows(statement: ast.stmt) -> bool:
    """Whether `infer` can follow a statement of this class."""
    return isinstance(statement, _STATEMENTS)


@dataclass
class _LoopExits:
    """The abstract states in which a loop's `break`s and `continue`s are reached."""

    breaks: State = None
    continues: State = None


class _Inference:
    """Walks one function, and keeps the abstract state at the point that it has reached."""

    def __init__(self, function: Function) -> None:
        self._function = function
        self._loop_exits: list[_LoopExits] = []  # the innermost loop's is last
        self._state: State = dict.fromkeys(bound_names(function.node), Kind.UNSET)

    def run(self) -> None:
        """Walk the whole function."""
        for parameter in parameters(self._function.node):
            declared = self._function.declared_kind(parameter.arg, parameter.annotation)
            self._set_local(parameter.arg, declared or Kind.OBJECT)
        self._block(body_of(self._function.node))

    def _local(self, name: str) -> Kind:
        return Kind.NOTHING if self._state is None else self._state[name]

    def _set_local(self, name: str, kind: Kind) -> None:
        """Give a local a new kind. A global has none, so it is ignored."""
        if self._state is not None and name in self._function.local_names:
            self._state = {**self._state, name: kind}

    # Statements

    def _block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign():
                self._assignment(node)
            case ast.AnnAssign():
                self._annotated_assignment(node)
            case ast.AugAssign():
                kind = self._operation(node, node.target, node.value)
                self._function.kinds[node] = kind
                self._assign(node.target, kind)
            case ast.Delete():
                self._delete(node.targets)
            case ast.Expr() | ast.Assert() | Collect():
                self._visit_children(node)
            case ast.Pass() | ast.Global():
                pass
            case ast.Return() | ast.Raise():
                self._visit_children(node)
                self._state = None
            case ast.Break():
                exits = self._loop_exits[-1]
                exits.breaks = kinds.join(exits.breaks, self._state)
                self._state = None
            case ast.Continue():
                exits = self._loop_exits[-1]
                exits.continues = kinds.join(exits.continues, self._state)
                self._state = None
            case ast.If():
                self._if(node)
            case ast.While():
                self._while(node)
            case ast.For():
                self._for(node)
            case _:
                raise AssertionError(f"analysis/flow.py has no case for {type(node).__name__}")

    def _assignment(self, node: ast.Assign) -> None:
        if len(node.targets) == 1:
            shape = self._shape(node.targets[0], node.value)
        else:
            shape = self._kind(node.value)
        for target in node.targets:
            self._assign(target, shape)

    def _annotated_assignment(self, node: ast.AnnAssign) -> None:
        if node.value is None:
            return
        kind = self._kind(node.value)
        declared = self._function.declared_kind(plain_name(node.target), node.annotation)
        self._assign(node.target, declared or kind)

    def _shape(self, target: ast.expr, value: ast.expr) -> Shape:
        if pairs := paired(target, value):
            return [self._shape(item, part) for item, part in pairs]
        return self._kind(value)

    def _assign(self, target: ast.expr, shape: Shape) -> None:
        match target:
            case ast.Name(name):
                kind = Kind.SEQUENCE if isinstance(shape, list) else shape
                self._set_local(name, self._function.stored_kind(name, kind))
            case ast.Tuple(items) | ast.List(items):
                if not isinstance(shape, list) or len(shape) != len(items):
                    shape = [Kind.OBJECT for _ in items]
                for item, part in zip(items, shape, strict=True):
                    self._assign(item, part)
            case _:
                self._kind(target)
                if buffer := self._function.buffer_indexed(target):
                    self._function.written_buffers.add(buffer)

    def _delete(self, targets: list[ast.expr]) -> None:
        for target in targets:
            if isinstance(target, ast.Tuple | ast.List):
                self._delete(target.elts)
                continue
            self._kind(target)
            if isinstance(target, ast.Name):
                self._set_local(target.id, Kind.UNSET)

    def _if(self, node: ast.If) -> None:
        """Follow an `if` and its `elif`s in a loop, as a long chain is too deep for recursion."""
        chain = elif_chain(node)
        arm_ends = []
        for arm in chain:
            self._kind(arm.test)
            before = self._state
            self._block(arm.body)
            arm_ends.append(self._state)
            self._state = before
        self._block(chain[-1].orelse)
        for arm, end in zip(reversed(chain), reversed(arm_ends), strict=True):
            self._state = kinds.join(self._state, end)
            self._function.end_states[arm] = self._state

    # Loops

    def _loop(self, node: ast.For | ast.While, begin: Callable[[], object], can_end: bool) -> None:
        """Follow a loop until the state at its head reaches a fixed point.

        `begin` follows the start of one iteration. `can_end` is false for a loop that only a jump
        can leave.
        """
        exits = _LoopExits()
        self._loop_exits.append(exits)
        # An inner loop resumes from its last fixed point, or nesting would take exponential time.
        head = kinds.join(self._state, self._function.head_states.get(node))
        while True:
            self._state = head
            begin()
            self._block(node.body)
            next_head = kinds.join(head, kinds.join(self._state, exits.continues))
            if next_head == head:
                break
            head = next_head
        self._function.head_states[node] = head
        self._loop_exits.pop()

        self._state = head if can_end else None
        self._block(node.orelse)
        self._state = kinds.join(self._state, exits.breaks)
        self._function.end_states[node] = self._state

    def _while(self, node: ast.While) -> None:
        is_always_true = bool(self._function.constants.integer(node.test))
        self._loop(node, lambda: self._kind(node.test), can_end=not is_always_true)

    def _for(self, node: ast.For) -> None:
        source = source_of(node.iter, self._function.path)
        self._function.loop_sources[node] = source
        shape = self._item_shape(source)
        for name in stored_names(node.target):
            if name in self._function.local_names and Kind.UNSET in self._local(name):
                others = self._local(name) & ~Kind.UNSET
                self._set_local(name, others | Kind.UNSET_BY_EMPTY_LOOP)
        self._loop(node, lambda: self._assign(node.target, shape), can_end=True)

    def _item_shape(self, source: Source) -> Shape:
        """Follow the expressions in a loop's source, and return the shape of its items."""
        match source:
            case RangeSource():
                self._visit_children(source.node)
                return Kind.INT
            case ZipSource():
                return [self._item_shape(part) for part in source.parts]
            case ReversedSource():
                return self._item_shape(source.inner)
            case EnumerateSource():
                item = self._item_shape(source.inner)
                if source.start:
                    self._kind(source.start)
                return [Kind.INT, item]
            case PlainSource():
                self._kind(source.node)
                return self._item_kind(self._function.buffer_named(source.node))

    def _item_kind(self, buffer: str | None) -> Kind:
        """The kind of an item of the buffer with this name, or with None, of any other object."""
        if buffer is None:
            return Kind.OBJECT
        return kinds.of_item(self._function.buffers[buffer])

    # Expressions

    def _kind(self, node: ast.expr) -> Kind:
        """Follow an expression, record its kind, and return that."""
        if node in self._function.constants:
            kind = kinds.of_constant(self._function.constants[node])
        else:
            kind = self._kind_at_run_time(node)
        self._function.kinds[node] = kind
        return kind

    def _kind_at_run_time(self, node: ast.expr) -> Kind:
        match node:
            case ast.Name():
                return self._name(node)
            case ast.BinOp():
                return self._operation(node, node.left, node.right)
            case ast.UnaryOp():
                self._kind(node.operand)
                return Kind.BOOL if isinstance(node.op, ast.Not) else Kind.COMPUTED
            case ast.BoolOp():
                return self._one_of(node.values)
            case ast.IfExp():
                self._kind(node.test)
                return self._one_of([node.body, node.orelse])
            case ast.Compare():
                return self._comparison(node)
            case ast.Call():
                return self._call(node)
            case ast.ListComp() | ast.GeneratorExp():
                return self._comprehension(node)
            case ast.List() | ast.Tuple() | ast.Set() | ast.JoinedStr():
                self._visit_children(node)
                return Kind.SEQUENCE
            case ast.Subscript():
                self._visit_children(node)
                if isinstance(node.slice, ast.Slice):
                    return Kind.SEQUENCE
                return self._item_kind(self._function.buffer_indexed(node))
            case _:
                self._visit_children(node)
                return Kind.OBJECT

    def _visit_children(self, node: ast.AST) -> None:
        """Follow each expression that is directly within a node."""
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.keyword):
                self._kind(child.value)
            elif isinstance(child, ast.expr):
                self._kind(child)

    def _comprehension(self, node: ast.ListComp | ast.GeneratorExp) -> Kind:
        loops = self._function.comprehension_loops.setdefault(node, as_loops(node))
        before = self._state
        self._statement(loops)
        self._state = before  # its variables end with it
        return Kind.SEQUENCE

    def _name(self, node: ast.Name) -> Kind:
        if node.id not in self._function.local_names:
            return Kind.OBJECT
        kind = self._local(node.id)
        if Kind.UNSET in kind or kind == Kind.UNSET_BY_EMPTY_LOOP:
            as_typed = node.id.partition(".")[0]  # see `scopes.separate_comprehensions`
            what = f"{as_typed} here, where it may be unset"
            advice = "give it a value first, or declare it global"
            self._function.refusals[node] = Refusal(node, what, advice)
        else:
            # An earlier iteration towards a loop's fixed point may have refused it too soon.
            self._function.refusals.pop(node, None)
        if Kind.UNSET_BY_EMPTY_LOOP in kind:
            self._function.maybe_unset.add(node.id)
        value_kind = kind & ~kinds.ANY_UNSET
        return Kind.OBJECT if value_kind == Kind.NOTHING else value_kind

    def _operation(self, node: ast.BinOp | ast.AugAssign, left: ast.expr, right: ast.expr) -> Kind:
        operands = self._kind(left) | self._kind(right)
        hints = self._function.hints
        if Kind.SEQUENCE in operands or hints.is_sequence(left) or hints.is_sequence(right):
            self._function.object_operators.add(node)
            return Kind.SEQUENCE
        is_bitwise = isinstance(node.op, ast.BitAnd | ast.BitOr | ast.BitXor)
        return Kind.BOOL if is_bitwise and operands == Kind.BOOL else Kind.COMPUTED

    def _one_of(self, nodes: list[ast.expr]) -> Kind:
        kind = Kind.NOTHING
        for node in nodes:
            kind |= self._kind(node)
        return kind

    def _comparison(self, node: ast.Compare) -> Kind:
        self._visit_children(node)
        left = node.left
        for op, right in zip(node.ops, node.comparators, strict=True):
            always_gives_bool = isinstance(op, ast.Is | ast.IsNot | ast.In | ast.NotIn)
            if not always_gives_bool and not self._function.compares_words(left, op, right):
                return Kind.OBJECT  # a method such as `__lt__` may return anything
            left = right
        return Kind.BOOL

    def _call(self, node: ast.Call) -> Kind:
        self._visit_children(node)
        path = self._function.path(node.func)
        kind = None if node.keywords else self._expanded_kind(path, node.args)
        if kind is not None:
            self._function.expanded_calls[node] = path
            return kind
        # An earlier iteration towards a loop's fixed point may have expanded it too soon.
        self._function.expanded_calls.pop(node, None)
        return Kind.SEQUENCE if path in _SEQUENCE_TYPES else Kind.OBJECT

    def _expanded_kind(self, path: str, arguments: list[ast.expr]) -> Kind | None:
        """The kind of a call that is expanded inline, or None if it must be a real call."""
        if path in REDUCTIONS and arguments and isinstance(arguments[0], ast.GeneratorExp):
            return self._reduction_kind(path, arguments[0], arguments[1:])
        if path in library.KERNELS:
            return Kind.INT
        argument_kinds = [self._function.kinds[argument] for argument in arguments]
        has_sequence = any(Kind.SEQUENCE in kind for kind in argument_kinds)
        match path, argument_kinds:
            case "builtins.len", _:
                return Kind.INT
            case "builtins.abs", _:
                return Kind.COMPUTED
            case "builtins.min" | "builtins.max", [_, _, *_] if not has_sequence:
                return Kind.COMPUTED
            case "builtins.int", [kind] if kinds.is_word(kind):
                return Kind.COMPUTED
            case "builtins.bool", [_]:
                return Kind.BOOL
        return None

    def _reduction_kind(
        self, path: str, generator: ast.GeneratorExp, other_arguments: list[ast.expr]
    ) -> Kind | None:
        """`_expanded_kind`, for a builtin such as `sum` whose first argument is a generator."""
        item = self._function.kinds[generator.elt]
        match path, other_arguments:
            case "builtins.any" | "builtins.all", []:
                return Kind.BOOL
            case "builtins.min" | "builtins.max", []:
                return Kind.COMPUTED if kinds.is_word(item) else Kind.OBJECT
            case "builtins.sum", [] if Kind.SEQUENCE not in item:
                return Kind.COMPUTED
            # Only a start with no side effect may be evaluated before the generator's source.
            case "builtins.sum", [ast.Constant() | ast.Name() as start]:
                if Kind.SEQUENCE not in item and self._function.kinds[start] == Kind.INT:
                    return Kind.COMPUTED
        return None
