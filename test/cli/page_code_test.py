"""The HTML report of a real program: its code view, and the modes that time less."""

import platform
import unittest

import sorting_job
from page_harness import INSTRUCTION, SELECTED, SOURCE_LINE, PageTest


class RealProgram(PageTest):
    def open_code(self, *options):
        result = self.open(sorting_job.record(self.tmp), *options, view="Code")
        self.browser.choose("Function", "count_up")
        return result

    def test_a_call_has_its_figures_and_its_source(self):
        result = self.open_code()
        self.assertRegex(self.browser.texts(INSTRUCTION)[0], r"^1,400.*<twice>$")
        self.assertIn("twice(i); /* </script><img src=x> */", self.browser.texts(SOURCE_LINE)[0])
        self.assertIn("embeds source", result.stderr)
        self.assertIn("embeds source", self.browser.texts("footer")[0])
        self.browser.choose("Process", "pid")
        self.assertRegex(self.browser.texts(INSTRUCTION)[0], r"^700")

    def test_entering_a_call_and_going_back(self):
        self.open_code()
        left = self.browser.texts(INSTRUCTION)
        for enter, leave in ((lambda: self.browser.click(f"{INSTRUCTION} .link"),
                              lambda: self.browser.click(".button", "Back")),
                             (lambda: self.browser.press("6", "Enter"),
                              lambda: self.browser.press("Backspace"))):
            enter()
            self.assertEqual(self.browser.texts(".panes h2"), ["twice\u2003libjob.so", "library.c:2"])
            self.browser.going_back(leave)
            self.assertEqual(self.browser.texts(INSTRUCTION), left)

    def test_from_a_function_to_the_line_that_calls_it(self):
        self.open(sorting_job.record(self.tmp), view="Functions")
        self.browser.press("/", *"strcmp", "Enter")
        self.browser.click("#details button", f"job.c:{sorting_job.line_of('strcmp(a')}")
        self.assertIn("return strcmp(a, b);", self.browser.texts(SOURCE_LINE)[0])

    def test_inlined_code_counts_at_each_of_its_lines(self):
        self.open_code()
        self.browser.choose("Function", "main")
        self.browser.click('[aria-label="Source"] .row', "recurse();")
        self.assertRegex(self.browser.texts(SOURCE_LINE)[0], r"^\d.*s\d+ +recurse")
        self.browser.click(".levels button", f"job.c:{sorting_job.line_of('descend(5)')}")
        self.assertRegex(self.browser.texts(SOURCE_LINE)[0], r"^\d.*s\d+ +descend")

    def test_a_double_click_opens_the_code(self):
        self.open(sorting_job.record(self.tmp), view="Functions")
        self.browser.press("/", *"descend")
        self.browser.click(".rows .row", clicks=2)
        self.assertEqual(self.browser.texts(".panes h2")[0], "descend\u2003libjob.so")

    def test_search_and_source_select_instructions(self):
        self.open_code()
        self.browser.choose("Function", "main")
        self.browser.press("6", "/", *"fork", "Enter")
        self.assertIn("fork()", self.browser.texts(SOURCE_LINE)[0])
        self.browser.click('[aria-label="Source"] .row', "qsort(")
        self.assertIn("<qsort>", self.browser.texts(INSTRUCTION)[0])

    @unittest.skipUnless(platform.machine() == "x86_64", "the syntaxes differ only on x86")
    def test_syntax_and_opcodes(self):
        self.open_code()
        self.assertIn("push rbp", [" ".join(text.split())
                                   for text in self.column("Disassembly", "Instruction")])
        self.browser.choose("Syntax", "AT&T")
        self.assertNotIn("Opcodes", self.table("Disassembly")[0])
        self.browser.click("input[type=checkbox]")
        [push] = [row for row in self.table("Disassembly") if row["Opcodes"] == "55"]
        self.assertRegex(push["Instruction"], r"^pushq? +%rbp$")

    def test_leaving_source_and_code_out(self):
        result = self.open_code("--no-source")
        self.assertIn("<twice>", self.browser.texts(INSTRUCTION)[0])
        self.assertNotIn("embeds source", result.stderr + self.browser.texts("footer")[0])
        self.assertNotIn("twice(i)", self.path.read_text())
        self.open(self.tmp / "time", "--no-code", view="Code")
        self.assertEqual(self.table("Disassembly"), [])
        self.assertNotIn('"instructions":', self.path.read_text())
        self.refused("--no-source needs --html", self.tmp / "time", "--no-source")

    def test_a_saved_profile_with_no_binaries_keeps_its_callers(self):
        self.report(sorting_job.record(self.tmp), "--save", self.tmp / "saved")
        for name in ("job", "libjob.so"):
            (self.tmp / name).unlink()
        self.open(self.tmp / "saved", view="Functions")
        self.browser.press("/", *"twice", "Enter")
        self.assertIn(f"count_upjob.c:{sorting_job.line_of('twice(i)')}",
                      self.browser.texts("#details .site"))

    def test_count_mode_shows_no_times(self):
        self.open(sorting_job.record(self.tmp, "count"))
        self.browser.press("2", "ArrowDown")
        first = self.table("Functions")[0]
        self.assertEqual(list(first), ["Function", "Library", "Share", "Calls", "Bytes", "Errors"])
        self.assertEqual((first["Function"], first["Calls"]), ("twice", "1405"))
        for view in "2345":
            self.browser.press(view, "ArrowDown")
            self.assertNotRegex(self.browser.evaluate("document.body.innerText"), r"\d (ns|µs)|NaN")

    def test_sample_mode_marks_estimates(self):
        self.open(sorting_job.record(self.tmp, "sample"), view="Functions")
        self.browser.press("/", *"twice", "Enter")
        self.assertRegex(self.browser.texts(SELECTED)[0], r"1,405~\d")
        self.assertIn("estimated", self.browser.texts("#details")[0])
