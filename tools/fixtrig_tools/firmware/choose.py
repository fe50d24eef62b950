"""Turning a --firmware argument into a .uf2 file."""

import http.client
import re
import urllib.parse
import urllib.request
from collections.abc import Callable
from pathlib import Path

from rp2040py.utils.firmware_retrieve import MICROPYTHON

from fixtrig_tools import cache
from fixtrig_tools.console import progress
from fixtrig_tools.errors import ToolError
from fixtrig_tools.firmware import build, debian, uf2

_DEFAULT_RELEASE = "1.25.0"  # the version in Debian, so that figures agree on every system
_DOWNLOAD_TIMEOUT_S = 30
_VERSION = re.compile(r"v?(\d+\.\d+)(\.\d+)?")
_RELEASE_LINK = re.compile(r"/resources/firmware/RPI_PICO-\d{8}-v(?P<version>[\d.]+)\.uf2")
# rp2040py knows where the releases are. We fetch them, since its own download ignores
# XDG_CACHE_HOME and keeps half a file.
RELEASES = (MICROPYTHON.boards or {})["pico"].fw
DOWNLOAD_PAGE = "https://micropython.org/download/RPI_PICO/"  # for those newer than rp2040py
_ADVICE = "try again, or pass --firmware FILE.uf2"


def _fetch(url: str, show: Callable[[str], None]) -> bytes:
    data = b""
    try:
        with urllib.request.urlopen(url, timeout=_DOWNLOAD_TIMEOUT_S) as response:
            while chunk := response.read(1 << 16):
                data += chunk
                show(f"{len(data) >> 10} KB")
    except (OSError, http.client.HTTPException) as error:
        raise ToolError(f"cannot download {url} ({error}); {_ADVICE}") from None
    return data


def _look_up(version: str, show: Callable[[str], None]) -> str:
    """A release's address, which holds its date, and so cannot be made from its number."""
    page = _fetch(DOWNLOAD_PAGE, show).decode(errors="replace")
    links = {found["version"]: found[0] for found in _RELEASE_LINK.finditer(page)}
    if version not in links:
        recent = ", ".join(list(links | RELEASES)[:6])
        raise ToolError(f"MicroPython {version} is not a known release; try {recent} or a .uf2")
    return urllib.parse.urljoin(DOWNLOAD_PAGE, links[version])


def _release(version: str) -> Path:
    def download(into: Path) -> None:
        with progress(f"Downloading MicroPython {version}, once") as show:
            url = RELEASES.get(version) or _look_up(version, show)
            image = _fetch(url, show)
        if fault := uf2.fault(image):
            raise ToolError(f"what came from {url} {fault}; {_ADVICE}")
        (into / "firmware.uf2").write_bytes(image)

    return cache.entry(f"release-{version}", download) / "firmware.uf2"


def pico_firmware(choice: str | None = None) -> Path:
    """The image for the emulated Pico: a file, a release, or by default this system's best."""
    if choice is None:
        if debian.is_debian():
            return build.from_debian("pico", build.STOCK)
        return _release(_DEFAULT_RELEASE)
    path = Path(choice)
    if not path.is_file() and (version := _VERSION.fullmatch(choice)):
        return _release(version[1] + (version[2] or ".0"))
    try:
        fault = uf2.fault(path.read_bytes())
    except OSError as error:
        fault = f"cannot be read ({error.strerror})"
    if fault:
        raise ToolError(
            f"{choice} {fault}; give --firmware a MicroPython .uf2 for the Pico, "
            f"or a version such as {_DEFAULT_RELEASE}"
        )
    return path
