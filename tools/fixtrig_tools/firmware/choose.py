"""Turning a --firmware argument into a .uf2 file."""

import http.client
import re
import urllib.request
from pathlib import Path

from rp2040py.utils.firmware_retrieve import MICROPYTHON

from fixtrig_tools import cache
from fixtrig_tools.console import progress
from fixtrig_tools.errors import ToolError
from fixtrig_tools.firmware import build, debian, uf2

_DEFAULT_RELEASE = "1.25.0"  # the version in Debian, so that figures agree on every system
_DOWNLOAD_TIMEOUT_S = 30
_VERSION = re.compile(r"v?(\d+\.\d+)(\.\d+)?")
# rp2040py knows where the releases are. We fetch them, since its own download ignores
# XDG_CACHE_HOME and keeps half a file.
RELEASES = (MICROPYTHON.boards or {})["pico"].fw


def _release(version: str) -> Path:
    def download(into: Path) -> None:
        url = RELEASES[version]
        advice = "try again, or pass --firmware FILE.uf2"
        with progress(f"Downloading MicroPython {version}, once") as show:
            image = b""
            try:
                with urllib.request.urlopen(url, timeout=_DOWNLOAD_TIMEOUT_S) as response:
                    while chunk := response.read(1 << 16):
                        image += chunk
                        show(f"{len(image) >> 10} KB")
            except (OSError, http.client.HTTPException) as error:
                raise ToolError(f"cannot download {url} ({error}); {advice}") from None
        if fault := uf2.fault(image):
            raise ToolError(f"what came from {url} {fault}; {advice}")
        (into / "firmware.uf2").write_bytes(image)

    if version not in RELEASES:
        recent = ", ".join(list(RELEASES)[:6])
        raise ToolError(f"MicroPython {version} is not a known release; try {recent} or a .uf2")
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
