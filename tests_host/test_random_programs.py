"""CPython's checks against plain Python on random programs, and what those programs are worth."""

from collections import Counter

from tests_device.fast import outcomes
from tests_host.random_programs import for_each_program


def test_the_checks_change_no_result_and_most_calls_return():
    results = {}  # by source, so that the simplest programs count only once

    def test(program):
        results[program.source] = [result for result, _ in outcomes(program)]

    for seed in range(20):
        for_each_program(test, seed, 10)
    calls = [result for some in results.values() for result in some]
    ends = Counter(result if result.startswith("raised") else "returned" for result in calls)
    assert ends["returned"] >= 0.85 * ends.total(), ends
    assert ends["raised OverflowError"] >= 0.01 * ends.total(), ends
    assert not ends["raised NameError"] + ends["raised UnboundLocalError"]
