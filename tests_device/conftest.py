import os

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
