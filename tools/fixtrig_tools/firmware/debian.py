"""Debian's packages: the compilers, and the sources of MicroPython and the Pico SDK."""

import os
import platform
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

import filelock

from fixtrig_tools import cache
from fixtrig_tools.errors import ToolError
from fixtrig_tools.firmware.job import Job, job

SUITE = "trixie"  # Debian 13, the first with all three sources; Debian 12 borrows them from it
_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
_LIBRARIES = ("pico-sdk", "tinyusb")


class MissingPackagesError(ToolError):
    """System packages are missing, and only root can install them."""


def _os_release() -> dict[str, str]:
    try:
        return platform.freedesktop_os_release()
    except OSError:
        return {}


def is_debian() -> bool:
    """Whether this system is Debian itself, whose mirrors have the sources."""
    return _os_release().get("ID") == "debian"


def _output(*command: str) -> list[str]:
    return subprocess.run(command, capture_output=True, text=True).stdout.splitlines()


def _missing(packages: Sequence[str]) -> list[str]:
    states = _output("dpkg-query", "-W", "-f", "${Package} ${db:Status-Status}\n", *packages)
    return [name for name in packages if f"{name} installed" not in states]


def require(packages: Sequence[str]) -> None:
    """Install any of these packages that are missing, or say how to if we are not root."""
    with filelock.FileLock(cache.folder("locks") / "apt"):
        missing = _missing(packages)
        if not missing:
            return
        install = ["apt-get", "install", "-y", "--no-install-recommends", *missing]
        if os.geteuid() != 0:
            raise MissingPackagesError(
                "some system packages are missing; install them with: "
                f"sudo apt-get update && sudo {' '.join(install)}"
            )
        with job("apt", f"Installing {', '.join(missing)}") as work:
            work.run("apt-get", "update")
            work.run(*install)


def _mirror() -> str:
    """The Debian mirror that this machine already uses."""
    targets = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Component: main"]
    release = f"Release: {_os_release().get('VERSION_CODENAME')}"
    # The label is known only once apt has fetched its lists.
    found = _output(*targets, "Label: Debian") or _output(*targets, "--no-release-info", release)
    if not found:
        raise ToolError("apt's sources name no Debian mirror; add one, or pass --firmware")
    return found[0]


def _download(into: Path) -> None:
    # apt gets a source list and state of its own, so the system's set-up does not change.
    state = into / "apt"
    (state / "lists" / "partial").mkdir(parents=True)
    source = f"[signed-by={_KEYRING}] {_mirror()} {SUITE} main"
    (state / "sources.list").write_text(f"deb {source}\ndeb-src {source}\n")
    settings = {
        "Dir::Etc::sourcelist": state / "sources.list",
        "Dir::Etc::sourceparts": "-",
        "Dir::State::lists": state / "lists",
        "Dir::State::status": os.devnull,
        "Dir::Cache": state,
    }
    apt = ["apt-get", *(f"-o{name}={value}" for name, value in settings.items())]
    with job("sources", "Fetching MicroPython's sources from Debian") as work:
        work.run(*apt, "update", "--error-on=any")
        work.run(*apt, "source", "--download-only", "micropython", cwd=into)
        work.run(*apt, "download", *(f"{name}-source" for name in _LIBRARIES), cwd=into)
    shutil.rmtree(state)


def archives() -> Path:
    """The folder that holds the source archives, which are fetched the first time."""
    return cache.entry(f"sources-{SUITE}", _download)


def unpack(work: Job, downloads: Path, tree: Path) -> None:
    """Lay the archives out in `tree` like a MicroPython checkout with the Pico's submodules."""
    tree.mkdir()
    (tarball,) = downloads.glob("micropython_*.orig.tar.*")
    work.run("tar", "-xf", tarball, "-C", tree, "--strip-components=1", "--no-same-owner")
    for name in _LIBRARIES:
        (package,) = downloads.glob(f"{name}-source_*.deb")
        work.run("dpkg-deb", "-x", package, tree / "debs")
        (tree / "debs/usr/src" / name).replace(tree / "lib" / name)
    (tree / "lib/micropython-lib/README.md").touch()  # the build looks for this file alone
