"""What the tests of the HTML report share."""

import os
import subprocess
import unittest

from chromium import Chromium
from firefox import Firefox
from harness import LAUNCHER, ReportTest, call, idle, process, thread

BROWSER = {"chromium": Chromium, "firefox": Firefox}[os.environ.get("PAGE_BROWSER", "chromium")]
SELECTED = '.row[aria-selected="true"]'
INSTRUCTION = f'[aria-label="Disassembly"] {SELECTED}'
SOURCE_LINE = f'[aria-label="Source"] {SELECTED}'
MAIN_THREAD = [
    call("parse", 10, 60000, library="/lib/libparse.so"),
    call("malloc", 900, 100, depth=1),
    call("read", 20, 9000, depth=1),
    call("malloc", 99, 3000, site=0x2000),
    call("malloc", 1, 2000000, site=0x2000),
    idle(500000),
]
SECOND_THREAD = [call("write", 5, 7000), call("malloc", 40, 210)]
CHILD = [process("/bin/child", 200, 100), call("read", 3, 1234)]
RUN = [process(), *MAIN_THREAD, thread(101), *SECOND_THREAD, *CHILD]


@unittest.skipUnless(BROWSER.program, f"needs {BROWSER.__name__}")
class PageTest(ReportTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = BROWSER()
        cls.addClassCleanup(cls.browser.close)

    def setUp(self):
        super().setUp()
        self.browser.resize(1400, 1000)

    def tearDown(self):
        self.assertEqual(self.browser.problems(), [])

    def open(self, *arguments, view=None, status=0):
        self.path = self.tmp / "report.html"
        result = self.report("--html", "-o", self.path, *arguments, status=status)
        self.browser.open(self.path)
        if view:
            self.browser.click("[role=tab]", view)
        return result

    def compile(self, name, text, *flags):
        (self.tmp / f"{name}.c").write_text(text)
        subprocess.run([os.environ["CC"], "-g", "-O2", "-w", f"{name}.c", "-o", name, *flags],
                       cwd=self.tmp, check=True)

    def launch(self, name, *options):
        """Runs a program of the test's under auditprof, and returns the saved profile."""
        subprocess.run([LAUNCHER, *options, "--save", "saved", "--", f"./{name}"], cwd=self.tmp,
                       env=self.env, capture_output=True, check=True)
        return self.tmp / "saved"

    def reload(self):
        """Opens the page's address anew, once that has caught up with the last key."""
        self.browser.evaluate("new Promise((done) => setTimeout(done, 400))")
        self.browser.open(self.path, self.browser.evaluate("location.hash"))

    def view_title(self):
        return self.browser.texts('[role=tab][aria-selected="true"]')[0]

    def assert_matches_are_slight(self):
        """In the flame graph. Three parked threads would take well over half of it."""
        self.assertRegex(self.browser.texts(".status")[0], r", <?\d\.\d% of")

    def cut_off(self, selector):
        """The texts of those matches that cannot be read whole, without scrolling."""
        return [text for text in self.browser.each(selector, """{
            const box = e.getBoundingClientRect(), cell = e.closest(".row > *");
            const right = Math.min(cell.getBoundingClientRect().right, e.closest(".grid").getBoundingClientRect().right);
            return box.right > right + 1 || (e === cell && e.scrollWidth > e.clientWidth) ? e.textContent : null;
        }""") if text is not None]

    def table(self, label):
        """The rows in view, by column title. A time is its exact figure, as CSV has it."""
        grid = f'.grid[aria-label="{label}"]'
        titles = self.browser.texts(f"{grid} [role=columnheader]")
        rows = self.browser.each(f"{grid} .rows .row", """[...e.children].map((cell) => {
            const title = cell.firstElementChild?.title ?? "";
            if (title === "Not measured") return "";
            const exact = /^([0-9,]+) (ns|byte)/.exec(title)?.[1] ?? /^[0-9,]+$/.exec(cell.textContent)?.[0];
            return exact?.replaceAll(",", "") ?? cell.textContent;
        })""")
        return [dict(zip(titles, row)) for row in rows]

    def column(self, label, title="Function"):
        return [row[title] for row in self.table(label)]

    def details_title(self):
        return "".join(self.browser.texts("#details h2"))
