"""examples/steps/foc.py with floats. Each clamp is written out, since a call is dear."""

from math import cos, pi, sin, sqrt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

RADIANS_PER_COUNT = 2 * pi / 4096
HALF_ROOT_3 = sqrt(3) / 2
INVERSE_ROOT_3 = 1 / sqrt(3)
# Voltages are in 65536ths of the supply, so that the duties need no scaling.
KP = 16.0
KI = 1.0
HIGH = 65536 / sqrt(6)
LOW = -HIGH


class Controller:
    def __init__(self, outputs: "list[Callable[[int], object]]", torque: int = 0) -> None:
        self.outputs = outputs
        self.torque = torque
        self.sensors = [0, 2048, 2048]
        self.sum_d = self.sum_q = 0.0

    def update(self, _source: object) -> None:
        count, reading_a, reading_b = self.sensors
        current_a = (reading_a & 0xFFF) - 2048
        current_b = (reading_b & 0xFFF) - 2048
        angle = count * 7 % 4096 * RADIANS_PER_COUNT
        s, c = sin(angle), cos(angle)
        current_beta = (current_a + 2 * current_b) * INVERSE_ROOT_3
        error_d = -current_a * c - current_beta * s
        error_q = self.torque - current_beta * c + current_a * s

        d = self.sum_d + KI * error_d
        q = self.sum_q + KI * error_q
        self.sum_d = d = LOW if d < LOW else HIGH if d > HIGH else d
        self.sum_q = q = LOW if q < LOW else HIGH if q > HIGH else q
        d += KP * error_d
        q += KP * error_q
        d = LOW if d < LOW else HIGH if d > HIGH else d
        q = LOW if q < LOW else HIGH if q > HIGH else q

        # From here on ints will do, and they are quicker.
        alpha = int(d * c - q * s)
        across = int((d * s + q * c) * HALF_ROOT_3)
        phase_b = across - alpha // 2
        phase_c = -across - alpha // 2
        centre = (65536 - max(alpha, phase_b, phase_c) - min(alpha, phase_b, phase_c)) // 2
        alpha += centre
        phase_b += centre
        phase_c += centre
        set_a, set_b, set_c = self.outputs
        set_a(0 if alpha < 0 else 65535 if alpha > 65535 else alpha)
        set_b(0 if phase_b < 0 else 65535 if phase_b > 65535 else phase_b)
        set_c(0 if phase_c < 0 else 65535 if phase_c > 65535 else phase_c)
