"""How to drive each program in examples/untuned, and its original in floats/."""

from random import Random

from fixtrig import ONE
from fixtrig_tools.bench.cases import Program, Unit

_FIRE = 8  # the game's button


def _registers(rng: Random) -> tuple[int, ...]:
    """A BME280's raw pressure, temperature and humidity, on a mild day."""
    return rng.randint(400_000, 430_000), rng.randint(480_000, 540_000), rng.randint(24000, 34000)


def _telemetry(rng: Random) -> tuple[list[int], ...]:
    """What a rover's motor board reports in a frame, as it bears left among obstacles."""
    motion = [rng.randint(70, 90), rng.randint(85, 105), rng.randint(2500, 4500)]
    echoes = [0 if rng.random() < 0.2 else rng.randint(1500, 11000) for _ in range(5)]
    return motion, echoes, [rng.randint(7400, 7700), rng.randint(600, 1400)]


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

OBJECTS = [
    Program(
        "mower",
        "steering within a polygon, by vectors",
        setup="""
mower = step.Mower([(0, 0), (900, -100), (1300, 400), (1100, 900), (400, 1100), (-100, 600)])
""",
        arguments="x, y, degrees",
        call="mower.steer(x, y, degrees)",
        draw=lambda rng: (rng.randint(100, 1000), rng.randint(100, 800), rng.randrange(360)),
        timed=2,
        outputs="result.x, result.y, mower.room",
        one=ONE,
        group="objects",
    ),
    Program(
        "vario",
        "a Kalman filter, by matrices",
        setup="vario = step.Variometer()",
        arguments="centimetres, counts",
        call="vario.update(centimetres, counts)",
        draw=lambda rng: (rng.randint(1150, 1250), rng.randint(3900, 4300)),
        timed=2,
        outputs="vario.height, result",
        one=ONE,
        group="objects",
    ),
    Program(
        "menu",
        "a frame of tweens and states",
        setup="""
menu = step.Menu()
menu.update(step.NEXT, 20)
""",
        arguments="button, ms",
        call="menu.update(button, ms)",
        draw=lambda rng: (rng.choices(range(3), weights=(14, 5, 1))[0], rng.randint(16, 24)),
        timed=6,
        outputs="[side for box in menu.boxes for side in box]",
        group="objects",
    ),
]

# The bench stands in for the two buses, and for the pause between frames. One frame in four has a
# damaged packet.
APPLICATION = Program(
    "rover",
    "a frame of a rover with a display",
    setup="""
import asyncio
class Bus:
    received = sent = None
    def read(self):
        return self.received
    def write(self, data):
        self.sent = data
    def writevto(self, address, parts):
        pass
def on_the_wire(number, motion, echoes, power):
    link = step.link
    last = link.encode(link.POWER, *power)
    if number % 4 == 3:
        last = last[:-1] + bytes([last[-1] ^ 1])
    return link.encode(link.MOTION, *motion) + link.encode(link.RANGES, *echoes) + last
rows = [(on_the_wire(number, *row),) for number, row in enumerate(rows)]
uart = Bus()
loop = asyncio.new_event_loop()
rover = step.Rover(uart, Bus())
loop.run_until_complete(rover.start())
def frame(received):
    uart.received = received
    loop.run_until_complete(rover.frame())
""",
    arguments="received,",
    call="frame(received)",
    draw=_telemetry,
    timed=4,
    outputs="rover.odometry.pose.x, rover.odometry.pose.y, rover.navigator.distance, "
    "rover.drive.left.duty, rover.drive.right.duty, rover.battery.charge",
    one=ONE,
    group="application",
    screen="bytes(rover.display.buffer), uart.sent, rover.link.errors",
    teardown="""
loop.run_until_complete(rover.stop())
loop.close()
""",
)
