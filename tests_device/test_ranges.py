"""`fixtrig ranges`: what it reports, and that a port which follows it alone is right."""

import json
import math

import pytest

from fixtrig import from_radians, sin
from fixtrig.fixed import muldiv
from fixtrig_tools.firmware.choose import pico_firmware
from tests_device import qemu
from tests_device.command import fixtrig
from tests_device.support import script
from tests_host.command import write
from tests_host.fast_support import plain

LONG_RUN = 50_000
TOLERANCE = 0.001  # of an output's range


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    pico_firmware()
    monkeypatch.chdir(tmp_path)
    return tmp_path


def ranges(folder, source, *options):
    write(folder, {"main.py": source})
    done = fixtrig("ranges", "main.py", "--json", *options)
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    return {row["name"]: row for row in report["quantities"] + report["literals"]}, done.stderr


class Scaled:
    """An integer with fraction bits. A product is exact, and `kept` rounds it for a variable."""

    def __init__(self, integer, bits):
        self.integer, self.bits = integer, bits

    def __mul__(self, other):
        return Scaled(self.integer * other.integer, self.bits + other.bits)

    def __add__(self, other):
        bits = max(self.bits, other.bits)
        return Scaled(sum(each.integer << (bits - each.bits) for each in (self, other)), bits)

    def __sub__(self, other):
        return self + Scaled(-other.integer, other.bits)

    def over(self, other, row):
        shift = row["fraction_bits"] + other.bits - self.bits
        top, bottom = self.integer << max(shift, 0), other.integer << max(-shift, 0)
        return Scaled((2 * top + bottom) // (2 * bottom), row["fraction_bits"]).kept(row)

    def kept(self, row):
        """With the bits that the report gives, in which it must fit a small int."""
        shift = self.bits - row["fraction_bits"]
        integer = (
            self.integer << -shift if shift <= 0 else (self.integer + (1 << shift - 1)) >> shift
        )
        assert abs(integer) < 1 << (63 if row.get("is_wide") else 30), row["name"]
        return Scaled(integer, row["fraction_bits"])

    def __float__(self):
        return self.integer / 2**self.bits


def constant(row):
    return Scaled(row["integer"], row["fraction_bits"])


def assert_follows(ported, original):
    worst = max(abs(float(ours) - true) for ours, true in zip(ported, original, strict=True))
    assert worst <= TOLERANCE * (max(original) - min(original))


def ported_pid(rows):
    names = "DT INERTIA FRICTION TORQUE RESISTANCE Pid.kp Pid.ki Pid.kd"
    dt, inertia, friction, torque_constant, resistance, kp, ki, kd = (
        constant(rows[name]) for name in names.split()
    )
    angle = speed = integral = last = Scaled(0, 0)
    for step in range(1, LONG_RUN + 1):
        target = Scaled(2 * sin(muldiv(from_radians(100 << 16), step, 12800)), 16)
        error = (target - angle).kept(rows["Pid.update.error"])
        integral = (integral + error * dt).kept(rows["Pid.integral"])
        slope = (error - last).over(dt, rows["Pid.update.slope"])
        last = error
        volts = (kp * error + ki * integral + kd * slope).kept(rows["Motor.step.volts"])
        current = (volts - torque_constant * speed).over(resistance, rows["Motor.step.current"])
        torque = (torque_constant * current - friction * speed).kept(rows["Motor.step.torque"])
        speed = (speed + (torque * dt).over(inertia, rows["Motor.speed"])).kept(
            rows["Motor.speed"]
        )
        angle = (angle + speed * dt).kept(rows["Motor.angle"])
        yield angle


def test_a_pid_loop_ported_by_its_advice(folder):
    rows, _ = ranges(folder, script("ranged_pid"))
    assert not any(rows[name]["fits_q16"] for name in ("INERTIA", "FRICTION", "Pid.integral"))
    assert all(rows[name]["fits_q16"] for name in ("Pid.update.error", "step.target", "Pid.kp"))
    assert [name for name, row in rows.items() if row["is_angle"]] == ["phase"]
    original = plain(script("ranged_pid"))
    assert_follows(list(ported_pid(rows)), [original.step() for _ in range(LONG_RUN)])


def ported_kalman(rows, original):
    dt, r, two = constant(rows["DT"]), constant(rows["R"]), Scaled(2, 0)
    bits = rows["Q"]["fraction_bits"]
    (q00, q01), (_, q11) = ([Scaled(round(x * 2**bits), bits) for x in row] for row in original.Q)
    position = speed = p01 = Scaled(0, 0)
    p00 = p11 = Scaled(10, 0)
    for i in range(LONG_RUN):
        reading = Scaled(original.tenths(i), 0).over(Scaled(10, 0), rows["Kalman.step.reading"])
        position = (position + speed * dt).kept(rows["Kalman.position"])
        p00 = (p00 + dt * (two * p01 + dt * p11) + q00).kept(rows["Kalman.p00"])
        p01 = (p01 + dt * p11 + q01).kept(rows["Kalman.p01"])
        p11 = (p11 + q11).kept(rows["Kalman.p11"])
        total = (p00 + r).kept(rows["Kalman.step.total"])
        k0, k1 = p00.over(total, rows["Kalman.step.k0"]), p01.over(total, rows["Kalman.step.k1"])
        surprise = (reading - position).kept(rows["Kalman.step.surprise"])
        position = (position + k0 * surprise).kept(rows["Kalman.position"])
        speed = (speed + k1 * surprise).kept(rows["Kalman.speed"])
        p11 = (p11 - k1 * p01).kept(rows["Kalman.p11"])
        p01 = (p01 - k0 * p01).kept(rows["Kalman.p01"])
        p00 = (p00 - k0 * p00).kept(rows["Kalman.p00"])
        yield position, speed


def test_a_kalman_filter_ported_by_its_advice(folder):
    rows, _ = ranges(folder, script("ranged_kalman"))
    assert not rows["Q"]["fits_q16"] and rows["Q"]["smallest"] == pytest.approx(1e-10)
    # Where no one format of 31 bits serves, the advice is an Int64.
    for row in rows.values():
        if row["fraction_bits"] is None:
            row["fraction_bits"], row["is_wide"] = 40, True
    original = plain(script("ranged_kalman"))
    kalman = original.Kalman()
    true = [kalman.step(original.tenths(i) / 10) for i in range(LONG_RUN)]
    ported = list(ported_kalman(rows, original))
    for output in range(2):
        assert_follows([row[output] for row in ported], [row[output] for row in true])


KINDS = """
import gc, math
from array import array
from micropython import const, heap_lock, heap_unlock

_COUNT = const(64)
TILT = math.radians(30)
TABLE = [math.sin(i * math.pi / 4) for i in range(8)]
best = float("inf")
BIQUAD, GAINS = [1e-6, 2e-6, 1e-6, -1.997, 0.997], {"kp": 2.0, "ki": 1e-5}
duty = 65535
duty = duty * 0.1

class Body:
    def __init__(self, drag):
        self.drag = drag
        self.history = array("f", bytes(4 * 50))

def fill(out):
    for i in range(len(out)):
        out[i] = i * 0.5

def counted(n, items):
    n += items[0]
    items[1] = n
    return n

def run(rounds):
    total, level = 100.0, 1.0
    for i in range(rounds):
        wave = math.cos(i * 0.3)
        total += 2e-6
        level *= 0.7
        distance = 3000.0 * i
        heading = math.degrees(math.atan2(wave, 1))
        bodies[0].speed = wave * 1e-5 * 40
    return total

bodies = [Body(0.5), Body(0.00002)]
fill(bodies[1].history)
integers = [1, 2]
counted(1, integers)
heap_lock()
counted(1, integers)
heap_unlock()
free = []
for _ in range(3):
    result = run(_COUNT)
    gc.collect()
    free.append(gc.mem_free())
print("grew", free[1] - free[2], integers)
"""


def test_each_kind_of_quantity(folder):
    with qemu.port("m3", qemu.firmware("m3", "manifest.py")) as port:
        rows, output = ranges(folder, KINDS, "--port", port)
    assert "grew 0 [1, 2]" in output
    unfit = {name for name, row in rows.items() if not row["fits_q16"]}
    small = {"Body.drag", "Body.__init__.drag", "Body.speed", "2e-06", "1e-05"}
    assert unfit == small | {"run.total", "run.distance", "BIQUAD", "GAINS", "duty"}
    assert rows["duty"]["largest"] == 65535
    assert rows["run.total"]["fraction_bits"] is None
    assert rows["run.distance"]["fraction_bits"] == 11  # 189,000 takes 18 bits, and has one spare
    assert rows["Body.history"]["largest"] == rows["fill.out"]["largest"] == 24.5
    assert rows["run.wave"]["smallest"] == pytest.approx(
        min(abs(math.cos(i * 0.3)) for i in range(64)), rel=1e-3
    )
    assert {name for name, row in rows.items() if row["is_angle"]} == {"TILT", "run.heading"}
    assert rows["TILT"]["integer"] == round(math.pi / 6 * 65536)
    assert rows["TILT"]["integer_as_angle"] == round(2**24 / 12)
    assert (rows["run.level"]["file"], rows["run.level"]["line"]) == ("main.py", 29)
    assert "best" not in rows and "integers" not in rows
