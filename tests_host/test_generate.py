"""The generator of lib/'s tables, constants and copies of kernels."""

import ast
import json
import re
import textwrap

import pytest

from fixtrig_dev import generate
from fixtrig_dev.generate import sources
from fixtrig_dev.generate.copies import Refused
from fixtrig_dev.generate.tighten import tightened
from fixtrig_dev.generate.unparse import unparse
from fixtrig_tools import project

MODULES = project.board_modules()
KERNELS = [
    "def low(a):\n return a & 0xFFFF",
    "def cube(a):\n square = a * a\n return square * a",
    "def size(a):\n if a < 0:\n  return 0 - a\n return a",
    "def halve(a):\n a >>= 1\n return a",
    "def ordered(a, b):\n if a > b:\n  a, b = b, a\n return a, b",
    "def nested(a):\n a = size(a)\n return cube(low(a)) + _ONE",
]


@pytest.fixture
def kernels(monkeypatch):
    parsed = {kernel.name: kernel for kernel in map(sources.parse_kernel, KERNELS)}
    monkeypatch.setattr(sources, "kernels", lambda: parsed)


def marked(body):
    """A module with a function f(x, y), in which each line that starts with @ is a marker."""
    source = "@constants\ndef f(x, y):\n" + textwrap.indent(body, "    ") + "\n"
    return re.sub(r"( *)@(.*)", r"\1# generated: \2\n\1# end of generated", source)


def test_nothing_is_stale():
    assert not list(generate.stale_files()), "run: make generate"


def test_every_table_and_kernel_is_used():
    texts = [path.read_text(encoding="utf-8") for path in MODULES.values()]
    used = set(re.findall(r"\w+", " ".join(re.findall(r"# generated: (.*)", "".join(texts)))))
    for kernel in (sources.kernels() | sources.public_functions()).values():
        used |= {node.id for node in ast.walk(kernel) if isinstance(node, ast.Name)}
    assert used >= {*sources.tables(), *sources.kernels(), *sources.public_functions()}


def test_a_changed_table_is_put_back():
    source = MODULES["__init__"].read_text(encoding="utf-8")
    assert generate.regenerate(source.replace("\\x00", "\\x01", 1)) == source


def test_package_json_lists_every_module():
    listed = json.loads((project.CHECKOUT / "package.json").read_text(encoding="utf-8"))["urls"]
    assert [project.CHECKOUT / source for _, source in listed] == list(MODULES.values())


@pytest.mark.parametrize(
    "body",
    [
        "@return size(x)",
        "@y = size(x)\nreturn x, y",
        "@x = halve(x)\nreturn x, y",
        "@y += cube(x) * 2\nreturn x, y",
        "@x, y = ordered(x, y)\nreturn x, y",
        "@y, x = ordered(x, y)\nreturn x, y",
        "@return nested(x) - y",
        "square = y\n@x = cube(x, square=other)\nreturn x, square",
    ],
)
def test_a_copy_acts_as_a_call_would(kernels, body):
    made = generate.regenerate(marked(body))
    assert generate.regenerate(made.replace("    # end of", "    x += 1\n    # end of")) == made
    copied, called = {"const": int}, {"_ONE": 1 << 16}
    exec(made, copied)
    plain = textwrap.indent(body.replace("@", "").replace(", square=other", ""), " ")
    exec("\n".join([*KERNELS, "def f(x, y):", plain]), called)
    for x, y in [(-70000, 3), (9, -4)]:
        assert copied["f"](x, y) == called["f"](x, y)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("square = y\n@x = cube(x)\nreturn x + square", "overwrite square"),
        ("@y = halve(x)\nreturn x + y", "overwrite x"),
        ("@return halve(x) + x", "overwrite x"),
        ("while y:\n    y -= x\n    @z = halve(x)", "overwrite x"),
        ("@return cube(x, square=x)", "square would overwrite a"),
        ("@return halve(x + 1)", "given as a name"),
        ("@return size(x) + 1", "one return"),
        ("@return cube(x, y)", r"takes \(a\)"),
        ("@return cube(x, cubed=y)", "no local cubed"),
        ("@return unknown(x)", "calls no kernel"),
        ("@unknown", "no table unknown"),
        ("@def unknown", "has a function unknown"),
        ("# generated: return cube(x)\n@return cube(x)", "its own `# end"),
    ],
)
def test_a_copy_that_would_not_is_refused(kernels, body, reason):
    with pytest.raises(Refused, match=reason):
        generate.regenerate(marked(body))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("x += y * 3", "x = y * 3 + x"),
        ("x = y + 1; x = y * x", "x = (y + 1) * y"),
        ("x = (y << 8) | ((0 >> x) & 255)", "x = y << 8"),
        ("x = y + 0", None),  # which keeps an index out of its register
        ("x -= y * 3", None),
        ("x += uint(y) * 3", None),  # the sum would become a uint
        ("u = uint(y); x += u * 3", None),
        ("t = y + 1; x = t * t", None),
        ("t = y + 1; x = t * 3; y = t", None),
        ("while x:\n t = t + 1\n if y:\n  t = t + 1\n  x = t * 3", None),
    ],
)
def test_arithmetic_is_tightened_only_where_that_changes_nothing(before, after):
    def statements(source):
        return ast.parse(f"{source}\nreturn x, y").body

    assert unparse(tightened(statements(before))) == unparse(statements(after or before))
