"""The page's trees and flame graph."""

import sorting_job
from harness import call
from page_harness import RUN, SELECTED, PageTest


class Trees(PageTest):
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

    def test_names_and_main_figures_are_readable_at_any_depth_and_width(self):
        chain = [call(f"rb_function_{i}", 1234567, 1000 - i, depth=i) for i in range(60)]
        self.open(self.recording(*chain, call("tail", 3, 10)))
        for width, height in ((1024, 640), (1400, 1000), (600, 900)):
            self.browser.resize(width, height)
            for keys in (["3", "Home"], ["End"], ["ArrowUp"] * 30, ["4", "Home", "Enter", "Enter", "End"]):
                self.browser.press(*keys)
                self.assertEqual(self.cut_off(".branch > :last-child, .grid .row > .number"), [])
                self.assertLessEqual({"Calls", "Total", "Self"}, set(self.browser.texts("[role=columnheader]")))
                rows = sorted(self.browser.each(
                    ".twisty", '[Number(e.closest(".row").ariaLevel), e.getBoundingClientRect().x]'))
                for (level, x), (deeper, deeper_x) in zip(rows, rows[1:]):
                    self.assertEqual(level < deeper, x < deeper_x)

    def test_the_heaviest_path_goes_by_calls_where_no_time_tells(self):
        self.open(self.recording(*(line for name, calls in (("few", 21), ("many", 120599), ("some", 50))
                                   for line in (call(name, 1, 500), call("tiny", calls, 0, depth=1)))))
        self.browser.press("4", "/", *"tiny", "Enter", "Enter")
        self.assertEqual([(row["Function"], row["Calls"]) for row in self.table("Bottom-up")][2:5:2],
                         [("many", "120599"), ("some", "50")])
        self.assertEqual(self.browser.each('[aria-expanded="true"]', "e.ariaLevel"), ["1", "2", "3"])

    def test_a_filter_leaves_one_total_in_every_view(self):
        self.open(self.recording(*RUN), "--include", "parse,malloc")
        self.browser.press("2", "/", *"parse", "Enter")
        for key, label in ("2", "Functions"), ("3", "Top-down"), ("4", "Bottom-up"):
            self.browser.press(key)
            totals = {row["Total"] for row in self.table(label) if row["Function"] == "parse"}
            self.assertEqual(totals, {"600000"})
        self.browser.press("5")
        self.assertRegex(self.browser.texts(".readout")[0], r"^parse\s600 µs")

    def test_a_recursive_call_does_not_read_as_no_time(self):
        self.open(sorting_job.record(self.tmp))
        self.browser.press("4", "/", *"descend", "Enter", "Enter")
        self.assertIn(("5", "recursive"), [(row["Calls"], row["Total"]) for row in self.table("Bottom-up")])
        self.assertRegex(self.browser.texts('[aria-label="Callers"]')[0], "step_down.*5×recursive")
        self.browser.click('[aria-label="Callers"] button', "library.c")
        self.assertRegex(self.browser.texts(SELECTED)[0], "^5recursive")

    def test_time_outside_a_function_s_total_is_explained(self):
        self.open(sorting_job.record(self.tmp))
        self.browser.press("3", "/", *"halve", "Enter")
        self.browser.click(".row", "uncounted")
        self.assertEqual(self.details_title(), "halve")
        self.assertRegex(self.browser.texts("#details")[0], "not counted.*led to 2 calls")

    def test_totals_agree_where_rare_paths_were_not_kept(self):
        self.compile("libpaths.so", "void f17(void) {}\n" + "".join(
            f"void f{i}(void) {{ f{i + 1}(); f{i + 1}(); }}\n" for i in reversed(range(17))), "-O0", "-shared", "-fPIC")
        self.compile("paths", "void f0(void); int main(void) { f0(); }", "-L.", "-lpaths", f"-Wl,-rpath,{self.tmp}")
        saved = self.launch("paths", "--cpu-samples", "off")
        tree = self.rows(saved, "--tree", "--top", "all")
        self.assertIn("no path", {row["note"] for row in tree})
        pieces = [row["note"] == "no path" for row in tree if row["depth"] == "0"]
        self.assertEqual(pieces, sorted(pieces))
        self.assertNotIn("uncounted", {row["note"] for row in tree if row["library"] == "libpaths.so"})
        [total] = {row["total_ns"] for row in self.rows(saved) + tree if row["symbol"] == "f0"}
        self.open(saved)
        self.browser.press("3", "/", *"f0 libpaths")
        self.assertEqual([row["Total"] for row in self.table("Top-down") if row["Function"] == "f0"], [total])
        self.browser.press("Escape")
        self.browser.click(".button", "Fold all")
        self.assertIn("no path", self.browser.texts(".tag"))
        self.assertEqual(self.column("Top-down")[0], "main")
