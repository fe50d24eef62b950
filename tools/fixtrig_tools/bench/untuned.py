"""How to drive each program in examples/untuned, and its original in floats/."""

from random import Random

from fixtrig import ONE
from fixtrig_tools.bench.cases import Program, Unit

_FIRE = 8  # the game's button


def _registers(rng: Random) -> tuple[int, ...]:
    """A BME280's raw pressure, temperature and humidity, on a mild day."""
    return rng.randint(400_000, 430_000), rng.randint(480_000, 540_000), rng.randint(24000, 34000)


UNTUNED = [
    Program(
        "weather",
        "a weather sensor's compensation",
        setup="""
station = step.Station([27504, 26435, -1000, 36477, -10685, 3024, 2855, 140, -7, 15500, -14600,
                        6000, 75, 362, 0, 313, 50, 30])
reads = [(p << 44 | t << 20 | h).to_bytes(8, 'big') for p, t, h in rows]
for _ in range(8):
    station.update(reads[0])
rows = [(registers,) for registers in reads]
""",
        arguments="registers,",
        call="station.update(registers)",
        draw=_registers,
        timed=4,
        outputs="station.temperature, station.pressure, station.humidity, station.dew_point, "
        "station.altitude",
        one=ONE,
        group="untuned",
    ),
    Program(
        "asteroids",
        "a frame of a game",
        setup=f"""
game = step.Game()
for buttons in (6, {_FIRE} + 6, 2, {_FIRE} + 6, {_FIRE} + 2):
    game.update(buttons)
""",
        arguments="buttons,",
        call="game.update(buttons)",
        draw=lambda rng: (rng.randrange(2 * _FIRE),),
        timed=2,
        outputs="[at for it in [game.ship] + game.rocks + game.bullets for at in (it.x, it.y)]",
        unit=Unit(" px"),
        one=ONE,
        group="untuned",
    ),
    Program(
        "plotter",
        "a motion planner's next move",
        setup="""
planner = step.Planner()
for i in range(1, 9):
    planner.line_to(40 * i, 5 * i * i, 60)
""",
        arguments="x, y, feed",
        call="planner.line_to(x, y, feed)",
        draw=lambda rng: (rng.randrange(800), rng.randrange(800), rng.randint(20, 80)),
        timed=4,
        outputs="result.accelerate_steps, result.brake_steps",
        unit=Unit(" step"),
        group="untuned",
    ),
    Program(
        "pulse",
        "a chain of filters, 10 samples",
        setup="monitor = step.Monitor()",
        arguments="block,",
        call="monitor.feed(block)",
        draw=lambda rng: ([rng.randint(1800, 2300) for _ in range(10)],),
        timed=2,
        outputs="monitor.level, monitor.detector.peak, monitor.detector.per_minute",
        one=ONE,
        group="untuned",
    ),
    Program(
        "ripples",
        "ripples on 8 x 4 RGB LEDs",
        setup="""
pond = step.Pond(8, 4)
pond.splash(1, 2)
pond.splash(6, 0)
""",
        arguments="_,",
        call="pond.draw()",
        draw=lambda rng: (0,),
        timed=1,
        outputs="pond.matrix.buf",
        group="untuned",
    ),
    Program(
        "radio",
        "a radio protocol's frame",
        setup="""
receiver = step.Receiver()
def framed(payload):
    crc = 0
    for byte in [0x16] + payload:
        crc = step.frames.crc8(crc, byte)
    return bytes([0xC8, 24, 0x16] + payload + [crc])
rows = [(framed(payload),) for payload, in rows]
""",
        arguments="frame,",
        call="receiver.feed(frame)",
        draw=lambda rng: (list(rng.randbytes(22)),),
        timed=1,
        outputs="receiver.pulses + [receiver.frames]",
        group="untuned",
    ),
]
