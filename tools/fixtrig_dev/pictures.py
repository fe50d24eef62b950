"""`make pictures`: remakes everything in docs/pictures."""

import sys
from collections.abc import Callable

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from PIL import Image

from fixtrig import ONE, TURN, atan2, doom, sin
from fixtrig_tools import project
from fixtrig_tools.bench import runner
from fixtrig_tools.device.session import ready_board

_FOLDER = project.CHECKOUT / "docs/pictures"
_OURS, _DOOM, _SLOWER = "#1f6fb2", "#d9822b", "#b23a48"
_LIT, _DARK, _ZOOM, _GAP = (140, 215, 255), (8, 12, 20), 3, 4


def _frame(example: str) -> NDArray[np.uint8]:
    """What an example leaves in its frame buffer on the emulated Pico, a 0 or 1 to a pixel."""
    with ready_board() as board:
        board.run((project.CHECKOUT / f"examples/{example}.py").read_text(encoding="utf-8"))
        pixels, width = board.value("bytes(pixels), WIDTH")
    pages = np.frombuffer(pixels, np.uint8).reshape(-1, width)
    return np.unpackbits(pages, axis=0, bitorder="little")


def frames() -> None:
    """The three examples that draw, side by side."""
    panels = []
    for example in ("clock_and_gauge", "polygon", "raycaster"):
        screen = np.pad(_frame(example), _GAP // 2)
        colours = np.array([(*_DARK, 255), (*_LIT, 255)], np.uint8)[screen]
        panels += [colours, np.zeros((len(screen), _GAP, 4), np.uint8)]
    strip = np.hstack(panels[:-1]).repeat(_ZOOM, axis=0).repeat(_ZOOM, axis=1)
    Image.fromarray(strip).save(_FOLDER / "frames.png", optimize=True)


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
    """Every row of the bench, as a multiple of the speed of floats."""
    results = runner.run(runner.select([]))
    ratios = {row.label: row.ratio for row in results.rows if row.ratio}
    names = sorted(ratios, key=ratios.__getitem__)
    lengths = [ratios[name] for name in names]
    colours = [_SLOWER if ratios[name] < 1 else _OURS for name in names]

    figure = Figure(figsize=(8, 10), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(names, np.array(lengths) - 1, left=1, color=colours)
    axes.bar_label(bars, [f"{ratio:.3g}" for ratio in lengths], padding=3, fontsize=8)
    axes.set(xscale="log", xlim=(0.08, 220), ylim=(-1, len(names)))
    axes.set(xlabel="times as fast as floats", title="On an emulated Raspberry Pi Pico")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.tick_params(axis="y", labelsize=8, length=0)
    figure.savefig(_FOLDER / "speed.png", dpi=100)


if __name__ == "__main__":
    _PICTURES: dict[str, Callable[[], None]] = {"frames": frames, "errors": errors, "speed": speed}
    for _name in sys.argv[1:] or _PICTURES:
        _PICTURES[_name]()
