#!/usr/bin/env python3
"""page_speed.py BIN_DIR [COMMAND...]
Profiles a command, by default `ruby -e 1`, and times its page in each browser: loading, and the
slowest key in each view. Every figure is the best of three."""
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from harness import print_table

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))
from chromium import Chromium  # type: ignore[import]
from firefox import Firefox  # type: ignore[import]

ROUNDS = 3
VIEWS = {"Functions": "2", "Top-down": "3", "Bottom-up": "4", "Flame graph": "5", "Code": "6"}
WATCH_KEYS = """void (addEventListener("keydown", () => (document.began = performance.now()), true),
    ["keydown", "input"].forEach((kind) => addEventListener(kind, () => {
        document.body.getBoundingClientRect();
        document.body.dataset.slowest = Math.max(document.body.dataset.slowest, performance.now() - document.began);
    })))"""


def measure(browser: Any, page: Path) -> dict[str, float]:
    browser.open(page)
    times = {"Load": browser.evaluate("performance.getEntriesByType('navigation')[0].domComplete")}
    browser.evaluate(WATCH_KEYS)
    for title, key in VIEWS.items():
        browser.evaluate("document.body.dataset.slowest = 0")
        browser.press(key, "ArrowDown", "ArrowDown", "/", *"str", "Enter", "ArrowDown")
        times[title] = browser.evaluate("Number(document.body.dataset.slowest)")
    return times


def main(programs: Path, command: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        saved, page = Path(folder, "saved"), Path(folder, "page.html")
        subprocess.run([str(programs / "auditprof"), "-o", str(saved), "--", *command], capture_output=True, check=True)
        seconds = []
        for _ in range(ROUNDS):
            began = time.perf_counter()
            subprocess.run([programs / "auditprof-report", saved, "--html", "-o", page], capture_output=True,
                           check=True)
            seconds.append(time.perf_counter() - began)
        rows: list[dict[str, str | float]] = []
        for kind in (kind for kind in (Chromium, Firefox) if kind.program):
            browser = kind()
            try:
                browser.resize(1400, 900)
                rounds = [measure(browser, page) for _ in range(ROUNDS)]
            finally:
                browser.close()
            rows.append({"ms in": kind.__name__, **{name: min(each[name] for each in rounds) for name in rounds[0]}})
        print_table(f"A page of {page.stat().st_size / 1e6:.1f} MB, written in {min(seconds) * 1e3:.0f} ms", rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or ["ruby", "-e", "1"])
