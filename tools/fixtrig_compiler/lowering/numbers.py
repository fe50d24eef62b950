"""Turning a term into what its user needs: an object, its truth, or a machine integer.

A tree becomes a `Guarded`. The body is the fast path, for ints. The fallback has an `Evaluate`,
which gives Python's own result for any operands.
"""

from collections.abc import Callable
from dataclasses import replace

from fixtrig_compiler.analysis.low_bits import Demand
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.formulas import Formula
from fixtrig_compiler.ir.ops import CHECKED, GUARDED, Overflow
from fixtrig_compiler.ir.values import BOOL, LIMITS, OBJECT, Type, Value, Var
from fixtrig_compiler.lowering.builder import FunctionBuilder
from fixtrig_compiler.lowering.integers import fast_path, guard_leaves, type_for
from fixtrig_compiler.lowering.terms import Dual, Term, Tree, leaves


def split(builder: FunctionBuilder, value: Value, type: Type) -> Dual:
    """An object as a dual, which is boxed only if no word of this type can hold it."""
    return _dual(builder.values(ops.Split(LIMITS[type]), [type, BOOL, OBJECT], value))


def narrowed(builder: FunctionBuilder, dual: Dual, type: Type) -> Dual:
    """A dual of an int, with a word of this type."""
    return _dual(builder.values(ops.Narrow(LIMITS[type]), [type, BOOL, OBJECT], *dual.parts))


def _dual(parts: list[Value], whole: Value | None = None) -> Dual:
    word, is_boxed, boxed = parts
    return Dual(word, is_boxed, boxed, whole)


def as_operand(builder: FunctionBuilder, term: Term, demand: Demand = None) -> Term:
    """A term that a tree can take, with this demand on it. An object becomes a dual."""
    if isinstance(term, Dual | Tree) or term.type is not OBJECT:
        return term
    if demand is None:
        parts = builder.values(ops.Split(None), [builder.widest, BOOL, OBJECT], term)
        return replace(_dual(parts), is_operand=True)
    type = type_for(demand)
    parts = builder.values(ops.Split(LIMITS[type], wraps=True), [type, BOOL, OBJECT], term)
    return _dual(parts, whole=term)


def _formula(tree: Tree) -> Formula:
    operands = (_formula(each) if isinstance(each, Tree) else None for each in tree.operands)
    return Formula(tree.operator, tuple(operands), tree.in_place)


def _exact_parts(builder: FunctionBuilder, leaf: Value | Dual) -> list[Value]:
    """A leaf, as `Evaluate` takes it."""
    if not isinstance(leaf, Dual):
        return [leaf]
    if leaf.whole is None:
        return leaf.parts
    if not isinstance(leaf.whole, Tree):
        return [leaf.whole]
    # Its fast path kept only the low bits. That had only ints, so it does no harm to do it again.
    whole = Var("whole", OBJECT)
    branch = builder.branch(leaf.is_boxed)
    with builder.into(branch.then):
        builder.set(whole, leaf.object)
    with builder.into(branch.otherwise):
        builder.set(whole, slow_path(builder, leaf.whole))
    return [builder.get(whole)]


def slow_path(builder: FunctionBuilder, term: Term) -> Value:
    """A term as an object, with no fast path."""
    if isinstance(term, Dual):
        return builder.value(ops.Join(), OBJECT, *term.parts)
    if not isinstance(term, Tree):
        return builder.boxed(term)
    parts = [_exact_parts(builder, leaf) for leaf in leaves(term)]
    evaluate = ops.Evaluate(_formula(term), [len(leaf) for leaf in parts])
    return builder.value(evaluate, OBJECT, *(part for leaf in parts for part in leaf))


def on_each_path(
    builder: FunctionBuilder,
    term: Term,
    use: Callable[[Value], None],
    overflow: Overflow = GUARDED,
) -> None:
    """Pass a term's value to `use`: on the fast path an int or a bool, and else an object.

    `overflow` is as for `integers.fast_path`.
    """
    if not isinstance(term, Dual | Tree):
        use(term)
        return
    guarded = builder.add(ops.Guarded())
    with builder.into(guarded.body):
        guard_leaves(builder, [term])
        use(fast_path(builder, term, overflow))
    with builder.into(guarded.fallback):
        use(slow_path(builder, term))


def converted(
    builder: FunctionBuilder,
    term: Term,
    type: Type,
    convert: Callable[[Value], Value],
    overflow: Overflow = GUARDED,
) -> Value:
    """What `convert` makes of a term's value, which it is given as by `on_each_path`."""
    if not isinstance(term, Dual | Tree):
        return convert(term)
    result = Var("value", type)
    on_each_path(builder, term, lambda value: builder.set(result, convert(value)), overflow)
    return builder.get(result)


def as_object(builder: FunctionBuilder, term: Term) -> Value:
    """A term as an object."""
    if isinstance(term, Tree):
        return converted(builder, term, OBJECT, builder.boxed)
    return slow_path(builder, term)


def truth(builder: FunctionBuilder, term: Term) -> Value:
    """The bool that `if` would make of a term."""
    return converted(builder, term, BOOL, builder.truth)


def as_integer(
    builder: FunctionBuilder, term: Term, type: Type, overflow: Overflow = CHECKED
) -> Value:
    """A term as an integer. The code raises if it is no int, or if CHECKED and it does not fit.

    For a dual, `overflow` may also be GUARDED, as `ops.UnboxDual` explains.
    """
    if isinstance(term, Dual):
        word = builder.convert(term.word, type, CHECKED if overflow is GUARDED else overflow)
        return builder.value(ops.UnboxDual(overflow), type, word, term.is_boxed, term.object)
    return converted(
        builder, term, type, lambda value: builder.convert(value, type, overflow), CHECKED
    )
