"""Segments and polygons."""

from .vector import Vector

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

FAR = 100.0


class Segment:
    def __init__(self, start: Vector, end: Vector) -> None:
        self.start = start
        self.end = end

    def closest_to(self, point: Vector) -> Vector:
        along = self.end - self.start
        share = (point - self.start).dot(along) / along.dot(along)
        return self.start + along * max(0.0, min(1.0, share))

    def hit_by(self, origin: Vector, direction: Vector) -> "float | None":
        """How far along a ray this is, or None if the ray misses."""
        along = self.end - self.start
        slant = direction.cross(along)
        if slant == 0:
            return None
        offset = self.start - origin
        distance = offset.cross(along) / slant
        share = offset.cross(direction) / slant
        if distance >= 0 and 0 <= share <= 1.0:
            return distance
        return None


class Polygon:
    def __init__(self, corners: list[Vector]) -> None:
        self.edges = [Segment(corners[i - 1], corners[i]) for i in range(len(corners))]

    def __iter__(self) -> "Iterator[Segment]":
        return iter(self.edges)

    def cast(self, origin: Vector, direction: Vector) -> float:
        """The distance along a ray to the nearest edge."""
        nearest = FAR
        for edge in self.edges:
            distance = edge.hit_by(origin, direction)
            if distance is not None and distance < nearest:
                nearest = distance
        return nearest
