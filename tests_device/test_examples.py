"""Each example runs to its end on the emulated Pico, and what it made is checked with floats."""

import math
import re

import numpy as np
import pytest

from fixtrig_tools import project
from fixtrig_tools.device.session import ready_board
from tests_host.manual import PAGES, programs

EXAMPLES = project.CHECKOUT / "examples"


def run(name, expression="None"):
    """What an example prints, and then the value of an expression in its names."""
    with ready_board() as board:
        output = board.run((EXAMPLES / f"{name}.py").read_text(encoding="utf-8"))
        return output, board.value(expression)


def picture(output):
    """The frame that an example printed, indexed [y, x]. A character shows two pixels."""
    rows = np.array([[" '.:".index(char) for char in row] for row in output.splitlines()[:32]])
    return np.stack([rows & 1, rows >> 1], axis=1).reshape(64, 128)


def lit_near(frame, cx, cy, radius, degrees_from_12):
    x = round(cx + radius * math.sin(math.radians(degrees_from_12)))
    y = round(cy - radius * math.cos(math.radians(degrees_from_12)))
    return frame[y - 1 : y + 2, x - 1 : x + 2].any()


def test_each_example_has_a_test():
    assert all(f"test_{path.stem}" in globals() for path in EXAMPLES.glob("*.py"))


def test_clock_and_gauge():
    frame = picture(run("clock_and_gauge")[0])
    hands = [(10 + 8 / 60) * 30, (8 + 37 / 60) * 6, 37 * 6]
    assert all(lit_near(frame, 31, 32, 14, hand) for hand in hands)
    assert not any(lit_near(frame, 31, 32, 14, hand + 30) for hand in hands)
    assert all(lit_near(frame, 31, 32, 27, hour * 30) for hour in range(12))
    needle = -120 + 240 * 5200 / 8000
    assert [lit_near(frame, 96, 32, 18, needle + off) for off in (-20, 0, 20)] == [0, 1, 0]


def test_compass():
    output, readings = run("compass", "READINGS")
    shown = re.findall(r"roll +(\S+), pitch +(\S+), heading +(\S+)", output)
    assert len(shown) == len(readings) > 3
    for (roll, pitch, heading), reading in zip(shown, readings, strict=True):
        down = np.array(reading[:3]) / np.linalg.norm(reading[:3])
        east = np.cross(down, np.array(reading[3:]) - (120, -340, 75))
        north = np.cross(east, down)
        true = math.degrees(math.atan2(east[0], north[0]))
        assert abs((float(heading) - true + 180) % 360 - 180) < 0.1
        assert int(roll) == round(math.degrees(math.atan2(down[1], down[2])))
        assert int(pitch) == round(math.degrees(math.asin(-down[0])))


def test_chord():
    output, samples = run("chord", "bytes(samples)")
    seconds = np.arange(7 * 512, 8 * 512) / 44100  # the last of the buffers
    true = sum(8191 * np.sin(math.tau * hz * seconds) for hz in (261.63, 329.63, 392, 493.88))
    assert np.abs(np.frombuffer(samples, "<i2") - true).max() <= 4
    assert re.search(r"\d+\.\d% of the CPU", output)


def test_motor():
    table = np.array([row.split() for row in run("motor")[0].splitlines()[1:]], int)
    assert len(table) == 12
    field = table[:, :1] * 7 / 4096 * math.tau + math.tau / 4
    true = 32768 + 20000 * np.cos(field - np.array([0, 1, -1]) * math.tau / 3)
    assert np.abs(table[:, 1:] - true).max() <= 1


def test_polygon():
    output, _ = run("polygon")
    frame = picture(output)
    for corner in range(14):
        turned = 90 + 24 * 4 + corner * 360 / 14
        assert lit_near(frame, 64, 32, 13 if corner % 2 else 30, turned)
        assert lit_near(frame, 64, 32, 29, turned) == (corner % 2 == 0)
    assert re.search(r"\d+ frames a second", output)


def test_raycaster():
    output, (cells, x, y, facing) = run("raycaster", "MAP, x / 65536, y / 65536, facing")
    frame, walls = picture(output), np.frombuffer(cells, np.uint8).reshape(-1, 10) == ord("#")
    wrong = 0
    for column in range(128):
        offset = math.atan2(column - 64, 80)
        ray = complex(x, y) + np.arange(0, 12, 0.002) * np.exp(
            1j * (facing / 8192 * math.tau + offset)
        )
        hits = walls[ray.imag.astype(int).clip(0, 6), ray.real.astype(int).clip(0, 9)]
        height = 80 / (hits.argmax() * 0.002 * math.cos(offset))
        lit = np.flatnonzero(frame[:, column])
        wrong += abs(lit[-1] - lit[0] + 1 - height) > 1.5
    assert wrong <= 2  # a ray that grazes a corner may go either way
    assert re.search(r"\d+ frames a second", output)


@pytest.mark.parametrize("where", ["m0_frozen"])
def test_the_manuals_code_runs_on_a_board_too(target):
    for page in PAGES:
        for program in programs(page):
            target.reset()
            target.run(program)
