"""Typed dispatch on the class of an operation: `op.accept(visitor)`."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from fixtrig_compiler.ir import ops

T = TypeVar("T")


class Visitor(ABC, Generic[T]):
    """Has a method for every operation, as a back end must."""

    @abstractmethod
    def visit_get(self, op: ops.Get) -> T: ...

    @abstractmethod
    def visit_set(self, op: ops.Set) -> T: ...

    @abstractmethod
    def visit_if(self, op: ops.If) -> T: ...

    @abstractmethod
    def visit_scope(self, op: ops.Scope) -> T: ...

    @abstractmethod
    def visit_loop(self, op: ops.Loop) -> T: ...

    @abstractmethod
    def visit_counted_loop(self, op: ops.CountedLoop) -> T: ...

    @abstractmethod
    def visit_break(self, op: ops.Break) -> T: ...

    @abstractmethod
    def visit_return(self, op: ops.Return) -> T: ...

    @abstractmethod
    def visit_raise(self, op: ops.Raise) -> T: ...

    @abstractmethod
    def visit_fail(self, op: ops.Fail) -> T: ...

    @abstractmethod
    def visit_guarded(self, op: ops.Guarded) -> T: ...

    @abstractmethod
    def visit_guard(self, op: ops.Guard) -> T: ...

    @abstractmethod
    def visit_try(self, op: ops.Try) -> T: ...

    @abstractmethod
    def visit_caught(self, op: ops.Caught) -> T: ...

    @abstractmethod
    def visit_yield(self, op: ops.Yield) -> T: ...

    @abstractmethod
    def visit_draw_fuel(self, op: ops.DrawFuel) -> T: ...

    @abstractmethod
    def visit_poll(self, op: ops.Poll) -> T: ...

    @abstractmethod
    def visit_change_depth(self, op: ops.ChangeDepth) -> T: ...

    @abstractmethod
    def visit_root(self, op: ops.Root) -> T: ...

    @abstractmethod
    def visit_arith(self, op: ops.Arith) -> T: ...

    @abstractmethod
    def visit_compare(self, op: ops.Compare) -> T: ...

    @abstractmethod
    def visit_convert(self, op: ops.Convert) -> T: ...

    @abstractmethod
    def visit_box(self, op: ops.Box) -> T: ...

    @abstractmethod
    def visit_unbox(self, op: ops.Unbox) -> T: ...

    @abstractmethod
    def visit_call_direct(self, op: ops.CallDirect) -> T: ...

    @abstractmethod
    def visit_read_table(self, op: ops.ReadTable) -> T: ...

    @abstractmethod
    def visit_primitive(self, op: ops.Primitive) -> T: ...

    @abstractmethod
    def visit_split(self, op: ops.Split) -> T: ...

    @abstractmethod
    def visit_narrow(self, op: ops.Narrow) -> T: ...

    @abstractmethod
    def visit_join(self, op: ops.Join) -> T: ...

    @abstractmethod
    def visit_unbox_dual(self, op: ops.UnboxDual) -> T: ...

    @abstractmethod
    def visit_evaluate(self, op: ops.Evaluate) -> T: ...

    @abstractmethod
    def visit_make_cell(self, op: ops.MakeCell) -> T: ...

    @abstractmethod
    def visit_get_cell(self, op: ops.GetCell) -> T: ...

    @abstractmethod
    def visit_set_cell(self, op: ops.SetCell) -> T: ...

    @abstractmethod
    def visit_open_closure(self, op: ops.OpenClosure) -> T: ...

    @abstractmethod
    def visit_bind(self, op: ops.Bind) -> T: ...

    @abstractmethod
    def visit_length(self, op: ops.Length) -> T: ...

    @abstractmethod
    def visit_load(self, op: ops.Load) -> T: ...

    @abstractmethod
    def visit_store(self, op: ops.Store) -> T: ...

    @abstractmethod
    def visit_get_global(self, op: ops.GetGlobal) -> T: ...

    @abstractmethod
    def visit_set_global(self, op: ops.SetGlobal) -> T: ...

    @abstractmethod
    def visit_get_attr(self, op: ops.GetAttr) -> T: ...

    @abstractmethod
    def visit_set_attr(self, op: ops.SetAttr) -> T: ...

    @abstractmethod
    def visit_del_attr(self, op: ops.DelAttr) -> T: ...

    @abstractmethod
    def visit_get_method(self, op: ops.GetMethod) -> T: ...

    @abstractmethod
    def visit_get_super_method(self, op: ops.GetSuperMethod) -> T: ...

    @abstractmethod
    def visit_get_item(self, op: ops.GetItem) -> T: ...

    @abstractmethod
    def visit_set_item(self, op: ops.SetItem) -> T: ...

    @abstractmethod
    def visit_del_item(self, op: ops.DelItem) -> T: ...

    @abstractmethod
    def visit_call(self, op: ops.Call) -> T: ...

    @abstractmethod
    def visit_call_method(self, op: ops.CallMethod) -> T: ...

    @abstractmethod
    def visit_binary_op(self, op: ops.BinaryOp) -> T: ...

    @abstractmethod
    def visit_truth(self, op: ops.Truth) -> T: ...

    @abstractmethod
    def visit_is(self, op: ops.Is) -> T: ...

    @abstractmethod
    def visit_len(self, op: ops.Len) -> T: ...

    @abstractmethod
    def visit_call_builtin(self, op: ops.CallBuiltin) -> T: ...

    @abstractmethod
    def visit_make_tuple(self, op: ops.MakeTuple) -> T: ...

    @abstractmethod
    def visit_make_list(self, op: ops.MakeList) -> T: ...

    @abstractmethod
    def visit_append(self, op: ops.Append) -> T: ...

    @abstractmethod
    def visit_unpack(self, op: ops.Unpack) -> T: ...

    @abstractmethod
    def visit_iterate(self, op: ops.Iterate) -> T: ...

    @abstractmethod
    def visit_next(self, op: ops.Next) -> T: ...

    @abstractmethod
    def visit_members(self, op: ops.Members) -> T: ...

    @abstractmethod
    def visit_find_slot(self, op: ops.FindSlot) -> T: ...

    @abstractmethod
    def visit_find_method(self, op: ops.FindMethod) -> T: ...

    @abstractmethod
    def visit_load_slot(self, op: ops.LoadSlot) -> T: ...

    @abstractmethod
    def visit_store_slot(self, op: ops.StoreSlot) -> T: ...

    @abstractmethod
    def visit_has_accessors(self, op: ops.HasAccessors) -> T: ...

    @abstractmethod
    def visit_initialise(self, op: ops.Initialise) -> T: ...

    @abstractmethod
    def visit_call_by_name(self, op: ops.CallByName) -> T: ...


class PartialVisitor(Visitor[T]):
    """Sends each operation to `default`, so that a subclass overrides only what concerns it."""

    @abstractmethod
    def default(self, op: ops.Op) -> T:
        """What to do with any other operation."""

    def visit_get(self, op: ops.Get) -> T:
        return self.default(op)

    def visit_set(self, op: ops.Set) -> T:
        return self.default(op)

    def visit_if(self, op: ops.If) -> T:
        return self.default(op)

    def visit_scope(self, op: ops.Scope) -> T:
        return self.default(op)

    def visit_loop(self, op: ops.Loop) -> T:
        return self.default(op)

    def visit_counted_loop(self, op: ops.CountedLoop) -> T:
        return self.default(op)

    def visit_break(self, op: ops.Break) -> T:
        return self.default(op)

    def visit_return(self, op: ops.Return) -> T:
        return self.default(op)

    def visit_raise(self, op: ops.Raise) -> T:
        return self.default(op)

    def visit_fail(self, op: ops.Fail) -> T:
        return self.default(op)

    def visit_guarded(self, op: ops.Guarded) -> T:
        return self.default(op)

    def visit_guard(self, op: ops.Guard) -> T:
        return self.default(op)

    def visit_try(self, op: ops.Try) -> T:
        return self.default(op)

    def visit_caught(self, op: ops.Caught) -> T:
        return self.default(op)

    def visit_yield(self, op: ops.Yield) -> T:
        return self.default(op)

    def visit_draw_fuel(self, op: ops.DrawFuel) -> T:
        return self.default(op)

    def visit_poll(self, op: ops.Poll) -> T:
        return self.default(op)

    def visit_change_depth(self, op: ops.ChangeDepth) -> T:
        return self.default(op)

    def visit_root(self, op: ops.Root) -> T:
        return self.default(op)

    def visit_arith(self, op: ops.Arith) -> T:
        return self.default(op)

    def visit_compare(self, op: ops.Compare) -> T:
        return self.default(op)

    def visit_convert(self, op: ops.Convert) -> T:
        return self.default(op)

    def visit_box(self, op: ops.Box) -> T:
        return self.default(op)

    def visit_unbox(self, op: ops.Unbox) -> T:
        return self.default(op)

    def visit_call_direct(self, op: ops.CallDirect) -> T:
        return self.default(op)

    def visit_read_table(self, op: ops.ReadTable) -> T:
        return self.default(op)

    def visit_primitive(self, op: ops.Primitive) -> T:
        return self.default(op)

    def visit_split(self, op: ops.Split) -> T:
        return self.default(op)

    def visit_narrow(self, op: ops.Narrow) -> T:
        return self.default(op)

    def visit_join(self, op: ops.Join) -> T:
        return self.default(op)

    def visit_unbox_dual(self, op: ops.UnboxDual) -> T:
        return self.default(op)

    def visit_evaluate(self, op: ops.Evaluate) -> T:
        return self.default(op)

    def visit_make_cell(self, op: ops.MakeCell) -> T:
        return self.default(op)

    def visit_get_cell(self, op: ops.GetCell) -> T:
        return self.default(op)

    def visit_set_cell(self, op: ops.SetCell) -> T:
        return self.default(op)

    def visit_open_closure(self, op: ops.OpenClosure) -> T:
        return self.default(op)

    def visit_bind(self, op: ops.Bind) -> T:
        return self.default(op)

    def visit_length(self, op: ops.Length) -> T:
        return self.default(op)

    def visit_load(self, op: ops.Load) -> T:
        return self.default(op)

    def visit_store(self, op: ops.Store) -> T:
        return self.default(op)

    def visit_get_global(self, op: ops.GetGlobal) -> T:
        return self.default(op)

    def visit_set_global(self, op: ops.SetGlobal) -> T:
        return self.default(op)

    def visit_get_attr(self, op: ops.GetAttr) -> T:
        return self.default(op)

    def visit_set_attr(self, op: ops.SetAttr) -> T:
        return self.default(op)

    def visit_del_attr(self, op: ops.DelAttr) -> T:
        return self.default(op)

    def visit_get_method(self, op: ops.GetMethod) -> T:
        return self.default(op)

    def visit_get_super_method(self, op: ops.GetSuperMethod) -> T:
        return self.default(op)

    def visit_get_item(self, op: ops.GetItem) -> T:
        return self.default(op)

    def visit_set_item(self, op: ops.SetItem) -> T:
        return self.default(op)

    def visit_del_item(self, op: ops.DelItem) -> T:
        return self.default(op)

    def visit_call(self, op: ops.Call) -> T:
        return self.default(op)

    def visit_call_method(self, op: ops.CallMethod) -> T:
        return self.default(op)

    def visit_binary_op(self, op: ops.BinaryOp) -> T:
        return self.default(op)

    def visit_truth(self, op: ops.Truth) -> T:
        return self.default(op)

    def visit_is(self, op: ops.Is) -> T:
        return self.default(op)

    def visit_len(self, op: ops.Len) -> T:
        return self.default(op)

    def visit_call_builtin(self, op: ops.CallBuiltin) -> T:
        return self.default(op)

    def visit_make_tuple(self, op: ops.MakeTuple) -> T:
        return self.default(op)

    def visit_make_list(self, op: ops.MakeList) -> T:
        return self.default(op)

    def visit_append(self, op: ops.Append) -> T:
        return self.default(op)

    def visit_unpack(self, op: ops.Unpack) -> T:
        return self.default(op)

    def visit_iterate(self, op: ops.Iterate) -> T:
        return self.default(op)

    def visit_next(self, op: ops.Next) -> T:
        return self.default(op)

    def visit_members(self, op: ops.Members) -> T:
        return self.default(op)

    def visit_find_slot(self, op: ops.FindSlot) -> T:
        return self.default(op)

    def visit_find_method(self, op: ops.FindMethod) -> T:
        return self.default(op)

    def visit_load_slot(self, op: ops.LoadSlot) -> T:
        return self.default(op)

    def visit_store_slot(self, op: ops.StoreSlot) -> T:
        return self.default(op)

    def visit_has_accessors(self, op: ops.HasAccessors) -> T:
        return self.default(op)

    def visit_initialise(self, op: ops.Initialise) -> T:
        return self.default(op)

    def visit_call_by_name(self, op: ops.CallByName) -> T:
        return self.default(op)
