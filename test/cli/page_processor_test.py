"""The page's answer to "why is it slow?": processor time, sampled code and waits."""

import re

from harness import needs_samples
from page_harness import INSTRUCTION, SOURCE_LINE, PageTest

BUSY = """\
#include <pthread.h>
#include <time.h>
#include <unistd.h>

static volatile unsigned long state;

static inline __attribute__((always_inline)) void stir(void)
{
    for (int i = 0; i < 100000; i++) state = state * 31 + i;
}

__attribute__((noipa)) static void grind(void)
{
    while (clock() < CLOCKS_PER_SEC / 5)
        stir();
}

static void *park(void *unused)
{
    pause();
}

int main(void)
{
    pthread_t threads[3];
    for (int i = 0; i < 3; i++) {
        pthread_create(&threads[i], 0, park, 0);
        pthread_setname_np(threads[i], "parked");
    }
    grind();
    return 0;
}
"""


class Processor(PageTest):
    def open_busy(self, *options):
        self.compile("busy", BUSY, "-pthread")
        self.saved = self.launch("busy", *options)
        self.open(self.saved)
        self.cpu = self.rows(self.saved, "--cpu")

    @needs_samples
    def test_summary_is_the_text_report(self):
        self.open_busy()
        text = self.report(self.saved).stdout.replace(" us", " µs")
        for figure in self.browser.texts(".tiles strong"):
            self.assertIn(figure, text)
        self.assertRegex(self.browser.texts(".ranking button")[0], r"^stir\sbusy.c:9")
        self.browser.click(".ranking button")
        shown = [(row["Function"], row["CPU"], row["Calls"]) for row in self.table("Processor")]
        self.assertEqual(sorted(shown), sorted((row["symbol"], row["cpu_ns"], row["calls"]) for row in self.cpu))
        self.assertEqual(self.details_title(), "stir")

    @needs_samples
    def test_sampled_code_is_under_its_real_callers(self):
        self.open_busy()
        self.browser.press("3", "/", *"stir", "Enter")
        rows = self.table("Top-down")
        self.assertEqual([row["Function"] for row in rows][-3:], ["main", "grind", "stir"])
        [stir] = [row for row in self.rows(self.saved, "--tree", "--top", "all") if row["symbol"] == "stir"]
        self.assertEqual((rows[-1]["Calls"], rows[-1]["Total"]), ("", stir["total_ns"]))
        self.browser.press("5", "/", *"stir", "Enter")
        share = re.search(r"([\d.]+)% of the run", self.browser.texts(".readout")[0])[1]
        self.assertAlmostEqual(float(share), float(self.cpu[0]["cpu_percent"]), delta=0.1)
        self.browser.press("ArrowUp")
        self.assertEqual(self.details_title(), "grind")

    @needs_samples
    def test_code_has_a_share_for_each_instruction(self):
        self.open_busy()
        self.browser.click(".ranking button", "stir")
        self.browser.press("Enter")
        self.assertRegex(self.browser.texts(INSTRUCTION)[0], r"^[\d.]+%")
        self.assertRegex(self.browser.texts(SOURCE_LINE)[0], r"^(9\d|100)\.\d%9 +for")
        shown = {f"0x{row['Address']}": row["Share"] for row in self.table("Disassembly") if row["Share"]}
        self.assertEqual(shown, {row["address"]: row["cpu_ns"]
                                 for row in self.rows(self.saved, "--annotate", "grind") if row["cpu_ns"]})

    def test_parked_threads_never_lead(self):
        for options in ([], ["--cpu-samples", "off"]):
            self.open_busy(*options)
            self.assertEqual(self.browser.each(".ranking .clip > :first-child", "e.title")[0], self.cpu[0]["symbol"])
            self.assertRegex(self.browser.texts(".card p")[-1], "^Idle.*pause")
            for key, label in ("2", "Functions"), ("4", "Bottom-up"):
                self.browser.press(key)
                self.assertNotEqual(self.column(label)[0], "pause")
            self.browser.press("5", "/", *"pause")
            self.assert_matches_are_slight()
