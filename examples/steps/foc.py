"""Field-oriented control of a three-phase motor, with space-vector PWM, for a 20 kHz interrupt.

Currents are counts of a 12-bit ADC, from the middle of its range.
Voltages are fixed fractions of the supply.
"""

from fixtrig import ONE, TURN, cos, sin
from fixtrig.fast import const, fast
from fixtrig.fixed import mul

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Outputs = list[Callable[[int], object]]

COUNTS_PER_TURN = const(4096)
POLE_PAIRS = const(7)
ADC_MASK = const(0xFFF)
NO_CURRENT = const(2048)
HALF_ROOT_3 = const(56756)
INVERSE_ROOT_3 = const(37837)
# The controllers keep 8 bits more than a Q16.16 value, so that a small error still adds up.
EXTRA_BITS = const(8)
KP = const(4096)  # a 4096th of the supply for each count of error
KI = const(256)  # and a 65536th more on each update
LIMIT = const(26754 << EXTRA_BITS)  # 1 / sqrt(6) on each axis keeps within PWM's 1 / sqrt(3)


@fast
def clamp(value: int, low: int, high: int) -> int:
    return low if value < low else high if value > high else value


@fast
def space_vector(outputs: "Outputs", alpha: int, beta: int) -> None:
    """Set three duties, from 0 to 65535, for a voltage. Alpha is along phase A."""
    across = mul(beta, HALF_ROOT_3)
    b = across - alpha // 2
    c = -across - alpha // 2
    # Centring the highest and the lowest phase in the supply is the same as timing the sectors.
    centre = (ONE - max(alpha, b, c) - min(alpha, b, c)) // 2
    set_a, set_b, set_c = outputs
    set_a(clamp(centre + alpha, 0, ONE - 1))
    set_b(clamp(centre + b, 0, ONE - 1))
    set_c(clamp(centre + c, 0, ONE - 1))


class Controller:
    """Holds the current that makes torque at `torque`, and the current that makes none at 0.

    `outputs` has each phase's PWM.duty_u16. `sensors` is the encoder's count, which is 0 with the
    rotor pulled onto phase A, and the ADC's readings for phases A and B.
    """

    def __init__(self, outputs: "Outputs", torque: int = 0) -> None:
        self.outputs = outputs
        self.torque = torque
        self.sensors = [
            0,
            NO_CURRENT,
            NO_CURRENT,
        ]  # a buffer's check would cost more than it saves
        self.sum_d = self.sum_q = 0

    @fast
    def update(self, _source: object) -> None:
        """The whole interrupt handler."""
        count, reading_a, reading_b = self.sensors
        # The mask drops the ADC's error flag, and tells @fast that each product below is short.
        current_a = (reading_a & ADC_MASK) - NO_CURRENT
        current_b = (reading_b & ADC_MASK) - NO_CURRENT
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
        space_vector(self.outputs, mul(d, c) - mul(q, s), mul(d, s) + mul(q, c))
