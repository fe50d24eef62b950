"""The table that `--sizes` prints."""

from collections.abc import Mapping

from fixtrig_tools import runtimes
from fixtrig_tools.building.module import Built
from fixtrig_tools.building.products import Product
from fixtrig_tools.console import say

_ROW = "{:>9}  {:>5}  {}"  # the name is last, so that a long one moves nothing else


def _print_row(size: int, name: str, line: int | None = None) -> None:
    print(_ROW.format(f"{size:,}", line or "", name))


def _print_file(name: str, built: Built) -> None:
    if runtimes.is_runtime(name):
        _print_row(built.code_bytes, f"{name}, the shared runtime")
        return
    _print_row(built.code_bytes, name)
    for function in sorted(built.sizes, key=lambda function: function.code_bytes, reverse=True):
        _print_row(function.code_bytes, f"  {function.name}", function.line)
    rest = built.code_bytes - sum(function.code_bytes for function in built.sizes)
    if runtimes.imported_by(built.data):
        _print_row(rest, "  (other code)")
    else:
        _print_row(rest, "  (its own runtime, and other code)")


def print_table(products: Mapping[str, Product]) -> None:
    """Print the bytes of machine code of each built file, and of its functions, largest first."""
    files = {
        name: product.built
        for name, product in products.items()
        if product.built and (product.built.sizes or runtimes.is_runtime(name))
    }
    if not files:
        say("No function is built, so there are no sizes to show")
        return
    print(_ROW.format("bytes", "line", "machine code of"))
    for name in sorted(files, key=lambda name: files[name].code_bytes, reverse=True):
        _print_file(name, files[name])
        print()
    _print_row(sum(built.code_bytes for built in files.values()), "in all")
    print()
