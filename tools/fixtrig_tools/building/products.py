"""The files that a build makes of its inputs, before any is written."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fixtrig_tools.building import choices, marks, module, source
from fixtrig_tools.building.inputs import Input, is_source
from fixtrig_tools.building.notices import Notices
from fixtrig_tools.errors import ToolError
from fixtrig_tools.search_path import STARTUP_SCRIPTS, importable

_STUB = marks.MARK + ", since a board starts only a .py file.\nfrom {} import *\n"


@dataclass(frozen=True)
class Product:
    """One file for a board, with the user's file that it comes from, and the inputs with that."""

    data: bytes
    source: Path | None  # None for the runtime that built modules share
    inputs: list[Input]

    @property
    def is_copy(self) -> bool:
        """Whether it is the user's own file, as it is."""
        return self.source is not None and not is_source(self.source)


def member_for(name: str, path: Path) -> module.Member:
    """How the source at `path` is built, for the place `name` on a board."""
    if name in STARTUP_SCRIPTS:
        return module.Member(path, f"{name.removesuffix('.py')}_built.mpy", name, "__main__")
    # A frozen module is imported by the name that its tracebacks give, so that has no "lib/".
    return module.Member(path, module.mpy_name(name), importable(name))


def members_of(inputs: Sequence[Input]) -> dict[str, module.Member]:
    """Every source of some inputs, by its place on a board."""
    return {
        name: member_for(name, path) for name, path in _files(inputs).items() if is_source(path)
    }


def _files(inputs: Sequence[Input]) -> dict[str, Path]:
    """Every file of some inputs, which may share some, by its place on a board."""
    files: dict[str, Path] = {}
    for each in inputs:
        for name, path in each.files.items():
            _check_same(files.setdefault(name, path), path, name)
    return files


def _check_same(first: Path, second: Path, target: str) -> None:
    if not first.samefile(second):
        raise ToolError(f"{first} and {second} would both make {target}; rename one of them")


def options_for(
    inputs: Sequence[Input], backend: str | None, fast: Sequence[str]
) -> module.Options:
    """The options for one command's build of these inputs. `fast` has the names from `--fast`."""
    files = dict.fromkeys(named for each in inputs for named in each.files.items())
    return module.Options(
        backend,
        keyword_calls=module.keyword_calls(file for _, file in files if is_source(file)),
        chosen=choices.chosen(fast, [each.path for each in inputs], files),
        notices=Notices(),
    )


def make(
    inputs: Sequence[Input],
    architecture: str | None,
    options: module.Options,
    as_source: bool = False,
) -> dict[str, Product]:
    """Every product, by its path on a board. With no `architecture`, modules stay as typed."""
    members = members_of(inputs) if architecture and not as_source else {}
    built = module.build_group(list(members.values()), architecture or "", options)
    products: dict[str, Product] = {}
    origins: dict[str, Path] = {}
    for name, path in _files(inputs).items():
        users = [each for each in inputs if name in each.files]
        made = []
        if name in members:
            target = members[name].target
            if name in STARTUP_SCRIPTS:
                made.append((name, _STUB.format(members[name].import_name).encode()))
            made.append((target, built[target].data))
        elif not is_source(path):
            made.append((name, path.read_bytes()))
        elif architecture:
            made.append((name, module.portable(path, options).encode()))
        else:
            made.append((name, source.read(path).encode()))
        for target, data in made:
            _check_same(origins.setdefault(target, path), path, target)
            products[target] = Product(data, path, users)

    for target in built.keys() - products.keys():  # the runtime, which any input may need
        products[target] = Product(built[target].data, None, list(inputs))
    return products


def names_from(origin: Input, products: dict[str, Product]) -> list[str]:
    """The products that one input makes."""
    return [name for name, product in products.items() if origin in product.inputs]
