"""The page of a run that is compared with a baseline."""

import sorting_job
from harness import call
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
        runs = self.launch("job", "--repeat", "10")
        (self.tmp / "budget.csv").write_text("symbol,max_calls\ntwice,1\n")
        self.open(runs, "--budget", self.tmp / "budget.csv", status=1, view="Comparison")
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

    def test_the_flame_graph_shows_the_difference(self):
        def job(grown, variant, *more):
            return [call("parse", 1, 10**6), call("malloc", grown, 100, depth=1), call(variant, 200, 100), *more]

        self.compare(job(100, "snprintf", call("free", 300, 100)), job(400, "__snprintf_chk"))
        self.browser.press("5")
        [canvas] = self.browser.each("canvas", "e.getBoundingClientRect().toJSON()")
        for words, fraction, depth, hue in (("malloc\u2003100 calls → 400 calls a run, +300.0%", 0.3, 4, "red"),
                                            ("free\u2003300 calls → 0 calls a run, -100.0%", 0.7, 2, "blue"),
                                            ("__snprintf_chk\u2003200 calls → 200 calls a run\u2003", 0.99, 2, "grey")):
            x, y = int(fraction * canvas["width"]), 20 * depth + 4
            [(red, _, blue, _)] = self.browser.each("canvas", f"[...e.getContext('2d').getImageData({x}, {y}, 1, 1).data]")
            self.assertEqual("red" if red > blue else "blue" if blue > red else "grey", hue)
            self.browser.click_at(canvas["x"] + x, canvas["y"] + y)
            self.assertIn(words, self.browser.texts(".readout")[0])
            self.browser.click(".button", "Reset zoom")
        self.browser.choose("Colour", "library")
        self.browser.press("/", *"malloc")
        self.assertIn("Matches: 400 calls, 66.6% of all", self.browser.texts(".status"))
