"""What the menu shows."""

SIZE = 28  # pixels
MIDDLE = 32.0


class Card:
    def __init__(self, x: float) -> None:
        self.x = x
        self.y = MIDDLE
        self.scale = 1.0
        self._opacity = 1.0

    @property
    def opacity(self) -> float:
        return self._opacity

    @opacity.setter
    def opacity(self, value: float) -> None:
        self._opacity = max(0.0, min(1.0, value))

    @property
    def size(self) -> float:
        return SIZE * self.scale

    @property
    def box(self) -> tuple[int, int, int, int]:
        """Its left, top and side in pixels, and its grey."""
        size = self.size
        left, top = self.x - size / 2, self.y - size / 2
        return round(left), round(top), round(size), round(255 * self.opacity)
