"""manifest.py under MicroPython's own freezing script, which needs no C compiler."""

import os
import re
import shutil
import subprocess
import sys
from unittest import mock

import pytest

from fixtrig_tools import board_files, project
from fixtrig_tools.firmware import debian
from tests_device.compilers import NEWEST, compiler
from tests_device.support import need_builds


@pytest.fixture(scope="module")
def pristine(tmp_path_factory):
    need_builds(["xz-utils"])
    tree = tmp_path_factory.mktemp("micropython")
    (tarball,) = debian.archives().glob("micropython_*.orig.tar.*")
    parts = ["--wildcards", "--no-wildcards-match-slash", "*/tools", "*/py", "*/mpy-cross"]
    command = ["tar", "-xf", tarball, "-C", tree, "--strip-components=1", *parts]
    subprocess.run(command, check=True, timeout=120)
    (tree / "genhdr").mkdir()
    (tree / "genhdr/qstrdefs.preprocessed.h").write_text(
        "QCFG(BYTES_IN_LEN, (1))\nQCFG(BYTES_IN_HASH, (1))\n"
    )
    return tree


@pytest.fixture
def tree(pristine, tmp_path):
    return shutil.copytree(pristine, tmp_path / "micropython")


def freeze(
    tree,
    *architectures,
    release=NEWEST,
    port="rp2",
    board="",
    include="",
    task=("-o", "./frozen.c"),
):
    """Write frozen.c as a port's build does. `include` is more arguments for the user's line."""
    manifest = tree / "users_manifest.py"
    manifest.write_text(f"include({str(project.CHECKOUT / 'manifest.py')!r}, {include})")
    command = [sys.executable, "tools/makemanifest.py", *task, "-b", tree]
    command += ["-v", f"MPY_DIR={tree}", "-v", f"MPY_LIB_DIR={tree}"]
    command += ["-v", f"PORT_DIR={tree}/ports/{port}"]
    command += ["-v", f"BOARD_DIR=boards/{board}"]
    command += [f"-f-march={architecture}" for architecture in architectures]
    return subprocess.run(
        [*command, manifest],
        cwd=tree,
        env=os.environ | {"MICROPY_MPYCROSS": str(compiler(release))},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=120,
    )


def frozen_modules(text):
    return set(re.findall(r'^ *"fixtrig/(.*)\.py\\0"', text, re.MULTILINE))


@pytest.mark.parametrize(
    "architectures",
    [["armv6m"], ["xtensawin"], ["armv6m", "rv32imc"]],  # the last as for a Pico 2's RISC-V
    ids="-".join,
)
def test_every_native_function_is_on_a_word_boundary(tree, architectures):
    done = freeze(tree, *architectures)
    assert done.returncode == 0, done.stdout
    text = (tree / "frozen.c").read_text()
    native = re.findall(r"^.*fun_data_fixtrig.*section\(.*$", text, re.MULTILINE)
    assert len(native) > 30
    assert all("aligned (4)" in line for line in native)
    sizes = [int(size) for line in native for size in re.findall(r"\[(\d+)\]", line)]
    assert architectures == ["xtensawin"] or not any(size % 4 for size in sizes)
    is_arm = board_files.has_thumb(architectures[-1])
    assert ("_thumb.py" in text, "#ifdef __riscv\n#error" in text) == (is_arm, is_arm)
    assert frozen_modules(text) == {*project.board_modules(is_arm), "_aligned"}

    assert freeze(tree, *architectures).returncode == 0  # as the next `make` does
    assert (tree / "frozen.c").read_text() == text


@pytest.mark.parametrize("architecture", ["armv6m", "rv32imc"])
@pytest.mark.parametrize("new", [" __attribute__((aligned(2)))", ""], ids=["respelt", "gone"])
def test_the_build_fails_if_the_alignment_no_longer_applies(tree, architecture, new):
    tool = tree / "tools/mpy-tool.py"
    tool.write_text(tool.read_text().replace(" __attribute__ ((aligned (2)))", new))
    done = freeze(tree, architecture)
    assert done.returncode == 1
    assert "could align only 0 of its" in done.stdout
    assert not (tree / "frozen.c").exists()  # or a second `make` would go on with it


def test_a_compiler_whose_rv32_code_crashes_is_refused(tree):
    done = freeze(tree, "rv32imc", release="1.25")
    assert done.returncode == 1
    assert "mpy-cross 1.25 writes RV32 code that crashes" in done.stdout


@pytest.mark.parametrize(
    ("port", "include", "architecture"),
    [("nrf", "", "armv7m"), ("esp32", "", "rv32imc"), ("mine", "arch='armv6m'", "armv6m")],
)
def test_a_port_that_gives_no_architecture_freezes_the_same_code(
    tree, port, include, architecture
):
    def native_code(*architectures, **options):
        done = freeze(tree, *architectures, **options)
        assert done.returncode == 0, done.stdout
        text = (tree / "frozen.c").read_text()
        (tree / "frozen.c").unlink()
        attributes = re.findall(r"__attribute__.*section\(.*", text)
        return (
            frozen_modules(text),
            attributes,
            re.findall(r"fixtrig___init___\w*\[\d+\] __", text),
        )

    expected = native_code(architecture)
    assert all(expected)
    assert native_code(port=port, include=include) == expected


@pytest.mark.parametrize(
    ("suite", "port", "board", "refusal"),
    [
        ("trixie", "nrf", "PCA10056", None),  # 1.25
        ("forky", "nrf", "PCA10056", r"nRF52840.*use `fixtrig deploy`"),
        ("forky", "nrf", "PCA10090", None),  # an nRF9160
        ("forky", "esp32", "ESP32_GENERIC_C2", r"ESP32-C2.*use another"),
        ("forky", "esp32", "ESP32_GENERIC_C3", None),
    ],
)
def test_a_chip_that_would_crash_is_refused(tree, suite, port, board, refusal):
    with mock.patch.object(debian, "SUITE", suite):
        (tarball,) = debian.archives().glob("micropython_*.orig.tar.*")
    parts = [f"*/ports/{port}/mpconfigport.h", f"*/ports/{port}/boards/{board}"]
    command = ["tar", "-xf", tarball, "-C", tree, "--strip-components=1", "--wildcards", *parts]
    subprocess.run(command, check=True)
    done = freeze(tree, port=port, board=board)
    assert (tree / "frozen.c").exists() == (refusal is None), done.stdout
    if refusal:
        assert done.returncode == 1
        assert re.search(refusal, done.stdout)


def test_an_unknown_port_that_gives_no_architecture_is_told_how_to(tree):
    done = freeze(tree, port="mine")
    assert done.returncode == 1
    assert re.search(r"the mine port gives mpy-cross no -march.*arch=", done.stdout)


def test_a_build_that_first_asks_for_c_modules(tree):
    """The newest builds do, with no output file, and take what is printed for a list of paths."""
    script = tree / "tools/makemanifest.py"
    text = script.read_text()
    option = 'cmd_parser.add_argument("--list-c-modules", action="store_true")'
    for mark, added in {
        "    args = cmd_parser": option,
        "    # Process the manifest": "if args.list_c_modules: return",
    }.items():
        text = text.replace(mark, f"    {added}\n{mark}")
    script.write_text(text)
    done = freeze(tree, task=["--list-c-modules"])
    assert (done.returncode, done.stdout) == (0, "")
