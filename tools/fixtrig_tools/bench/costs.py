"""What single constructs cost in built code, and the filters of examples/filters.py."""

from pathlib import Path

from fixtrig_tools import project
from fixtrig_tools.bench.cases import Cost, Subject

_ROUNDS = 256  # of a loop, so that the call around it adds only a few cycles to each
_SIDE = 16  # of a grid that has a cell for each round
_INSTANCES = 32  # few, since the search for room on the heap grows with their number
_SHORT_CALLS = 256  # so that the clock's tick is half a cycle of each
_SAMPLES, _TAPS = 64, 32
_READINGS = 1024  # of which one is a spike

_CONSTRUCTS = Subject(
    "costs",
    Path(__file__).parent / "constructs",
    setup=f"""
step.move(3)
items, others = noise('h', {_ROUNDS}, 0, 255), noise('h', {_ROUNDS}, -99, 99)
of_list, of_tuple = step.Holder(list(items)), step.Holder(tuple(items))
of_array, of_bytearray = step.Holder(items), step.Holder(bytearray(list(items)))
pixels = bytearray(range(64))
holder = step.Holder(pixels)
signal = array('h', list(items) * {_READINGS // _ROUNDS})
signal[{_READINGS // 2}] = 2 * step.SPIKE
calls, flow, instances = step.calls, step.flow, step.instances
limiter = calls.Limiter()
cells = list(others)
row, grid = instances.Row(cells), instances.Grid(cells, {_SIDE})
vectors = [instances.Vector(i, 2 * i, 3 * i) for i in range({_SIDE})] * {_SIDE}
middle = vectors[{_SIDE // 2}]
strangers = [row, grid] * {_ROUNDS // 2}
kept = [None] * {_INSTANCES}
table, keys = dict(enumerate(cells[:{_SIDE}])), noise('h', {_ROUNDS}, 0, {_SIDE - 1})
""",
    state="list(pixels), holder.x",
)
_FILTERS = Subject(
    "filters",
    project.DATA / "examples/filters.py",
    setup=f"""
samples = noise('h', {_SAMPLES}, -20000, 20000)
biquad = step.Biquad(step.LOW_PASS, 5000, 48000)
fir = step.Fir(step.low_pass_taps({_TAPS}, 5000, 48000))
""",
    state="list(samples)",
)


def _extra(label: str, title: str, call: str, less: str, per: int) -> Cost:
    return Cost(_CONSTRUCTS, label, title, call, per, _SHORT_CALLS, less)


def _round(label: str, title: str, call: str) -> Cost:
    return Cost(_CONSTRUCTS, label, title, call, per=_ROUNDS, timed=8)


def _alone(label: str, title: str, call: str, twin: str, per: int = _ROUNDS) -> Cost:
    """The construct less its loop and its body, which is all that `twin` has."""
    return Cost(_CONSTRUCTS, label, title, call, per, timed=2, less=twin)


def _reading(label: str, title: str, call: str) -> Cost:
    return Cost(_CONSTRUCTS, label, title, call, per=_READINGS, timed=8)


def _loop(label: str, title: str, call: str) -> Cost:
    return Cost(_CONSTRUCTS, label, title, call, per=1, timed=16)


COSTS = [
    _extra("read_attribute", "read `self.x`", "holder.read_four(2)", "holder.nothing(2)", 4),
    _extra("store_attribute", "store `self.x`", "holder.store_four(2)", "holder.nothing(2)", 4),
    _extra("read_global", "read a global", "step.four_globals(0)", "step.nothing(0)", 4),
    _extra("buffer", "check a buffer", "step.one_buffer(items)", "step.nothing(items)", 1),
    *(
        _round(f"{kind}_item", f"`self.buf[i]`, of {a} `{kind}`", f"of_{kind}.total()")
        for a, kind in (("a", "list"), ("a", "tuple"), ("an", "array"), ("a", "bytearray"))
    ),
    _round("function", "call a function of another module", f"step.call_function({_ROUNDS})"),
    _round("method", "call a method", f"holder.call_method({_ROUNDS})"),
    *(
        _round(way, f"two buffers, by `{way}`", f"step.over_{way}(items, others)")
        for way in ("range", "enumerate", "zip", "reversed")
    ),
    _round(
        "bounded", "xorshift, for a buffer's length", f"step.shuffle_bounded(items, {_ROUNDS})"
    ),
    _round("polling", "xorshift, for a count", f"step.shuffle_polling(items, {_ROUNDS})"),
    _alone(
        "function_alone",
        "call a small function of another module",
        f"step.call_function({_ROUNDS})",
        f"calls.plus_one_in_place({_ROUNDS})",
    ),
    _alone(
        "method_alone",
        "call a small method",
        f"holder.call_method({_ROUNDS})",
        f"calls.plus_one_in_place({_ROUNDS})",
    ),
    _alone(
        "large_function",
        "call a function of 15 lines, of another module",
        "calls.call_large_function(items)",
        "calls.early_return_in_place(items)",
    ),
    _alone(
        "large_method",
        "call a method of 15 lines",
        "limiter.call_large_method(items)",
        "calls.early_return_in_place(items)",
    ),
    _alone(
        "property",
        "read a property",
        "instances.read_property(vectors)",
        "instances.property_in_place(vectors)",
    ),
    _alone(
        "getitem",
        "`v[i]`, by `__getitem__`",
        f"instances.subscript(row, {_ROUNDS})",
        f"instances.subscript_in_place(row, {_ROUNDS})",
    ),
    _alone(
        "add",
        "`a + b`, by `__add__`",
        "instances.add(vectors, middle)",
        "instances.add_in_place(vectors, middle)",
    ),
    _alone(
        "less_than",
        "`a < b`, by `__lt__`",
        "instances.compare(vectors, middle)",
        "instances.compare_in_place(vectors, middle)",
    ),
    _alone(
        "grid",
        "`grid[x, y]`, by a `__getitem__` that unpacks its key",
        f"instances.subscript_pair(grid, {_SIDE})",
        f"instances.subscript_pair_in_place(grid, {_SIDE})",
    ),
    _alone(
        "instance",
        "make an instance with three attributes",
        "instances.keep_instances(kept)",
        "instances.keep_ints(kept)",
        per=_INSTANCES,
    ),
    _alone(
        "isinstance",
        "`isinstance(v, Vector)`, when it is",
        "instances.count_vectors(vectors)",
        "instances.count_things(vectors)",
    ),
    _alone(
        "isinstance_not",
        "`isinstance(v, Vector)`, when it is not",
        "instances.count_others(strangers)",
        "instances.count_things(strangers)",
    ),
    _alone(
        "generator",
        "a round of `for` over a generator",
        "flow.over_generator(items)",
        "flow.over_items(items)",
    ),
    _alone(
        "try_alone",
        "enter and leave a `try`, around an item of a list",
        "flow.index_in_try(cells, items)",
        "flow.index(cells, items)",
    ),
    _alone(
        "try_firmware",
        "enter and leave a `try`, around an item of a dict",
        "flow.look_up_in_try(table, keys)",
        "flow.look_up(table, keys)",
    ),
    _reading("integers", "an integer loop", "step.roughness(signal)"),
    _reading("try", "with a `try` around it", "step.roughness_in_try(signal)"),
    _reading("rare_float", "with a rare float within it", "step.roughness_by_float(signal)"),
    _loop("loop", "a `Uint8Array`, with a helper in the same file", "step.brighten(pixels)"),
    _loop("loop_bytearray", "annotated `bytearray`", "step.brighten_bytearray(pixels)"),
    _loop("loop_attribute", "as `self.buf[i]`", "holder.brighten()"),
    _loop("loop_sibling", "the helper in another module", "step.brighten_by_sibling(pixels)"),
    _loop("loop_method", "the helper as a method", "holder.brighten_by_method(pixels)"),
    Cost(_FILTERS, "biquad", "a sample through a biquad", "biquad.process(samples)", _SAMPLES, 2),
    Cost(_FILTERS, "fir", "a tap of an FIR filter", "fir.process(samples)", _SAMPLES * _TAPS, 1),
]
