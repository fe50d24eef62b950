"""The files that a build makes of its inputs, before any is written."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fixtrig_tools.building import choices, marks, module
from fixtrig_tools.building.inputs import Input, is_source
from fixtrig_tools.building.notices import Notices
from fixtrig_tools.errors import ToolError
from fixtrig_tools.search_path import STARTUP_SCRIPTS, importable

_STUB = marks.MARK + ", since a board starts only a .py file.\nfrom {} import *\n"


@dataclass(frozen=True)
class Product:
    """One file for a board, with the user's file that it comes from, and the inputs with that."""

    data: bytes
    source: Path
    inputs: list[Input]


def _files_for(
    name: str, path: Path, architecture: str | None, as_source: bool, options: module.Options
) -> dict[str, bytes]:
    if not is_source(path):
        return {name: path.read_bytes()}
    if architecture and as_source:
        return {name: module.portable(path, options).encode()}
    if architecture and name in STARTUP_SCRIPTS:
        built = f"{name.removesuffix('.py')}_built"
        code = module.build(path, architecture, name, "__main__", options)
        return {name: _STUB.format(built).encode(), f"{built}.mpy": code}
    # A frozen module is imported by the name that its tracebacks give, so that has no "lib/".
    return module.for_board(path, architecture, name, importable(name), options)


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
    products: dict[str, Product] = {}
    built: dict[tuple[str, Path], dict[str, bytes]] = {}  # inputs may share a module
    for each in inputs:
        for name, path in each.files.items():
            key = name, path.resolve()
            if key not in built:
                built[key] = _files_for(name, path, architecture, as_source, options)
            for target, data in built[key].items():
                product = products.setdefault(target, Product(data, path, []))
                if not product.source.samefile(path):
                    raise ToolError(
                        f"{product.source} and {path} would both make {target}; rename one of them"
                    )
                product.inputs.append(each)
    return products


def names_from(origin: Input, products: dict[str, Product]) -> list[str]:
    """The products that one input makes."""
    return [name for name, product in products.items() if origin in product.inputs]
