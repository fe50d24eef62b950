"""MicroPython's own tests print the same with `@fast` on every function as they do as typed."""

import difflib
import traceback
from enum import Enum
from typing import NamedTuple

import pytest

from tests_device import micropython_suite as suite
from tests_device.fast import BACKENDS

BATCHES = 24
# Of the functions in each batch. A batch is small, so these are well below the shares in all.
LEAST_SHARE_BUILT = {"llvm": 0.6, "viper": 0.35}


class Listed(Enum):
    """The differences from as typed that docs/fast.md lists, and that some script shows."""

    FUNCTION_TYPE = "type(f) is not that of a bytecode function, which alone has __globals__"


class Difference(NamedTuple):
    """Built by these back ends, a script prints `built` where as typed it prints `typed`."""

    script: str
    backends: list[str]
    listed: Listed
    typed: list[str]
    built: list[str]


DIFFERENCES = [
    Difference(
        "basics/fun_globals.py",
        BACKENDS,
        Listed.FUNCTION_TYPE,
        typed=["<class 'dict'>", "True", "123", "AttributeError", "True", "True"],
        built=["SKIP"],
    ),
]

# Even as typed these stop early, since the firmware lacks what they test.
CUT_SHORT = {
    "basics/class_inplace_op2.py",
    "basics/fun_code.py",
    "basics/fun_code_micropython.py",
    "basics/sys_tracebacklimit.py",
    "float/float2int_doubleprec_intbig.py",
}


def changes(typed, built):
    """Each run of lines that differs, as typed and as built."""
    matcher = difflib.SequenceMatcher(None, typed, built, autojunk=False)
    return [
        (typed[start:end], built[built_start:built_end])
        for kind, start, end, built_start, built_end in matcher.get_opcodes()
        if kind != "equal"
    ]


def faults_in_output(name, backend, typed, built):
    """Each change that is not in DIFFERENCES, and each entry there that is no longer needed."""
    unused = [
        (entry.typed, entry.built)
        for entry in DIFFERENCES
        if entry.script == name and backend in entry.backends
    ]
    for change in changes(typed, built):
        if change in unused:
            unused.remove(change)
        else:
            yield f"{name} through {backend} prints {change[1]}, and as typed {change[0]}"
    for change in unused:
        yield f"{name} through {backend} no longer has {change}; take it out of DIFFERENCES"


def faults_through(backend, typed, record_property):
    """Build and run the scripts whose output as typed is given, and yield all that is wrong."""
    mpys, functions, reasons = {}, 0, []
    for name in typed:
        try:
            mpys[name], module = suite.built(name, backend)
        except Exception:  # so that one script does not hide the rest
            yield f"{name} does not build through {backend}:\n{traceback.format_exc(-3)}"
            continue
        count = suite.count_functions(suite.scripts()[name])
        if len(module.functions) + len(module.unbuilt) != count:
            yield f"{name} has {count} functions, but {backend} accounts for another number"
        functions += count
        reasons += [unbuilt.reason for unbuilt in module.unbuilt]

    record_property("stayed_bytecode", (backend, functions, reasons))  # for conftest.py to sum up
    if functions - len(reasons) < LEAST_SHARE_BUILT[backend] * functions:
        yield f"{backend} left {len(reasons)} of {functions} functions as bytecode"
    for name, lines in suite.outputs(mpys).items():
        yield from faults_in_output(name, backend, typed[name], lines)


@pytest.mark.parametrize("batch", range(BATCHES))
def test_scripts_print_what_they_do_as_typed(batch, record_property):
    names = list(suite.scripts())[batch::BATCHES]
    typed = suite.outputs({name: suite.as_typed(name) for name in names})
    assert {name for name in names if suite.was_cut_short(typed[name])} == CUT_SHORT & {*names}

    faults = [
        fault for backend in BACKENDS for fault in faults_through(backend, typed, record_property)
    ]
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)


def test_each_folder_is_read_and_the_tables_name_only_its_scripts():
    assert {name.partition("/")[0] for name in suite.scripts()} == set(suite.FOLDERS)
    assert CUT_SHORT | {entry.script for entry in DIFFERENCES} <= suite.scripts().keys()


def test_a_difference_that_is_no_longer_needed_is_a_fault():
    entry = DIFFERENCES[0]
    faults = faults_in_output(entry.script, entry.backends[0], entry.typed, entry.typed)
    assert any("take it out" in fault for fault in faults)
