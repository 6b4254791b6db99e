"""The HTML report in a browser, on recordings with known figures."""

import re

from harness import call, idle, note, process, thread
from page_harness import CHILD, MAIN_THREAD, RUN, SECOND_THREAD, PageTest

CSV_COLUMNS = {"Function": "symbol", "Library": "library", "Calls": "calls", "Self": "self_ns",
               "Total": "total_ns", "Mean": "mean_ns", "Min": "min_ns", "p50": "p50_ns",
               "p90": "p90_ns", "p99": "p99_ns", "Max": "max_ns"}


class Page(PageTest):
    def assert_table_is_csv(self, *arguments):
        shown = [{key: row[title] for title, key in CSV_COLUMNS.items()}
                 for row in self.table("Functions")]
        self.assertEqual(shown, [{key: row[key] for key in CSV_COLUMNS.values()}
                                 for row in self.rows(*arguments)])

    def test_table_has_the_figures_of_csv(self):
        folder = self.recording(*RUN)
        for filters in ([], ["--exclude", "parse"]):
            self.open(folder, *filters, view="Functions")
            self.assert_table_is_csv(folder, *filters)
        self.browser.click("#notice-count")
        self.assertIn("--exclude parse", self.browser.texts("#notices")[0])

    def test_process_and_thread_filter(self):
        self.open(self.recording(*RUN), view="Functions")
        self.browser.choose("Process", "child")
        self.assert_table_is_csv(self.recording(*CHILD))
        self.browser.choose("Process", "job")
        self.assert_table_is_csv(self.recording(*MAIN_THREAD, thread(101), *SECOND_THREAD))
        self.browser.choose("Thread", "101")
        self.assert_table_is_csv(self.recording(*SECOND_THREAD))
        self.browser.click("[role=tab]", "Bottom-up")
        roots = self.browser.texts('[aria-label="Bottom-up"] [aria-level="1"] > :first-child')
        self.assertEqual(roots, ["write", "malloc"])

    def test_many_threads_merge_by_program(self):
        threads = [line for tid in range(1001) for line in (thread(1000 + tid), call("f", 2))]
        self.open(self.recording(*threads, *CHILD))
        self.assertIn("over 1000 threads", self.browser.texts("#notices")[0])
        self.browser.choose("Process", "job")
        self.browser.press("2")
        self.assertEqual(self.column("Functions", "Calls"), ["2002"])

    def test_summary(self):
        self.open(self.recording(*RUN))
        self.assertIn("Calls1,078to 4 functions", self.browser.texts(".tiles .card"))
        self.assertIn("/bin/job was not found", self.browser.texts("#notices")[0])
        self.browser.click(".ranking button", "libparse.so")
        self.assertEqual(self.column("Functions"), ["parse"])

    def test_unseen_calls_are_named_beside_the_figures(self):
        self.open(self.recording(*RUN, note(0, "/bin/job", "free"), note(1, "/bin/job", "read")))
        self.browser.press("2", "/", *"free")
        self.assertEqual(self.browser.texts(".unseen"),
                         ["free in job: calls through a pointer, if any, are not counted"])
        self.browser.press("Escape", *"read", "Enter")
        self.assertIn("calls that skip the PLT", self.browser.texts("#details .unseen")[0])

    def test_a_count_that_may_be_short_is_marked(self):
        self.open(self.recording(*RUN, note(1, "/bin/job", "read")), view="Functions")
        self.assertEqual([calls for calls in self.column("Functions", "Calls") if "≥" in calls], ["≥23"])

    def test_sorting_and_searching(self):
        self.open(self.recording(*RUN), view="Functions")
        self.browser.click("[role=columnheader] button", "Calls")
        self.assertEqual(self.column("Functions"), ["malloc", "read", "parse", "write"])
        self.browser.click("[role=columnheader] button", "Calls")
        self.assertEqual(self.column("Functions"), ["write", "parse", "read", "malloc"])
        self.browser.press("/", *"LIBC r")
        self.assertEqual(self.column("Functions"), ["write", "read"])
        self.browser.press("Enter", "ArrowDown")
        self.assertEqual(self.details_title(), "read")

    def test_histogram_callers_and_callees(self):
        self.open(self.recording(*RUN), view="Functions")
        self.browser.click(".row", "malloc")
        bars = [int(re.match(r"[\d,]+", title)[0].replace(",", ""))
                for title in self.browser.each(".histogram > div", "e.title")]
        self.assertEqual([calls for calls in bars if calls], [900, 40, 99, 1])
        self.assertGreater(self.browser.each(".histogram span", "e.offsetHeight")[-1], 0)
        callers = self.browser.texts('[aria-label="Callers"] .number:nth-child(2)')
        self.assertEqual(callers, ["100×", "940×"])
        self.browser.click(".row", "parse")
        self.assertEqual(self.browser.texts('[aria-label="Callees"] .ranking > div'),
                         ["read20×180 µs", "malloc900×90.0 µs"])
        self.browser.click('[aria-label="Callees"] button', "read")
        self.assertEqual(self.details_title(), "read")
        self.browser.going_back(lambda: self.browser.press("Backspace"))
        self.assertEqual(self.details_title(), "parse")

    def test_names_stay_text_and_nothing_is_fetched(self):
        names = ["</script><img src=x>", "<!--<script>", "\"'&amp;\\", "a\u2028b"]
        folder = self.recording(process("/bin/<b>job"), *(
            call(name, ns=900 - i, library="/lib/<i>.so") for i, name in enumerate(names)))
        self.open(folder)
        self.browser.press("2")
        self.assert_table_is_csv(folder)
        self.browser.press("ArrowDown")
        self.assertEqual(self.details_title(), names[0])
        self.browser.press(*"3456")
        self.assertEqual(self.browser.texts("h1"), ["<b>job"])
        self.assertEqual(self.browser.evaluate("document.querySelectorAll('img, b, i').length"), 0)
        self.assertEqual(self.browser.evaluate("performance.getEntriesByType('resource').length"), 0)

    def test_policy_runs_no_other_script(self):
        self.open(self.recording(call("f")))
        self.path.write_text(self.path.read_text() + "<script>document.body.dataset.ran = 1</script>")
        self.browser.open(self.path)
        self.assertIsNone(self.browser.evaluate("document.body.dataset.ran"))
        self.assertRegex(str(self.browser.problems()), "Content.Security.Policy")
        self.browser.load("about:blank")

    def test_light_and_dark(self):
        def brightness():
            colour = self.browser.evaluate("getComputedStyle(document.documentElement).backgroundColor")
            return int(re.search(r"\d+", colour)[0])

        self.addCleanup(self.browser.prefer, "light")
        self.browser.prefer("dark")
        self.open(self.recording(call("f")))
        self.assertLess(brightness(), 50)
        self.browser.click("#theme")
        self.assertGreater(brightness(), 200)

    def test_every_view_of_a_run_with_no_calls(self):
        self.open(self.recording(idle(1000)))
        self.browser.press(*(key for view in "23456" for key in (view, "ArrowDown", "Enter")))
        self.assertIn("No code is embedded", self.browser.texts(".empty")[0])
