"""The screen: a map on the left, and the instruments on the right."""

from fixtrig.fast import fast
from fixtrig.text import to_str

from .config import CRUISE, SONAR_REACH
from .display import Display
from .filters import History
from .navigation import Navigator
from .odometry import Odometry, Point
from .sensors import Battery, Sonar
from .widgets import Bar, Chart, Dial, Map

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

CRUMBS = 12
FRAMES_PER_CRUMB = 4


class Dashboard:
    def __init__(
        self, odometry: Odometry, navigator: Navigator, sonars: list[Sonar], battery: Battery
    ) -> None:
        self.odometry = odometry
        self.navigator = navigator
        self.sonars = sonars
        self.battery = battery
        self.map = Map(0, 0, 64, 64)
        self.gauge = Bar(108, 0, 20, 8)
        self.dial = Dial(66, 12, 22, 22)
        self.chart = Chart(66, 40, 60, 24)
        self.speeds = History(20)
        self.trail: list[Point] = [odometry.pose] * CRUMBS
        self.frames = 0

    @fast
    def obstacles(self) -> "Iterator[Point]":
        for sonar in self.sonars:
            if sonar.distance < SONAR_REACH * 95 // 100:
                yield self.odometry.pose.ahead(sonar.distance, sonar.bearing)

    @fast
    def record(self) -> None:
        self.frames += 1
        self.speeds.append(self.odometry.speed)
        if self.frames % FRAMES_PER_CRUMB == 0:
            self.trail.pop(0)
            self.trail.append(self.odometry.pose)

    @fast
    def draw_map(self, display: Display) -> None:
        pose = self.odometry.pose
        self.map.outline(display)
        for crumb in self.trail:
            self.map.mark(display, pose, crumb)
        for waypoint in self.navigator.waypoints:
            self.map.mark(display, pose, waypoint, 5 if waypoint is self.navigator.target else 3)
        for obstacle in self.obstacles():
            self.map.mark(display, pose, obstacle, 2)
        self.map.arrow(display, pose)

    @fast
    def draw(self, display: Display, status: str) -> None:
        self.record()
        display.fill(0)
        self.draw_map(display)
        display.text(status, 66, 0, 1)
        self.gauge.draw(display, self.battery.charge)
        self.dial.draw(display, self.navigator.bearing)
        display.text("%sm" % to_str(self.navigator.distance, 1), 92, 14, 1)
        display.text(to_str(self.odometry.speed, 2), 92, 26, 1)
        self.chart.draw(display, self.speeds, CRUISE * 3 // 2)
