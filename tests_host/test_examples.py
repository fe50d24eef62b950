"""The examples' arithmetic at its hard cases, on CPython, where @fast also checks for overflow."""

import ast
import cmath
import math
import operator
import random
import runpy
from array import array
from dataclasses import replace
from functools import cache, reduce
from types import SimpleNamespace

import numpy as np
import pytest

from fixtrig import ONE, TURN
from fixtrig_tools import project
from fixtrig_tools.bench.measure_programs import host_trace, worst_error
from fixtrig_tools.bench.programs import STEPS
from fixtrig_tools.bench.untuned import APPLICATION, OBJECTS, UNTUNED
from tests_host.exact import worst
from tests_host.sphere import RADIUS_METRES, course_in_metres

PORTS = [*UNTUNED, *OBJECTS, APPLICATION]


@cache
def load(name):
    return SimpleNamespace(**runpy.run_path(str(project.CHECKOUT / f"examples/{name}.py")))


def sentence(body):
    return f"${body}*{reduce(operator.xor, body.encode()):02X}\r\n".encode()


def fix(latitude, longitude):
    """A sentence as a receiver with five places of minutes sends it."""
    fields = []
    for degrees, digits, sides in ((latitude, 2, "NS"), ((longitude + 180) % 360 - 180, 3, "EW")):
        whole, minutes = divmod(round(abs(degrees) * 60e5), 6_000_000)
        fields += [f"{whole:0{digits}}{minutes / 1e5:08.5f}", sides[degrees < 0]]
    return sentence(f"GPGGA,120000.00,{','.join(fields)},1,09,0.9,2.1,M,52.0,M,,")


def test_waypoint_from_10_m_to_50_km_up_to_latitude_60_and_across_the_180th_meridian():
    waypoint, rng, shares = load("waypoint"), random.Random(0), []
    for _ in range(2000):
        latitude = rng.choice([-60, 60, 0, rng.uniform(-60, 60)])
        longitude = rng.choice([179.9999, -179.9, 0, rng.uniform(-180, 180)])
        metres = rng.choice([10, 50_000, 10 * 5000 ** rng.random()])
        step = cmath.rect(math.degrees(metres / RADIUS_METRES), rng.uniform(0, math.tau))
        start = latitude, longitude
        end = latitude + step.real, longitude + step.imag / math.cos(math.radians(latitude))
        decimetres, bearing = waypoint.course(*(waypoint.position(fix(*p)) for p in (start, end)))
        true = course_in_metres(start, end)
        # This holds the distance and the bearing at once: how far from the waypoint they lead.
        miss = abs(cmath.rect(decimetres / 10, bearing / TURN * math.tau) - true)
        shares.append(miss / (1 + abs(true) * 1e-4))
    assert worst("waypoint, as a share of 1 m + 0.01%", np.array(shares)) <= 1


@pytest.mark.parametrize(
    "line",
    [
        sentence("GPGGA,213011.00,,,,,0,00,99.99,,,,,,"),
        sentence("GPRMC,,V,,,,,,,,,,N"),
        sentence("GPGLL,1645.1180,S,,,003317.00,A,A"),
        sentence("GPRMC,213042.00,V,1659.2210,S,17943.0874,E,,,140326,,,N"),
        sentence("GPGGA,231508.00,1651.7305,S,17954.9921,E,0,00,,,M,,M,,"),
        sentence("GPGGA,231508.00,1651.7305"),
        fix(10, 20).replace(b"1000", b"1001"),
        fix(10, 20)[:30],
        fix(10, 20)[30:],
        b"\xff\xfe*\xfd",
        b"\r\n",
        b"",
    ],
)
def test_waypoint_has_no_position_without_a_whole_fix(line):
    assert load("waypoint").position(line) is None


def space_vector(alpha, beta):
    duties = []
    load("steps/foc").space_vector([duties.append] * 3, alpha, beta)
    return duties


@pytest.mark.parametrize(
    ("alpha", "expected"), [(0, [0.5, 0.5, 0.5]), (ONE // 3, [0.75, 0.25, 0.25])]
)
def test_space_vector_with_no_drive_and_with_a_third_of_the_supply(alpha, expected):
    duties = space_vector(alpha, 0)
    assert np.abs(np.array(duties) - np.array(expected) * ONE).max() <= (1 if alpha else 0)


def test_space_vector_gives_the_line_voltages_all_round_its_circle():
    for degrees in range(0, 360, 5):
        voltage = cmath.rect(ONE / math.sqrt(3) - 2, math.radians(degrees))
        duties = space_vector(round(voltage.real), round(voltage.imag))
        true = (voltage * np.exp(-1j * math.tau / 3 * np.arange(3))).real
        assert np.abs(np.diff(np.array(duties, int)) - np.diff(true)).max() <= 3


@pytest.mark.parametrize("depth", [255, 1, 0, -1, -16000])
def test_a_vertex_at_or_behind_the_eye_is_clipped(depth):
    def project(far):
        vertices = array("h", [400, 200, depth, 400, 200, far])
        shape = load("steps/projection").Wireframe(vertices, b"\0\1")
        return list(shape.lines[: 4 * shape.project(0, 0, 0)])

    assert project(1600) == [64 + 100, 32 - 50, 64 + 16, 32 - 8]  # from the near plane, at 256
    assert project(depth) == project(0) == []


def test_the_mahony_filter_follows_a_slow_turn():
    """0.15° a second for 10 seconds. The gyroscope's 19.65 counts come as a mix of 19 and 20."""
    imu = load("steps/mahony").Mahony()
    for step in range(2000):
        imu.update(0, 0, 19 + (step % 20 < 13), 0, 0, 16384)
    assert imu.yaw * 360 / TURN == pytest.approx(1.5, abs=0.05)


def test_goertzel_hears_a_tone_between_bins():
    samples = array("h", [round(1000 * math.sin(math.tau * 941 * i / 8000)) for i in range(512)])
    assert load("steps/goertzel").Goertzel(941, 8000).amplitude(samples) == 998


@pytest.mark.parametrize("program", STEPS, ids=lambda program: program.module)
def test_a_step_does_what_its_float_twin_does(program):
    allowed = {"°": 0.1, " um": 25, " LSB": 64, " px": 2, "": 1}  # the LSB is a 65536th of a duty
    assert worst_error(program) <= allowed[program.unit.name]


@pytest.mark.parametrize("program", PORTS, ids=lambda program: program.module)
def test_a_port_does_what_its_original_does(program):
    # The weather's worst output is its altitude, in metres. Gamma doubles an LED's rounding.
    allowed = {"weather": 1, "asteroids": 0.05, "plotter": 1, "pulse": 0.5, "ripples": 2}
    allowed |= {"mower": 0.001, "vario": 0.001, "menu": 1, "rover": 0.002}
    assert worst_error(program) <= allowed.get(program.module, 0)


@pytest.mark.parametrize("program", PORTS, ids=lambda program: program.module)
def test_a_port_keeps_the_shape_of_its_original(program):
    def shape(package):
        """Each module's statements, by kind and in order, less imports."""
        return {
            path.name: [
                type(node).__name__.removeprefix("Ann").removeprefix("Aug")
                for node in ast.walk(ast.parse(path.read_text("utf-8")))
                if isinstance(node, ast.stmt) and not isinstance(node, ast.ImportFrom)
            ]
            for path in package.glob("*.py")
        }

    assert len(shape(program.path)) >= 3
    assert shape(program.path) == shape(program.twin)


def test_the_timed_frames_of_the_application_drive_draw_and_meet_one_damaged_packet():
    watched = replace(
        APPLICATION, outputs="rover.status, rover.dashboard.frames, rover.link.errors"
    )
    trace = host_trace(watched, watched.path, watched.everyday(watched.timed))
    assert trace == [["GO 1", 1, 0], ["GO 1", 2, 0], ["GO 1", 3, 0], ["GO 1", 4, 1]]


def test_the_fm_voice_never_clicks():
    """A click is a step between samples that is larger than any in the steady note."""
    voice, parts = load("steps/fm_voice").Voice(16000), []

    def play(count):
        parts.append(array("h", [0] * count))
        voice.render(parts[-1])

    def steepest(samples):
        return np.abs(np.diff(np.array(samples, int))).max()

    voice.note_on(20)  # so low that the wave itself moves little
    play(1000)
    play(800)
    steady = steepest(parts[-1])
    assert steady < 1500
    for count in range(131, 400, 67):  # at many points of the wave
        voice.note_off()
        play(count)
        voice.note_on(19, 5000)
        play(count)
        voice.note_on(20)
        play(count)
    voice.note_off()
    play(12000)
    assert steepest(np.concatenate([[0], *parts])) < steady + 32768 // 64  # the attack's own slope
    assert not any(parts[-1][-100:])
