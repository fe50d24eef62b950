"""The files that a build makes of its inputs, before any is written."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from fixtrig_tools import runtimes
from fixtrig_tools.building import choices, marks, mistakes, module, ready_made, source
from fixtrig_tools.building.folders import is_source
from fixtrig_tools.building.inputs import Input
from fixtrig_tools.building.notices import Notices
from fixtrig_tools.errors import ToolError
from fixtrig_tools.record import Origins
from fixtrig_tools.search_path import STARTUP_SCRIPTS, importable

# However the script ends, its variables are then there at the REPL, as they would be.
_STUB = f"""{marks.MARK}, since a board starts only a .py file.
try:
    __import__("{{}}")
finally:
    globals().update(__import__("__main__").__dict__)
"""


@dataclass(frozen=True)
class Product:
    """One file for a board, and the user's file that it comes from.

    `place` is that file's key in its input's `files`. A shared runtime has no source and no place.
    """

    data: bytes
    source: Path | None = None
    place: str | None = None
    built: module.Built | None = None  # if the compiler made it
    is_copy: bool = False  # whether it is the user's own file, as it is


def _claim(claimed: dict[str, Path], target: str, path: Path) -> None:
    """Note that the user's file at `path` makes `target`; ToolError if another does too."""
    first = claimed.setdefault(target, path)
    if first != path and not first.samefile(path):
        raise ToolError(f"{first} and {path} would both make {target}; rename one of them")


def _files_of(inputs: Sequence[Input]) -> dict[str, Path]:
    """Every file of some inputs, which may share some, by its place on a board."""
    files: dict[str, Path] = {}
    for each in inputs:
        for place, path in each.files.items():
            _claim(files, place, path)
    return files


def _member(place: str, path: Path) -> module.Member:
    if place in STARTUP_SCRIPTS:
        return module.Member(path, f"{place.removesuffix('.py')}_built.mpy", place, "__main__")
    # A frozen module is imported by the name that its tracebacks give, so that has no "lib/".
    return module.Member(path, module.mpy_name(place), importable(place))


def members_of(
    inputs: Sequence[Input], unbuilt: Collection[Path] = ()
) -> dict[str, module.Member]:
    """How each source of some inputs but the `unbuilt` is built, by its place on a board."""
    files = _files_of(inputs)
    copied = {*unbuilt, *(path for each in inputs for path in each.stay_source)}
    sources = {place: path for place, path in files.items() if is_source(path)}
    members = {
        place: _member(place, path) for place, path in sources.items() if path not in copied
    }
    for member in members.values():
        _claim(files, member.target, member.path)
    return members


def _late(inputs: Sequence[Input]) -> set[Path]:
    """The sources that are there only because the rest of their package is."""
    wanted = {path for each in inputs for path in each.files.values() if path not in each.late}
    return {path for each in inputs for path in each.late - wanted if is_source(path)}


def options_for(
    inputs: Sequence[Input], backend: str | None, fast: Sequence[str], architecture: str | None
) -> module.Options:
    """The options for one command's build of these inputs. `fast` has the names from `--fast`."""
    files = dict.fromkeys(named for each in inputs for named in each.files.items())
    sources = [member.path for member in members_of(inputs, _late(inputs)).values()]
    with mistakes.all_reported(sources, architecture):
        return module.Options(
            backend,
            keyword_calls=module.keyword_calls(sources, optional=_late(inputs)),
            chosen=choices.chosen(fast, [each.path for each in inputs], files),
            notices=Notices(),
        )


def _runtime_folder(places: Collection[str]) -> str:
    """The folder for the runtime of the sources at these places: "lib/", or else "".

    A board looks in its top folder only while that is the current one, but always in lib. That
    matters if a program can change folder and still import one of the sources.
    """
    in_folders = [place for place in places if "/" in place]
    has_lib = any(importable(place) != place for place in in_folders)
    is_whole_program = any(script in places for script in STARTUP_SCRIPTS)
    return "lib/" if has_lib or (is_whole_program and in_folders) else ""


def _compiled(
    members: Mapping[str, module.Member], architecture: str, options: module.Options
) -> dict[str, Product]:
    built = module.build_group(list(members.values()), architecture, options)
    products = {}
    for place, member in members.items():
        if place in STARTUP_SCRIPTS:
            stub = _STUB.format(member.target.removesuffix(".mpy"))
            products[place] = Product(stub.encode(), member.path, place)
        mpy = built.pop(member.target)
        products[member.target] = Product(mpy.data, member.path, place, mpy)
    for name, runtime in built.items():  # which is all that can be left
        products[_runtime_folder(members) + name] = Product(runtime.data, built=runtime)
    return products


def make(
    inputs: Sequence[Input],
    architecture: str | None,
    options: module.Options,
    as_source: bool = False,
) -> dict[str, Product]:
    """Every product, by its path on a board. With no `architecture`, modules stay as typed."""
    files = _files_of(inputs)
    certain = {path for each in inputs for path in each.certain}
    ready_made.check(files.values(), certain, None if as_source else architecture)
    members = members_of(inputs, mistakes.unbuildable(_late(inputs), architecture))
    products = {
        place: Product(path.read_bytes(), path, place, is_copy=True)
        for place, path in files.items()
        if place not in members
    }
    with mistakes.all_reported((member.path for member in members.values()), architecture):
        if architecture and not as_source:
            products |= _compiled(members, architecture, options)
        else:
            for place, (path, *_) in members.items():
                text = module.portable(path, options) if architecture else source.read(path)
                products[place] = Product(text.encode(), path, place)
    return dict(sorted(products.items()))


def origins(
    inputs: Sequence[Input], products: Mapping[str, Product], key: Callable[[Input], str]
) -> Origins:
    """For a record: the products of each input under its `key`, and runtimes under their own."""
    shared = [name for name in products if runtimes.is_runtime(name)]
    places = {name: product.place for name, product in products.items() if name not in shared}
    found = {key(each): [name for name in places if places[name] in each.files] for each in inputs}
    return found | {runtimes.ORIGIN: shared}
