"""Which names are constants: a `const` after its line, and a `Final` that nothing rebinds."""

from fast_expect import attempt, same

from fixtrig import hypot, sin
from fixtrig.fast import Final, const, fast

GAIN: Final = 3


@fast
def parameters(SIZE, _HIDDEN: int, GAIN=9):
    return SIZE + 1, _HIDDEN * 2, GAIN - 1


@fast
def variables(x: int):
    SIZE = x + 1
    _HIDDEN, GAIN = SIZE * 2, SIZE * 3
    SIZE += _HIDDEN
    return SIZE, _HIDDEN, GAIN


@fast
def loop_variables(n: int):
    total = 0
    for SIZE in range(n):
        total += SIZE
    return total, [_HIDDEN * 2 for _HIDDEN in range(n)], sum(GAIN for GAIN in range(n)), GAIN


@fast
def inlined(SIZE: int):
    return SIZE << 1


@fast
def calls_inlined(GAIN: int):
    return inlined(GAIN + 1), gain_times(GAIN)


@fast
def gain_times(x: int):
    return GAIN * x


@fast
def library_names(sin, len, abs=7):
    hypot = len
    return sin(1), len("abc"), hypot("x"), abs + 1


class Shape:
    GAIN = 50

    @fast
    def area(self, SIZE):
        return SIZE * SIZE, GAIN, self.GAIN


def plain_parameter(SIZE):
    return SIZE + 1


@fast
def reads_early():
    return SIZE + 1


@fast
def reads_hidden_early():
    return _HIDDEN + 1


def case_variables_named_as_constants():
    same(parameters(5, 6), (6, 12, 8))
    yield parameters(5, 6, 7), variables(1), loop_variables(4), calls_inlined(10)
    yield Shape().area(3), plain_parameter(1)


def case_variables_named_as_the_library_and_builtins():
    yield library_names(str, list), sin(0), hypot(3, 4)


def case_a_const_is_looked_up_before_its_line():
    globals()["SIZE"] = 10
    try:
        same(reads_early(), 11)
    finally:
        globals()["SIZE"] = 64


def case_a_hidden_const_does_not_exist_before_its_line_on_a_board():
    same(attempt(reads_hidden_early), "NameError")


SIZE = const(64)
_HIDDEN = const(100)


@fast
def reads_late():
    return SIZE + _HIDDEN


def case_a_const_counts_after_its_line():
    same(reads_late(), 164)


try:
    import no_such_module  # noqa: F401

    RATE: Final = 1
except ImportError:
    RATE = 2

try:
    DEPTH: Final = 1
    raise OSError
except OSError:
    DEPTH = 2

try:
    raise OSError
    NEVER_SET: Final = 1
except OSError:
    pass

if not GAIN:
    NOT_TAKEN: Final = 1

TWICE: Final = 1
TWICE = 2

LOOPED: Final = 1
for LOOPED in range(5):  # noqa: B007
    pass

TUNED: Final = 1
DERIVED: Final = RATE * 10


def tune(value):
    global TUNED
    TUNED = value


@fast
def rebound_finals():
    return RATE + 0, DEPTH + 0, TWICE + 0, LOOPED + 0, DERIVED + 0


@fast
def never_set():
    return NEVER_SET + 0


@fast
def not_taken():
    return NOT_TAKEN + 0


@fast
def tuned():
    return TUNED + 0


def case_a_final_with_another_binding():
    same(rebound_finals(), (2, 2, 2, 4, 20))
    tune(8)
    same(tuned(), 8)


def case_a_final_whose_line_never_ran():
    same((attempt(never_set), attempt(not_taken)), ("NameError", "NameError"))


try:
    from no_such_module import cos

    from fixtrig import tan
except ImportError:

    def tan(angle):
        return 42


try:
    from fixtrig import cos

    int("not a number")
except ValueError:
    cos = abs


@fast
def rebound_by_handlers(angle: int):
    return tan(angle), cos(angle)


def case_a_function_that_a_handler_rebound():
    same(rebound_by_handlers(-5), (42, 5))
