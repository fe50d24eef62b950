"""An animated menu: a state machine starts tweens, which move and fade its cards."""

from fixtrig import ONE
from fixtrig.fast import fast
from fixtrig.fixed import div

from .easing import Back, in_out_sine, out_cubic
from .tween import Animator
from .widgets import Card

NOTHING, NEXT, SELECT = 0, 1, 2  # the buttons
CARDS = 4
SPACING = 36 * ONE  # pixels
CENTRE = 64 * ONE


class Menu:
    def __init__(self) -> None:
        self.cards = [Card(CENTRE + i * SPACING) for i in range(CARDS)]
        self.animator = Animator()
        self.overshoot = Back(div(17, 10))
        self.selected = 0
        self.state = self.browsing
        self.boxes = [card.box for card in self.cards]

    @property
    @fast
    def current(self) -> Card:
        return self.cards[self.selected]

    @fast
    def update(self, button: int, ms: int) -> None:
        """Move on by one frame, and lay the cards out."""
        self.state(button)
        self.animator.update(ms)
        self.boxes = [card.box for card in self.cards]

    @fast
    def browsing(self, button: int) -> None:
        if button == NEXT:
            self.selected = (self.selected + 1) % CARDS
            for i, card in enumerate(self.cards):
                place = CENTRE + (i - self.selected) * SPACING
                self.animator.start(card, "x", place, 300, self.overshoot)
                opacity = ONE if card is self.current else div(4, 10)
                self.animator.start(card, "opacity", opacity, 200, in_out_sine)
        elif button == SELECT:
            self.state = self.busy
            self.animator.start(self.current, "scale", 2 * ONE, 150, out_cubic, self.on_opened)

    @fast
    def busy(self, button: int) -> None:
        """Buttons do nothing while a card opens or closes."""

    @fast
    def showing(self, button: int) -> None:
        if button != NOTHING:
            self.state = self.busy
            self.animator.start(self.current, "scale", ONE, 150, out_cubic, self.on_closed)

    @fast
    def on_opened(self) -> None:
        self.state = self.showing

    @fast
    def on_closed(self) -> None:
        self.state = self.browsing
