"""Field-oriented control of a three-phase motor, with space-vector PWM, for a 20 kHz interrupt.

Currents are signed counts of a 12-bit ADC. Voltages are fixed fractions of the supply.
"""

from array import array

from fixtrig import ONE, TURN, cos, sin
from fixtrig.fast import Uint16Array, const, fast
from fixtrig.fixed import mul

COUNTS_PER_TURN = const(4096)
POLE_PAIRS = const(7)
HALF_ROOT_3 = const(56756)
INVERSE_ROOT_3 = const(37837)
# The controllers keep 8 bits more than a fixed, so that a small error still adds up.
EXTRA_BITS = const(8)
KP = const(4096)  # a 4096th of the supply for each count of error
KI = const(256)  # and a 65536th more on each update
LIMIT = const(26754 << EXTRA_BITS)  # 1 / sqrt(6) on each axis keeps within PWM's 1 / sqrt(3)


@fast
def clamp(value: int, low: int, high: int) -> int:
    return low if value < low else high if value > high else value


@fast
def space_vector(duties: Uint16Array, alpha: int, beta: int) -> None:
    """Set three duties, as PWM.duty_u16() takes them, for a voltage. Alpha is along phase A."""
    across = mul(beta, HALF_ROOT_3)
    b = across - alpha // 2
    c = -across - alpha // 2
    # Centring the highest and the lowest phase in the supply is the same as timing the sectors.
    centre = (ONE - max(alpha, b, c) - min(alpha, b, c)) // 2
    duties[0] = clamp(centre + alpha, 0, ONE - 1)
    duties[1] = clamp(centre + b, 0, ONE - 1)
    duties[2] = clamp(centre + c, 0, ONE - 1)


class Controller:
    """Holds the current that makes torque at `torque`, and the current that makes none at 0."""

    def __init__(self, torque: int = 0) -> None:
        self.torque = torque
        self.duties = array("H", [ONE // 2] * 3)
        self.sum_d = self.sum_q = 0

    @fast
    def update(self, count: int, current_a: int, current_b: int) -> None:
        """Set `duties`. The encoder's `count` is 0 with the rotor pulled onto phase A."""
        angle = count * POLE_PAIRS % COUNTS_PER_TURN * (TURN // COUNTS_PER_TURN)
        s, c = sin(angle), cos(angle)
        # Clarke's and Park's transforms give the currents as the rotor sees them.
        current_beta = mul(current_a + 2 * current_b, INVERSE_ROOT_3)
        error_d = -mul(current_a, c) - mul(current_beta, s)
        error_q = self.torque - mul(current_beta, c) + mul(current_a, s)

        self.sum_d = sum_d = clamp(self.sum_d + KI * error_d, -LIMIT, LIMIT)
        self.sum_q = sum_q = clamp(self.sum_q + KI * error_q, -LIMIT, LIMIT)
        d = clamp(sum_d + KP * error_d, -LIMIT, LIMIT) >> EXTRA_BITS
        q = clamp(sum_q + KP * error_q, -LIMIT, LIMIT) >> EXTRA_BITS
        space_vector(self.duties, mul(d, c) - mul(q, s), mul(d, s) + mul(q, c))
