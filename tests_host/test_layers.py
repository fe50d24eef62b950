"""The order of the command's folders, and its one way into the compiler."""

import ast
from pathlib import Path

import fixtrig_tools

PACKAGE = Path(fixtrig_tools.__file__).parent
# Each may import those on earlier rows, but none beside it.
LAYERS = [
    ["board_files", "console", "errors", "on_board", "record", "search_path", "tables"],
    ["cache", "project", "runtimes"],
    ["cross"],
    ["building", "firmware"],
    ["device"],
    ["bench", "running"],
    ["profiling", "ranges"],
    ["commands"],
    ["cli"],
]


def imports():
    """Each file of the command, its layer, and the dotted paths that it imports at any depth."""
    for path in sorted(set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}):
        parts = path.relative_to(PACKAGE).with_suffix("").parts
        names = []
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.level:  # as the bench's programs do
                assert node.level < len(parts), f"{path} leaves its folder by a relative import"
            elif isinstance(node, ast.ImportFrom):
                names += [f"{node.module}.{alias.name}" for alias in node.names]
        yield path, parts[0], names


def test_imports_run_one_way_through_the_folders():
    row = {layer: number for number, layers in enumerate(LAYERS) for layer in layers}
    assert {layer for _, layer, _ in imports()} == set(row)
    for path, layer, names in imports():
        for name in names:
            top, _, rest = name.partition(".")
            other = rest.partition(".")[0]
            assert top != "fixtrig_dev", f"{path} imports {name}"
            if top == PACKAGE.name and other != layer:
                assert row[other] < row[layer], f"{path} imports {name}"


def test_the_command_imports_only_the_compilers_front_door():
    modules = {
        ".".join(name.split(".")[:2])
        for _, _, names in imports()
        for name in names
        if name.startswith("fixtrig_compiler")
    }
    assert modules == {"fixtrig_compiler.translate"}
