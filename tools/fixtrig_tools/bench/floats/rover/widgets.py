"""The parts of a screen."""

from math import cos, sin

from .display import Display
from .filters import History, clamp
from .odometry import Point, Pose


class Widget:
    def __init__(self, x: int, y: int, width: int, height: int) -> None:
        self.x = x
        self.y = y
        self.width = width
        self.height = height

    @property
    def centre(self) -> tuple[int, int]:
        return self.x + self.width // 2, self.y + self.height // 2

    def contains(self, x: int, y: int) -> bool:
        return self.x <= x < self.x + self.width and self.y <= y < self.y + self.height

    def outline(self, display: Display) -> None:
        display.rect(self.x, self.y, self.width, self.height, 1)


class Bar(Widget):
    def draw(self, display: Display, share: float) -> None:
        self.outline(display)
        filled = round((self.width - 4) * clamp(share, 0.0, 1.0))
        display.fill_rect(self.x + 2, self.y + 2, filled, self.height - 4, 1)


class Dial(Widget):
    def draw(self, display: Display, angle: float) -> None:
        """Point a needle so far to the left of straight up."""
        x, y = self.centre
        radius = self.width // 2
        display.ellipse(x, y, radius, radius, 1, False)
        display.line(x, y, x - round(radius * sin(angle)), y - round(radius * cos(angle)), 1)


class Chart(Widget):
    def draw(self, display: Display, history: History, most: float) -> None:
        step = self.width // len(history.items)
        bottom = self.y + self.height - 1
        last = None
        for i, value in enumerate(history):
            y = bottom - round((self.height - 1) * clamp(value / most, 0.0, 1.0))
            if last is not None:
                display.line(self.x + (i - 1) * step, last, self.x + i * step, y, 1)
            last = y


class Map(Widget):
    """The ground around the rover, with north up."""

    PIXELS_PER_METRE = 12

    def project(self, pose: Pose, point: Point) -> tuple[int, int]:
        x, y = self.centre
        east, north = point.x - pose.x, point.y - pose.y
        return x + round(east * self.PIXELS_PER_METRE), y - round(north * self.PIXELS_PER_METRE)

    def mark(self, display: Display, pose: Pose, point: Point, size: int = 1) -> None:
        x, y = self.project(pose, point)
        if self.contains(x, y):
            display.rect(x - size // 2, y - size // 2, size, size, 1)

    def arrow(self, display: Display, pose: Pose) -> None:
        x, y = self.centre
        tip_x, tip_y = self.project(pose, pose.ahead(0.5))
        display.ellipse(x, y, 2, 2, 1, False)
        display.line(x, y, tip_x, tip_y, 1)
