"""manifest.py under MicroPython's own freezing script, which needs no C compiler."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from fixtrig_tools import project
from fixtrig_tools.device import cross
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


def freeze(tree, *architectures, release=NEWEST):
    """Write frozen.c as a port's build does."""
    command = [sys.executable, "tools/makemanifest.py", "-o", "./frozen.c", "-b", tree]
    command += ["-v", f"MPY_DIR={tree}", "-v", f"PORT_DIR={tree}", "-v", f"MPY_LIB_DIR={tree}"]
    command += [f"-f-march={architecture}" for architecture in architectures]
    return subprocess.run(
        [*command, project.DATA / "manifest.py"],
        cwd=tree,
        env=os.environ | {"MICROPY_MPYCROSS": str(compiler(release))},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=120,
    )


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
    is_arm = cross.has_thumb(architectures[-1])
    assert ("_thumb.py" in text, "#ifdef __riscv\n#error" in text) == (is_arm, is_arm)
    assert not any(f"fixtrig/{name}/" in text for name in project.HOST_ONLY)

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
