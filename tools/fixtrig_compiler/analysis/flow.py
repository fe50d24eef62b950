"""Inferring kinds, by following a function from its first line to its last."""

import ast
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from fixtrig_compiler.analysis import kinds, library
from fixtrig_compiler.analysis.function import Function, paired
from fixtrig_compiler.analysis.kinds import BOOL, COMPUTED, INT, OBJECT, SEQUENCE
from fixtrig_compiler.analysis.loops import Collect, Source, as_loops, source_of
from fixtrig_compiler.analysis.scopes import body_of, elif_chain, parameters, stored_names
from fixtrig_compiler.analysis.subset import REDUCTIONS
from fixtrig_compiler.errors import Refusal

# What an assignment is given: a kind, or for a tuple that is never made, the same for each item.
Shape = int | list["Shape"]
_SEQUENCES = [f"builtins.{name}" for name in ("str", "bytes", "bytearray", "list", "tuple")]


@dataclass
class _Exits:
    """The states in which a loop's `break`s and `continue`s are reached."""

    breaks: int = 0
    continues: int = 0


class _Flow:
    def __init__(self, function: Function) -> None:
        self.function = function
        self._exits: list[_Exits] = []
        self._state = 1 | sum(kinds.UNSET << place for place in function.places.values())

    def set(self, name: str, kind: int) -> None:
        if self._state and name in self.function.places:
            old = self.function.kind_in(self._state, name)
            self._state ^= (old ^ kind) << self.function.places[name]

    def _meet(self, node: ast.AST, place: str, *states: int) -> None:
        self._state = 0
        for state in states:
            self._state |= state
        self.function.states[node, place] = self._state

    # Statements

    def block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            getattr(self, f"_do_{type(statement).__name__}")(statement)

    def _assign(self, target: ast.expr, shape: Shape) -> None:
        if isinstance(target, ast.Name):
            kind = shape if isinstance(shape, int) else SEQUENCE
            self.set(target.id, self.function.held(target.id, kind))
        elif isinstance(target, ast.Tuple | ast.List):
            fits = isinstance(shape, list) and len(shape) == len(target.elts)
            for at, item in enumerate(target.elts):
                self._assign(item, shape[at] if fits and isinstance(shape, list) else OBJECT)
        else:
            self._kind(target)
            if name := self.function.buffer_indexed(target):
                self.function.stored_to.add(name)

    def _shape(self, target: ast.expr, value: ast.expr) -> Shape:
        return [self._shape(*pair) for pair in paired(target, value)] or self._kind(value)

    def _do_Assign(self, node: ast.Assign) -> None:
        is_chain = len(node.targets) > 1
        shape = self._kind(node.value) if is_chain else self._shape(node.targets[0], node.value)
        for target in node.targets:
            self._assign(target, shape)

    def _do_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            kind, name = self._kind(node.value), getattr(node.target, "id", "")
            self._assign(node.target, self.function.declared(name, node.annotation) or kind)

    def _do_AugAssign(self, node: ast.AugAssign) -> None:
        self.function.kinds[node] = self._operation(node, node.target, node.value)
        self._assign(node.target, self.function.kinds[node])

    def _do_Delete(self, node: ast.Delete | ast.Tuple | ast.List) -> None:
        for target in node.targets if isinstance(node, ast.Delete) else node.elts:
            if isinstance(target, ast.Tuple | ast.List):
                self._do_Delete(target)
            else:
                self._kind(target)
                self.set(getattr(target, "id", ""), kinds.UNSET)

    def _do_Expr(self, node: ast.Expr | Collect | ast.Assert) -> None:
        self._of_object(node)

    _do_Collect = _do_Assert = _do_Expr

    def _do_Pass(self, node: ast.stmt) -> None:
        pass

    _do_Global = _do_Pass

    def _do_Return(self, node: ast.Return | ast.Raise) -> None:
        self._of_object(node)
        self._state = 0

    _do_Raise = _do_Return

    def _do_Break(self, node: ast.Break) -> None:
        self._exits[-1].breaks |= self._state
        self._state = 0

    def _do_Continue(self, node: ast.Continue) -> None:
        self._exits[-1].continues |= self._state
        self._state = 0

    def _do_If(self, node: ast.If) -> None:
        chain, ends = elif_chain(node), []
        for arm in chain:
            self._kind(arm.test)
            before = self._state
            self.block(arm.body)
            ends.append(self._state)
            self._state = before
        self.block(chain[-1].orelse)
        for arm, end in zip(reversed(chain), reversed(ends), strict=True):
            self._meet(arm, "end", self._state, end)

    def _loop(self, node: ast.For | ast.While, begin: Callable[[], bool]) -> None:
        """Go round until nothing changes. `begin` starts a round, and says if the loop can end."""
        self._exits.append(exits := _Exits())
        head, again = 0, self._state | self.function.states.get((node, "head"), 0)
        while True:
            self._meet(node, "head", head := again)
            can_end = begin()
            self.block(node.body)
            again = head | self._state | exits.continues
            if again == head:
                break
        self._exits.pop()
        self._state = head if can_end else 0
        self.block(node.orelse)
        self._meet(node, "end", self._state, exits.breaks)

    def _do_While(self, node: ast.While) -> None:
        def begin() -> bool:
            self._kind(node.test)
            return not self.function.constants.integer(node.test)

        self._loop(node, begin)

    def _items(self, source: Source) -> Shape:
        parts = list(map(self._items, source.parts))
        match source.form:
            case "range":
                self._of_object(source.node)
                return INT
            case "zip":
                return parts
            case "reversed":
                return parts[0]
            case "enumerate":
                self._kind(source.start or ast.Constant(0))
                return [INT, parts[0]]
        self._kind(source.node)
        return self._item(self.function.buffer_named(source.node))

    def _item(self, buffer: str | None) -> int:
        kind = self.function.buffers[buffer] if buffer else None
        return kinds.of_constant(kind.items.high) if kind else OBJECT

    def _do_For(self, node: ast.For) -> None:
        source = self.function.sources[node] = source_of(node.iter, self.function.path)
        shape = self._items(source)
        for name in filter(self.function.places.__contains__, stored_names(node.target)):
            if (kind := self.function.kind_in(self._state, name)) & kinds.UNSET:
                self.set(name, kind & ~kinds.UNSET | kinds.UNLOOPED)

        def begin() -> bool:
            self._assign(node.target, shape)
            return True

        self._loop(node, begin)

    # Expressions

    def _kind(self, node: ast.expr) -> int:
        if node in self.function.constants:
            kind = kinds.of_constant(self.function.constants[node])
        else:
            kind = getattr(self, f"_of_{type(node).__name__}", self._of_object)(node)
        self.function.kinds[node] = kind
        return kind

    def _of_object(self, node: ast.AST) -> int:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr | ast.keyword):
                self._kind(child.value if isinstance(child, ast.keyword) else child)
        return OBJECT

    def _of_List(self, node: ast.expr) -> int:
        self._of_object(node)
        return SEQUENCE

    _of_Tuple = _of_Set = _of_JoinedStr = _of_List

    def _of_Subscript(self, node: ast.Subscript) -> int:
        self._of_object(node)
        if isinstance(node.slice, ast.Slice):
            return SEQUENCE
        return self._item(self.function.buffer_indexed(node))

    def _of_ListComp(self, node: ast.ListComp | ast.GeneratorExp) -> int:
        before = self._state
        self.block([self.function.loops.setdefault(node, as_loops(node))])
        self._state = before
        return SEQUENCE

    _of_GeneratorExp = _of_ListComp

    def _of_Name(self, node: ast.Name) -> int:
        if node.id not in self.function.places:
            return OBJECT
        kind = self.function.kind_in(self._state, node.id)
        if kind & kinds.UNSET or kind == kinds.UNLOOPED:
            what = f"{node.id.partition('.')[0]} here, where it may be unset"
            advice = "give it a value first, or declare it global"
            self.function.refusals[node] = Refusal(node, what, advice)
        else:  # an earlier round of a loop knew less
            self.function.refusals.pop(node, None)
        if kind & kinds.UNLOOPED:
            self.function.unlooped.add(node.id)
        return kind & ~(kinds.UNSET | kinds.UNLOOPED) or OBJECT

    def _operation(self, node: ast.BinOp | ast.AugAssign, left: ast.expr, right: ast.expr) -> int:
        operands = self._kind(left) | self._kind(right)
        if operands & SEQUENCE or any(map(self.function.hints.is_sequence, (left, right))):
            self.function.on_objects.add(node)
            return SEQUENCE
        is_logic = isinstance(node.op, ast.BitAnd | ast.BitOr | ast.BitXor)
        return BOOL if is_logic and operands == BOOL else COMPUTED

    def _of_BinOp(self, node: ast.BinOp) -> int:
        return self._operation(node, node.left, node.right)

    def _of_UnaryOp(self, node: ast.UnaryOp) -> int:
        self._kind(node.operand)
        return BOOL if isinstance(node.op, ast.Not) else COMPUTED

    def _either(self, nodes: list[ast.expr]) -> int:
        kind = 0
        for node in nodes:
            kind |= self._kind(node)
        return kind

    def _of_BoolOp(self, node: ast.BoolOp) -> int:
        return self._either(node.values)

    def _of_IfExp(self, node: ast.IfExp) -> int:
        self._kind(node.test)
        return self._either([node.body, node.orelse])

    def _of_Compare(self, node: ast.Compare) -> int:
        self._of_object(node)
        links = zip([node.left, *node.comparators], node.ops, node.comparators, strict=False)
        is_bool = all(
            self.function.compares_words(*link)
            or isinstance(link[1], ast.Is | ast.IsNot | ast.In | ast.NotIn)
            for link in links
        )
        return BOOL if is_bool else OBJECT

    def _of_Call(self, node: ast.Call) -> int:
        self._of_object(node)
        path = self.function.path(node.func)
        kind = 0 if node.keywords else self._expansion(path, node.args)
        self.function.expanded[node] = path
        if not kind:
            del self.function.expanded[node]
        return kind or (SEQUENCE if path in _SEQUENCES else OBJECT)

    def _expansion(self, path: str, arguments: list[Any]) -> int:
        """The kind of a call that is not made, but expanded in place; 0 for any other."""
        name, count = path.removeprefix("builtins."), len(arguments)
        given = [self.function.kinds[argument] for argument in arguments]
        if path in REDUCTIONS and count and isinstance(arguments[0], ast.GeneratorExp):
            if name in ("any", "all"):
                return BOOL * (count == 1)
            items = self.function.kinds[arguments[0].elt]
            if name == "sum":  # a start that runs no code may be worked out first
                starts = [a for a in arguments[1:] if isinstance(a, ast.Constant | ast.Name)]
                is_plain = count == 1 or (count == 2 == len(starts) + 1 and given[1] == INT)
                return COMPUTED * (is_plain and not items & SEQUENCE)
            return (COMPUTED if kinds.is_word(items) else OBJECT) * (count == 1)
        if path in library.KERNELS or name == "len":
            return INT
        if name in ("min", "max") and count > 1:
            return COMPUTED * (not any(kind & SEQUENCE for kind in given))
        if name == "abs" or (name == "int" and count == 1 and kinds.is_word(given[0])):
            return COMPUTED
        return BOOL * (name == "bool" and count == 1)


def infer(function: Function) -> None:
    """Fill in a function's facts."""
    flow = _Flow(function)
    for parameter in parameters(function.node):
        flow.set(parameter.arg, function.declared(parameter.arg, parameter.annotation) or OBJECT)
    flow.block(body_of(function.node))


def follows(statement: ast.stmt) -> bool:
    """Whether `infer` knows this sort of statement."""
    return hasattr(_Flow, f"_do_{type(statement).__name__}")
