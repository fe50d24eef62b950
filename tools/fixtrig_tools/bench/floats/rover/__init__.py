"""A rover that drives round some waypoints, and shows its progress on an OLED.

A motor board sends its sensors' readings down a UART, and takes the wheels' duties. Start it with
`asyncio.run(Rover(uart, i2c).run())`.
"""

import asyncio

from . import config, link
from .control import Drive
from .dashboard import Dashboard
from .display import Display
from .errors import Fault
from .navigation import Navigator
from .odometry import Odometry
from .sensors import Battery, Sonar

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Rover:
    def __init__(self, uart: "Any", i2c: "Any") -> None:
        self.link = link.Link(uart)
        self.display = Display(i2c)
        self.odometry = Odometry()
        self.battery = Battery()
        self.sonars = [Sonar(degrees) for degrees in config.SONAR_DEGREES]
        self.navigator = Navigator(config.WAYPOINTS)
        self.drive = Drive()
        self.dashboard = Dashboard(self.odometry, self.navigator, self.sonars, self.battery)
        self.handlers = {
            link.MOTION: self.on_motion,
            link.RANGES: self.on_ranges,
            link.POWER: self.on_power,
        }
        self.status = "READY"
        self.tick = asyncio.Event()
        self.sensed = asyncio.Event()
        self.steered = asyncio.Event()
        self.drawn = asyncio.Event()
        self.tasks: list[asyncio.Task[None]] = []

    def on_motion(self, values: tuple[int, ...]) -> None:
        left, right, gyro = values
        self.odometry.update(left, right, gyro)

    def on_ranges(self, values: tuple[int, ...]) -> None:
        for sonar, microseconds in zip(self.sonars, values):
            sonar.update(microseconds)

    def on_power(self, values: tuple[int, ...]) -> None:
        millivolts, milliamps = values
        self.battery.update(millivolts, milliamps)

    def sense(self) -> None:
        for kind, values in self.link.packets():
            self.handlers[kind](values)

    def steer(self) -> None:
        try:
            self.link.check()
            self.battery.check()
            speed, turn = self.navigator.plan(self.odometry.pose, self.sonars)
            self.drive.update(speed, turn, self.odometry)
            self.status = "GO %d" % (self.navigator.index + 1)
        except Fault as fault:
            self.drive.stop()
            self.status = fault.label
        self.link.send_duties(self.drive.left.duty, self.drive.right.duty)

    async def sensor_task(self) -> None:
        while True:
            await self.tick.wait()
            self.tick.clear()
            self.sense()
            self.sensed.set()

    async def control_task(self) -> None:
        while True:
            await self.sensed.wait()
            self.sensed.clear()
            self.steer()
            self.steered.set()

    async def display_task(self) -> None:
        while True:
            await self.steered.wait()
            self.steered.clear()
            self.dashboard.draw(self.display, self.status)
            try:
                self.display.show()
            except OSError:  # a loose display must not stop the rover
                self.display.failures += 1
            self.drawn.set()

    async def start(self) -> None:
        for task in (self.sensor_task, self.control_task, self.display_task):
            self.tasks.append(asyncio.create_task(task()))

    async def frame(self) -> None:
        """Sense, steer and draw, once."""
        self.tick.set()
        await self.drawn.wait()
        self.drawn.clear()

    async def stop(self) -> None:
        for task in self.tasks:
            task.cancel()
        self.link.send_duties(0.0, 0.0)
        await asyncio.sleep(0)

    async def run(self) -> None:
        await self.start()
        try:
            while True:
                await asyncio.gather(self.frame(), asyncio.sleep(config.DT))
        finally:
            await self.stop()
