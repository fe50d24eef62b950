"""Writing a build into its folder: all of it or nothing, and never over a file of the user's."""

import os
import shutil
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from fixtrig_tools import runtimes
from fixtrig_tools.building import marks
from fixtrig_tools.building.inputs import Input, empty_folders
from fixtrig_tools.building.products import Product, origins as origins_of
from fixtrig_tools.errors import ToolError
from fixtrig_tools.record import Record, digest

_STAGING = ".fixtrig-staging"  # in the output folder, so that a move cannot cross file systems


@dataclass(frozen=True)
class Written:
    """What a build changed."""

    files: dict[Path, Product]
    removed: list[Path]


def _is_recorded(out: Path, name: str, record: Record) -> bool:
    return (out / name).is_file() and record.owns(name, digest((out / name).read_bytes()))


def _check_target(out: Path, name: str, data: bytes, record: Record, sources: set[Path]) -> None:
    target, advice = out / name, "choose another folder with --out"
    real = target.resolve()
    is_ours = marks.is_generated(real) or _is_recorded(out, name, record)
    if real in sources or (real.suffix == ".py" and real.exists() and not is_ours):
        raise ToolError(f"{target} is a source, which the build would write over; {advice}")
    if real.suffix in (".py", ".mpy") and not real.is_dir():
        return
    is_same = real.is_file() and real.read_bytes() == data
    if real.exists() and not is_same and not _is_recorded(out, name, record):
        raise ToolError(f"{target} is not from an earlier build; move it away, or {advice}")


def _make_folder(folder: Path, undo: ExitStack) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent, undo)
        folder.mkdir()
        undo.callback(folder.rmdir)


def _replace_all(out: Path, files: Mapping[Path, bytes], removed: Iterable[Path]) -> None:
    """Write every file aside, then move each into place. A failure moves them all back."""
    staging = out / _STAGING
    shutil.rmtree(staging, ignore_errors=True)  # from a build that was killed
    with ExitStack() as undo:

        def move(path: Path, to: Path) -> None:
            path.rename(to)
            undo.callback(to.rename, path)

        _make_folder(out, undo)
        staging.mkdir()
        undo.callback(shutil.rmtree, staging)
        for number, data in enumerate(files.values()):
            (staging / f"new{number}").write_bytes(data)
        for number, path in enumerate([*removed, *files]):
            if os.path.lexists(path):
                move(path, staging / f"old{number}")
        for number, path in enumerate(files):
            _make_folder(path.parent, undo)
            move(staging / f"new{number}", path)
        undo.pop_all()
    shutil.rmtree(staging)


def _is_in_place(product: Product, path: Path) -> bool:
    """Whether a product is a copy of the very file at `path`, as data is with `--out .`."""
    if product.source is None:
        return False
    return product.is_copy and path.resolve() == product.source.resolve()


def _runtimes_in_use(
    out: Path, files: Mapping[Path, Product], stale: Collection[Path]
) -> set[Path]:
    """The `stale` runtimes that a module in `out` will still import, once `files` are written."""
    spare = {path for path in stale if runtimes.is_runtime(path.name)}
    if not spare:
        return set()
    needed = runtimes.missing_from({path.as_posix(): files[path].data for path in files})
    for path in out.rglob("*.mpy"):
        if path.is_file() and path not in files and path not in stale:
            needed |= runtimes.imported_by(path.read_bytes())
    return {path for path in spare if runtimes.import_name(path.name) in needed}


def write(inputs: Sequence[Input], products: dict[str, Product], out: Path) -> Written:
    """Put the products in `out`, and remove what these inputs once made there and now do not."""
    sources = {product.source.resolve() for product in products.values() if product.source}
    products = {
        name: product
        for name, product in products.items()
        if not _is_in_place(product, out / name)
    }
    record = marks.record_in(out)
    for name, product in products.items():
        _check_target(out, name, product.data, record, sources)

    origins = origins_of(inputs, products, lambda each: _key(each.path, out))
    files = {out / name: product for name, product in products.items()}
    stale = {out / name for name in record.stale(origins) if _is_recorded(out, name, record)}
    in_use = _runtimes_in_use(out, files, stale)
    stale -= in_use
    origins = runtimes.keeping(origins, [path.relative_to(out).as_posix() for path in in_use])
    # A .py from --source would hide the .mpy that replaces it.
    hiding = (path.with_suffix(".py") for path in files if path.suffix == ".mpy")
    stale |= set(filter(marks.is_generated, hiding))
    removed = sorted(path for path in stale - files.keys() if path.resolve() not in sources)

    record = record.after(origins, {name: product.data for name, product in products.items()})
    contents = {out / marks.RECORD: record.dump()} | {path: files[path].data for path in files}
    try:
        _replace_all(out, contents, removed)
    except OSError as error:
        raise ToolError(
            f"cannot write to {out} ({error}), so nothing there has changed; "
            "put that right, or choose another folder with --out"
        ) from None
    for path in removed:
        for folder in path.relative_to(out).parents[:-1]:
            with suppress(OSError):  # it is not empty
                (out / folder).rmdir()
    for name in empty_folders(inputs):
        if not os.path.lexists(out / name):
            (out / name).mkdir(parents=True)
    return Written(files, removed)


def _key(path: Path, out: Path) -> str:
    """What a record calls an input: the same from any current folder, and if the project moves."""
    try:
        return Path(os.path.relpath(path.resolve(), out.resolve())).as_posix()
    except ValueError:  # it is on another drive
        return path.resolve().as_posix()
