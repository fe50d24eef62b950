"""Moving any attribute of any object to a value, over time."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Easing = Callable[[float], float]
    Callback = Callable[[], None] | None


class Tween:
    def __init__(
        self, target: object, name: str, end: float, ms: int, ease: "Easing", on_done: "Callback"
    ) -> None:
        self.target = target
        self.name = name
        self.start: float = getattr(target, name)
        self.end = end
        self.duration = ms
        self.elapsed = 0
        self.ease = ease
        self.on_done = on_done

    @property
    def done(self) -> bool:
        return self.elapsed >= self.duration

    @property
    def progress(self) -> float:
        return min(1.0, self.elapsed / self.duration)

    @property
    def value(self) -> float:
        return self.start + (self.end - self.start) * self.ease(self.progress)

    def update(self, ms: int) -> None:
        self.elapsed += ms
        setattr(self.target, self.name, self.value)
        if self.done and self.on_done:
            self.on_done()


class Animator:
    def __init__(self) -> None:
        self.tweens: list[Tween] = []

    def start(
        self,
        target: object,
        name: str,
        end: float,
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
