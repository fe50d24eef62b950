"""A record of the files that we put in a folder, so that we later replace or remove only those."""

import hashlib
import json
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import PureWindowsPath

# The names of the files that each of a command's paths makes, by a key that stands for that path.
Origins = Mapping[str, Collection[str]]


def digest(data: bytes) -> str:
    """The SHA-256 by which a record knows a file's contents."""
    return hashlib.sha256(data).hexdigest()


def stays_inside(name: str) -> bool:
    """Whether a name that is joined to a folder is in that folder, on any system."""
    strict = PureWindowsPath(name)  # it also parts at a backslash, and may name a drive
    return not strict.anchor and ".." not in strict.parts


@dataclass(frozen=True)
class Record:
    """A file is ours while it has one of its `digests`. Once it is edited, it is the user's."""

    digests: dict[str, list[str]] = field(default_factory=dict)
    origins: dict[str, list[str]] = field(default_factory=dict)
    is_finished: bool = True

    @classmethod
    def parse(cls, data: bytes) -> "Record":
        """A damaged record is an empty one, by which every file is the user's."""
        try:
            found = cls(**json.loads(data))
            return cls(
                {name: [*known] for name, known in found.digests.items() if stays_inside(name)},
                {key: [*filter(stays_inside, names)] for key, names in found.origins.items()},
                found.is_finished,
            )
        except (ValueError, TypeError, AttributeError):
            return cls()

    def dump(self) -> bytes:
        """The contents of the record's file, as `parse` reads them."""
        return json.dumps(asdict(self), separators=(",", ":"), sort_keys=True).encode()

    def owns(self, name: str, contents_digest: str | None) -> bool:
        """Whether the file of this name, with this digest, is one that we wrote."""
        return contents_digest in self.digests.get(name, ())

    def stale(self, origins: Origins) -> set[str]:
        """What these paths once made, and no path makes now."""
        earlier = {name for key in origins for name in self.origins.get(key, ())}
        return earlier.difference(*{**self.origins, **origins}.values())

    def during(self, origins: Origins, written: Mapping[str, Collection[bytes]]) -> "Record":
        """The record for while files change: each may be as it was, or anything `written`."""
        digests = {
            name: sorted({*self.digests.get(name, ()), *map(digest, versions)})
            for name, versions in written.items()
        }
        both = {key: sorted({*self.origins.get(key, ()), *new}) for key, new in origins.items()}
        return Record(self.digests | digests, self.origins | both, is_finished=False)

    def after(self, origins: Origins, ours: Mapping[str, bytes]) -> "Record":
        """The record for when the stale files have gone, and `ours` are in place."""
        stale = self.stale(origins)
        kept = {name: known for name, known in self.digests.items() if name not in stale}
        return Record(
            kept | {name: [digest(data)] for name, data in ours.items()},
            self.origins | {key: sorted(names) for key, names in origins.items()},
        )
