"""What single constructs cost in built code, and the filters of examples/filters.py."""

from pathlib import Path

from fixtrig_tools import project
from fixtrig_tools.bench.cases import Cost, Subject

_ROUNDS = 256  # of a loop, so that the call around it adds only a few cycles to each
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
