"""Moving any attribute of any object to a value, over time."""

from fixtrig import ONE
from fixtrig.fast import fast
from fixtrig.fixed import div, lerp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Easing = Callable[[int], int]
    Callback = Callable[[], None] | None


@fast
class Tween:
    def __init__(
        self, target: object, name: str, end: int, ms: int, ease: "Easing", on_done: "Callback"
    ) -> None:
        self.target = target
        self.name = name
        self.start: int = getattr(target, name)
        self.end = end
        self.duration = ms
        self.elapsed = 0
        self.ease = ease
        self.on_done = on_done

    @property
    def done(self) -> bool:
        return self.elapsed >= self.duration

    @property
    def progress(self) -> int:
        return min(ONE, div(self.elapsed, self.duration))

    @property
    def value(self) -> int:
        return lerp(self.start, self.end, self.ease(self.progress))

    def update(self, ms: int) -> None:
        self.elapsed += ms
        setattr(self.target, self.name, self.value)
        if self.done and self.on_done:
            self.on_done()


@fast
class Animator:
    def __init__(self) -> None:
        self.tweens: list[Tween] = []

    def start(
        self,
        target: object,
        name: str,
        end: int,
        ms: int,
        ease: "Easing",
        on_done: "Callback" = None,
    ) -> None:
        """Start a tween, in place of any that has the same attribute."""
        self.tweens = [t for t in self.tweens if t.target is not target or t.name != name]
        self.tweens.append(Tween(target, name, end, ms, ease, on_done))

    def update(self, ms: int) -> None:
        for tween in self.tweens:
            tween.update(ms)
        self.tweens = [tween for tween in self.tweens if not tween.done]
