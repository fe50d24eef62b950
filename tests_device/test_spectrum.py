"""fixtrig.spectrum at every size. test_blocks.py has the guards, the heap and the interrupts."""

import re
from functools import cache

import pytest

from fixtrig_tools import project
from tests_device.targets import THUMB_BOARDS, CPython, script

SIZES = [16 << doublings for doublings in range(9)]


@cache
def on_the_host(size):
    host = CPython()
    host.run(script("spectrum"))
    return host.value(f"checksums({size})")


@pytest.mark.parametrize("where", ["m0_loaded", "m3_loaded", "rv32_loaded", "unix"])
def test_same_bits_as_the_host_at_every_size(target, where):
    target.run(script("spectrum"))
    for size in SIZES:
        assert target.value(f"checksums({size})") == on_the_host(size), size
    host = CPython()
    host.run(script("spectrum"))
    assert target.value("every_form()") == host.value("every_form()")
    target.run("import sys")
    assert target.value("'fixtrig._fft' in sys.modules") == (where not in THUMB_BOARDS)


@pytest.mark.parametrize("where", ["cpython", "m0_loaded", "rv32_loaded", "unix"])
def test_refusals(target, where):
    target.run(script("spectrum"))
    floats = "" if where.startswith("m0") else "16.0"
    assert target.value(f"wrong_refusals(['16', None, {floats}])") == []


@pytest.mark.parametrize("where", ["m0_loaded"])
def test_an_object_takes_the_ram_that_the_manual_says(target):
    page = (project.CHECKOUT / "docs/spectrum.md").read_text(encoding="utf-8")
    row = re.search(r"^\| `Spectrum` \|(.*)", page, re.M)[1]
    stated = [int(cell.replace(",", "")) for cell in re.findall(r"[\d,]+", row)]
    target.run("""
import gc
from fixtrig.spectrum import Spectrum
kept = []

def weigh(size):
    gc.collect()
    before = gc.mem_alloc()
    kept.append(Spectrum(size))
    gc.collect()
    return gc.mem_alloc() - before
""")
    weights = target.value(f"[weigh(size) for size in {SIZES}]")
    assert weights == pytest.approx(stated, abs=64)  # a collection may leave a few blocks behind


@pytest.mark.parametrize("where", ["pico"])
def test_the_largest_fits_a_pico_beside_the_whole_library(target):
    target.run(
        f"""
import {", ".join(project.PUBLIC_MODULES)}
from array import array
samples, pairs = array("h", bytes(array("h", (0, 1000, 0, -1000))) * 1024), array("h", bytes(8196))
fixtrig.spectrum.Spectrum(4096).transform(pairs, samples)
""",
        300,
    )
    assert target.value("list(pairs[2046:2052])") == [0, 125, 0, -250, 0, 125]
