"""Field-oriented control of a three-phase motor, in a hard interrupt at 20 kHz, on a Pico.

steps/foc.py has the controller. First it drives a simulated motor, and then it runs at full rate,
to show its share of the CPU. That puts PWM on GP16, GP18 and GP20, so connect no real motor yet.
"""

# The PIO assembler supplies the names in `ticker`.
# mypy: disable-error-code=name-defined
# pyright: reportUndefinedVariable=false
# ruff: noqa: F821

import time

import rp2
from machine import PWM, Pin
from steps.foc import COUNTS_PER_TURN, NO_CURRENT, POLE_PAIRS, Controller

from fixtrig import from_degrees, from_steps, polar_y

RATE_HZ = 20_000
TRIAL_MS = 10
TICKER_CYCLES = 32

phases = [PWM(Pin(number), freq=RATE_HZ, duty_u16=0) for number in (16, 18, 20)]
controller = Controller([phase.duty_u16 for phase in phases])
sensors = controller.sensors  # in a real drive, the other core keeps these fresh


def simulate_period() -> None:
    """Stands in for a motor that its load holds at 880 rpm: 3 counts in each period."""
    rotor = from_steps(sensors[0] * POLE_PAIRS, COUNTS_PER_TURN)
    duties = [phase.duty_u16() for phase in phases]
    for phase in (0, 1):
        back_emf = -polar_y(4000, rotor - phase * from_degrees(120))
        current = sensors[1 + phase] - NO_CURRENT
        across_coil = duties[phase] - sum(duties) // 3 - back_emf - 4 * current
        sensors[1 + phase] += (across_coil + 32) // 64  # the 4 is resistance, and 64 inductance
    sensors[0] = (sensors[0] + 3) % COUNTS_PER_TURN


@rp2.asm_pio()
def ticker() -> None:
    """Interrupts once more than the number that it is given. A real drive would never stop."""
    pull()
    mov(x, osr)
    label("period")
    irq(rel(0))[30]  # with the jump, TICKER_CYCLES
    jmp(x_dec, "period")


def idle_loops(start: int) -> int:
    """How much the rest of the program gets done, in a trial that began at `start`."""
    loops = 0
    while time.ticks_diff(time.ticks_us(), start) < 1000 * TRIAL_MS:
        loops += 1
    return loops


print("period  wanted  count      ADC A, B     duty A, B, C")
for period in range(160):
    controller.torque = 500 if period < 80 else -250
    controller.update(None)
    if period % 20 == 19:
        row = [period, controller.torque] + sensors + [phase.duty_u16() for phase in phases]
        print("%6d %7d %6d %7d %5d %8d %5d %5d" % tuple(row))
    simulate_period()

undisturbed = idle_loops(time.ticks_us())
timer = rp2.StateMachine(0, ticker, freq=RATE_HZ * TICKER_CYCLES)
timer.irq(controller.update, hard=True)
timer.active(1)
start = time.ticks_us()
timer.put(RATE_HZ * TRIAL_MS // 1000 - 1)  # type: ignore[no-untyped-call]
left = idle_loops(start)
timer.active(0)
for phase in phases:
    phase.deinit()
print(f"At {RATE_HZ} Hz the interrupt takes {100 - 100 * left // undisturbed}% of the CPU")
