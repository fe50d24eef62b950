"""A game of Asteroids: one frame's movement and collisions."""

from . import config
from .sprites import Bullet, Rock, Ship

LEFT, RIGHT, THRUST, FIRE = 1, 2, 4, 8  # the buttons' bits


class Game:
    def __init__(self) -> None:
        self.ship = Ship()
        self.rocks = [Rock(number) for number in range(config.ROCKS)]
        self.bullets: list[Bullet] = []
        self.score = self.crashes = 0

    def update(self, buttons: int) -> None:
        self.control(buttons)
        self.ship.move()
        for rock in self.rocks:
            rock.move()
        for bullet in self.bullets:
            bullet.move()
        self.collide()
        self.bullets = [bullet for bullet in self.bullets if bullet.life > 0]

    def control(self, buttons: int) -> None:
        if buttons & LEFT:
            self.ship.turn(-config.TURN_RATE)
        if buttons & RIGHT:
            self.ship.turn(config.TURN_RATE)
        if buttons & THRUST:
            self.ship.thrust()
        if buttons & FIRE and len(self.bullets) < config.MOST_BULLETS:
            self.bullets.append(Bullet(self.ship))

    def collide(self) -> None:
        for rock in self.rocks:
            if rock.touches(self.ship):
                self.crashes += 1
                rock.respawn()
            for bullet in self.bullets:
                if bullet.life > 0 and rock.touches(bullet):
                    self.score += 10
                    bullet.life = 0
                    rock.respawn()
                    break
