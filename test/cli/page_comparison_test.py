"""The page of a run that is compared with a baseline."""

import subprocess

import sorting_job
from harness import LAUNCHER, call
from page_harness import SELECTED, PageTest


class Comparison(PageTest):
    def compare(self, before, after):
        self.report(self.recording(*before), "--save", self.tmp / "before")
        self.open(self.recording(*after), "--baseline", self.tmp / "before", status=1, view="Comparison")

    def changes(self, title):
        return [row[title] for row in self.table("Changes") if row["Library"] == "libc.so.6"]

    def test_comparison(self):
        before = self.tmp / "before.audprof"
        self.report(self.recording(call("malloc", 100), call("free", 50)), "--save", before)
        self.open(self.recording(call("malloc", 300), call("free", 50)), "--baseline", before,
                  status=1)
        self.assertIn("FAIL", self.browser.texts(".banner.bad")[0])
        self.browser.click(".banner button")
        [whole_run, row] = self.browser.texts('[aria-label="Changes"] .rows .row')
        self.assertIn("elapsed time", whole_run)
        self.assertRegex(row, r"malloc.*100.*300.*\+200")
        self.browser.click(".row", "malloc")
        self.assertEqual(self.details_title(), "malloc")
        self.open(before, "--baseline", before)
        self.assertIn("PASS", self.browser.texts(".banner")[0])

    def test_amounts_sort_as_numbers_and_are_shown_whole(self):
        counts = {"malloc": (9, 80000000000), "read": (1000, 9000), "write": (80, 100000)}
        self.browser.resize(1024, 640)
        self.compare(*([call(name, pair[side], None) for name, pair in counts.items()] for side in (0, 1)))
        self.browser.click("[role=columnheader] button", "Baseline")
        self.assertEqual(self.changes("Baseline"), ["1000", "80", "9"])
        self.browser.click("[role=columnheader] button", "Now")
        self.assertEqual(self.changes("Now"), ["80000000000", "100000", "9000"])
        self.assertEqual(self.cut_off(".grid .row > .number"), [])

    def test_one_run_is_told_from_the_sum_of_all(self):
        sorting_job.record(self.tmp)
        subprocess.run([LAUNCHER, "--repeat", "10", "--save", "runs", "--", "./job"], cwd=self.tmp,
                       env=self.env, capture_output=True, check=True)
        (self.tmp / "budget.csv").write_text("symbol,max_calls\ntwice,1\n")
        self.open(self.tmp / "runs", "--budget", self.tmp / "budget.csv", status=1, view="Comparison")
        self.browser.click(".row", "over-budget")
        self.assertRegex(self.browser.texts(SELECTED)[0], "1,405")
        self.assertIn("Figures are for one run", self.browser.texts(".status")[0])
        self.assertIn("summed over 10 runsCalls14,050", self.browser.texts("#details")[0])

    def test_a_caller_is_a_link(self):
        self.compare([call("malloc", 100, None)], [call("malloc", 300, None)])
        self.browser.click('[aria-label="Changes"] .link', "job+0x")
        self.assertEqual(self.details_title(), "job+0xfff")
        self.browser.press("3")
        self.assertIn("job+0xfff", self.browser.texts(SELECTED)[0])
