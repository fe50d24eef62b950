"""A guitar tuner: it finds a string's pitch between the bins, and draws the spectrum."""

from array import array

import framebuf
from media import save_picture

from fixtrig.fixed import div, mul, muldiv
from fixtrig.powers import log2
from fixtrig.spectrum import Spectrum
from fixtrig.wave import Oscillator

WIDTH, HEIGHT = 128, 64
TEXT_HEIGHT = 10
SAMPLE_RATE = 4000
SIZE = 1024  # a quarter of a second, so the bins are 3.9 Hz apart: most of a semitone at low E
ADC_CENTRE = 32768
LOWEST_BIN = 70 * SIZE // SAMPLE_RATE  # above the hum of the mains
QUIETEST = 200  # any less is no note

NAMES = ("C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B")
A4_MILLIHERTZ = 440000
A4_CENTS = 5700  # above C0

# With an SSD1306 or the like, draw on its driver instead, and call its show().
screen = framebuf.FrameBuffer(bytearray(WIDTH * HEIGHT // 8), WIDTH, HEIGHT, framebuf.MONO_VLSB)
spectrum = Spectrum(SIZE, offset=ADC_CENTRE)
samples = array("H", bytes(2 * SIZE))
levels = array("H", bytes(2 * (SIZE // 2 + 1)))


def listen(millihertz: int) -> None:
    """Stands in for a microphone, with a string whose second harmonic is its loudest.

    For a real one, fill `samples` from ADC.read_u16() at SAMPLE_RATE, and filter out all that is
    above half of that rate before it reaches the pin.
    """
    Oscillator(50, SAMPLE_RATE, 1500, ADC_CENTRE).fill(samples)  # the mains
    for harmonic, amplitude in ((1, 7000), (2, 9000), (3, 4000), (4, 2000)):
        Oscillator(harmonic * millihertz, SAMPLE_RATE, amplitude, ADC_CENTRE, 1000).mix(samples)


def find_pitch(loudest: int) -> int:
    """The millihertz of the lowest strong peak, since the loudest may be a harmonic; or 0."""
    strong = max(loudest // 3, QUIETEST)
    for k in range(LOWEST_BIN, SIZE // 2):
        if levels[k] >= strong and levels[k - 1] <= levels[k] >= levels[k + 1]:
            # Under a Hann window, a steady tone is this fraction of a bin above bin k.
            below, peak, above = levels[k - 1], levels[k], levels[k + 1]
            thousandths = muldiv(2000, above - below, below + 2 * peak + above)
            return muldiv(1000 * k + thousandths, SAMPLE_RATE, SIZE)
    return 0


def describe(millihertz: int) -> str:
    """The nearest note, and how many cents above it the pitch is."""
    cents = A4_CENTS + mul(1200, log2(div(millihertz, A4_MILLIHERTZ)))
    note = (cents + 50) // 100
    return f"{NAMES[note % 12]}{note // 12} {cents - 100 * note:+d} cents"


def draw(caption: str, loudest: int) -> None:
    """The caption, over a column for each two bins up to 1 kHz."""
    screen.fill(0)
    screen.text(caption, 0, 0, 1)
    for x in range(WIDTH):
        level = max(levels[2 * x], levels[2 * x + 1])
        top = HEIGHT - 1 - level * (HEIGHT - 1 - TEXT_HEIGHT) // max(loudest, QUIETEST)
        screen.vline(x, top, HEIGHT - top, 1)


for played in (81600, 197700, 329628):  # in millihertz: one flat, one sharp and one true
    listen(played)
    spectrum.magnitudes(levels, samples)
    loudest = max(levels)
    pitch = find_pitch(loudest)
    caption = describe(pitch) if pitch else "no note"
    draw(caption, loudest)
    print(f"{pitch // 1000:3}.{pitch % 1000 // 10:02} Hz  {caption}")

save_picture("tuner.bmp", screen, WIDTH, HEIGHT)
