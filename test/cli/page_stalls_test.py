"""The page's bytes, errors, waits and time line, on a real program."""

from page_harness import SELECTED, PageTest

STALLS = """\
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

__attribute__((noipa)) static void *contend(void *unused)
{
    pthread_setname_np(pthread_self(), "<b>worker");
    pthread_mutex_lock(&lock);
    return unused;
}

__attribute__((noipa)) static void few_large(void)
{
    for (int i = 0; i < 3; i++)
        free(malloc(1000000));
}

__attribute__((noipa)) static void many_small(void)
{
    for (int i = 0; i < 500; i++)
        free(malloc(10)), open("/nonexistent", O_RDONLY);
}

static void *park(void *unused)
{
    pause();
}

int main(void)
{
    pthread_t thread;
    for (int i = 0; i < 3; i++)
        pthread_create(&thread, 0, park, 0);
    few_large();
    many_small();
    usleep(700000); /* so that sleeping outlasts the wait for the lock, even if the worker wakes late */
    pthread_mutex_lock(&lock);
    pthread_create(&thread, 0, contend, 0);
    usleep(1300000);
    pthread_mutex_unlock(&lock);
    pthread_join(thread, 0);
    return 0;
}
"""
WRAPPED = """\
#include <poll.h>
__attribute__((noipa)) static int nap(void) { return poll(0, 0, 5) + 1; }
__attribute__((noipa)) static int first(void) { return nap() + 1; }
__attribute__((noipa)) static int second(void) { return nap() + 2; }
int main(void) { return first() + second() != 5; }
"""
CSV_COLUMNS = {"Function": "symbol", "Calls": "calls", "Self": "self_ns", "Total": "total_ns", "CPU": "cpu_ns",
               "Wait": "wait_ns", "Bytes": "bytes", "Errors": "errors", "Faults": "faults"}


class Stalls(PageTest):
    def setUp(self):
        super().setUp()
        self.compile("stalls", STALLS, "-pthread", "-fno-builtin")
        self.saved = self.launch("stalls")
        self.open(self.saved)

    def test_the_table_has_the_figures_of_csv(self):
        self.browser.press("2")
        shown = [tuple(row[title] for title in CSV_COLUMNS) for row in self.table("Functions")]
        self.assertCountEqual(shown, [tuple(row[key] for key in CSV_COLUMNS.values())
                                      for row in self.rows(self.saved)])
        self.browser.click("[role=columnheader] button", "Errors")
        self.assertEqual(self.column("Functions", "Errors")[0], "500")

    def test_a_run_that_waits_leads_with_its_waits(self):
        self.assertEqual(self.browser.texts(".cards h2")[0], "Waits")
        self.assertRegex(self.browser.texts(".ranking button")[0], "sleep")
        for key, label in ("2", "Functions"), ("4", "Bottom-up"):
            self.browser.press(key)
            self.assertRegex(self.column(label)[0], "sleep")
        self.browser.press("5", "/", *"pause")
        self.assert_matches_are_slight()

    def test_the_flame_graph_by_bytes(self):
        self.browser.press("5")
        self.browser.choose("Width", "bytes allocated")
        self.browser.press("/", *"few_large")
        self.assertRegex(self.browser.texts(".status")[0], "Matches: 3.0 MB")

    def test_the_time_line_has_the_slowest_calls_by_thread(self):
        self.browser.press("7")
        shown = [(row["Function"], row["Duration"], row["Start"]) for row in self.table("Slow calls")]
        for row in self.rows(self.saved, "--slowest", "--top", 3):
            self.assertIn((row["symbol"], row["duration_ns"], row["start_ns"]), shown)
        [canvas] = self.browser.each("canvas", "e.getBoundingClientRect().toJSON()")
        self.browser.click_at(canvas["x"] + 0.8 * canvas["width"], canvas["y"] + 10)
        self.assertRegex(self.browser.texts(SELECTED)[0], r"^pthread_mutex_lock.*waited<b>worker \d+contend")
        self.browser.press("Enter")
        before = self.browser.texts(f".timeline .axis, {SELECTED}")
        self.reload()
        self.assertEqual(self.browser.texts(f".timeline .axis, {SELECTED}"), before)
        self.browser.choose("Thread", "<b>worker")
        self.assertEqual({thread.split()[0] for thread in self.column("Slow calls", "Thread")}, {"<b>worker"})


class Wrappers(PageTest):
    def test_slow_calls_from_one_site_keep_their_own_callers(self):
        self.compile("wrapped", WRAPPED)
        self.open(self.launch("wrapped"), "--include", "poll", view="Time line")
        self.assertCountEqual(self.column("Slow calls", "Callers"),
                              [f"nap (wrapped.c:2) < {name} (wrapped.c:{line}) < main (wrapped.c:5)"
                               for name, line in (("first", 3), ("second", 4))])
