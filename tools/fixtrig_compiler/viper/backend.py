"""From a module's IR to a preamble of viper, and the user's text that binds it."""

import ast
from collections.abc import Collection
from copy import copy
from functools import partial

from fixtrig_compiler import program
from fixtrig_compiler.analysis.function import Function as Facts
from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.analysis.scopes import defaults, parameters
from fixtrig_compiler.ir import ops
from fixtrig_compiler.lowering.calls import OWN_CLASS, calls_super
from fixtrig_compiler.passes import catalogue as passes
from fixtrig_compiler.passes.pipeline import Pipeline, optimised
from fixtrig_compiler.passes.safepoints import TANK, Costs
from fixtrig_compiler.viper import support
from fixtrig_compiler.viper.function import Unit, built_name
from fixtrig_compiler.viper.objects import Objects
from fixtrig_compiler.viper.printer import function_text
from fixtrig_compiler.viper.tree import Code, Simple

_SLOWDOWN = 4  # of integer code, against LLVM's
# Bytes of frame that the firmware's check allows for, as in the LLVM runtime's `stack`.
# An ESP32 and the unix port leave 1,024 or more, where other ports leave 256.
_UNCHECKED_BYTES, _ROOMY_UNCHECKED_BYTES = 208, 768
_ROOMY = ("xtensawin", "x64", "x86")
_64_BIT = ("x64", "rv64imc")
_PROBED = """@micropython.viper
def {name}({parameters}):
    {prefix}reserve({prefix}reserve, {levels})
    return {name}_large({parameters})
"""


def _cycles_of_code(properties: Collection[str], op: ops.Op) -> int:
    """Viper cannot tell when the firmware was slow, so this is by how likely that is."""
    is_slice = isinstance(op, ops.Subscript) and len(op.args) > 3
    is_comparison = isinstance(op, ops.BinaryOp) and op.operator in ("<", "<=", ">", ">=")
    if is_slice or isinstance(op, ops.Sum):
        return TANK + 1
    is_property = isinstance(op, ops.GetAttr | ops.SetAttr) and op.name in properties
    if is_property or (isinstance(op, ops.Call | ops.BinaryOp) and not is_comparison):
        return TANK // 2 + 1
    return TANK // 16


def pipeline_for(module: Module) -> Pipeline:
    """The passes that this back end runs on a file."""
    definitions = (node for node in ast.walk(module.tree) if isinstance(node, ast.FunctionDef))
    properties = {n.name for n in definitions if "property" in map(_last_name, n.decorator_list)}
    costs = Costs(_SLOWDOWN, partial(_cycles_of_code, properties))
    return Pipeline(
        early=[passes.inline_helpers(in_method_calls=False), passes.SIMPLIFY, passes.DEAD_CODE],
        late=[
            passes.SIMPLIFY,
            passes.short_forms(in_method_calls=False),
            passes.DEAD_CODE,
            passes.insert_safepoints(costs),
            passes.LOWER_COUNTED_LOOPS,
            passes.INLINE_KERNELS,
            passes.SIMPLIFY,
            passes.DEAD_CODE,
        ],
        largest_helper=80,
    )


_NAMELESS = ("property", "staticmethod", "classmethod", "setter", "deleter")  # these read no name


def keyword_calls(tree: ast.AST) -> set[str]:
    """The names of the functions and methods that a file calls with keywords."""
    callees = (
        node.func for node in ast.walk(tree) if isinstance(node, ast.Call) and node.keywords
    )
    return {_last_name(callee) for callee in callees}


def _last_name(node: ast.expr) -> str:
    return getattr(node, "id", "") or getattr(node, "attr", "")


def _names_read(module: Module) -> Collection[str]:
    """The functions whose `__name__` the file may read. A class's own name does not count."""
    nodes = list(ast.walk(module.tree))
    owners = [n.value for n in nodes if isinstance(n, ast.Attribute) and n.attr == "__name__"]
    owners += [
        node.args[0]
        for node in nodes
        if isinstance(node, ast.Call)
        and "__name__" in [getattr(a, "value", 0) for a in node.args[1:]]
    ]
    read = {_last_name(getattr(owner, "func", owner)) for owner in owners} - {"type", "__class__"}
    ours = {facts.node.name for facts in module.functions}
    return read if read <= ours else ours


class Viper:
    """One file, for one architecture, or with None for any."""

    def __init__(
        self, module: Module, architecture: str | None, given_keywords: Collection[str]
    ) -> None:
        self._module, self._unit, self._architecture = module, Unit(), architecture
        self._names_read = _names_read(module)
        self._keyword_calls = {*given_keywords, *keyword_calls(module.tree)}
        wrapped = frozenset(f.node.lineno for f in module.functions if self._is_wrapped(f))
        self.functions = optimised(module, pipeline_for(module), wrapped)

    def _keeps_name(self, node: ast.FunctionDef) -> bool:
        others = map(_last_name, node.decorator_list[:-1])
        return node.name in self._names_read or any(name not in _NAMELESS for name in others)

    def _is_wrapped(self, facts: Facts) -> bool:
        """Viper has no defaults, no keywords and no name."""
        node, called = facts.node, {facts.node.name}
        if node.name in ("__init__", "__call__"):  # the calls do not name these
            called = (
                {self._module.classes.get(facts, ""), "__init__"}
                if node.name == "__init__"
                else self._keyword_calls
            )
        has_more = any(defaults(node)) or node.args.kwonlyargs or calls_super(facts)
        return bool(has_more or called & self._keyword_calls or self._keeps_name(node))

    def _binding(self, facts: Facts, function: ops.Function) -> list[str]:
        node, name = facts.node, built_name(facts.node.lineno, self._module.prefix)
        if not self._is_wrapped(facts):
            return program.binding(self._module, node, name)
        bare = ast.parse(f"def _({ast.unparse(node.args)}): pass").body[0]
        assert isinstance(bare, ast.FunctionDef)
        for parameter, original in zip(parameters(bare), parameters(node), strict=True):
            parameter.arg, parameter.annotation = original.arg, None
        signature = copy(node.args)
        signature.posonlyargs, signature.args = [], bare.args.posonlyargs + bare.args.args
        signature.kwonlyargs = bare.args.kwonlyargs
        if calls_super(facts):
            signature.kwonlyargs.append(ast.arg(OWN_CLASS))
            signature.kw_defaults = [*signature.kw_defaults, ast.Name("lambda: __class__")]
        call = f"{name}({', '.join(function.parameter_names)}{'()' * calls_super(facts)})"
        wrapper = f"def {node.name}({ast.unparse(signature)}): return {call}"
        return [wrapper] if self._keeps_name(node) else ["@micropython.native", wrapper]

    def _text(self, facts: Facts, function: ops.Function) -> str:
        code = Objects(self._unit, is_32_bit=self._architecture not in (None, *_64_BIT))
        given = [code.local(parameter, True) for parameter in function.parameters]
        with self._module.working_on(facts):
            code.block(function.body)
            assigned = [name for name, is_assigned in code.globals.items() if is_assigned]
            declarations = [Simple([], Code(f"global {name}")) for name in assigned]
            body = [*declarations, *code.entry, *code.body]
            prefix = self._module.prefix
            name = built_name(function.line, prefix)
            text, frame_bytes = function_text(name, given, body, list(code.globals), prefix)
        allowed = _ROOMY_UNCHECKED_BYTES if self._architecture in _ROOMY else _UNCHECKED_BYTES
        if frame_bytes > allowed:
            text = text.replace(f"def {name}(", f"def {name}_large(", 1) + _PROBED.format(
                name=name,
                prefix=prefix,
                parameters=", ".join(f"o{at}" for at in range(len(given))),
                levels=frame_bytes // support.PROBE_LEVEL_BYTES,
            )
        return f"\n# {function.name}, from line {function.line}\n{text}"

    def python(self) -> tuple[str, str]:
        """The preamble, and the user's text to follow it."""
        module, unit, prefix = self._module, self._unit, self._module.prefix
        pairs = list(zip(module.functions, self.functions, strict=True))
        functions = "".join(self._text(*pair) for pair in pairs)
        body = program.with_bindings(module, {f.node: self._binding(f, ir) for f, ir in pairs})
        helpers = support.definitions_for(functions + body, prefix)
        parts = [support.PROBE.replace("$", prefix)]
        if f"{prefix}raise" in helpers:
            parts.append(program.error_maker(module, unit.failures))
        if f"{prefix}counters" in functions:  # a view, which no program can resize
            parts.append(f"{prefix}counters = memoryview(bytearray({4 * unit.counters}))\n")
        parts.append(helpers)
        parts += [f"{prefix}{name} = const({data!r})\n" for name, data in unit.tables.items()]
        for source, name in unit.constants.items():
            parts.append(f"{name.replace('$', prefix)} = {source}\n")
        for path in sorted(unit.imports):
            package, _, name = path.rpartition(".")
            parts.append(f"from {package} import {name} as {prefix}{path.replace('.', '_')}\n")
        return "".join([*parts, functions, "\n"]), body
