"""The visitor that writes a function's body as LLVM IR.

It writes variables and control flow itself, and passes each other operation to the module for its
subject.
"""

from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.values import UNDEFINED, Label
from fixtrig_compiler.ir.visitor import Visitor
from fixtrig_compiler.llvm import calls, containers, integers, objects, primitives
from fixtrig_compiler.llvm.buffers import Buffers
from fixtrig_compiler.llvm.control import Generator, Handlers, Live
from fixtrig_compiler.llvm.emitter import UNLIKELY
from fixtrig_compiler.llvm.formulas import Formulas
from fixtrig_compiler.llvm.function import TYPES, FunctionBuilder
from fixtrig_compiler.llvm.runtime import cells, items, layout, maps
from fixtrig_compiler.llvm.safepoints import Safepoints
from fixtrig_compiler.operators import Predicate

_MOST_INLINE_DISPATCHES = 2  # on the type of a container, each of which takes over 100 bytes
_DUALS_FIRST = "the pass lower-duals must run before the writer"


class Writer(Visitor[None]):
    """Writes the body of `function` with the builder `code`, which defines its parameters.

    `live` is for its handlers and yields.
    """

    def __init__(self, code: FunctionBuilder, function: ops.Function, live: Live) -> None:
        self._code = code
        self._text = code.text
        self._function = function
        self._names = objects.Names(code, function)
        self._calls = calls.Calls(code, function)
        self._buffers = Buffers(code, function)
        self._safepoints = Safepoints(code)
        self._formulas = Formulas(code, function)
        self._handlers = Handlers(code, live)
        self._generator = Generator(code, live, self._handlers)
        accesses = (
            op for op in queries.walk_usual(function.body) if isinstance(op, ops.Subscript)
        )
        self._has_room = sum(1 for op in accesses if op.hint is None) <= _MOST_INLINE_DISPATCHES
        self._end_labels: dict[Label, str] = {}
        self._handler_depths: dict[Label, int] = {}

    def write_entry(self) -> None:
        """Write what comes before a user's function receives its arguments."""
        self._safepoints.initialise()
        self._buffers.initialise()
        if self._function.is_generator:
            self._generator.enter()

    def write_body(self) -> None:
        """Write all of the function's operations."""
        self._write_block(self._function.body)
        if self._function.is_generator:
            self._generator.dispatch()

    def _write_block(self, block: ops.Block) -> None:
        for op in block:
            self._code.move_to_line(op.line)
            if results := self._formulas.results_of(op):
                self._define(op, *results)
            else:
                op.accept(self)
            if op.side_effect is ops.SideEffect.RUNS_CODE:
                self._buffers.fetch_all()

    def _define(self, op: ops.Op, *operands: str) -> None:
        """Record the operands that hold an operation's results."""
        for result, operand in zip(op.results, operands, strict=True):
            self._code.define(result, operand)

    # Variables and control

    def visit_get(self, op: ops.Get) -> None:
        self._define(op, self._text.get_slot(op.var, TYPES[op.var.type]))

    def visit_set(self, op: ops.Set) -> None:
        is_news = not op.is_known and op.args != [UNDEFINED]
        self._text.set_slot(op.var, self._code.operand(op.args[0]), TYPES[op.var.type], is_news)

    def visit_if(self, op: ops.If) -> None:
        then, otherwise, end = map(self._text.fresh, ("then", "else", "end"))
        condition = self._code.operand(op.args[0])
        self._text.branch(condition, then, otherwise, UNLIKELY if op.rare else "")
        self._text.start_block(then)
        with self._code.in_arm(is_rare=op.rare):
            self._write_block(op.then)
        self._text.jump(end)
        self._text.start_block(otherwise)
        self._write_block(op.otherwise)
        self._text.start_block(end)

    def _open_scope(self, op: ops.Scope) -> None:
        self._end_labels[op.label] = self._text.fresh("end")
        self._handler_depths[op.label] = self._handlers.depth

    def visit_scope(self, op: ops.Scope) -> None:
        self._open_scope(op)
        with self._code.in_arm(is_rare=op.rare):
            self._write_block(op.body)
        self._text.start_block(self._end_labels[op.label])

    def visit_loop(self, op: ops.Loop) -> None:
        head = self._text.fresh("loop")
        self._open_scope(op)
        self._text.start_block(head)
        with self._code.in_loop():
            self._write_block(op.body)
        self._text.jump(head)
        self._text.start_block(self._end_labels[op.label])

    def visit_counted_loop(self, op: ops.CountedLoop) -> None:
        raise AssertionError("the pass lower-counted-loops must run before the writer")

    def visit_break(self, op: ops.Break) -> None:
        self._handlers.pop_to(self._handler_depths[op.label])
        self._text.jump(self._end_labels[op.label])

    def visit_return(self, op: ops.Return) -> None:
        self._handlers.pop_to(0)
        if self._function.is_generator:
            self._generator.finish(op)
        else:
            self._code.return_values(op.args)

    def visit_raise(self, op: ops.Raise) -> None:
        calls.throw(self._code, op)

    def visit_fail(self, op: ops.Fail) -> None:
        self._code.fail(op.failure)

    def visit_guarded(self, op: ops.Guarded) -> None:
        fallback, end = map(self._text.fresh, ("fallback", "end"))
        with self._code.guarding(fallback):
            self._write_block(op.body)
        self._text.jump(end)
        self._text.start_block(fallback)
        with self._code.in_arm(is_rare=True):
            self._write_block(op.fallback)
        self._text.start_block(end)

    def visit_guard(self, op: ops.Guard) -> None:
        self._code.fall_back_if(self._text.let(f"xor i1 {self._code.operand(op.args[0])}, true"))
        self._code.keep_guards_apart()

    def visit_try(self, op: ops.Try) -> None:
        handler, end = map(self._text.fresh, ("handler", "end"))
        with self._handlers.protecting(op, handler):
            self._write_block(op.body)
        self._text.jump(end)
        self._text.start_block(handler)
        self._handlers.enter(op)
        with self._code.in_arm(is_rare=True):
            self._write_block(op.handler)
        self._text.start_block(end)

    def visit_caught(self, op: ops.Caught) -> None:
        self._define(op, self._handlers.caught())

    def visit_yield(self, op: ops.Yield) -> None:
        self._generator.suspend(op)

    # Safepoints and roots

    def visit_draw_fuel(self, op: ops.DrawFuel) -> None:
        self._define(op, self._safepoints.draw_fuel(op))

    def visit_poll(self, op: ops.Poll) -> None:
        self._safepoints.poll()

    def visit_change_depth(self, op: ops.ChangeDepth) -> None:
        self._define(op, self._safepoints.change_depth(op))

    def visit_root(self, op: ops.Root) -> None:
        self._text.root(op.slot, self._code.operand(op.args[0]))

    # Integers

    def visit_arith(self, op: ops.Arith) -> None:
        if self._buffers.is_index_sum(op):
            self._define(op, self._buffers.index_sum(op))
        else:
            self._define(op, integers.arith(self._code, op))

    def visit_compare(self, op: ops.Compare) -> None:
        self._define(op, integers.compare(self._code, op.predicate, *op.args))

    def visit_convert(self, op: ops.Convert) -> None:
        self._define(op, integers.convert(self._code, op))

    def visit_box(self, op: ops.Box) -> None:
        self._define(op, integers.box(self._code, op.args[0]))

    def visit_unbox(self, op: ops.Unbox) -> None:
        self._define(op, integers.unbox(self._code, op))

    def visit_call_direct(self, op: ops.CallDirect) -> None:
        self._define(op, *calls.call_direct(self._code, op))

    def visit_read_table(self, op: ops.ReadTable) -> None:
        self._define(op, integers.read_table(self._code, op))

    def visit_primitive(self, op: ops.Primitive) -> None:
        self._define(op, *primitives.write(self._code, op))

    # Duals

    def visit_split(self, op: ops.Split) -> None:
        self._define(op, *self._formulas.split(op))

    def visit_evaluate(self, op: ops.Evaluate) -> None:
        self._define(op, self._formulas.evaluate(op))

    def visit_narrow(self, op: ops.Narrow) -> None:
        raise AssertionError(_DUALS_FIRST)

    def visit_join(self, op: ops.Join) -> None:
        raise AssertionError(_DUALS_FIRST)

    def visit_unbox_dual(self, op: ops.UnboxDual) -> None:
        raise AssertionError(_DUALS_FIRST)

    # Cells

    def visit_make_cell(self, op: ops.MakeCell) -> None:
        self._define(op, self._code.result_of(cells.new_cell))

    def visit_get_cell(self, op: ops.GetCell) -> None:
        self._define(op, *self._code.call(cells.get_cell, *op.args))

    def visit_set_cell(self, op: ops.SetCell) -> None:
        cell, *value = op.args
        self._code.call(cells.set_cell, cell, value[0] if value else layout.NULL)

    def visit_open_closure(self, op: ops.OpenClosure) -> None:
        self._define(op, *self._code.call(cells.open_closure, *op.args))

    # Annotated buffers

    def visit_bind(self, op: ops.Bind) -> None:
        self._buffers.bind(op)

    def visit_length(self, op: ops.Length) -> None:
        self._define(op, self._buffers.length(op.buffer))

    def visit_load(self, op: ops.Load) -> None:
        self._define(op, self._buffers.load(op))

    def visit_store(self, op: ops.Store) -> None:
        self._buffers.store(op)

    # Globals and attributes

    def visit_get_global(self, op: ops.GetGlobal) -> None:
        self._define(op, self._names.get_global(op))

    def visit_set_global(self, op: ops.SetGlobal) -> None:
        self._names.set_global(op)

    def visit_get_attr(self, op: ops.GetAttr) -> None:
        self._define(op, self._names.get_attr(op))

    def visit_set_attr(self, op: ops.SetAttr) -> None:
        self._names.set_attr(op)

    def visit_del_attr(self, op: ops.DelAttr) -> None:
        self._names.del_attr(op)

    def visit_get_method(self, op: ops.GetMethod) -> None:
        self._define(op, *self._names.get_method(op))

    def visit_get_super_method(self, op: ops.GetSuperMethod) -> None:
        self._define(op, *self._names.get_super_method(op))

    # Slots

    def visit_members(self, op: ops.Members) -> None:
        self._define(op, self._names.members(op))

    def visit_find_slot(self, op: ops.FindSlot) -> None:
        self._define(op, *self._names.find_slot(op))

    def visit_find_method(self, op: ops.FindMethod) -> None:
        self._define(op, *self._names.find_method(op))

    def visit_load_slot(self, op: ops.LoadSlot) -> None:
        self._define(op, self._code.result_of(maps.value_at, *op.args))

    def visit_store_slot(self, op: ops.StoreSlot) -> None:
        self._code.call(maps.set_value_at, *op.args)

    def visit_has_accessors(self, op: ops.HasAccessors) -> None:
        self._define(op, self._code.result_of(layout.has_accessors, *op.args))

    def visit_initialise(self, op: ops.Initialise) -> None:
        self._names.initialise(op)

    # Calls and operators

    def visit_call(self, op: ops.Call) -> None:
        self._define(op, self._calls.call(op))

    def visit_call_method(self, op: ops.CallMethod) -> None:
        self._define(op, self._calls.call(op))

    def visit_call_by_name(self, op: ops.CallByName) -> None:
        cache = self._names.attribute_cache(op.name, op.args[0])
        self._define(op, self._calls.call_by_name(op, cache))

    def visit_binary_op(self, op: ops.BinaryOp) -> None:
        self._define(op, objects.binary_op(self._code, op))

    def visit_truth(self, op: ops.Truth) -> None:
        self._define(op, *objects.truth(self._code, op))

    def visit_is(self, op: ops.Is) -> None:
        self._define(op, integers.compare(self._code, Predicate.EQ, *op.args))

    # Containers

    def visit_get_item(self, op: ops.GetItem) -> None:
        keys = self._calls.stack_keys
        self._define(op, *containers.get_item(self._code, op, keys, self._has_room))

    def visit_set_item(self, op: ops.SetItem) -> None:
        keys = self._calls.stack_keys
        self._define(op, *containers.set_item(self._code, op, keys, self._has_room))

    def visit_del_item(self, op: ops.DelItem) -> None:
        containers.del_item(self._code, op)

    def visit_len(self, op: ops.Len) -> None:
        self._define(op, *containers.length(self._code, op))

    def visit_call_builtin(self, op: ops.CallBuiltin) -> None:
        self._define(op, objects.call_builtin(self._code, op))

    def visit_make_tuple(self, op: ops.MakeTuple) -> None:
        self._define(op, self._calls.make_tuple(op))

    def visit_make_list(self, op: ops.MakeList) -> None:
        self._define(op, containers.make_list(self._code, op))

    def visit_append(self, op: ops.Append) -> None:
        self._code.call(items.append, *op.args)

    def visit_unpack(self, op: ops.Unpack) -> None:
        self._define(op, *containers.unpack(self._code, op))

    def visit_iterate(self, op: ops.Iterate) -> None:
        containers.iterate(self._code, op)

    def visit_next(self, op: ops.Next) -> None:
        self._define(op, *containers.next_item(self._code, op))
