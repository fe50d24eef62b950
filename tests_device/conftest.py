import os
from collections import Counter, defaultdict

import pytest

from fixtrig_tools.firmware.debian import MissingPackagesError
from tests_device.targets import TARGETS


@pytest.fixture
def target(where):
    """The target that the test's `where` names. It is not shared: an idle one takes a CPU."""
    with TARGETS[where]() as running:
        yield running


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """A missing tool skips a test for a user, but in CI nothing may skip."""
    report = yield
    if call.excinfo and call.excinfo.errisinstance(MissingPackagesError):
        report.outcome = "skipped"
        report.longrepr = (str(item.path), 0, str(call.excinfo.value))
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"skipped in CI: {report.longrepr}"
    return report


def pytest_terminal_summary(terminalreporter):
    """Sum up how many functions stayed bytecode in the batches of test_micropython_suite.py."""
    totals, reasons = Counter(), defaultdict(Counter)
    for report in terminalreporter.getreports("passed") + terminalreporter.getreports("failed"):
        for name, value in getattr(report, "user_properties", []):
            if name == "stayed_bytecode":
                backend, functions, its_reasons = value
                totals[backend] += functions
                reasons[backend].update(its_reasons)
    for backend, total in totals.items():
        stayed = f"{reasons[backend].total()} of {total} functions stayed bytecode"
        terminalreporter.section(f"MicroPython's tests through {backend}: {stayed}", "-")
        for reason, count in reasons[backend].most_common():
            terminalreporter.line(f"{count:5} since {reason}")
