"""Firmware is fetched or built once, and is never trusted unless it is whole."""

import functools
import http.server
import shutil
import threading

import pytest

from fixtrig_tools import cache
from fixtrig_tools.errors import ToolError
from fixtrig_tools.firmware import choose, debian
from fixtrig_tools.firmware.job import job
from tests_host.command import write
from tests_host.uf2_image import image


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def release(tmp_path, monkeypatch):
    """The file that a stand-in for the download site serves as release 1.25.0."""
    files = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}/release.uf2"
        monkeypatch.setattr(choose, "RELEASES", {"1.25.0": url})
        monkeypatch.setattr(choose, "DOWNLOAD_PAGE", url.replace("release.uf2", "download/"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield tmp_path / "release.uf2"
        server.shutdown()


def test_the_default_release_is_one_that_exists():
    assert "RPI_PICO" in choose.RELEASES[choose._DEFAULT_RELEASE]


def test_a_release_is_downloaded_once(release, tmp_path, monkeypatch):
    release.write_bytes(image())
    path = choose.pico_firmware("v1.25")
    assert path.read_bytes() == image()
    assert path.is_relative_to(tmp_path / "cache/fixtrig")
    release.unlink()
    monkeypatch.setattr(debian, "is_debian", lambda: False)
    assert choose.pico_firmware("1.25.0") == choose.pico_firmware() == path


def test_a_failed_download_is_not_kept(release):
    with pytest.raises(ToolError, match="cannot download"):
        choose.pico_firmware("1.25.0")
    release.write_bytes(image()[:512])
    with pytest.raises(ToolError, match="cut short"):
        choose.pico_firmware("1.25.0")
    release.write_bytes(image())
    assert choose.pico_firmware("1.25.0").read_bytes() == image()


def test_a_newer_release_is_found_on_the_download_page(release, tmp_path):
    names = ["20261001-v1.30.0-preview.7.g1a2b", "20260801-v1.29.0", "20260406-v1.28.0"]
    paths = [f"resources/firmware/RPI_PICO-{name}.uf2" for name in names]
    page = "".join(f'<a href="/{path}">.uf2</a>' for path in paths)
    write(tmp_path, {"download/index.html": page, paths[1]: image()})
    assert choose.pico_firmware("1.29.0").read_bytes() == image()
    with pytest.raises(ToolError, match=r"not a known release; try 1\.29\.0, 1\.28\.0, 1\.25"):
        choose.pico_firmware("9.9")


def test_an_interrupted_build_leaves_nothing_to_trust():
    def interrupted(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cache.entry("image", interrupted)
    (cache.folder("image.partial") / "left by a power cut").touch()
    made = cache.entry("image", lambda folder: (folder / "whole").touch())
    assert [path.name for path in made.iterdir()] == ["whole"]


DAMAGE = {
    "empty": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:512]),
    "one bit": lambda path: path.write_bytes(path.read_bytes()[:-1] + b"\1"),
    "missing": lambda path: path.unlink(),
    "a file for its folder": lambda path: (shutil.rmtree(path.parent), path.parent.touch()),
    "no record": lambda path: shutil.rmtree(cache.folder("digests")),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_entry_is_made_again(release, damage):
    release.write_bytes(image())
    DAMAGE[damage](choose.pico_firmware("1.25.0"))
    assert choose.pico_firmware("1.25.0").read_bytes() == image()
    release.unlink()  # and once is enough
    assert choose.pico_firmware("1.25.0").read_bytes() == image()


def test_a_failed_step_points_to_its_log():
    with pytest.raises(ToolError, match=r"step\.log"), job("step", "Working") as work:
        work.run("sh", "-c", "echo the reason >&2; exit 1")
    assert (cache.folder("logs") / "step.log").read_text().endswith("the reason\n")
