"""The analysis of one function: its variables, its promises, and how each construct is built."""

import ast
from collections.abc import Collection, Iterator
from functools import cached_property

from fixtrig_compiler.analysis import comprehensions, hints, library, loops, low_bits, scopes
from fixtrig_compiler.analysis.constants import Constants, Meaning
from fixtrig_compiler.analysis.low_bits import Demand, Demands
from fixtrig_compiler.analysis.names import Names
from fixtrig_compiler.analysis.outlines import Outline, outlines_for
from fixtrig_compiler.analysis.scopes import OWN_CLASS_NAME, Comprehension
from fixtrig_compiler.buffers import BUFFER_TYPES, BufferType
from fixtrig_compiler.errors import StaysBytecode
from fixtrig_compiler.ranges import INT32, INT64, Range

Operator = ast.BinOp | ast.UnaryOp | ast.AugAssign
INTEGER_PROMISES = {"fixtrig.fast.Int32": INT32, "fixtrig.fast.Int64": INT64}


class Function:
    """Everything that is known about one `@fast` function.

    `node` is its definition, and `name` its name within the file, such as "Voice.render". `names`
    has the globals of the file, and `enclosing` has the variables of the scopes around it.
    """

    def __init__(
        self, node: ast.FunctionDef, name: str, names: Names, enclosing: Collection[str]
    ) -> None:
        self.node = node
        self.name = name
        self.names = names
        self.is_in_class = OWN_CLASS_NAME in enclosing
        self.global_names = scopes.declared(node, ast.Global)
        self.local_names = set(scopes.bound_names(node))
        self._enclosing = set(enclosing) - self.local_names - set(self.global_names)
        self._shadowed = self.local_names | self._enclosing
        self.inline = self._inline_comprehensions()
        self.constants = Constants(self.meaning)

        self.nodes = list(self._built_nodes())  # all that become machine code
        self.outlines = dict(self._find_outlines())
        self.loop_sources = dict(self._find_loop_sources())  # by each loop's iterable
        self.hints = hints.Hints([*scopes.all_parameters(node), *self.nodes], names.hints)
        if self.is_in_class and node.args.args and node.args.args[0].arg == "self":
            self.hints.declare("self", hints.AN_INSTANCE)
        self.is_generator = any(isinstance(part, ast.Yield) for part in self.nodes)
        self.calls_super = any(map(scopes.is_bare_super, self.nodes))

        # Variables that are shared with other functions, and so live in cells.
        captured = {name for outline in self.outlines.values() for name in outline.mentions}
        named = {part.id for part in self.nodes if isinstance(part, ast.Name)}
        named.update(scopes.declared(node, ast.Nonlocal))
        self.cell_names = sorted(captured & self.local_names)
        self.free_names = sorted((captured | named) & self._enclosing)
        self.rebound_elsewhere = set(self._rebound_by_outlines()) & self.local_names

        self.unbound_by_handlers = set(self._unbound_by_handlers())

        self.buffers: dict[str, BufferType] = {}  # the locals that are annotated as buffers
        self.promises: dict[str, Range] = {}  # those that are annotated Int32 or Int64
        self.likely_ints: set[str] = set()  # those that are annotated int
        self._read_annotations()
        stores = (p for p in self.nodes if isinstance(p, ast.Subscript))
        stored = (self.buffer_indexed(p) for p in stores if isinstance(p.ctx, ast.Store))
        self.written_buffers = set(filter(None, stored))

    # Finding the parts

    def _inline_comprehensions(self) -> set[ast.AST]:
        every = (part for part in ast.walk(self.node) if isinstance(part, Comprehension))
        in_doubt = self._shadowed.union(*map(scopes.bound_names, every))
        inline = comprehensions.make_inline(
            self.node, lambda callee: str(self.names.meaning(callee, in_doubt))
        )
        for comprehension in inline:
            self.local_names.update(scopes.bound_names(comprehension))
        self._shadowed |= self.local_names
        return set(inline)

    def _built_nodes(self) -> Iterator[ast.AST]:
        in_outlines: set[ast.AST] = set()
        for part in scopes.evaluated_nodes(scopes.body_of(self.node), self.inline):
            if part not in in_outlines:
                yield part
            if isinstance(part, scopes.Scope) and isinstance(part, ast.stmt):
                in_outlines.update(scopes.evaluated_nodes(scopes.outer_parts(part)))

    def _find_outlines(self) -> Iterator[tuple[ast.AST, Outline]]:
        handlers = (part for part in self.nodes if isinstance(part, ast.ExceptHandler))
        in_handlers = {part for handler in handlers for part in scopes.own_nodes(handler)}
        for part in self.nodes:
            raises_again = isinstance(part, ast.Raise) and not part.exc and part in in_handlers
            if part not in self.inline and not raises_again:
                yield from outlines_for(part, self.global_names)

    def _find_loop_sources(self) -> Iterator[tuple[ast.expr, loops.Source]]:
        consts = Constants(self.names.const)
        for part in self.nodes:
            if isinstance(part, ast.For | ast.comprehension):
                counted = loops.counted_range(part, consts) if isinstance(part, ast.For) else None
                yield part.iter, counted or loops.source_of(part.iter, self.path)

    def _rebound_by_outlines(self) -> Iterator[str]:
        for outlined, outline in self.outlines.items():
            for part in ast.walk(outlined):
                if isinstance(part, ast.Nonlocal):
                    yield from outline.mentions.intersection(part.names)
                elif isinstance(part, ast.NamedExpr) and part.target.id in outline.mentions:
                    yield part.target.id

    def _unbound_by_handlers(self) -> Iterator[str]:
        """Each name of an `except ... as` that other code could see lose its value at the end."""
        handlers = [part for part in self.nodes if isinstance(part, ast.ExceptHandler)]
        unshared = self.local_names.difference(self.cell_names)
        for name in {handler.name for handler in handlers if handler.name}:
            own = [handler for handler in handlers if handler.name == name]
            within = [part for handler in own for line in handler.body for part in ast.walk(line)]
            uses = {part for part in self.nodes if scopes.plain_name(part) == name}
            is_nested = any(handler in within for handler in own)
            if name not in unshared or is_nested or not uses.issubset(within):
                yield name

    def _read_annotations(self) -> None:
        for part in [*scopes.parameters(self.node), *self.nodes]:
            match part:
                case ast.arg(name, annotation) | ast.AnnAssign(ast.Name(name), annotation):
                    if name in self.local_names and name not in self.rebound_elsewhere:
                        self._declare(name, self.names.annotation(annotation))

    def _declare(self, name: str, path: str) -> None:
        """Record that a local is annotated with the type that has this dotted path."""
        if hint := hints.annotated(path):
            self.hints.declare(name, hint)
        elif path == "builtins.int":
            self.likely_ints.add(name)
        elif path in INTEGER_PROMISES:
            limits = INTEGER_PROMISES[path]
            self.promises[name] = limits.join(self.promises.get(name, limits))
        elif kind := BUFFER_TYPES.get(path):
            self.buffers.setdefault(name, kind)
            if self.buffers[name] != kind:
                raise StaysBytecode(f"{name} is annotated as two kinds of buffer")
        if name in self.buffers and name in self.promises:
            raise StaysBytecode(f"{name} is annotated as a buffer and as an int")

    # Questions about its nodes

    @cached_property
    def nodes_in_loops(self) -> set[ast.AST]:
        """Every node that is within a loop or an inline comprehension."""
        loops = [node for node in self.nodes if isinstance(node, ast.For | ast.While)]
        return {part for loop in (*loops, *self.inline) for part in ast.walk(loop)}

    def meaning(self, node: ast.expr) -> Meaning:
        """What a name or a dotted name stands for within this function."""
        return self.names.meaning(node, self._shadowed)

    def path(self, node: ast.expr) -> str:
        """The dotted path that an expression stands for, such as "builtins.len", or else ""."""
        meaning = self.meaning(node)
        return meaning if isinstance(meaning, str) else ""

    def is_module_or_class(self, node: ast.expr) -> bool:
        """Whether an expression is an imported name, or that of a class."""
        return bool(self.path(node)) or self.hints.names_a_class(node)

    def promised(self, node: ast.AnnAssign) -> Range | None:
        """The range that an annotation promises for the value of its own statement, if any."""
        return INTEGER_PROMISES.get(self.names.annotation(node.annotation))

    def shared_with(self, outline: Outline) -> list[str]:
        """The variables whose cells an outline takes, in order."""
        return [name for name in (*self.cell_names, *self.free_names) if name in outline.mentions]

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

    def may_be_int(self, node: ast.expr) -> bool:
        """Whether an operand is worth a fast path for ints."""
        if node in self.constants:
            return self.constants.integer(node) is not None
        return not self.hints.is_no_int(node) and not self.buffer_named(node)

    def is_arithmetic(self, node: ast.AST) -> bool:
        """Whether a node is an operator that gets a fast path for ints."""
        if not isinstance(node, Operator) or isinstance(node.op, ast.Not | ast.Div | ast.MatMult):
            return False
        return node not in self.constants and all(map(self.may_be_int, operands(node)))

    def expanded_path(self, call: ast.Call) -> str:
        """The path of a call's function if that is expanded inline, or else ""."""
        path, count = self.path(call.func), len(call.args)
        if call.keywords or loops.has_star(call):
            return ""
        if path in library.KERNELS:
            is_expanded = count == len(library.argument_bits(path))
        elif count and isinstance(call.args[0], ast.GeneratorExp):
            is_expanded = call.args[0] in self.inline
        elif path in ("builtins.len", "builtins.bool"):
            is_expanded = count == 1
        elif path in ("builtins.abs", "builtins.int"):
            is_expanded = count == 1 and self.may_be_int(call.args[0])
        elif path in ("builtins.min", "builtins.max"):
            is_expanded = count > 1 and all(map(self.may_be_int, call.args))
        else:
            is_expanded = False
        return path if is_expanded else ""

    def demands(self, node: Operator, demand: Demand) -> Demands:
        """The bits that an operator needs of its operands, to meet a demand on its result."""
        if isinstance(node, ast.UnaryOp):
            return Demands(demand, demand)
        left, right = operands(node)
        return low_bits.of_operands(node.op, left, right, demand, self.constants)


def operands(node: Operator) -> list[ast.expr]:
    """The operands of an operator, from left to right."""
    match node:
        case ast.UnaryOp():
            return [node.operand]
        case ast.BinOp():
            return [node.left, node.right]
        case ast.AugAssign():
            return [node.target, node.value]
