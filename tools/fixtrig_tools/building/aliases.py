"""Which module's function a name means, going by a file's imports."""

import ast
from collections.abc import Collection

# MicroPython takes these older names too.
_USUAL_NAMES = {"utime": "time", "umachine": "machine", "usys": "sys"}


class Aliases:
    """The names that a file imports, anywhere in it, or assigns as in `sin = math.sin`."""

    def __init__(self, tree: ast.Module) -> None:
        self._meanings: dict[str, str] = {}
        self._starred: set[str] = set()
        self._defined: set[str] = set()
        for node in ast.walk(tree):
            match node:
                case ast.Import(names):
                    for each in names:
                        name = each.name if each.asname else each.name.partition(".")[0]
                        self._meanings[each.asname or name] = _USUAL_NAMES.get(name, name)
                case ast.ImportFrom(str(module), names, 0):
                    module = _USUAL_NAMES.get(module, module)
                    for each in names:
                        if each.name == "*":
                            self._starred.add(module)
                        else:
                            self._meanings[each.asname or each.name] = f"{module}.{each.name}"
                case ast.Assign([ast.Name(name)], ast.Attribute() as value):
                    if meaning := self._dotted(value):
                        self._meanings.setdefault(name, meaning)
                case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                    if node in tree.body:
                        self._defined.add(name)

    def _dotted(self, node: ast.expr) -> str | None:
        if isinstance(node, ast.Attribute) and (owner := self._dotted(node.value)):
            return f"{owner}.{node.attr}"
        if isinstance(node, ast.Name) and node.id not in self._defined:
            return self._meanings.get(node.id)
        return None

    def member(self, node: ast.expr, module: str, names: Collection[str]) -> str | None:
        """Which of these names of a `module` an expression means, if it means any."""
        owner, _, name = (self._dotted(node) or "").rpartition(".")
        is_unexplained = isinstance(node, ast.Name) and not name and node.id not in self._defined
        if is_unexplained and module in self._starred:
            owner, name = module, ast.unparse(node)
        return name if owner == module and name in names else None
