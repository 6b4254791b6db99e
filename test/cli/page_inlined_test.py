"""The page's Code view on optimised programs: inlined code, IFUNCs and calls through pointers."""

import pathlib
import platform
import subprocess
import unittest

from harness import MODULE
from page_harness import INSTRUCTION, SOURCE_LINE, PageTest

SAMPLE = (pathlib.Path(__file__).resolve().parents[2] / "samples/regression/totals.c").read_text()
LEVELS = 30
NESTED = "#include <unistd.h>\n#define level0 getppid\n" + "".join(
    f"static inline __attribute__((always_inline)) int level{i + 1}(void) {{ return level{i}() + 1; }}\n"
    for i in range(LEVELS)) + f"int main(void) {{ return level{LEVELS}() < 0; }}\n"
POINTERS = """\
#include <string.h>
int first(void), second(void);
static int one(void) { return first(); }
static int other(void) { return second(); }
int (*volatile pointers[])(void) = { one, other, other };
int main(int argc, char **argv)
{
    int sum = 0;
    for (int i = 0; i < 300; i++)
        sum += pointers[i % 3]() + memcmp(argv[0], argv[0] + 1, argc);
    return sum == 12345;
}
"""
DIRECT_POINTERS = """\
#include <unistd.h>
pid_t (*volatile calls[2])(void);
volatile int count = 5;
int main(void)
{
    calls[0] = getpid, calls[1] = getppid;
    for (int i = 0; i < count; i++)
        calls[i % 2]();
}
"""
TARGETS = """\
#include <unistd.h>
__attribute__((noipa)) static int helper(void) { return getppid() + 1; }
int NAME(void) { return helper() + 1; }
"""


class OptimisedCode(PageTest):
    def open_program(self, name, text, *flags):
        self.compile(name, text, "-fno-builtin", *flags)
        subprocess.run([self.tmp / name], check=True, stdout=subprocess.DEVNULL,
                       env={"LD_AUDIT": MODULE, "AUDITPROF_OUTPUT": self.tmp / "run"})
        self.open(self.tmp / "run", view="Functions")

    def open_pointers(self):
        for name in "first", "second":
            self.compile(f"lib{name}.so", TARGETS.replace("NAME", name), "-shared", "-fPIC")
        self.open_program("pointers", POINTERS, "-L.", "-lfirst", "-lsecond", f"-Wl,-rpath,{self.tmp}")

    def heading(self):
        return self.browser.texts(".panes h2")[0].split("\u2003")[0]

    def test_links_land_inside_an_inlined_function(self):
        self.open_program("totals", SAMPLE, "-DREGRESSED")
        self.browser.press("/", *"malloc", "Enter")
        self.browser.click("#details button", "totals.c:13")
        self.assertRegex(self.browser.texts(SOURCE_LINE)[0], r"13 +char \*copy = malloc")
        self.reload()
        self.assertRegex(self.browser.texts(SOURCE_LINE)[0], r"13 +char \*copy = malloc")
        self.browser.press("2")
        self.assertEqual(self.details_title(), "price_of")
        self.browser.click("#details .button", "Code")
        self.assertRegex(self.browser.texts(".panes h2")[1], r"totals.c:1[2-7]")
        self.assertRegex(self.browser.texts('.levels [aria-current="true"]')[0], "inlined price_of")

    def test_the_search_counts_what_it_marks(self):
        self.open_program("totals", SAMPLE, "-DREGRESSED")
        self.browser.press("6")
        self.browser.choose("Function", "main")
        self.browser.press("/", *"copy", "Enter")
        self.assertRegex(self.browser.texts(".status")[0], r"Matches: [1-9]\d* instructions, 4 lines")
        self.assertEqual(len(self.browser.texts('[aria-label="Source"] .match')), 4)
        seen = set()
        for _ in range(30):
            self.browser.press("n")
            seen |= set(self.browser.texts(SOURCE_LINE))
        self.assertEqual(["copy" in line for line in seen], [True] * 4)

    @unittest.skipUnless(platform.machine() == "x86_64", "the syntaxes differ only on x86")
    def test_the_count_of_matches_follows_the_syntax(self):
        self.open_program("totals", SAMPLE)
        self.browser.press("6")
        self.browser.choose("Function", "main")
        self.browser.press("/", *"%rsp")
        self.assertIn("Matches: 0 instructions", self.browser.texts(".status")[0])
        self.browser.choose("Syntax", "AT&T")
        self.assertRegex(self.browser.texts(".status")[0], "Matches: [1-9]")

    def test_every_inline_level_can_be_reached(self):
        self.open_program("nested", NESTED)
        self.browser.resize(1024, 640)
        self.browser.press("/", *"getppid", "Enter")
        self.browser.click("#details button", "nested.c:3")
        self.assertEqual(len(self.browser.texts(".levels button")), LEVELS + 1)
        self.browser.click(".levels button", "nested.c:4\u2003")
        self.assertIn("return level1()", self.browser.texts(SOURCE_LINE)[0])

    def test_enter_opens_the_ifunc_variant_that_ran(self):
        self.open_pointers()
        self.browser.press("/", *"memcmp", "Enter", "Enter")
        self.assertEqual((self.view_title(), self.browser.texts(".code .banner")), ("Code", []))
        self.assertRegex(self.browser.texts(".panes h2")[0], "libc.so.6")
        self.assertNotIn(self.heading(), ("memcmp", "memcmp_ifunc"))

    def test_an_indirect_call_names_each_target_and_a_double_click_is_one_step(self):
        self.open_pointers()
        self.browser.press("6")
        self.browser.choose("Function", "main")
        self.assertLessEqual({"<other 200×>", "<one 100×>"}, set(self.browser.texts(".row .link")))
        steps = self.browser.evaluate("history.length")
        self.browser.click(".link", "<one", clicks=2)
        self.assertEqual((self.heading(), self.browser.evaluate("history.length")), ("one", steps + 1))
        self.browser.going_back(lambda: self.browser.press("Backspace"))
        self.assertEqual(self.heading(), "main")

    def test_an_indirect_call_names_the_library_functions_that_it_called(self):
        self.open_program("calls", DIRECT_POINTERS, "-no-pie", "-fno-pie")
        self.browser.press("/", *"getppid", "Enter")
        self.browser.click("#details button", "calls.c")
        self.assertRegex(self.browser.texts(INSTRUCTION)[0], "^5(?=.*<getpid 3×>)(?=.*<getppid 2×>)")

    def test_the_list_of_functions_is_ordered_and_has_no_name_twice(self):
        self.open_pointers()
        self.browser.press("6")
        [names] = self.browser.each("select.listings", "[...e.options].map((option) => option.text)")
        own = ["first", "helper in libfirst.so", "helper in libsecond.so", "main", "second"]
        self.assertEqual([name for name in names if name in own], own)
        self.assertEqual(len(names), len(set(names)))

    def test_the_chosen_function_opens_in_code(self):
        self.open_pointers()
        self.browser.press("/", *"second libsecond", "Enter", "6")
        self.assertEqual(self.heading(), "second")
        self.browser.choose("Function", "first")
        self.browser.press("2")
        self.assertEqual(self.details_title(), "first")
