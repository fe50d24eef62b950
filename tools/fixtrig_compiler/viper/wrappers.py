"""Binding each viper function to the name that the user gave it.

A viper function has no defaults, takes no keywords and has no `__name__`. Where a program may need
one of those, its name is bound to a wrapper that calls the viper. That costs a call, so the others
are bound directly.
"""

import ast
from collections.abc import Collection

from fixtrig_compiler import program
from fixtrig_compiler.analysis.function import Function as AnalysedFunction
from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.analysis.scopes import defaults
from fixtrig_compiler.analysis.source import source_of
from fixtrig_compiler.ir import ops
from fixtrig_compiler.lowering.calls import OWN_CLASS
from fixtrig_compiler.viper.preamble import built_name

_DECORATORS_THAT_READ_NO_NAME = ("property", "staticmethod", "classmethod", "setter", "deleter")


def last_name(node: ast.expr) -> str:
    """The `b` of the expression `b` or `a.b`. For any other expression it is ""."""
    match node:
        case ast.Name(name) | ast.Attribute(attr=name):
            return name
    return ""


def keyword_calls(tree: ast.AST) -> set[str]:
    """The names of the functions and methods that a file's tree calls with keywords."""
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    return {last_name(call.func) for call in calls if call.keywords}


def _owner_of_name(node: ast.AST) -> ast.expr | None:
    """The `x`, if a node is `x.__name__` or a call such as `getattr(x, "__name__")`."""
    match node:
        case ast.Attribute(owner, "__name__"):
            return owner
        case ast.Call(args=[owner, *others]):
            if any(isinstance(each, ast.Constant) and each.value == "__name__" for each in others):
                return owner
    return None


def _names_read(module: Module) -> set[str]:
    """The `@fast` functions whose `__name__` a file may read."""
    owners = set()
    for node in ast.walk(module.tree):
        owner = _owner_of_name(node)
        if isinstance(owner, ast.Call):
            owners.add(last_name(owner.func))
        elif owner is not None:
            owners.add(last_name(owner))
    owners -= {"type", "__class__"}  # these give a class, and so no function
    fast_names = {function.node.name for function in module.functions}
    # An owner that is not one of the functions by name could be any of them.
    return owners if owners <= fast_names else fast_names


def _wrapper_signature(function: AnalysedFunction) -> str:
    """A function's parameters and defaults, with no annotations and no `/`."""
    original = function.node.args
    keyword_only = [ast.arg(each.arg) for each in original.kwonlyargs]
    keyword_defaults = list(original.kw_defaults)
    if function.calls_super:  # the class does not exist yet, so a lambda fetches it later
        keyword_only.append(ast.arg(OWN_CLASS))
        keyword_defaults.append(ast.Name("lambda: __class__", ast.Store()))
    signature = ast.arguments(
        posonlyargs=[],
        args=[ast.arg(each.arg) for each in (*original.posonlyargs, *original.args)],
        vararg=original.vararg,
        kwarg=original.kwarg,
        defaults=original.defaults,
        kwonlyargs=keyword_only,
        kw_defaults=keyword_defaults,
    )
    return source_of(signature, function.names)


class Wrappers:
    """Decides which functions of a `module` need a wrapper, and writes each one's binding.

    `called_with_keywords` has the names that the project's other files call with keywords.
    """

    def __init__(self, module: Module, called_with_keywords: Collection[str]) -> None:
        self._module = module
        self._names_read = _names_read(module)
        self._keyword_calls = {*called_with_keywords, *keyword_calls(module.tree)}

    def is_wrapped(self, function: AnalysedFunction) -> bool:
        """Whether a function needs something that viper lacks."""
        node = function.node
        return (
            any(defaults(node))
            or bool(node.args.kwonlyargs or node.args.vararg or node.args.kwarg)
            or function.calls_super
            or self._may_get_keywords(function)
            or self._needs_name(node)
        )

    def _may_get_keywords(self, function: AnalysedFunction) -> bool:
        match function.node.name:
            case "__init__":  # most calls of it name its class
                class_name = self._module.classes.get(function, "")
                return class_name in self._keyword_calls or "__init__" in self._keyword_calls
            case "__call__":  # an instance may be called by any name
                return bool(self._keyword_calls)
            case name:
                return name in self._keyword_calls

    def _needs_name(self, node: ast.FunctionDef) -> bool:
        other_decorators = self._module.names.other_decorators(node)
        return node.name in self._names_read or any(
            last_name(each) not in _DECORATORS_THAT_READ_NO_NAME for each in other_decorators
        )

    def binding(self, function: AnalysedFunction, ir: ops.Function) -> list[str]:
        """The lines that replace a function's `def` in the user's text. `ir` is its IR."""
        node = function.node
        viper_name = built_name(node.lineno, self._module.prefix)
        if not self.is_wrapped(function):
            return program.binding(self._module, node, viper_name)
        arguments = ", ".join(ir.parameter_names)
        if function.calls_super:  # the last parameter is the lambda that gives the class
            arguments += "()"
        signature = _wrapper_signature(function)
        wrapper = f"def {node.name}({signature}): return {viper_name}({arguments})"
        names = self._module.names
        lines = [f"@{source_of(decorator, names)}" for decorator in names.other_decorators(node)]
        has_spare_line = len(program.lines_of(self._module, node)) > len(lines) + 1
        if has_spare_line and not self._needs_name(node):  # only bytecode has a name
            lines.append("@micropython.native")
        return [*lines, wrapper]
