"""Built code stays within the stack, and keeps its objects where the collector looks."""

import pytest

from tests_device.fast import Setup, ask, holding, setups
from tests_device.support import script
from tests_host.fast_support import IMPORTS, plain

HUGE = 2400  # words, which is more than a Pico's whole stack
LARGE = 300  # quicker to build, and still more than viper has locals
FIRMWARES_OVERRUN = 160  # bytes: bytecode that recurses to the limit passes the stack's end itself


def items(count, every=0):
    """Small numbers, but for every so many, which are made from the variable `a`."""
    return [f"a + {at}" if every and at % every == 0 else str(at) for at in range(count)]


def literal(kind, parts):
    if kind == "dict":
        parts = [f"{key}: {value}" for key, value in zip(parts[::2], parts[1::2], strict=True)]
    opening, closing = {"list": "[]", "tuple": "()", "dict": "{}", "set": "{}"}[kind]
    return f"{opening}{', '.join(parts)}{closing}"


KINDS = ["list", "tuple", "dict", "set"]


def returning(kind, parts):
    return f"{IMPORTS}@fast\ndef f(a):\n    return {literal(kind, parts)}\n"


LITERALS = {
    "constant_list": returning("list", items(HUGE)),
    "varying_tuple": returning("tuple", items(HUGE, every=199)),
    "constant_tuple": returning("tuple", items(HUGE)),
    "varying_list": returning("list", items(LARGE, every=7)),
    "constant_dict": returning("dict", items(LARGE)),
    "varying_dict": returning("dict", items(LARGE, every=7)),
    "constant_set": returning("set", items(LARGE)),
    "varying_set": returning("set", items(LARGE, every=7)),
}
ON_THE_PICO = ["constant_list", "varying_tuple"]
_DIGEST = """
def digest(made):
    values = made.values() if isinstance(made, dict) else ()
    return type(made).__name__, len(made), sum(made), sum(values)
"""


def expected_digest(name):
    return plain(_DIGEST).digest(plain(LITERALS[name]).f(HUGE))


def recursions():
    """A module in which each function named `recurse_...` goes on until the stack is used up."""
    hundred = [f"SOURCE[{at & 3}]" if at % 3 == 0 else str(at) for at in range(100)]
    names = [f"v{at}" for at in range(100)]
    many_locals = "; ".join(f"{name} = SOURCE[{at & 3}]" for at, name in enumerate(names))
    source = f"""{IMPORTS}
SOURCE = [1, 2, 3, 4]

takes_any = max  # a builtin, since a function of bytecode would overrun the stack by itself

@fast
def leaf_with_a_literal(a):
    return {literal("list", hundred)}

@fast
def leaf_with_locals(a):
    {many_locals}
    SOURCE[0] = a
    return {" and ".join(reversed(names))}

@fast
def recurse_with_locals(a):
    {many_locals}
    return recurse_with_locals(a + 1) and {" and ".join(names)}

@fast
def recurse_with_arguments(a):
    return takes_any({", ".join(hundred)}) + recurse_with_arguments(a + 1)
"""
    for kind in KINDS:
        source += f"""
@fast
def recurse_with_a_{kind}(a):
    return len({literal(kind, hundred)}) + recurse_with_a_{kind}(a + 1)
"""
    for leaf in ("leaf_with_a_literal", "leaf_with_locals"):
        for caller, decorator in (("built", "@fast"), ("bytecode", "")):
            source += f"""
{decorator}
def recurse_in_{caller}_to_a_{leaf}(a):
    {leaf}(a)
    return recurse_in_{caller}_to_a_{leaf}(a + 1) + 1
"""
    return source


RECURSIONS = [name for name in vars(plain(recursions())) if name.startswith("recurse_")]
HOLDERS = [name for name in vars(plain(script("fast_holding"))) if name.startswith(("a_", "an_"))]


@pytest.mark.parametrize("setup", [*setups("m0", "unix"), Setup("viper", "rv32")], ids=str)
def test_huge_literals_and_deep_recursion(setup):
    sources = LITERALS | {"recursions": recursions(), "fast_expect": script("fast_expect")}
    with holding(setup, sources) as board:
        board.run(f"import gc, sys\n{_DIGEST}")
        for name in LITERALS:
            assert ask(board, f"digest(__import__({name!r}).f({HUGE}))") == expected_digest(name)
            board.run(f"del sys.modules[{name!r}]\ngc.collect()")  # the M0 cannot hold them all
        board.reset()  # so that an M0 has a gap for the code
        board.run("import recursions\nfrom fast_expect import attempt")
        for name in RECURSIONS:
            assert ask(board, f"attempt(recursions.{name}, 0)") == "RuntimeError", name


@pytest.fixture(scope="module", params=setups("pico"), ids=str)
def pico(request):
    sources = {name: script(name) for name in ("fast_stack", "fast_holding")}
    sources |= {name: LITERALS[name] for name in ON_THE_PICO}
    with holding(request.param, sources | {"recursions": recursions()}) as board:
        board.backend = request.param.backend
        yield board


def start_afresh(pico, module):
    """With no collection the heap fills from the bottom, so its top is free if enough is left."""
    pico.reset()
    pico.run(f"import gc\ngc.disable()\nimport fast_stack, {module}\ngc.enable()")
    assert pico.value("gc.mem_free()") > 32_000


def test_what_built_code_holds_is_on_the_stack(pico):
    start_afresh(pico, "fast_holding")
    only_in_registers = {
        name
        for name in HOLDERS
        if not ask(pico, f"fast_stack.is_on_the_stack(fast_holding.{name}, 1500)")
    }
    assert not only_in_registers


def test_recursion_to_the_limit_leaves_the_heap_alone(pico):
    start_afresh(pico, "recursions")
    for name in RECURSIONS:
        # Viper's frames, like bytecode's, are laid out by MicroPython's own compiler.
        is_the_firmwares = "in_bytecode" in name or pico.backend == "viper"
        allowed = FIRMWARES_OVERRUN if is_the_firmwares else 0
        for frames in (0, 2):  # so that the limit falls at different places within a frame
            call = f"fast_stack.watching_the_heap(recursions.{name}, 0, {frames})"
            result, overrun = ask(pico, call)
            assert result == "RuntimeError" and overrun <= allowed, call


@pytest.mark.parametrize("name", ON_THE_PICO)
def test_a_huge_literal_leaves_the_heap_alone(pico, name):
    start_afresh(pico, name)
    pico.run(_DIGEST)
    call = f"fast_stack.watching_the_heap(lambda a: digest({name}.f(a)), {HUGE})"
    assert ask(pico, call) == (expected_digest(name), 0)
