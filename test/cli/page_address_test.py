"""What the page keeps between views, steps and reloads, and where its keys work."""

from page_harness import RUN, SELECTED, PageTest


class Address(PageTest):
    def search_text(self):
        return self.browser.each("input[type=search]", "e.value")[0]

    def test_address_keeps_the_view(self):
        self.open(self.recording(*RUN))
        self.browser.click(".ranking button", "read")
        self.browser.open(self.path, self.browser.evaluate("location.hash"))
        self.assertEqual(self.details_title(), "read")
        self.assertIn("read", self.browser.texts(SELECTED)[0])
        self.browser.open(self.path, "#view=99&scope=-3&frame=x&zoom=1e9")
        self.assertEqual(self.browser.texts('[role=tab][aria-selected="true"]'), ["Summary"])

    def test_search_sort_and_row_survive_a_reload(self):
        self.open(self.recording(*RUN))
        for key, label in ("2", "Functions"), ("3", "Top-down"), ("4", "Bottom-up"):
            self.browser.press(key)
            self.browser.click("[role=columnheader] button", "Calls")
            self.browser.press("/", *"libc", "Enter", "End", "ArrowRight", "End")
            before = self.table(label), self.browser.texts(SELECTED), self.details_title()
            self.reload()
            self.assertEqual((self.table(label), self.browser.texts(SELECTED), self.details_title()), before)
            self.assertEqual(self.search_text(), "libc")

    def test_the_flame_graph_survives_a_reload(self):
        self.open(self.recording(*RUN), view="Flame graph")
        self.browser.choose("Width", "calls")
        self.browser.press("ArrowDown", "Enter", "ArrowDown", "/", *"r&=#")
        before = self.browser.texts(".readout, .status"), self.browser.each("canvas", "e.toDataURL()")
        self.assertIn("calls", before[0][0])
        self.reload()
        self.assertEqual((self.browser.texts(".readout, .status"), self.browser.each("canvas", "e.toDataURL()")),
                         before)
        self.assertEqual(self.search_text(), "r&=#")

    def test_back_returns_to_the_search(self):
        self.open(self.recording(*RUN))
        self.browser.press("2", "/", *"write", "Enter", "3")
        self.assertEqual(self.search_text(), "")
        self.browser.going_back(lambda: self.browser.press("Backspace"))
        self.assertEqual(self.column("Functions"), ["write"])

    def test_the_function_and_the_process_go_from_view_to_view(self):
        self.open(self.recording(*RUN), view="Functions")
        self.browser.choose("Process", "job")
        self.browser.click(".row", "read")
        for key in "342":
            self.browser.press(key)
            self.assertRegex(self.browser.texts(SELECTED)[0], r"^read.*20180 µs")
        self.browser.press("5")
        self.assertRegex(self.browser.texts(".readout")[0], r"^read\s180 µs")

    def test_summary_leaves_no_filter_behind(self):
        self.open(self.recording(*RUN))
        self.browser.click(".ranking button", "libparse.so")
        self.browser.press("1")
        self.browser.click(".ranking button", "malloc")
        self.assertEqual(len(self.column("Functions")), 4)
        self.assertIn("malloc", self.browser.texts(SELECTED)[0])

    def test_keys_work_from_the_process_list(self):
        self.open(self.recording(*RUN), view="Functions")
        focus_list = lambda: self.browser.each('select[aria-label="Process"]', "e.focus()")
        focus_list()
        self.browser.press("3")
        self.assertEqual(self.view_title(), "Top-down")
        focus_list()
        self.browser.press("/", *"write")
        self.assertEqual(self.search_text(), "write")
        focus_list()
        self.browser.choose("Process", "job")
        self.browser.press("End")
        self.assertEqual(self.details_title(), "write")

    def test_keys_work_from_the_search_and_after_a_click_on_a_tab(self):
        self.open(self.recording(*RUN), view="Functions")
        self.browser.press("ArrowDown")
        self.assertEqual(self.details_title(), "malloc")
        self.browser.press("/", *"r", "ArrowDown", "ArrowDown")
        self.assertEqual(self.details_title(), "read")
        self.browser.press("/", "Escape", "Escape", "4")
        self.assertEqual(self.view_title(), "Bottom-up")
