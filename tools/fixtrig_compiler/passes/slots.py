"""Gives attributes and globals their fast paths, as guards and slots.

An access becomes a `Guarded`, which has the access itself as its fallback:

    is_found, slot = FindSlot name, Members owner
    Guarded: Guard is_found; LoadSlot slot
    Fallback: GetAttr name, owner

A later access to the same name of the same owner shares that slot. In a quiet loop, which is one
whose usual path need run no Python, the slot is also kept from round to round, and found again
only if it is 0. Each other operation there that might run Python is first attempted without.
A program with threads keeps no slot through a loop, since the other core may move a map's entries.

Expects: that `forget_slots`, which makes the sharing safe, runs before any pass that looks at the
values of variables.
Promises: no slot is used on a path that has not set it, even if only to 0.
Leaves alone: rare arms, special names, and names that are most likely properties.
"""

from collections.abc import Callable, Collection, Hashable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from fixtrig_compiler.analysis.names import ALWAYS_BUILTINS
from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.ops import Block, Function, MapOf, Op, SideEffect
from fixtrig_compiler.ir.rewriter import Rewriter
from fixtrig_compiler.ir.values import BOOL, I32, OBJECT, Cursor, Int, Temp, Value, Var
from fixtrig_compiler.operators import Predicate
from fixtrig_compiler.ranges import SMALL

_NO_SLOT = Int(I32, 0)


class _Slot(NamedTuple):
    is_found: Value
    address: Value


@dataclass
class _QuietLoop:
    """The temporaries that a loop defines, the slots that it keeps, and the code before it."""

    temps: Collection[Value]
    slots: dict[Hashable, Var]
    before: Block = field(default_factory=list)


def _runs_code(op: Op) -> bool:
    return op.side_effect is SideEffect.RUNS_CODE


def _has_a_slot(op: ops.Named) -> bool:
    return not op.name.startswith("__") and not op.is_property


def _nearly_always_run(block: Block) -> Iterator[Op]:
    """The operations of a block that are in no rare arm, and in no arm of a plain `If`."""
    for op in block:
        yield op
        if not isinstance(op, ops.If) or op.rare:
            for inner in queries.usual_blocks(op):
                yield from _nearly_always_run(inner)


def _goes_on_after_code(block: Block) -> bool:
    """Whether a block's usual path may run Python, and then stay in the function."""
    has_break = any(isinstance(op, ops.Break) for op in queries.walk(block))
    leaves = bool(block) and block[-1].is_jump and not has_break
    return not leaves and any(map(_runs_code, queries.walk_usual(block)))


class _SlotFinder(Rewriter):
    def __init__(self, function: Function, is_hot: bool, has_threads: bool) -> None:
        super().__init__()
        self._has_threads = has_threads
        self._is_conditional = False  # whether the code here may not run at all
        self._is_hot = is_hot  # whether the code here may run many times for one call from outside
        operations = list(queries.walk(function.body))
        self._inlined_methods = {op.args[0] for op in operations if isinstance(op, ops.Is)}
        # A module's slot is kept by the global's name, so the function may not assign to that.
        self._assigned = {op.name for op in operations if isinstance(op, ops.SetGlobal)}
        self._found: dict[Hashable, Var] = {}  # on every path to here, with no usual Python since
        self._loops: list[_QuietLoop] = []  # those around here, out to the nearest that is not
        self._modules: dict[Value, Hashable] = {}  # the key of the global that each came from

    # Which operations get a fast path

    def _can_be_quiet(self, op: Op, temps: Collection[Value]) -> bool:
        """Whether an operation has a fast path that runs no Python, in a loop with these temps."""
        match op:
            case ops.GetAttr() | ops.SetAttr():
                return _has_a_slot(op)
            case ops.GetSuperMethod():
                return False
            case ops.GetMethod():
                return op.results[0] in self._inlined_methods and op.args[0] not in temps
            case ops.GetItem(args=[_, key]) | ops.SetItem(args=[_, key, _]):
                if op.hint is None:
                    return key.type is I32
                return op.hint.is_sequence and (key.type is I32 or isinstance(key, Temp))
            case ops.Next(Cursor(is_reverse, hint)):
                return not is_reverse and (hint is None or hint.is_sequence)
        return isinstance(op, ops.Len | ops.Truth | ops.SetGlobal)

    def _should_be_quiet(self, op: Op) -> bool:
        return bool(self._loops) and self._can_be_quiet(op, self._loops[-1].temps)

    # Control flow

    def default(self, op: Op) -> None:
        self.keep(op)
        found = self._found
        for inner in queries.usual_blocks(op):
            self._found = dict(found)
            self.rewrite(inner)
        self._found = found
        if _runs_code(op) or any(map(_goes_on_after_code, queries.usual_blocks(op))):
            found.clear()

    def visit_if(self, op: ops.If) -> None:
        was_conditional = self._is_conditional
        self._is_conditional = was_conditional or not op.rare
        self.default(op)
        self._is_conditional = was_conditional

    def visit_counted_loop(self, op: ops.CountedLoop) -> None:
        self.visit_loop(op)

    def visit_loop(self, op: ops.Loop) -> None:
        temps = {*queries.definitions(op.body), *op.results}
        noisy = [each for each in _nearly_always_run(op.body) if _runs_code(each)]
        outer_loops, found = self._loops, self._found
        loop = _QuietLoop(temps, dict(found))
        is_quiet = not self._has_threads and all(self._can_be_quiet(each, temps) for each in noisy)
        self._loops = [*outer_loops, loop] if is_quiet else []
        self._found = {}
        was_hot = self._is_hot
        self._is_hot = True
        self.rewrite(op.body)
        self._is_hot = was_hot
        self._loops = outer_loops
        self._found = {} if self._has_threads or _goes_on_after_code(op.body) else found
        self.block.extend([*loop.before, op])

    # Slots

    def _slot(self, key: Hashable, owners: list[Value], find: Callable[[], _Slot]) -> _Slot:
        """Build the code for a slot, which `find` builds the search for."""
        if key in self._found:
            return self._read(self._found[key])
        variable = self._kept_by_a_loop(key, owners)
        self._found[key] = variable or Var("slot", I32, is_slot=True)
        if variable is None:
            slot = find()
            self.set(self._found[key], slot.address)
            return slot
        with self.into(self.branch(self.negated(self._read(variable).is_found), rare=True).then):
            self.set(variable, find().address)
        return self._read(variable)

    def _read(self, variable: Var) -> _Slot:
        address = self.get(variable)
        return _Slot(self.compare(Predicate.NE, address, _NO_SLOT), address)

    def _kept_by_a_loop(self, key: Hashable, owners: list[Value]) -> Var | None:
        """The variable for a slot, in the outermost quiet loop in which its owner is the same."""
        for loop in self._loops:
            if not any(owner in loop.temps for owner in owners):
                if key not in loop.slots:
                    loop.slots[key] = Var("slot", I32, is_slot=True)
                    loop.before.append(ops.Set(loop.slots[key], args=[_NO_SLOT], line=self.line))
                return loop.slots[key]
        return None

    def _slot_in(self, map_of: MapOf, owners: list[Value], name: str) -> _Slot:
        def find() -> _Slot:
            table = self.value(ops.Members(map_of), I32, *owners)
            return _Slot(*self.values(ops.FindSlot(name), [BOOL, I32], table))

        if map_of is MapOf.MODULE:
            return self._slot((self._modules[owners[0]], name), [], find)
        return self._slot((map_of, *owners, name), owners, find)

    def _guarded(self, op: Op, fast_path: Callable[[], list[Value]]) -> None:
        """Replace an operation by a `Guarded` that has it as its fallback."""
        variables = [Var("value", result.type, is_transient=True) for result in op.results]
        guarded = self.add(ops.Guarded())
        fallback = replace(op, results=[Temp(result.type) for result in op.results])
        guarded.fallback.append(fallback)
        with self.into(guarded.body):
            values = fast_path()
        for block, results in ((guarded.body, values), (guarded.fallback, fallback.results)):
            with self.into(block):
                for variable, value in zip(variables, results, strict=True):
                    self.set(variable, value)
        for variable, result in zip(variables, op.results, strict=True):
            self.add(ops.Get(variable, results=[result]))

    def _load(self, op: Op, slot: _Slot, *more_results: Value) -> None:
        def fast_path() -> list[Value]:
            self.guard(slot.is_found)
            return [self.value(ops.LoadSlot(), OBJECT, slot.address), *more_results]

        self._guarded(op, fast_path)

    def _store(self, op: ops.SetAttr | ops.SetGlobal, slot: _Slot) -> None:
        *owners, value = op.args

        def fast_path() -> list[Value]:
            self.guard(slot.is_found)
            for owner in owners:
                self.guard(self.negated(self.value(ops.HasAccessors(), BOOL, owner)))
            self.add(ops.StoreSlot(), slot.address, value)
            return []

        self._guarded(op, fast_path)

    def visit_get_attr(self, op: ops.GetAttr) -> None:
        if not _has_a_slot(op) or (self._is_conditional and not self._is_hot):
            self.default(op)
        elif not op.on_import:
            self._load(op, self._slot_in(MapOf.INSTANCE, op.args, op.name))
        elif self._loops and op.args[0] in self._modules:
            self._load(op, self._slot_in(MapOf.MODULE, op.args, op.name))
        else:
            self.default(op)

    def visit_set_attr(self, op: ops.SetAttr) -> None:
        owner, _value = op.args
        if (MapOf.INSTANCE, owner, op.name) in self._found or self._should_be_quiet(op):
            self._store(op, self._slot_in(MapOf.INSTANCE, [owner], op.name))
        else:
            self.default(op)

    def visit_get_global(self, op: ops.GetGlobal) -> None:
        if self._is_hot and op.name not in ALWAYS_BUILTINS:
            self._load(op, self._slot_in(MapOf.GLOBALS, op.args, op.name))
            if op.name not in self._assigned:
                self._modules[op.results[0]] = (MapOf.MODULE, *op.args, op.name)
        else:
            self.default(op)

    def visit_set_global(self, op: ops.SetGlobal) -> None:
        if self._loops:
            self._store(op, self._slot_in(MapOf.GLOBALS, [], op.name))
        else:
            self.default(op)

    def visit_get_method(self, op: ops.GetMethod) -> None:
        if not self._should_be_quiet(op):
            self.default(op)
            return

        def find() -> _Slot:
            return _Slot(*self.values(ops.FindMethod(op.name), [BOOL, I32], *op.args))

        self._load(op, self._slot((ops.FindMethod, *op.args, op.name), op.args, find), *op.args)

    # Attempts

    def _attempt(self, op: ops.Attemptable) -> None:
        def fast_path() -> list[Value]:
            arguments = list(op.args)
            if isinstance(op, ops.Subscript) and arguments[1].type is OBJECT:
                split = self.values(ops.Split(SMALL), [I32, BOOL, OBJECT], arguments[1])
                arguments[1], is_boxed, _ = split
                self.guard(self.negated(is_boxed))
            types = [*(result.type for result in op.results), BOOL]
            *results, is_done = self.values(replace(op, is_attempt=True), types, *arguments)
            self.guard(is_done)
            return results

        is_hinted = isinstance(op, ops.Subscript) and op.hint and self._can_be_quiet(op, ())
        if self._should_be_quiet(op) or (is_hinted and self._is_hot):
            self._guarded(op, fast_path)
        else:
            self.default(op)

    def visit_get_item(self, op: ops.GetItem) -> None:
        self._attempt(op)

    def visit_set_item(self, op: ops.SetItem) -> None:
        self._attempt(op)

    def visit_len(self, op: ops.Len) -> None:
        self._attempt(op)

    def visit_next(self, op: ops.Next) -> None:
        self._attempt(op)

    def visit_truth(self, op: ops.Truth) -> None:
        self._attempt(op)


def find_slots(function: Function, is_hot: bool, has_threads: bool) -> None:
    """Give a function's accesses their fast paths.

    Outside its loops, a global, an item, or an attribute within an `if` is worth the bytes only
    if the function `is_hot`.
    """
    _SlotFinder(function, is_hot, has_threads).rewrite(function.body)
    if function.class_name and function.parameters and not function.is_generator:
        # This is worked out once, on entry, and `simplify` reuses it for every later one.
        entry = Builder([], function.line)
        entry.value(ops.Members(MapOf.INSTANCE), I32, function.parameters[0])
        function.body = entry.block + function.body
