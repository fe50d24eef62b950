"""`make pictures`: remakes everything in docs/pictures."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from PIL import Image, ImageOps

from fixtrig import ONE, TURN, atan2, doom, sin
from fixtrig_dev.counts import file
from fixtrig_dev.counts.tables import gain, in_group
from fixtrig_tools import project

_FOLDER = project.CHECKOUT / "docs/pictures"
_OURS, _DOOM, _PALE = "#1f6fb2", "#d9822b", "#9cc3e4"
_DRAWING = ("wireframe", "clock_and_gauge", "raycaster", "tuner")  # each writes its name's .bmp
_ZOOM, _MARGIN, _GAP = 2, 2, 4  # the last two in the screen's pixels


def _frame(example: str) -> Image.Image:
    """The picture that an example writes on the emulated Pico."""
    with tempfile.TemporaryDirectory() as out:
        script = project.CHECKOUT / f"examples/{example}.py"
        command = Path(sys.executable).with_name("fixtrig")
        subprocess.run([command, "run", script, "--out", out], check=True)
        with Image.open(Path(out, f"{example}.bmp")) as picture:
            return ImageOps.expand(picture, _MARGIN).convert("RGBA")


def frames() -> None:
    """What the examples draw, side by side."""
    panels = [_frame(example) for example in _DRAWING]
    width, height = panels[0].size
    strip = Image.new("RGBA", (len(panels) * (width + _GAP) - _GAP, height))
    for place, panel in enumerate(panels):
        strip.paste(panel, (place * (width + _GAP), 0))
    zoomed = ImageOps.scale(strip, _ZOOM, Image.Resampling.NEAREST)
    zoomed.save(_FOLDER / "frames.png", optimize=True)


def errors() -> None:
    """Error round the circle, for our sine and atan2 and for DOOM's."""
    angles = np.sort(np.random.default_rng(0).integers(0, TURN, 20_000)).tolist()
    degrees = np.array(angles) * 360 / TURN
    true_sines = np.sin(np.radians(degrees)) * ONE
    points = np.round(100 * ONE * np.exp(1j * np.radians(degrees)))
    vectors = [(int(point.real), int(point.imag)) for point in points]

    def degrees_out(turns: list[float]) -> NDArray[np.float64]:
        return np.asarray(np.angle(np.exp(2j * np.pi * np.array(turns)) / points, deg=True))

    plots = [
        ("fixtrig.sin", "LSB", [sin(a) for a in angles] - true_sines),
        ("fixtrig.doom.sin", "LSB", [doom.sin(doom.from_angle(a)) for a in angles] - true_sines),
        ("fixtrig.atan2", "degrees", degrees_out([atan2(y, x) / TURN for x, y in vectors])),
        (
            "fixtrig.doom.point_to_angle",
            "degrees",
            degrees_out([doom.point_to_angle(x, y) / 2**32 for x, y in vectors]),
        ),
    ]
    figure = Figure(figsize=(10, 5.5), layout="constrained")
    figure.suptitle("Error at 20,000 angles; vectors have radius 100.0. The scales differ.")
    for axes, (name, unit, error) in zip(figure.subplots(2, 2).flat, plots, strict=True):
        axes.plot(degrees, error, ",", color=_DOOM if "doom" in name else _OURS)
        axes.set(title=name, ylabel=f"error, {unit}", xlim=(0, 360), xticks=range(0, 361, 90))
        axes.xaxis.set_major_formatter("{x}°")
        axes.ticklabel_format(axis="y", style="plain")
    figure.savefig(_FOLDER / "errors.png", dpi=100)


def speed() -> None:
    """Each whole program, as a multiple of its original's speed, from the committed counts."""
    counts = file.read()
    groups = {
        "Untuned programs, and the application (rover)": ("untuned", "objects", "application"),
        "Tuned steps": ("programs",),
    }
    figure = Figure(figsize=(10, 4.5), layout="constrained")
    figure.supxlabel("times as fast as the original, on an emulated Pico; the scales differ")
    for axes, (title, group) in zip(figure.subplots(1, 2), groups.items(), strict=True):
        chosen = in_group(counts, *group)
        rows = dict(sorted(chosen.items(), key=lambda row: gain(row[1], "built")))
        places = np.arange(len(rows))
        for way, colour, offset in (("built", _OURS, 0.2), ("as typed", _PALE, -0.2)):
            gains = [gain(row, way) for row in rows.values()]
            bars = axes.barh(places + offset, gains, height=0.4, color=colour, label=way)
            axes.bar_label(bars, fmt="%.1f", padding=3, fontsize=8)
        axes.set_yticks(places, list(rows))
        axes.set(title=title)
        axes.tick_params(axis="y", length=0)
        axes.margins(x=0.12, y=0.02)
        axes.legend(loc="lower right")
    figure.savefig(_FOLDER / "speed.png", dpi=100)


if __name__ == "__main__":
    _PICTURES: dict[str, Callable[[], None]] = {"frames": frames, "errors": errors, "speed": speed}
    for _name in sys.argv[1:] or _PICTURES:
        _PICTURES[_name]()
