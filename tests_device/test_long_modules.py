"""A module that is too long for mpy-cross's own choice of heap."""

from tests_device.fast import Setup, ask, holding

FUNCTION = """
@fast
def step{0}(a: int, values) -> int:
    total = a * {0}
    for value in values:
        total += value * a + {0}
    if total > 1000:
        total -= len(values)
    return total

"""


def test_2000_lines_through_viper():
    source = "from fixtrig.fast import fast\n" + "".join(map(FUNCTION.format, range(200)))
    with holding(Setup("viper", "unix"), {"long": source}) as board:
        board.run("import long")
        assert ask(board, "long.step199(2, [3, 4])") == 2 * 199 + (6 + 199) + (8 + 199)
