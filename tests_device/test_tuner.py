"""examples/tuner.py, run as a user would, against the pitches that it plays."""

import math
import re

import numpy as np
from PIL import Image

from fixtrig_tools import project
from tests_device.command import fixtrig

PLAYED = {"E2": 81.6, "G3": 197.7, "E4": 329.628}
SEMITONES_FROM_A4 = {"E2": -29, "G3": -14, "E4": -5}
HERTZ_PER_COLUMN = 2 * 4000 / 1024


def test_tuner(tmp_path):
    done = fixtrig("run", project.CHECKOUT / "examples/tuner.py", "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    lines = re.findall(r"(\S+) Hz  (\S+) (\S+) cents", done.stdout)
    assert [note for _, note, _ in lines] == list(PLAYED)
    for hertz, note, cents in lines:
        assert abs(float(hertz) - PLAYED[note]) < 0.03  # under a hundredth of a bin
        true_cents = 1200 * math.log2(PLAYED[note] / 440) - 100 * SEMITONES_FROM_A4[note]
        assert abs(int(cents) - true_cents) < 1

    with Image.open(tmp_path / "tuner.bmp") as picture:
        lit = np.array(picture.convert("L")) > 128
    assert lit[:8].any()  # the caption
    heights = lit[10:].sum(axis=0)
    peaks = [int(hertz / HERTZ_PER_COLUMN) for hertz in (50, 329.628, 659.256, 988.884)]
    assert heights.argmax() == peaks[2]
    assert all(heights[x] > 5 for x in peaks)
    assert all(min(abs(x - peak) for peak in peaks) <= 1 for x in np.flatnonzero(heights > 2))
