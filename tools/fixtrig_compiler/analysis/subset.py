"""The Python that `@fast` takes, and what to write in place of the rest."""

import ast
from collections.abc import Container, Iterator

from fixtrig_compiler.analysis import library
from fixtrig_compiler.analysis.names import Names
from fixtrig_compiler.analysis.scopes import body_of, defaults, parameters
from fixtrig_compiler.errors import Refusal

REDUCTIONS = [f"builtins.{name}" for name in ("sum", "any", "all", "min", "max")]
MOST_ARGUMENTS = 100
_POINTER_CASTS = ("uint", "ptr", "ptr8", "ptr16", "ptr32")
_TAKEN = """
    Assign AugAssign AnnAssign Expr If While For Break Continue Return Raise Global Pass Assert
    Delete Constant Name Attribute Subscript Slice Tuple List Dict Set Call BinOp UnaryOp BoolOp
    Compare IfExp JoinedStr FormattedValue ListComp
"""
_IN_A_CALLER = "do that in a plain function, and call one from the other"
_A_LOOP = "this comprehension", "write a for loop, or a list comprehension"
# For each construct that is not taken: what people call it, and what to write.
_ADVICE = {
    "Try": ("try", _IN_A_CALLER),
    "With": ("with", _IN_A_CALLER),
    "Import": ("import", "move it to the top of the file"),
    "ImportFrom": ("import", "move it to the top of the file"),
    "FunctionDef": ("a function within a function", "define it at the top of the file"),
    "ClassDef": ("a class", "define it at the top of the file"),
    "Lambda": ("lambda", "define a function at the top of the file"),
    "Nonlocal": ("nonlocal", "keep the value in an attribute or a global"),
    "Yield": ("yield", "fill a buffer, or return one value a call"),
    "YieldFrom": ("yield", "fill a buffer, or return one value a call"),
    "SetComp": _A_LOOP,
    "DictComp": _A_LOOP,
    "GeneratorExp": (
        "a generator, but in the builtin sum, any, all, min or max",
        "write a for loop, or a list comprehension",
    ),
    "NamedExpr": (":=", "assign on a line of its own"),
    "Starred": ("*", "name each item"),
}
_NO_FLOATS = "write a fixed, such as div(3, 10) for 0.3"
_BUILTIN_COUNTS = {"builtins.len": [1], "builtins.abs": [1], "builtins.range": [1, 2, 3]}


def _accepts(function: ast.FunctionDef, call: ast.Call) -> bool:
    if function.args.vararg or function.args.kwarg:
        return True
    names = [parameter.arg for parameter in parameters(function)]
    required = {name for name, given in zip(names, defaults(function), strict=True) if not given}
    keywords, count = {keyword.arg for keyword in call.keywords}, len(call.args)
    is_within = count <= len(names) - len(function.args.kwonlyargs)
    return is_within and required - set(names[:count]) <= keywords <= set(names[count:])


class Subset:
    """The refusals in one function, whose outer functions have the locals `enclosing`."""

    def __init__(
        self, names: Names, local: Container[str], enclosing: Container[str], is_method: bool
    ) -> None:
        self._names, self._local, self._enclosing = names, local, enclosing
        self._is_method = is_method
        self._reduced: set[ast.AST] = set()  # the generators that are taken

    def refusals(self, function: ast.FunctionDef) -> Iterator[Refusal]:
        """Each construct that is not taken."""
        if function.args.vararg or function.args.kwarg:
            yield Refusal(function, "*args or **kwargs", "name each parameter")
        waiting: list[ast.AST] = [*reversed(body_of(function))]
        while waiting:
            node = waiting.pop()
            if refused := self._construct(node) or self._name(node) or self._call(node):
                yield Refusal(node, *refused)
            if type(node).__name__ not in _ADVICE or node in self._reduced:
                annotation = node.annotation if isinstance(node, ast.AnnAssign | ast.arg) else None
                waiting += [c for c in ast.iter_child_nodes(node) if c is not annotation][::-1]

    def _construct(self, node: ast.AST) -> tuple[str, str] | None:
        kind = type(node).__name__
        match node:
            case ast.stmt() | ast.expr() if kind not in _TAKEN.split():
                unknown = f"this construct ({kind})", _IN_A_CALLER
                return None if node in self._reduced else _ADVICE.get(kind, unknown)
            case ast.Constant(float() | complex()):
                return "a float", _NO_FLOATS
            case ast.BinOp(op=ast.Div()) | ast.AugAssign(op=ast.Div()):
                return "/, which makes a float", "write // or fixtrig.fixed.div()"
            case ast.BinOp(op=ast.MatMult()) | ast.AugAssign(op=ast.MatMult()):
                return "@", _IN_A_CALLER
            case ast.keyword(None):
                return "**", "name each argument"
            case ast.Dict(keys) if None in keys:
                return "**", "call update()"
            case ast.Raise(None) | ast.Raise(_, ast.expr()):
                return "this form of raise", "write `raise SomeError(...)`"
        return None

    def _name(self, node: ast.AST) -> tuple[str, str] | None:
        if not isinstance(node, ast.Name | ast.Attribute):
            return None
        is_global = isinstance(node, ast.Name) and node.id not in self._local
        if is_global and not self._names.const(node) and ast.unparse(node) in self._enclosing:
            what = f"{ast.unparse(node)}, a local of an enclosing function"
            return what, "pass it as an argument, or make it global"
        meaning = self._names.meaning(node, self._local)
        if isinstance(meaning, str) and meaning.partition(".")[0] in ("math", "cmath"):
            is_whole = isinstance(node, ast.Attribute) or "." in meaning
            return ("math, which works in floats", "use fixtrig's function") if is_whole else None
        if isinstance(meaning, ast.Constant):
            return ("a float", _NO_FLOATS) if isinstance(meaning.value, float) else None
        if not isinstance(node, ast.Name) or node.id in self._local:
            return None
        if node.id in _POINTER_CASTS:
            return f"the name {node.id}, which is a cast in viper", "rename or drop it"
        if node.id == "__class__":
            return "__class__", "write type(self), or name the class"
        return ("locals()", "name each one") if meaning == "builtins.locals" else None

    def _call(self, node: ast.AST) -> tuple[str, str] | None:
        if not isinstance(node, ast.Call):
            return None
        meaning, count = self._names.meaning(node.func, self._local), len(node.args)
        if meaning in REDUCTIONS and count and isinstance(node.args[0], ast.GeneratorExp):
            self._reduced.add(node.args[0])
        if meaning == "builtins.super" and not count and not self._is_method:
            return "super() outside a method", "name the class, as in Base.method(self)"
        if count + len(node.keywords) > MOST_ARGUMENTS:
            return f"over {MOST_ARGUMENTS} arguments", "pass a list"
        is_spread = any(isinstance(a, ast.Starred) for a in node.args) or any(
            keyword.arg is None for keyword in node.keywords
        )
        is_right = True
        if isinstance(meaning, ast.FunctionDef):
            is_wrapped = not all(map(self._names.is_fast, meaning.decorator_list))
            is_right = is_wrapped or _accepts(meaning, node)
        elif isinstance(meaning, str) and meaning in library.KERNELS:
            is_right = count == len(library.argument_bits(meaning)) and not node.keywords
        elif isinstance(meaning, str) and meaning in _BUILTIN_COUNTS:
            is_right = count in _BUILTIN_COUNTS[meaning] and not node.keywords
        what = f"a call of {ast.unparse(node.func)}() that is sure to fail"
        return None if is_right or is_spread else (what, "give it the arguments that it takes")
