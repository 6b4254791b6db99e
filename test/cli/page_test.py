"""The HTML report in a browser, on recordings with known figures."""

import re

from harness import call, idle, note, process, thread
from page_harness import SELECTED, PageTest

CSV_COLUMNS = {"Function": "symbol", "Library": "library", "Calls": "calls", "Self": "self_ns",
               "Total": "total_ns", "Mean": "mean_ns", "Min": "min_ns", "p50": "p50_ns",
               "p90": "p90_ns", "p99": "p99_ns", "Max": "max_ns"}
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
        self.open(self.recording(*RUN, note(0, "/bin/job", "unseen_function")))
        self.assertIn("Calls1,078to 4 functions", self.browser.texts(".tiles .card"))
        self.assertIn("unseen_function", self.browser.texts("#notices")[0])
        self.browser.click(".ranking button", "libparse.so")
        self.assertEqual(self.column("Functions"), ["parse"])

    def test_unseen_calls_are_named_beside_the_figures(self):
        self.open(self.recording(*RUN, note(0, "/bin/job", "free"), note(1, "/bin/job", "read")))
        self.browser.press("2", "/", *"free")
        self.assertEqual(self.browser.texts(".unseen"),
                         ["free in job: calls through a pointer, if any, are not counted"])
        self.browser.press("Escape", *"read", "Enter")
        self.assertIn("calls that skip the PLT", self.browser.texts("#details .unseen")[0])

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

    def test_top_down_tree_by_keyboard(self):
        self.open(self.recording(*RUN))
        self.browser.press("3")
        self.browser.click(".button", "Fold all")
        self.browser.press("3", "ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight")
        self.assertEqual(self.details_title(), "parse")
        self.browser.press("Enter")
        rows = {row["Function"]: row for row in self.table("Top-down")}
        self.assertEqual([rows["parse"][key] for key in ("Calls", "Total", "Self")],
                         ["10", "600000", "330000"])
        self.assertEqual(rows["read"]["Total"], "180000")
        self.browser.press("ArrowLeft")
        self.assertNotIn("read", self.column("Top-down"))
        self.browser.press("/", *"write")
        self.assertEqual(self.column("Top-down")[1:], ["write"])

    def test_bottom_up_tree_has_the_figures_of_callers(self):
        folder = self.recording(*RUN)
        self.open(folder, view="Bottom-up")
        self.browser.press("/", *"malloc", "Enter", "ArrowRight", "End", "ArrowRight", "End",
                           "ArrowRight")
        shown = [(row["Calls"], row["Total"]) for row in self.table("Bottom-up")]
        self.assertEqual(shown, [(row["calls"], row["total_ns"])
                                 for row in self.rows(folder, "--callers", "malloc")])

    def test_flame_graph_zooms(self):
        self.open(self.recording(*RUN), view="Flame graph")

        def click_box(fraction, depth):
            [box] = self.browser.each("canvas", "e.getBoundingClientRect().toJSON()")
            self.browser.click_at(box["x"] + fraction * box["width"], box["y"] + 20 * depth + 10)

        click_box(0.9, 2)
        self.assertEqual(self.details_title(), "parse")
        click_box(0.02, 4)
        self.assertEqual(self.details_title(), "read")
        self.browser.press("ArrowUp", "ArrowUp", "Enter", "ArrowDown", "ArrowDown", "ArrowRight")
        self.assertRegex(self.browser.texts(".readout")[0], r"^malloc\s90.0 µs.*called 900 times")
        self.browser.click(".button", "Reset zoom")
        click_box(0.02, 2)
        self.assertEqual(self.details_title(), "malloc")
        self.browser.choose("Width", "calls")
        self.browser.press("5", "/", *"malloc")
        self.assertIn("Matches: 1,040 calls, 96.5% of all", self.browser.texts(".status"))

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
        urls = [event["request"]["url"] for event in self.browser.seen("Network.requestWillBeSent")]
        self.assertEqual([url for url in urls if not url.startswith("data:")], [self.path.as_uri()])

    def test_policy_runs_no_other_script(self):
        self.open(self.recording(call("f")))
        self.path.write_text(self.path.read_text() + "<script>window.ran = true</script>")
        self.browser.open(self.path)
        self.assertIsNone(self.browser.evaluate("window.ran"))
        self.assertIn("Content Security Policy", str(self.browser.problems()))
        self.browser.events.clear()

    def test_light_and_dark(self):
        def brightness():
            colour = self.browser.evaluate("getComputedStyle(document.documentElement).background")
            return int(re.search(r"\d+", colour)[0])

        self.addCleanup(self.browser.prefer, "light")
        self.browser.prefer("dark")
        self.open(self.recording(call("f")))
        self.assertLess(brightness(), 50)
        self.browser.click("#theme")
        self.assertGreater(brightness(), 200)

    def test_address_keeps_the_view(self):
        self.open(self.recording(*RUN))
        self.browser.click(".ranking button", "read")
        self.browser.open(self.path, self.browser.evaluate("location.hash"))
        self.assertEqual(self.details_title(), "read")
        self.assertIn("read", self.browser.texts(SELECTED)[0])
        self.browser.open(self.path, "#view=99&scope=-3&frame=x&zoom=1e9")
        self.assertEqual(self.browser.texts('[role=tab][aria-selected="true"]'), ["Summary"])

    def test_a_large_profile_makes_few_elements(self):
        calls = [line for i in range(400) for line in (
            call(f"outer{i}", 1, 10**6), *(call(f"inner{j}", 1, 500, depth=1) for j in range(250)))]
        self.open(self.recording(*calls))
        self.browser.press(*"2453", "/", *"inner", "Enter", "End")
        self.assertRegex(self.details_title(), r"^inner\d+$")
        [rows] = self.browser.each(".grid", "Number(e.ariaRowCount)")
        self.assertGreater(rows, 100000)
        self.assertLess(self.browser.evaluate("document.querySelectorAll('*').length"), 5000)

    def test_a_deep_profile(self):
        self.open(self.recording(*(call(f"f{i}", 1, 10**6 - i, depth=i) for i in range(12000))))
        self.browser.press(*"54", "End", "3", "End")
        self.assertEqual(self.details_title(), "f11999")

    def test_every_view_of_a_run_with_no_calls(self):
        self.open(self.recording(idle(1000)))
        self.browser.press(*(key for view in "23456" for key in (view, "ArrowDown", "Enter")))
        self.assertIn("No code is embedded", self.browser.texts(".empty")[0])
