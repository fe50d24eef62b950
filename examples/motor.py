"""Sinusoidal commutation of a three-phase motor, in a handler that allocates nothing."""

from array import array

import micropython

from fixtrig import QUARTER_TURN, from_degrees, from_steps, polar_x

COUNTS_PER_TURN = 4096
POLE_PAIRS = 7
PHASE_SHIFT = from_degrees(120)
MID_DUTY = 32768

count = 0  # from the encoder, which reads 0 with the rotor pulled onto phase A
drive = 20000  # the swing in duty, up to 32767; a negative one turns the other way
duties = array("H", (MID_DUTY, MID_DUTY, MID_DUTY))


def commutate(_: object) -> None:
    """Put the field a quarter of an electrical turn ahead of the rotor, for the most torque."""
    field = from_steps(count % COUNTS_PER_TURN * POLE_PAIRS, COUNTS_PER_TURN) + QUARTER_TURN
    # With a real driver, pass each of these to its phase's PWM.duty_u16().
    duties[0] = MID_DUTY + polar_x(drive, field)
    duties[1] = MID_DUTY + polar_x(drive, field - PHASE_SHIFT)
    duties[2] = MID_DUTY + polar_x(drive, field + PHASE_SHIFT)


# With a real encoder, keep `count` up to date and call the handler on each edge:
# Pin(2, Pin.IN).irq(commutate, hard=True)
# Here, a locked heap gives it the conditions of a hard interrupt: any allocation would raise.
print("count      A      B      C")
for count in range(0, 600, 50):
    micropython.heap_lock()
    commutate(None)
    micropython.heap_unlock()
    print(f"{count:5} {duties[0]:6} {duties[1]:6} {duties[2]:6}")
