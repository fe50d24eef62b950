"""`fixtrig build`: which files it makes of the paths that it is given, and where they go."""

from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from fixtrig_tools.building import module
from fixtrig_tools.errors import ToolError

_STARTED = ("boot.py", "main.py")  # what a board runs by itself, and only as source
_MARK = "# Made by `fixtrig build`"
_STUB = _MARK + ", since a board starts only a .py file.\nfrom {} import *\n"


def _is_ours(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_MARK)) == _MARK.encode()


def _sources_in(folder: Path, out: Path) -> Iterator[Path]:
    """The user's own sources, so not a virtual environment, the library or an earlier build."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name == "fixtrig":
            continue
        if path.is_dir():
            if path.resolve() != out.resolve() and not (path / "pyvenv.cfg").exists():
                yield from _sources_in(path, out)
        elif path.suffix == ".py" and not _is_ours(path):
            yield path


def _modules(path: Path, out: Path) -> dict[str, Path]:
    """The sources that a path stands for, by where each would be on a board."""
    if not path.is_dir():
        if path.suffix != ".py" and path.exists():
            raise ToolError(f"{path} is not a module; give a .py file or a folder")
        return {path.name: path}
    is_project = not (path / "__init__.py").exists() and (
        (path / "main.py").exists() or path.samefile(".")
    )
    package = PurePosixPath("" if is_project else path.resolve().name)
    found = {
        str(package.joinpath(*source.relative_to(path).parts)): source
        for source in _sources_in(path, out)
    }
    if not found:
        raise ToolError(f"there is no .py file in {path}; give a module or a package")
    return found


def _products(name: str, path: Path, architecture: str, as_source: bool) -> dict[str, bytes]:
    if as_source:
        return {name: module.portable(path).encode()}
    if name in _STARTED:
        built = f"{name.removesuffix('.py')}_built"
        code = module.build(path, architecture, name, run_as="__main__")
        return {name: _STUB.format(built).encode(), f"{built}.mpy": code}
    return module.for_board(path, architecture, name)


def build(paths: Sequence[Path], out: Path, architecture: str, as_source: bool) -> list[Path]:
    """Build modules and packages into `out`, and return what was written: all, or else nothing."""
    if out.exists() and not out.is_dir():
        raise ToolError(f"{out} is not a folder; choose another with --out")
    modules = [found for path in paths for found in _modules(path, out).items()]
    files: dict[Path, bytes] = {}
    origins: dict[Path, Path] = {}
    for name, path in modules:
        for product, data in _products(name, path, architecture, as_source).items():
            target = out / product
            if not origins.setdefault(target, path).samefile(path):
                raise ToolError(
                    f"{origins[target]} and {path} would both make {target}; rename one of them"
                )
            files[target] = data
    sources = {path.resolve() for _, path in modules}
    for target in filter(Path.exists, files):
        real = target.resolve()
        if real in sources or (real.suffix == ".py" and not _is_ours(real)):
            raise ToolError(
                f"{target} is a source, which the build would write over; "
                "choose another folder with --out"
            )
    for target, data in files.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(data)
        earlier = target.with_suffix(".py")  # from --source, and it would hide the .mpy
        if earlier not in files and earlier.resolve() not in sources and _is_ours(earlier):
            earlier.unlink()
    return list(files)
