"""Which values of a function are machine words, which are constant, and which calls expand.

The checks on CPython and the build both go by this, so they cannot disagree.
"""

import ast
import operator
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from fixtrig import MAX
from fixtrig._compiler import library
from fixtrig._compiler.expand import body_of
from fixtrig._compiler.names import Names, bound_names
from fixtrig._compiler.subset import Refusal

# A kind is a set of these bits: all that a value may be.
INT, BOOL, OBJECT, UNSET = 1, 2, 4, 8
_KIND_BITS = 4
_ANY_KIND = (1 << _KIND_BITS) - 1

OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
}
_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_LARGEST_POWER = 8  # of a variable: it is written out as products
_LARGEST_FOLDED_COUNT = 256  # of a shift or a power: beyond it, folding could take for ever


class BufferType(NamedTuple):
    """What a buffer's annotation says. `codes` are the type codes of the arrays that fit it."""

    name: str
    bits: int
    signed: bool
    codes: str


BUFFER_TYPES = {
    "fixtrig.fast." + kind.name: kind
    for kind in (
        BufferType("Uint8Array", 8, False, "B"),
        BufferType("Int16Array", 16, True, "h"),
        BufferType("Uint16Array", 16, False, "H"),
        BufferType("Int32Array", 32, True, "il"),
    )
}


def is_word(kind: int) -> bool:
    """Whether a value of this kind is surely an int or a bool."""
    return not kind & OBJECT


def parameters(function: ast.FunctionDef) -> list[ast.arg]:
    """All of a function's parameters, in order."""
    return function.args.posonlyargs + function.args.args + function.args.kwonlyargs


def takes_keywords(function: ast.FunctionDef) -> bool:
    """Whether a function needs the wrapper that gives viper defaults and keywords."""
    return bool(function.args.defaults or function.args.kwonlyargs)


class _Exits:
    """The states in which a loop's `break`s and `continue`s are reached."""

    def __init__(self) -> None:
        self.breaks = self.continues = 0


class Function:
    """The facts about one function, found by following it from its first line to its last.

    A state packs the kind of every local into one int, so that two paths meet by `|`, and 0 is a
    place that no path reaches. `helper_for` gives the helper that a call expands, if any.
    """

    def __init__(
        self,
        node: ast.FunctionDef,
        names: Names,
        helper_for: Callable[[ast.FunctionDef, int, int], "Function | None"],
    ) -> None:
        self.node, self.names, self._helper_for = node, names, helper_for
        self.locals = bound_names(node)
        self.kinds: dict[ast.AST, int] = {}  # of each expression
        self.constants: dict[ast.AST, Any] = {}
        self.callees: dict[ast.AST, str | Function] = {}  # of the calls that are expanded
        self.on_objects: set[ast.AST] = set()  # operators that a literal shows not to be on ints
        self.buffers: dict[str, BufferType] = {}
        self.stored_to: set[str] = set()  # buffers that must be writable
        self.returns = 0
        self._places = {name: _KIND_BITS * (at + 1) for at, name in enumerate(self.locals)}
        self._heads: dict[ast.AST, int] = {}
        self._loops: list[_Exits] = []

        self._find_buffers()
        self._state = 1 | sum(UNSET << place for place in self._places.values())
        for parameter in parameters(node):
            # An expanded helper may be given a word for any parameter.
            self._set(parameter.arg, INT if self.says_int(parameter.annotation) else INT | OBJECT)
        self._block(body_of(node))
        if self._state:
            self.returns |= OBJECT  # None, from falling off the end

    def says_int(self, annotation: ast.expr | None) -> bool:
        """Whether an annotation is `int`."""
        return self.names.annotation(annotation) == "builtins.int"

    def kind_at_end(self, name: str) -> int:
        """The kind of a local after the last statement."""
        return (self._state >> self._places[name]) & _ANY_KIND if name in self._places else OBJECT

    def is_set_in(self, loop: ast.AST, name: str) -> bool:
        """Whether a local has a value each time that a loop comes round."""
        return not (self._heads[loop] >> self._places[name]) & UNSET

    def steady_global(self, node: ast.expr) -> str | None:
        """The name of the global that this is, if the file binds it and no function does."""
        if not isinstance(node, ast.Name) or node in self.constants or node.id in self.locals:
            return None
        steady = self.names.defines(node.id) and node.id not in self.names.changing
        return node.id if steady else None

    def buffer_named(self, node: ast.expr) -> str | None:
        """The name of the buffer that this expression is, if it is one."""
        return node.id if isinstance(node, ast.Name) and node.id in self.buffers else None

    def buffer_indexed(self, node: ast.expr) -> str | None:
        """The name of the buffer of which this expression is one item, if it is."""
        if isinstance(node, ast.Subscript) and not isinstance(node.slice, (ast.Slice, ast.Tuple)):
            return self.buffer_named(node.value)
        return None

    def compares_words(self, left: ast.expr, op: ast.cmpop, right: ast.expr) -> bool:
        """An int is ordered only against an int, but anything may be equal to it."""
        words = [is_word(self.kinds[side]) for side in (left, right)]
        if isinstance(op, _ORDERINGS):
            return any(words)
        return all(words) and isinstance(op, (ast.Eq, ast.NotEq))

    def _find_buffers(self) -> None:
        for node in ast.walk(self.node):
            kind = BUFFER_TYPES.get(self.names.annotation(getattr(node, "annotation", None)))
            name = getattr(node, "arg", None) or getattr(getattr(node, "target", None), "id", "")
            if kind and name in self.locals and self.buffers.setdefault(name, kind) != kind:
                raise Refusal(node, "two kinds of buffer in %s" % name, "give each its own name")

    def _set(self, name: str, kind: int) -> None:
        if self._state and name in self._places:
            place = self._places[name]
            kind = OBJECT if name in self.buffers else kind
            self._state = (self._state & ~(_ANY_KIND << place)) | (kind << place)

    # Statements

    def _block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            getattr(self, "_do_" + type(statement).__name__)(statement)

    def _assign(self, target: ast.expr, kind: int, value: ast.expr | None = None) -> None:
        if isinstance(target, ast.Name):
            self._set(target.id, kind)
        elif isinstance(target, (ast.Tuple, ast.List)):
            for item, (item_kind, part) in zip(
                target.elts, self._parts(target, value), strict=True
            ):
                self._assign(item, item_kind, part)
        else:
            self._kind(target)
            if name := self.buffer_indexed(target):
                self.stored_to.add(name)

    def _parts(self, target: Any, value: Any) -> list[tuple[int, ast.expr | None]]:
        """The kind and the expression of each item that a tuple of targets receives."""
        count = len(target.elts)
        if isinstance(value, (ast.Tuple, ast.List)) and len(value.elts) == count:
            return [(self.kinds[item], item) for item in value.elts]
        helper = self.callees.get(value)
        if isinstance(helper, Function) and len(helper.results) == count > 1:
            return [(helper.kind_at_end(name), None) for name in helper.results]
        return [(OBJECT, None)] * count

    @property
    def results(self) -> list[str]:
        """The locals in which an expanded helper leaves its results."""
        return sorted((name for name in self.locals if name.isdigit()), key=int)

    def _do_Assign(self, node: ast.Assign) -> None:
        first = node.targets[0]
        if isinstance(node.value, ast.Call) and isinstance(first, (ast.Tuple, ast.List)):
            wanted = len(first.elts) if len(node.targets) == 1 else 1
            self.kinds[node.value] = self._of_Call(node.value, wanted)
        else:
            self._kind(node.value)
        for target in node.targets:
            self._assign(target, self.kinds[node.value], node.value)

    def _do_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            kind = self._kind(node.value)
            self._assign(node.target, INT if self.says_int(node.annotation) else kind)

    def _do_AugAssign(self, node: ast.AugAssign) -> None:
        self.kinds[node] = self._operation(node, node.target, node.value)
        self._assign(node.target, self.kinds[node])

    def _do_Expr(self, node: ast.Expr) -> None:
        self._kind(node.value)

    def _do_Pass(self, node: ast.stmt) -> None:
        pass

    _do_Global = _do_Pass

    def _do_Return(self, node: ast.Return) -> None:
        self.returns |= self._kind(node.value) if node.value else OBJECT
        self._state = 0

    def _do_Raise(self, node: Any) -> None:
        self._kind(node.exc)
        self._state = 0

    def _do_Break(self, node: ast.Break) -> None:
        self._loops[-1].breaks |= self._state
        self._state = 0

    def _do_Continue(self, node: ast.Continue) -> None:
        self._loops[-1].continues |= self._state
        self._state = 0

    def _do_If(self, node: ast.If) -> None:
        self._kind(node.test)
        before = self._state
        self._block(node.body)
        after_body, self._state = self._state, before
        self._block(node.orelse)
        self._state |= after_body

    def _loop(self, node: ast.For | ast.While, begin: Callable[[], bool]) -> None:
        """Go round until nothing changes. `begin` starts a round, and says if the loop can end."""
        exits = _Exits()
        self._loops.append(exits)
        head = self._state | self._heads.get(node, 0)
        while True:
            self._state = self._heads[node] = head
            can_end = begin()
            self._block(node.body)
            head |= self._state | exits.continues
            if head == self._heads[node]:
                break
        self._loops.pop()
        self._state = head if can_end else 0
        self._block(node.orelse)
        self._state |= exits.breaks

    def _do_While(self, node: ast.While) -> None:
        def begin() -> bool:
            self._kind(node.test)
            return not self.constants.get(node.test)

        self._loop(node, begin)

    def _do_For(self, node: Any) -> None:
        self._kind(node.iter)
        source = node.iter
        is_call = isinstance(source, ast.Call)
        if is_call and self._path(source) == "builtins.range" and 1 <= len(source.args) <= 3:
            self.callees[source] = "builtins.range"
        counts = self.callees.get(source) == "builtins.range" or self.buffer_named(source)

        def begin() -> bool:
            self._assign(node.target, INT if counts else OBJECT)
            return True

        self._loop(node, begin)

    # Expressions

    def _kind(self, node: ast.expr) -> int:
        kind: int = getattr(self, "_of_" + type(node).__name__, self._of_object)(node)
        self.kinds[node] = kind
        return kind

    def _constant(self, node: ast.AST, value: Any) -> int:
        self.constants[node] = value
        if isinstance(value, bool):
            return BOOL
        # A larger int is an object that already exists, where a word would have to be boxed anew.
        return INT if isinstance(value, int) and -MAX <= value <= MAX else OBJECT

    def _integers(self, nodes: list[ast.expr]) -> list[int] | None:
        values = [self.constants.get(node) for node in nodes]
        return (
            [v for v in values if v is not None]
            if all(isinstance(v, int) for v in values)
            else None
        )

    def _of_object(self, node: ast.expr) -> int:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr):
                self._kind(child)
        return INT if self.buffer_indexed(node) else OBJECT

    def _of_Constant(self, node: ast.Constant) -> int:
        return self._constant(node, node.value)

    def _of_Attribute(self, node: ast.Name | ast.Attribute) -> int:
        meaning = self.names.meaning(node, self.locals)
        if isinstance(meaning, ast.Constant):
            return self._constant(node, meaning.value)
        if isinstance(meaning, str) and isinstance(library.public(meaning), int):
            return self._constant(node, library.public(meaning))
        return self._of_object(node)

    def _of_Name(self, node: ast.Name) -> int:
        if node.id not in self._places:
            return self._of_Attribute(node)
        kind = (self._state >> self._places[node.id]) & _ANY_KIND
        if kind & UNSET:
            what = "%s here, where it may be unset" % node.id
            raise Refusal(node, what, "give it a value first, or declare it global")
        return kind or OBJECT

    def _shows_objects(self, node: ast.expr) -> bool:
        if isinstance(node, ast.IfExp):
            return self._shows_objects(node.body) or self._shows_objects(node.orelse)
        literal = isinstance(self.constants.get(node), (str, bytes, tuple))
        return literal or isinstance(node, (ast.List, ast.Tuple)) or node in self.on_objects

    def _operation(self, node: ast.BinOp | ast.AugAssign, left: ast.expr, right: ast.expr) -> int:
        kinds = self._kind(left), self._kind(right)
        if self._shows_objects(left) or self._shows_objects(right):
            self.on_objects.add(node)
            return OBJECT
        counted = isinstance(node.op, (ast.Pow, ast.LShift, ast.RShift))
        values = self._integers([left, right]) if isinstance(node, ast.BinOp) else None
        if values and (0 <= values[1] <= _LARGEST_FOLDED_COUNT or not counted):
            with suppress(ZeroDivisionError):  # that must wait until the line runs
                return self._constant(node, OPERATORS[type(node.op)](*values))
        is_small_power = self.constants.get(right) in range(_LARGEST_POWER + 1)
        if isinstance(node.op, ast.Pow) and not is_small_power:
            what = "** but to a constant power from 0 to %d" % _LARGEST_POWER
            raise Refusal(node, what, "write << or fixtrig.powers.pow()")
        logical = isinstance(node.op, (ast.BitAnd, ast.BitOr, ast.BitXor))
        return BOOL if logical and kinds == (BOOL, BOOL) else INT

    def _of_BinOp(self, node: ast.BinOp) -> int:
        return self._operation(node, node.left, node.right)

    def _of_UnaryOp(self, node: ast.UnaryOp) -> int:
        self._kind(node.operand)
        if isinstance(node.op, ast.Not):
            return BOOL
        values = self._integers([node.operand])
        return self._constant(node, OPERATORS[type(node.op)](*values)) if values else INT

    def _of_BoolOp(self, node: ast.BoolOp) -> int:
        kind = 0
        for value in node.values:
            kind |= self._kind(value)
        return kind

    def _of_IfExp(self, node: ast.IfExp) -> int:
        self._kind(node.test)
        return self._kind(node.body) | self._kind(node.orelse)

    def _of_Compare(self, node: ast.Compare) -> int:
        self._of_object(node)
        kind = 0
        for at, left in enumerate([node.left] + node.comparators[:-1]):
            kind |= (
                BOOL if self.compares_words(left, node.ops[at], node.comparators[at]) else OBJECT
            )
        return kind

    def _path(self, node: ast.Call) -> str:
        meaning = self.names.meaning(node.func, self.locals)
        return meaning if isinstance(meaning, str) and not node.keywords else ""

    def _of_Call(self, node: ast.Call, results_wanted: int = 1) -> int:
        self._of_object(node)
        for keyword in node.keywords:
            self._kind(keyword.value)
        self.callees.pop(node, None)  # from an earlier round of a loop, which knew less
        meaning, path, count = (
            self.names.meaning(node.func, self.locals),
            self._path(node),
            len(node.args),
        )
        if isinstance(meaning, ast.FunctionDef) and not node.keywords:
            helper = self._helper_for(meaning, count, results_wanted)
            return self._helper_call(node, helper) if helper else OBJECT
        if library.is_expanded(path, count):
            self.callees[node] = path
            values = self._integers(node.args)
            result = library.constant_result(path, values) if values else None
            return INT if result is None else self._constant(node, result)
        if path in ("builtins.min", "builtins.max"):
            expands = count > 1 and not any(map(self._shows_objects, node.args))
        elif path == "builtins.int":
            expands = count == 1 and is_word(self.kinds[node.args[0]])
        else:
            expands = count == 1 and path in ("builtins.abs", "builtins.len")
        if expands:
            self.callees[node] = path
        return INT if expands else OBJECT

    def _helper_call(self, node: ast.Call, helper: "Function") -> int:
        self.callees[node] = helper
        for parameter, argument in zip(parameters(helper.node), node.args, strict=True):
            if parameter.arg in helper.stored_to and (name := self.buffer_named(argument)):
                self.stored_to.add(name)
        return (helper.kind_at_end("0") or OBJECT) if len(helper.results) == 1 else OBJECT
