"""The things that move."""

from math import cos, pi, radians, sin

from .config import ACCELERATION, BULLET_LIFE, BULLET_SPEED, DRAG, HEIGHT, ROCK_SPEED, WIDTH


class Sprite:
    def __init__(self, x: float, y: float, radius: float) -> None:
        self.x = x
        self.y = y
        self.radius = radius
        self.vx = self.vy = 0.0

    def push(self, speed: float, angle: float) -> None:
        self.vx += speed * cos(angle)
        self.vy += speed * sin(angle)

    def move(self) -> None:
        self.x = (self.x + self.vx) % WIDTH
        self.y = (self.y + self.vy) % HEIGHT

    def touches(self, other: "Sprite") -> bool:
        dx, dy = self.x - other.x, self.y - other.y
        reach = self.radius + other.radius
        return dx * dx + dy * dy < reach * reach


class Ship(Sprite):
    def __init__(self) -> None:
        super().__init__(WIDTH / 2, HEIGHT / 2, 3.0)
        self.heading = 0.0

    def turn(self, angle: float) -> None:
        self.heading = (self.heading + angle) % (2 * pi)

    def thrust(self) -> None:
        self.push(ACCELERATION, self.heading)

    def move(self) -> None:
        self.vx *= DRAG
        self.vy *= DRAG
        super().move()


class Rock(Sprite):
    def __init__(self, number: int) -> None:
        super().__init__(7.0 + 21 * number, 5.0, 4.0 + number % 3)
        self.push(ROCK_SPEED, radians(20 + 67 * number))

    def respawn(self) -> None:
        self.x = (self.x + WIDTH / 2) % WIDTH
        self.y = self.radius


class Bullet(Sprite):
    def __init__(self, ship: Ship) -> None:
        super().__init__(ship.x, ship.y, 0.5)
        self.life = BULLET_LIFE
        self.push(BULLET_SPEED, ship.heading)

    def move(self) -> None:
        super().move()
        self.life -= 1
