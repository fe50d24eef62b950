"""The whole programs, and how to drive each of examples/steps and its twin in floats/."""

import cmath
from math import tau
from random import Random

from fixtrig import TURN
from fixtrig_tools.bench.cases import DEGREES, Program, Unit
from fixtrig_tools.bench.untuned import APPLICATION, OBJECTS, UNTUNED

_ONE_G = 16384  # in an accelerometer's counts


def _around(rng: Random, spread: int, *centres: int) -> tuple[int, ...]:
    return tuple(centre + rng.randint(-spread, spread) for centre in centres)


def _compass_reading(rng: Random) -> tuple[int, ...]:
    field = cmath.rect(2600, rng.uniform(0, tau))
    return (*_around(rng, 3000, 0, 0, _ONE_G), int(field.real), int(field.imag), 4000)


def _motor_reading(rng: Random) -> tuple[int, ...]:
    count = rng.randrange(4096)
    current = cmath.rect(500, count * 7 * tau / 4096 + tau / 4)
    phase_b = current * cmath.rect(1, -tau / 3)
    return (count, *_around(rng, 200, 2048 + int(current.real), 2048 + int(phase_b.real)))


STEPS = [
    Program(
        "mahony",
        "Mahony filter, with Euler angles",
        setup="imu = step.Mahony()",
        arguments="gx, gy, gz, ax, ay, az",
        call="imu.update(gx, gy, gz, ax, ay, az)",
        draw=lambda rng: _around(rng, 12000, 0, 0, 3000) + _around(rng, 3000, 2000, -4000, _ONE_G),
        timed=6,
        outputs="imu.roll, imu.pitch, imu.yaw",
        unit=DEGREES,
    ),
    Program(
        "compass",
        "tilt-compensated compass",
        setup="compass = step.Compass((120, -340, 75))",
        arguments="ax, ay, az, mx, my, mz",
        call="compass.update(ax, ay, az, mx, my, mz)",
        draw=_compass_reading,
        timed=12,
        outputs="compass.roll, compass.pitch, compass.heading",
        unit=DEGREES,
    ),
    Program(
        "leg",
        "leg with three joints",
        setup="solve, joints = step.solve, [0, 0, 0]",
        arguments="x, y, z",
        call="solve(joints, x, y, z)",
        draw=lambda rng: _around(rng, 400, 1100, 0, -700),
        timed=12,
        outputs="joints",
        unit=DEGREES,
    ),
    Program(
        "odometry",
        "wheel odometry",
        setup="robot = step.Odometer()",
        arguments="left, right",
        call="robot.update(left, right)",
        draw=lambda rng: _around(rng, 30, 25, 30),
        timed=24,
        outputs="robot.x, robot.y",
        unit=Unit(" um"),
    ),
    Program(
        "foc",
        "field-oriented motor control",
        # Each deque stands in for a PWM channel: it keeps its last duty, and allocates nothing.
        setup="""
from collections import deque
duties = [deque((), 1) for _ in range(3)]
motor = step.Controller([duty.append for duty in duties], 500)
""",
        arguments="motor.sensors",
        call="motor.update(None)",
        draw=_motor_reading,
        timed=12,
        outputs="duties[0].popleft(), duties[1].popleft(), duties[2].popleft()",
        unit=Unit(" LSB"),
    ),
    Program(
        "projection",
        "3D projection of a cube",
        setup="""
corners = array('h', [1000 if i >> axis & 1 else -1000 for i in range(8) for axis in range(3)])
edges = bytes([end for i in range(8) for bit in (1, 2, 4) if i & bit for end in (i, i - bit)])
cube = step.Wireframe(corners, edges)
""",
        arguments="yaw, pitch, distance",
        call="cube.project(yaw, pitch, distance)",
        draw=lambda rng: (rng.randrange(TURN), rng.randrange(TURN), rng.randrange(1000, 5000)),
        timed=3,
        outputs="cube.lines[: 4 * result]",
        unit=Unit(" px"),
        angles="yaw, pitch",
    ),
    Program(
        "led_wave",
        "wave on 60 RGB LEDs",
        setup="rainbow, leds = step.rainbow, bytearray(3 * 60)",
        arguments="phase,",
        call="rainbow(leds, phase)",
        draw=lambda rng: (rng.randrange(TURN),),
        timed=1,
        outputs="leds",
        laps=4,
        angles="phase",
    ),
    Program(
        "plasma",
        "plasma of 16 x 8 pixels",
        setup="draw, pixels = step.draw, bytearray(16 * 8)",
        arguments="phase,",
        call="draw(pixels, 16, 8, phase)",
        draw=lambda rng: (rng.randrange(TURN),),
        timed=1,
        outputs="pixels",
        angles="phase",
    ),
    Program(
        "fm_voice",
        "FM voice, 128 samples",
        setup="""
voice, samples = step.Voice(16384), array('h', bytes(2 * 128))
voice.note_on(440)
""",
        arguments="_,",
        call="voice.render(samples)",
        draw=lambda rng: (0,),
        timed=1,
        outputs="samples",
        laps=4,
    ),
    Program(
        "goertzel",
        "Goertzel filter, 205 samples",
        setup="tone, samples = step.Goertzel(941, 8000), noise('h', 205, -8000, 8000)",
        arguments="_,",
        call="tone.amplitude(samples)",
        draw=lambda rng: (0,),
        timed=1,
        outputs="[result]",
        laps=4,
    ),
]
PROGRAMS = [*UNTUNED, *OBJECTS, APPLICATION, *STEPS]
