"""Hatchling's hook that writes the extras, less what has no wheel for the Python at hand.

An environment marker cannot tell 32 bits from 64, or musl from glibc, but a wheel's tag can. pip
runs this in the Python that it installs for, from a clone and from a git URL alike.
"""

from fnmatch import fnmatchcase
from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging.requirements import Requirement
from packaging.tags import sys_tags


class Extras(MetadataHookInterface):  # type: ignore[misc]
    """Takes `extras` and `wheels` from its table in pyproject.toml."""

    def _can_install(self, requirement: str) -> bool:
        wheels = self.config["wheels"].get(Requirement(requirement).name)
        if wheels is None:
            return True
        abis = {tag.abi for tag in sys_tags() if tag.platform in wheels["platforms"]}
        return any(fnmatchcase(abi, pattern) for abi in abis for pattern in wheels["abis"])

    def update(self, metadata: dict[str, Any]) -> None:
        metadata["optional-dependencies"] = {
            extra: [requirement for requirement in wanted if self._can_install(requirement)]
            for extra, wanted in self.config["extras"].items()
        }
