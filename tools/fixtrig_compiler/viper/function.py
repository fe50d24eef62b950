"""Writing one function of the IR as viper."""

from contextlib import nullcontext
from dataclasses import replace
from typing import NoReturn

from fixtrig_compiler.errors import StaysBytecode
from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.ops import Block, SideEffect
from fixtrig_compiler.ir.values import OBJECT, Label, Temp
from fixtrig_compiler.ir.visitor import Visitor
from fixtrig_compiler.viper import forwarding, frames, slots
from fixtrig_compiler.viper.buffers import Buffers
from fixtrig_compiler.viper.emitter import Emitter
from fixtrig_compiler.viper.formulas import Formulas
from fixtrig_compiler.viper.guards import Guards
from fixtrig_compiler.viper.integers import Integers
from fixtrig_compiler.viper.loops import Loops
from fixtrig_compiler.viper.objects import Objects
from fixtrig_compiler.viper.preamble import Preamble, built_name
from fixtrig_compiler.viper.printer import Printer
from fixtrig_compiler.viper.safepoints import Safepoints
from fixtrig_compiler.viper.tree import Statement, code

_MOST_SLOTS = 200  # ARMv6-M reaches 255 words of the stack, and viper has its own there
_MAY_BE_64_BIT = (None, "x64", "rv64imc")


def function_text(
    function: ops.Function, preamble: Preamble, architecture: str | None, prefix: str
) -> str:
    """The viper that defines a function, under the name that `built_name` gives it.

    `preamble` takes what the function needs of its module, whose generated names have `prefix`.
    An `architecture` of None asks for text that suits any.
    """
    emit = Emitter(preamble, is_32_bit=architecture not in _MAY_BE_64_BIT)
    writer = Writer(emit)
    body = writer.write(function)
    forwarding.forward(body)

    parameters = [emit.object_local(parameter) for parameter in function.parameters]
    allocation = slots.allocate(parameters, body)
    slot_count = max(allocation.numbers.values()) + 1
    if slot_count > _MOST_SLOTS:
        raise StaysBytecode(
            f"it needs over {_MOST_SLOTS} values at once, which viper cannot reach"
        )

    printer = Printer(allocation, writer.global_names, prefix)
    name = built_name(function.line, prefix)
    size = frames.frame_bytes(slot_count, body)
    if not frames.needs_probe(size, architecture):
        return printer.function(name, parameters, body)
    large_name = f"{name}_large"
    entry = frames.probing_entry(name, large_name, len(parameters), size, prefix)
    return printer.function(large_name, parameters, body) + entry


def _not_in_pipeline(op: ops.Op) -> NoReturn:
    raise AssertionError(f"viper's passes should leave no {type(op).__name__}")


class Writer(Visitor[None]):
    """Builds the tree of one function, through `emit`.

    It writes control flow itself, and passes each other operation to the part that knows it.
    """

    def __init__(self, emit: Emitter) -> None:
        self._emit = emit
        self._loops = Loops(emit)
        self._guards = Guards(emit)
        self._integers = Integers(emit, self._guards)
        self._formulas = Formulas(emit, self._integers)
        self._objects = Objects(emit, self._integers)
        self._buffers = Buffers(emit)
        self._safepoints = Safepoints(emit)

    @property
    def global_names(self) -> set[str]:
        """The user's globals that the function names, which no local may hide."""
        return self._objects.global_names

    def write(self, function: ops.Function) -> list[Statement]:
        """Write a function's body, and return its statements."""
        self._block(function.body)
        return [*self._objects.global_declarations(), *self._emit.statements()]

    def _block(self, block: Block) -> None:
        for op in block:
            self._emit.start_line(op.line)
            op.accept(self)
            if op.side_effect is SideEffect.RUNS_CODE:
                self._buffers.invalidate()

    # Control

    def visit_if(self, op: ops.If) -> None:
        branch = self._emit.branch("{}", self._emit.word(op.args[0]))
        for arm, block in ((branch.then, op.then), (branch.otherwise, op.otherwise)):
            with self._emit.into(arm, queries.is_rare_arm(op, block)):
                self._block(block)
            self._buffers.join_paths()

    def visit_scope(self, op: ops.Scope) -> None:
        *earlier, last = op.body
        is_left_earlier = any(
            isinstance(inner, ops.Break) and inner.label is op.label
            for inner in queries.walk(earlier)
        )
        if isinstance(last, ops.Loop) and not is_left_earlier:
            # To leave the loop is to leave the scope, so one `while` does for both.
            self._block(earlier)
            self._while(last.body, [last.label, op.label], repeats=True)
        else:
            self._while(op.body, [op.label], repeats=False)

    def visit_loop(self, op: ops.Loop) -> None:
        has_guards = self._guards.can_fail and any(map(queries.is_guard, queries.walk(op.body)))
        with self._guards.around_loop() if has_guards else nullcontext():
            self._while(op.body, [op.label], repeats=True)

    def _while(self, body: Block, labels: list[Label], repeats: bool) -> None:
        self._buffers.join_paths()
        with self._loops.within(labels, repeats):
            self._block(body)
        self._buffers.join_paths()

    def visit_break(self, op: ops.Break) -> None:
        self._loops.leave(op.label)

    def visit_return(self, op: ops.Return) -> None:
        self._objects.return_(op)

    def visit_raise(self, op: ops.Raise) -> None:
        self._objects.raise_(op)

    def visit_fail(self, op: ops.Fail) -> None:
        self._emit.fail(op.failure)

    def visit_guarded(self, op: ops.Guarded) -> None:
        with self._guards.body() as fallback:
            self._block(op.body)
        self._buffers.join_paths()
        with self._emit.into(fallback, is_rare=True):
            self._block(op.fallback)
        self._buffers.join_paths()

    def visit_guard(self, op: ops.Guard) -> None:
        self._guards.fail_if(code("({} ^ 1)", self._emit.word(op.args[0])))

    # Safepoints

    def visit_draw_fuel(self, op: ops.DrawFuel) -> None:
        self._safepoints.draw_fuel(op)

    def visit_poll(self, op: ops.Poll) -> None:
        self._safepoints.poll()

    def visit_change_depth(self, op: ops.ChangeDepth) -> None:
        self._safepoints.change_depth(op)

    # Variables and integers

    def visit_get(self, op: ops.Get) -> None:
        self._integers.get(op)

    def visit_set(self, op: ops.Set) -> None:
        self._integers.set(op)

    def visit_arith(self, op: ops.Arith) -> None:
        self._integers.arith(op)

    def visit_compare(self, op: ops.Compare) -> None:
        self._integers.compare(op)

    def visit_convert(self, op: ops.Convert) -> None:
        self._integers.convert(op)

    def visit_box(self, op: ops.Box) -> None:
        self._integers.box(op)

    def visit_unbox(self, op: ops.Unbox) -> None:
        self._integers.unbox(op)

    def visit_call_direct(self, op: ops.CallDirect) -> None:
        self._integers.call_direct(op)

    def visit_read_table(self, op: ops.ReadTable) -> None:
        self._integers.read_table(op)

    def visit_split(self, op: ops.Split) -> None:
        self._formulas.split(op)

    def visit_evaluate(self, op: ops.Evaluate) -> None:
        self._formulas.evaluate(op)

    # Annotated buffers

    def visit_bind(self, op: ops.Bind) -> None:
        self._buffers.bind(op)

    def visit_length(self, op: ops.Length) -> None:
        self._buffers.length(op)

    def visit_load(self, op: ops.Load) -> None:
        self._buffers.load(op)

    def visit_store(self, op: ops.Store) -> None:
        self._buffers.store(op)

    # Objects

    def visit_get_attr(self, op: ops.GetAttr) -> None:
        self._objects.expression(op, f"{{}}.{op.name}")

    def visit_set_attr(self, op: ops.SetAttr) -> None:
        self._objects.statement(op, f"{{}}.{op.name} = {{}}")

    def visit_del_attr(self, op: ops.DelAttr) -> None:
        self._objects.statement(op, f"del {{}}.{op.name}")

    def visit_truth(self, op: ops.Truth) -> None:
        self._objects.expression(op, "{}")

    def visit_len(self, op: ops.Len) -> None:
        length = Temp(OBJECT)  # which a `__len__` may make anything at all
        self._objects.expression(replace(op, results=[length]), "$len({})")
        self._integers.unbox(ops.Unbox(ops.CHECKED, args=[length], results=op.results))

    def visit_append(self, op: ops.Append) -> None:
        self._objects.statement(op, "{}.append({})")

    def visit_is(self, op: ops.Is) -> None:
        self._objects.is_(op)

    def visit_get_global(self, op: ops.GetGlobal) -> None:
        self._objects.get_global(op)

    def visit_set_global(self, op: ops.SetGlobal) -> None:
        self._objects.set_global(op)

    def visit_get_method(self, op: ops.GetMethod) -> None:
        self._objects.get_method(op)

    def visit_get_super_method(self, op: ops.GetSuperMethod) -> None:
        self._objects.get_super_method(op)

    def visit_call(self, op: ops.Call) -> None:
        self._objects.call(op)

    def visit_call_method(self, op: ops.CallMethod) -> None:
        self._objects.call_method(op)

    def visit_call_builtin(self, op: ops.CallBuiltin) -> None:
        self._objects.call_builtin(op)

    def visit_binary_op(self, op: ops.BinaryOp) -> None:
        self._objects.binary_op(op)

    def visit_get_item(self, op: ops.GetItem) -> None:
        self._objects.get_item(op)

    def visit_set_item(self, op: ops.SetItem) -> None:
        self._objects.set_item(op)

    def visit_del_item(self, op: ops.DelItem) -> None:
        self._objects.del_item(op)

    def visit_make_tuple(self, op: ops.MakeTuple) -> None:
        self._objects.make_tuple(op)

    def visit_make_list(self, op: ops.MakeList) -> None:
        self._objects.make_list(op)

    def visit_unpack(self, op: ops.Unpack) -> None:
        self._objects.unpack(op)

    def visit_iterate(self, op: ops.Iterate) -> None:
        self._objects.iterate(op)

    def visit_next(self, op: ops.Next) -> None:
        self._objects.next(op)

    # Operations that `pipeline.py` lowers, or that only LLVM's functions have

    def visit_counted_loop(self, op: ops.CountedLoop) -> None:
        _not_in_pipeline(op)

    def visit_root(self, op: ops.Root) -> None:
        _not_in_pipeline(op)

    def visit_narrow(self, op: ops.Narrow) -> None:
        _not_in_pipeline(op)

    def visit_join(self, op: ops.Join) -> None:
        _not_in_pipeline(op)

    def visit_unbox_dual(self, op: ops.UnboxDual) -> None:
        _not_in_pipeline(op)

    def visit_try(self, op: ops.Try) -> None:
        _not_in_pipeline(op)

    def visit_caught(self, op: ops.Caught) -> None:
        _not_in_pipeline(op)

    def visit_yield(self, op: ops.Yield) -> None:
        _not_in_pipeline(op)

    def visit_make_cell(self, op: ops.MakeCell) -> None:
        _not_in_pipeline(op)

    def visit_get_cell(self, op: ops.GetCell) -> None:
        _not_in_pipeline(op)

    def visit_set_cell(self, op: ops.SetCell) -> None:
        _not_in_pipeline(op)

    def visit_open_closure(self, op: ops.OpenClosure) -> None:
        _not_in_pipeline(op)

    def visit_primitive(self, op: ops.Primitive) -> None:
        _not_in_pipeline(op)

    def visit_members(self, op: ops.Members) -> None:
        _not_in_pipeline(op)

    def visit_find_slot(self, op: ops.FindSlot) -> None:
        _not_in_pipeline(op)

    def visit_find_method(self, op: ops.FindMethod) -> None:
        _not_in_pipeline(op)

    def visit_load_slot(self, op: ops.LoadSlot) -> None:
        _not_in_pipeline(op)

    def visit_store_slot(self, op: ops.StoreSlot) -> None:
        _not_in_pipeline(op)

    def visit_has_accessors(self, op: ops.HasAccessors) -> None:
        _not_in_pipeline(op)

    def visit_initialise(self, op: ops.Initialise) -> None:
        _not_in_pipeline(op)

    def visit_call_by_name(self, op: ops.CallByName) -> None:
        _not_in_pipeline(op)
