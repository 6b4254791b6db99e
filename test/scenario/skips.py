"""Decides whether a test may skip. TEST_PLACES has words for where the tests run, and then only
the skips that test/expected-skips lists for one of them pass. Without it, all do."""
import fnmatch
import os
from pathlib import Path

EXPECTED = Path(__file__).resolve().parents[1] / "expected-skips"


def is_expected(test: str, reason: str) -> bool:
    places = os.environ.get("TEST_PLACES", "").split()
    rules = (line.split(None, 2) for line in EXPECTED.read_text().splitlines() if line and line[0] != "#")
    return not places or any(
        fnmatch.filter(places, place) and fnmatch.fnmatch(test, tests) and fnmatch.fnmatch(reason, reasons)
        for place, tests, reasons in rules)


def announce(test: str, reason: str) -> bool:
    """Returns whether the skip is expected."""
    expected = is_expected(test, reason)
    print(f"skipped {test}: {reason}" if expected else
          f"FAILED {test} skipped, which {EXPECTED.name} does not allow here: {reason}", flush=True)
    return expected
