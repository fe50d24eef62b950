"""Each example is built and run on the emulated Pico, and what it made is checked with floats."""

import ast
import math
import re
import shutil
import wave
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import signal

from fixtrig_tools import project
from tests_device.command import fixtrig
from tests_host.manual import PAGES, programs
from tests_host.sphere import course_in_metres

EXAMPLES = project.CHECKOUT / "examples"
HELPERS_AND_TESTED_ELSEWHERE = {"media", "tuner"}
CHECKS = {}


@dataclass
class Made:
    """What an example printed, the value of an expression in its names, and the files."""

    output: str
    value: object
    folder: Path

    def picture(self, name):
        """Which pixels are lit, indexed [y, x]."""
        with Image.open(self.folder / f"{name}.bmp") as image:
            assert image.size == (128, 64)
            return np.array(image.convert("L")) > 128

    def sound(self, name):
        """The samples, and their rate."""
        with wave.open(str(self.folder / f"{name}.wav")) as file:
            assert (file.getnchannels(), file.getsampwidth()) == (1, 2)
            samples = np.frombuffer(file.readframes(file.getnframes()), "<i2")
            assert len(samples) == file.getnframes()
            return samples.astype(int), file.getframerate()


def example(expression="None"):
    """Marks the check of the example that has the function's name."""
    return lambda check: CHECKS.setdefault(check.__name__, (check, expression))[0]


def test_each_example_has_a_check_and_is_listed():
    names = {path.stem for path in EXAMPLES.glob("*.py")}
    assert names - HELPERS_AND_TESTED_ELSEWHERE == set(CHECKS)
    assert all(f"({name}.py)" in (EXAMPLES / "README.md").read_text("utf-8") for name in names)


def test_the_examples(tmp_path):
    """One script imports them in turn, since starting a Pico takes longer than most of them do."""
    script = shutil.copytree(EXAMPLES, tmp_path / "examples") / "all.py"
    turns = [
        f"import {name}\n"
        f"print('=>', repr(eval({expression!r}, {name}.__dict__)))\n"
        f"{name}.__dict__.clear()\n"
        for name, (_, expression) in CHECKS.items()
    ]
    script.write_text("".join(turns), encoding="utf-8")
    done = fixtrig("run", script, "--out", tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    results = re.findall(r"(.*?)^=> ([^\n]*)\n", done.stdout, re.M | re.S)
    for (check, _), (output, value) in zip(CHECKS.values(), results, strict=True):
        check(Made(output, ast.literal_eval(value), tmp_path))


def lit_near(frame, cx, cy, radius, degrees_from_12):
    x = round(cx + radius * math.sin(math.radians(degrees_from_12)))
    y = round(cy - radius * math.cos(math.radians(degrees_from_12)))
    return frame[y - 1 : y + 2, x - 1 : x + 2].any()


@example()
def chord(made):
    samples, rate = made.sound("chord")
    seconds = np.arange(24 * 512) / 44100
    true = sum(8191 * np.sin(math.tau * hz * seconds) for hz in (261.63, 329.63, 392, 493.88))
    assert rate == 44100
    assert np.abs(samples - true).max() <= 4
    assert re.search(r"\d+\.\d% of the CPU", made.output)


@example("TUNE, FRAMES")
def melody(made):
    (samples, rate), (tune, frames) = made.sound("melody"), made.value
    starts = np.cumsum([0] + [frames * (down + up) for _, down, up in tune])
    assert len(samples) == starts[-1]
    for (note, _, _), (start, end) in zip(tune, pairwise(starts), strict=True):
        # A modulator at twice the pitch gives only its odd harmonics.
        hz, part = 440 * 2 ** ((note - 69) / 12), samples[start:end]
        power = np.abs(np.fft.rfft(part * np.hanning(len(part)), rate)) ** 2
        on_pitch = sum(power[round(k * hz) - 30 :][:60].sum() for k in (1, 3, 5, 7, 9))
        assert on_pitch > 0.98 * power.sum()
    assert np.abs(samples).max() > 23000
    assert max(abs(samples[0]), np.abs(samples[-100:]).max()) < 100


@example()
def clock_and_gauge(made):
    frame = made.picture("clock_and_gauge")
    hands = [(10 + 8 / 60) * 30, (8 + 37 / 60) * 6, 37 * 6]
    assert all(lit_near(frame, 31, 32, 14, hand) for hand in hands)
    assert not any(lit_near(frame, 31, 32, 14, hand + 30) for hand in hands)
    assert all(lit_near(frame, 31, 32, 27, hour * 30) for hour in range(12))
    needle = -120 + 240 * 5200 / 8000
    assert [lit_near(frame, 96, 32, 18, needle + off) for off in (-20, 0, 20)] == [0, 1, 0]


@example("READINGS")
def compass(made):
    shown = re.findall(r"roll +(\S+), pitch +(\S+), heading +(\S+)", made.output)
    assert len(shown) > 3
    for (roll, pitch, heading), reading in zip(shown, made.value, strict=True):
        down = np.array(reading[:3]) / np.linalg.norm(reading[:3])
        east = np.cross(down, np.array(reading[3:]) - (120, -340, 75))
        north = np.cross(east, down)
        true = math.degrees(math.atan2(east[0], north[0]))
        assert abs((float(heading) - true + 180) % 360 - 180) < 0.1
        assert int(roll) == round(math.degrees(math.atan2(down[1], down[2])))
        assert int(pitch) == round(math.degrees(math.asin(-down[0])))


@example("main()")
def filters(made):
    _, *rows = made.output.splitlines()
    peaks = np.array([row.split()[1:] for row in rows], int)
    pitches = np.array([100, 500, 2000])
    s = 1j * np.tan(np.pi * pitches / 8000) / np.tan(np.pi * 500 / 8000)
    flat, narrow = s * s + s * 2**0.5 + 1, s * s + s / 2 + 1
    _, fir = signal.freqz(signal.firwin(32, 500, fs=8000), 1, pitches, fs=8000)
    true = 10000 * np.abs([1 / flat, s * s / flat, s / 2 / narrow, (s * s + 1) / narrow, fir])
    # A peak may fall between samples, by up to half of one.
    assert (peaks < true + 10).all() and (peaks > true * np.cos(np.pi * pitches / 8000) - 10).all()


@example()
def motor(made):
    _, *rows, share = made.output.splitlines()
    period, wanted, count, a, b = np.array([row.split()[:5] for row in rows], int).T
    a, b = a - 2048, b - 2048
    as_the_rotor_sees = (a + 1j * (a + 2 * b) / 3**0.5) * np.exp(-1j * count * 7 / 4096 * math.tau)
    settled = period % 80 > 50
    assert set(wanted[settled]) == {500, -250}
    assert np.abs(as_the_rotor_sees - 1j * wanted)[settled].max() < 10
    # The interrupts came, and none raised. How long they take is for the bench to judge.
    assert int(re.fullmatch(r"At 20000 Hz the interrupt takes (\d+)% of the CPU", share)[1]) > 10


@example()
def polygon(made):
    frame = made.picture("polygon")
    for corner in range(14):
        turned = 90 + 24 * 4 + corner * 360 / 14
        assert lit_near(frame, 64, 32, 13 if corner % 2 else 30, turned)
        assert lit_near(frame, 64, 32, 29, turned) == (corner % 2 == 0)
    assert re.search(r"\d+ frames a second", made.output)


@example("bytes(MAP), x / 65536, y / 65536, facing")
def raycaster(made):
    cells, x, y, facing = made.value
    frame = made.picture("raycaster")
    walls = np.frombuffer(cells, np.uint8).reshape(-1, 10) == ord("#")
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
    assert re.search(r"\d+ frames a second", made.output)


@example()
def waypoint(made):
    fixes = [(57.2210, 46.0874), (51.7305, 54.9921), (45.1180, 60.2598), (41.4062, 67.3865)]
    shown = re.findall(r"(\S+) m, bearing +(\S+)", made.output)
    assert made.output.startswith("no position\n" * 2)
    for (metres, bearing), (south, east) in zip(shown, fixes, strict=True):
        true = course_in_metres((-16 - south / 60, 179 + east / 60), (-16.69, 179 + 67.4 / 60))
        got = float(metres) * np.exp(1j * math.radians(float(bearing)))
        assert abs(got - true) < 1 + abs(true) * 2e-4  # half of that is the bearing's last place


@example("list(shape.vertices), list(shape.edges)")
def wireframe(made):
    vertices, edges = np.reshape(made.value[0], (12, 3)), np.reshape(made.value[1], (30, 2))
    lengths = np.linalg.norm(vertices[edges[:, 0]] - vertices[edges[:, 1]], axis=1)
    assert np.ptp(lengths) < 1
    along = np.linspace(0, 1, 1000)[:, None, None]
    x, y, z = (vertices[edges[:, 0]] * along + vertices[edges[:, 1]] * (1 - along)).T
    for name, frame in (("wireframe", 0), ("wireframe_near", 20)):
        yawed = (x + 1j * z) * np.exp(-1j * math.radians(7 * (frame + 2)))
        pitched = (y + 1j * yawed.imag) * np.exp(1j * math.radians(4 * (frame + 3)))
        depth = pitched.imag + 2700 - 110 * frame
        assert (depth.min() < 0) == (name == "wireframe_near")
        seen = depth >= 256
        true = 64 + 32j + 64 * (yawed.real - 1j * pitched.real)[seen] / depth[seen]
        rows, columns = np.nonzero(made.picture(name))
        apart = np.abs((columns + 1j * rows)[:, None] - true[::3])
        on_screen = (abs(true.real - 64) < 62) & (abs(true.imag - 32) < 30)
        assert apart.min(axis=1).max() < 2  # nothing more is drawn
        assert apart.min(axis=0)[on_screen[::3]].max() < 2  # and nothing less
    assert re.search(r"\d+ frames a second", made.output)


@pytest.mark.parametrize("where", ["m0_frozen"])
def test_the_manuals_code_runs_on_a_board_too(target):
    for page in PAGES:
        for program in programs(page):
            target.reset()
            target.run(program)
