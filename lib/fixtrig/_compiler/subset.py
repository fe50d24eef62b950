"""The Python that `@fast` takes, and what to write in place of the rest."""

import ast

from fixtrig._compiler.expand import body_of
from fixtrig._compiler.names import Names

# Viper reads these names as casts. Built code reaches the builtins among them by an alias.
CASTS = ("int", "bool", "object", "uint", "ptr", "ptr8", "ptr16", "ptr32")
ALIASED_CASTS = CASTS[:3]

_TAKEN = """
    Assign AugAssign AnnAssign Expr If While For Break Continue Return Raise Global Pass
    Constant Name Attribute Subscript Slice Tuple List Call BinOp UnaryOp BoolOp Compare IfExp
"""
_IN_A_CALLER = "do that in a plain function, and call one from the other"
_A_LOOP = "a comprehension", "write a for loop"
_OUTSIDE = "make it outside the function"
# For each construct that is not taken: what people call it, and what to write.
_ADVICE = {
    "Try": ("try", _IN_A_CALLER),
    "With": ("with", _IN_A_CALLER),
    "Assert": ("assert", "write `if not ...: raise ...`"),
    "Import": ("import", "move it to the top of the file"),
    "ImportFrom": ("import", "move it to the top of the file"),
    "Delete": ("del", _IN_A_CALLER),
    "FunctionDef": ("a function within a function", "define it at the top of the file"),
    "ClassDef": ("a class", "define it at the top of the file"),
    "Lambda": ("lambda", "define a function at the top of the file"),
    "Nonlocal": ("nonlocal", "keep the value in an attribute or a global"),
    "Yield": ("yield", "fill a buffer, or return one value a call"),
    "YieldFrom": ("yield", "fill a buffer, or return one value a call"),
    "ListComp": _A_LOOP,
    "SetComp": _A_LOOP,
    "DictComp": _A_LOOP,
    "GeneratorExp": _A_LOOP,
    "Dict": ("a dict literal", _OUTSIDE),
    "Set": ("a set literal", _OUTSIDE + ", or write a tuple"),
    "JoinedStr": ("an f-string", 'write "%d" % x'),
    "NamedExpr": (":=", "assign on a line of its own"),
    "Starred": ("*", "name each item"),
}
_NO_FLOATS = "write a fixed, such as div(3, 10) for 0.3"


class Refusal(SyntaxError):
    """Code that cannot be built so as to behave as it does as typed."""

    def __init__(self, node: ast.AST, what: str, advice: str) -> None:
        super().__init__("@fast does not take %s; %s" % (what, advice))
        self.lineno = getattr(node, "lineno", None)


def _check_name(node: ast.Name | ast.Attribute, names: Names, local: set[str]) -> None:
    meaning = names.meaning(node, local)
    if isinstance(meaning, str) and meaning.partition(".")[0] in ("math", "cmath"):
        raise Refusal(node, "math, which works in floats", "use fixtrig's function instead")
    if isinstance(meaning, ast.Constant) and isinstance(meaning.value, float):
        raise Refusal(node, "a float", _NO_FLOATS)
    if not isinstance(node, ast.Name) or node.id in local:
        return
    if node.id in ("super", "__class__"):
        raise Refusal(node, "super()", "name the class, as in Base.method(self)")
    if node.id in CASTS and (names.defines(node.id) or node.id not in ALIASED_CASTS):
        raise Refusal(node, "the name %s, which is a cast in viper" % node.id, "rename or drop it")


def _check_node(node: ast.AST) -> None:
    kind = type(node).__name__
    if isinstance(node, (ast.stmt, ast.expr)) and kind not in _TAKEN.split():
        what, advice = _ADVICE.get(kind, ("this construct (%s)" % kind, _IN_A_CALLER))
        raise Refusal(node, what, advice)
    if isinstance(node, ast.Constant) and isinstance(node.value, (float, complex)):
        raise Refusal(node, "a float", _NO_FLOATS)
    if isinstance(getattr(node, "op", None), ast.Div):
        raise Refusal(node, "/, which makes a float", "write // or fixtrig.fixed.div()")
    if isinstance(getattr(node, "op", None), ast.MatMult):
        raise Refusal(node, "@", _IN_A_CALLER)
    if isinstance(node, ast.keyword) and node.arg is None:
        raise Refusal(node, "**", "name each argument")
    if isinstance(node, ast.Raise) and (node.exc is None or node.cause):
        raise Refusal(node, "this form of raise", "write `raise SomeError(...)`")


def check(function: ast.FunctionDef, names: Names, local: set[str], enclosing: set[str]) -> None:
    """Refuse the first construct that is not taken. `enclosing` has outer functions' locals."""
    if function.args.vararg or function.args.kwarg:
        raise Refusal(function, "*args or **kwargs", "name each parameter")
    waiting: list[ast.AST] = list(reversed(body_of(function)))
    while waiting:
        node = waiting.pop()
        _check_node(node)
        if isinstance(node, (ast.Name, ast.Attribute)):
            _check_name(node, names, local)
        if isinstance(node, ast.Name) and node.id in enclosing and node.id not in local:
            what = "%s, a local of an enclosing function" % node.id
            raise Refusal(node, what, "pass it as an argument, or make it global")
        annotation = getattr(node, "annotation", None)
        waiting += [child for child in ast.iter_child_nodes(node) if child is not annotation][::-1]
