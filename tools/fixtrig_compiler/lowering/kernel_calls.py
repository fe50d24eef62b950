"""Lowering a call of the library, to a call of its kernel on machine integers.

The kernel is called on both the fast path and the slow. So on the fast path, range analysis sees
the ranges of the arguments, from which it may choose a shorter kernel.
"""

import ast

from fixtrig_compiler.analysis import library
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.ops import CHECKED, GUARDED, WRAPS, Overflow
from fixtrig_compiler.ir.values import I32, OBJECT, Value
from fixtrig_compiler.lowering import low_level, numbers
from fixtrig_compiler.lowering.builder import FunctionBuilder
from fixtrig_compiler.lowering.context import Context
from fixtrig_compiler.lowering.integers import fast_path, guard_leaves
from fixtrig_compiler.lowering.storage import DualStorage
from fixtrig_compiler.lowering.terms import Dual, Term, Tree

_Argument = tuple[Term, Overflow]  # which WRAPS if it is an angle, and is otherwise CHECKED


def kernel_call(context: Context, path: str, nodes: list[ast.expr]) -> Term:
    """Lower a call of the function with this path. The code raises as that function would."""
    builder = context.builder
    kernel = low_level.lowered(library.KERNELS[path])
    terms: list[Term] = []
    overflows = []
    for node, bits in zip(nodes, library.argument_bits(path), strict=True):
        context.append_term(terms, node, bits)
        overflows.append(CHECKED if bits is None else WRAPS)
    arguments = list(zip(terms, overflows, strict=True))

    def call(words: list[Value]) -> Value:
        return builder.value(low_level.call_of(kernel), I32, *words)

    if not any(isinstance(term, Dual | Tree) for term in terms):
        return call(_slow_words(builder, arguments))
    result = DualStorage(builder, "result", I32)
    guarded = builder.add(ops.Guarded())
    with builder.into(guarded.body):
        result.store(call(_fast_words(builder, arguments)))
    with builder.into(guarded.fallback):
        word = call(_slow_words(builder, arguments))
        result.set(numbers.narrowed(builder, Dual.of_word(word), I32))
    return result.load()


def _fast_words(builder: FunctionBuilder, arguments: list[_Argument]) -> list[Value]:
    guard_leaves(builder, [term for term, _ in arguments if isinstance(term, Tree)])
    terms = [fast_path(builder, t) if isinstance(t, Tree) else t for t, _ in arguments]
    words = []
    for term, (_, overflow) in zip(terms, arguments, strict=True):
        may_guard = isinstance(term, Dual) and overflow is CHECKED
        words.append(numbers.as_integer(builder, term, I32, GUARDED if may_guard else overflow))
    return words


def _slow_words(builder: FunctionBuilder, arguments: list[_Argument]) -> list[Value]:
    """As in Python, every argument is evaluated before any can raise for not being a word."""
    unsure = [t for t, _ in arguments if isinstance(t, Dual | Tree) or t.type is OBJECT]
    terms: list[Term] = []
    for term, overflow in arguments:
        if not isinstance(term, Tree):
            terms.append(term)
        elif len(unsure) == 1:
            terms.append(builder.convert(numbers.slow_path(builder, term), I32, overflow))
        elif overflow is WRAPS:
            terms.append(
                numbers.as_operand(builder, numbers.slow_path(builder, term), term.demand)
            )
        else:
            terms.append(numbers.split(builder, numbers.slow_path(builder, term), I32))
    pairs = zip(terms, arguments, strict=True)
    return [numbers.as_integer(builder, term, I32, overflow) for term, (_, overflow) in pairs]
