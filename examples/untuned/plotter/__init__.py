"""A pen plotter's motion planner, which looks ahead so that it need not stop at each corner."""

from fixtrig.fast import fast
from fixtrig.fixed import div

from .machine import LOOK_AHEAD, STEPS_PER_MM
from .segment import Segment


class Planner:
    def __init__(self) -> None:
        self.queue: list[Segment] = []
        self.position = [0, 0]

    @fast
    def line_to(self, x: int, y: int, feed: int) -> Segment | None:
        """Queue a move, in steps and mm/s. Returns the oldest one, once its speeds are settled."""
        target = [div(x, STEPS_PER_MM), div(y, STEPS_PER_MM)]
        if target == self.position:
            return None
        segment = Segment(self.position, target, feed)
        self.position = target
        if self.queue:
            segment.limit_corner(self.queue[-1])
        self.queue.append(segment)
        self.replan()
        if len(self.queue) <= LOOK_AHEAD:
            return None
        ready = self.queue.pop(0)
        ready.shape(self.queue[0].entry)
        self.queue[0].fastest_entry = self.queue[0].entry
        return ready

    @fast
    def replan(self) -> None:
        """Slow each entry so that the pen can stop by the end, and can reach the next."""
        speed = 0
        for segment in reversed(self.queue):
            speed = segment.entry = min(segment.fastest_entry, segment.reachable(speed))
        for i in range(1, len(self.queue)):
            before, segment = self.queue[i - 1], self.queue[i]
            if before.entry < segment.entry:
                segment.entry = min(segment.entry, before.reachable(before.entry))
