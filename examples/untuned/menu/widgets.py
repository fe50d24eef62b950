"""What the menu shows."""

from fixtrig import ONE
from fixtrig.fast import fast
from fixtrig.fixed import to_int

SIZE = 28  # pixels
MIDDLE = 32 * ONE


@fast
class Card:
    def __init__(self, x: int) -> None:
        self.x = x
        self.y = MIDDLE
        self.scale = ONE
        self._opacity = ONE

    @property
    def opacity(self) -> int:
        return self._opacity

    @opacity.setter
    def opacity(self, value: int) -> None:
        self._opacity = max(0, min(ONE, value))

    @property
    def size(self) -> int:
        return SIZE * self.scale

    @property
    def box(self) -> tuple[int, int, int, int]:
        """Its left, top and side in pixels, and its grey."""
        size = self.size
        left, top = self.x - size // 2, self.y - size // 2
        return to_int(left), to_int(top), to_int(size), to_int(255 * self.opacity)
