"""The things that move."""

from fixtrig import ONE, from_degrees, hypot, polar_x, polar_y, wrap
from fixtrig.fast import fast
from fixtrig.fixed import mul

from .config import ACCELERATION, BULLET_LIFE, BULLET_SPEED, DRAG, HEIGHT, ROCK_SPEED, WIDTH


class Sprite:
    def __init__(self, x: int, y: int, radius: int) -> None:
        self.x = x
        self.y = y
        self.radius = radius
        self.vx = self.vy = 0

    @fast
    def push(self, speed: int, angle: int) -> None:
        self.vx += polar_x(speed, angle)
        self.vy += polar_y(speed, angle)

    @fast
    def move(self) -> None:
        self.x = (self.x + self.vx) % WIDTH
        self.y = (self.y + self.vy) % HEIGHT

    @fast
    def touches(self, other: "Sprite") -> bool:
        dx, dy = self.x - other.x, self.y - other.y
        reach = self.radius + other.radius
        return hypot(dx, dy) < reach


class Ship(Sprite):
    def __init__(self) -> None:
        super().__init__(WIDTH // 2, HEIGHT // 2, 3 * ONE)
        self.heading = 0

    @fast
    def turn(self, angle: int) -> None:
        self.heading = wrap(self.heading + angle)

    @fast
    def thrust(self) -> None:
        self.push(ACCELERATION, self.heading)

    @fast
    def move(self) -> None:
        self.vx = mul(self.vx, DRAG)
        self.vy = mul(self.vy, DRAG)
        super().move()


class Rock(Sprite):
    def __init__(self, number: int) -> None:
        super().__init__((7 + 21 * number) * ONE, 5 * ONE, (4 + number % 3) * ONE)
        self.push(ROCK_SPEED, from_degrees(20 + 67 * number))

    @fast
    def respawn(self) -> None:
        self.x = (self.x + WIDTH // 2) % WIDTH
        self.y = self.radius


class Bullet(Sprite):
    def __init__(self, ship: Ship) -> None:
        super().__init__(ship.x, ship.y, ONE // 2)
        self.life = BULLET_LIFE
        self.push(BULLET_SPEED, ship.heading)

    @fast
    def move(self) -> None:
        super().move()
        self.life -= 1
