"""--interval and --watch, on a running program."""

import json
import re
import shutil
import subprocess
import unittest

from harness import LAUNCHER, REPORT, call
from launcher_harness import LauncherTest


class LiveTest(LauncherTest):
    def setUp(self):
        super().setUp()
        self.server = self.start(LAUNCHER, "-q", self.subject, "serve")
        self.assertEqual(self.server.stdout.readline(), "ready\n")

    def stop_server(self):
        self.server.stdin.close()
        self.assertEqual(self.server.wait(), 0)


class IntervalTest(LiveTest):
    def busy_interval(self):
        """A loaded machine may let a short interval pass with no work done."""
        def attempt():
            rows = {row["symbol"]: row for row in self.rows("--interval", "0.2")}
            return rows if int(rows.get("nanosleep", {}).get("calls", 0)) > 5 else None
        return self.eventually(attempt)

    def test_start_up_is_left_out_of_every_figure(self):
        whole = {row["symbol"]: row for row in self.rows()}
        self.assertEqual(whole["getppid"]["calls"], "1000")
        self.assertLess(int(whole["nanosleep"]["min_ns"]), 1000000)

        rows = self.busy_interval()
        self.assertEqual({name for name, row in rows.items() if row["calls"] != "0"},
                         {"nanosleep", "clock_nanosleep", "poll", "rand"})
        for column in "min_ns", "p50_ns", "mean_ns", "max_ns":
            self.assertGreater(int(rows["nanosleep"][column]), 1000000, column)

    def test_other_formats(self):
        self.report("--interval", "0.05s", "--save", self.tmp / "p")
        self.assertEqual(self.calls("getppid", self.tmp / "p"), [])
        for options in (["--json"], ["--folded-calls"], ["--callgrind"], ["--markdown", "--top=all"],
                        ["--tree", "--top=all"]):
            self.assertIn("getppid", self.report(*options).stdout)
            self.assertNotIn("getppid", self.report("--interval", "0.05", *options).stdout, options)
        json.loads(self.report("--interval", "0.05", "--json").stdout)

    def test_refusals(self):
        for value in "0", "-1", "soon", "1e9":
            self.refused("--interval", "--interval", value)
        self.refused("needs a terminal", "--watch")
        self.refused("use --interval", "--watch", "--csv")
        self.refused("has ended", "--interval", "0.01", self.recording(call("malloc")))
        self.stop_server()
        self.refused("has ended", "--interval", "0.01")


@unittest.skipUnless(shutil.which("tmux"), "needs tmux")
class WatchTest(LiveTest):
    def tmux(self, *arguments):
        return subprocess.run(["tmux", "-S", self.tmp / "tmux", "-f", "/dev/null", *arguments],
                              env=self.env, check=True, stdout=subprocess.PIPE,
                              encoding="utf-8", errors="replace").stdout

    def watch(self, options=""):
        del self.env["COLUMNS"]  # ncurses would believe it over the terminal
        self.tmux("new-session", "-d", "-x", "120", "-y", "20", "sh", "-c",
                  f"{REPORT} --watch --interval 0.1 {options}; echo status $?; read line")
        self.addCleanup(self.tmux, "kill-server")

    def expect(self, pattern, *keys):
        if keys:
            self.tmux("send-keys", *keys)
        return self.eventually(lambda: re.search(pattern, self.tmux("capture-pane", "-p"), re.M),
                               lambda: self.tmux("capture-pane", "-p")).string

    def test_rates_sorting_and_filtering(self):
        self.watch("--include nanosleep,poll,rand,getppid")
        screen = self.expect(r"in the last.*\n.* of 3, sorted by Share\n.*\n.*\n.* ms +nanosleep")
        self.assertIn("subject: 1 process running", screen)
        self.expect(r"\*Calls/s.*\n.* rand ", ">")
        self.expect(r'of 1 matching "NANO"', "/", "NANOx", "BSpace", "Enter")
        self.expect(r"of 3, sorted", "Escape")
        self.expect(r"(?s)over the whole run.* 1,000 .*getppid", "a")
        self.expect(r"of 1, sorted.*\n.*\n.*Library\n.*libc", "a", "b")
        self.expect(r"Caller.*\n.* rand .* (serve|main)", "b")
        self.expect("PAUSED", "Space")
        self.expect("^status 0", "q")
        self.stop_server()

    def test_calls_in_progress_are_below_the_table(self):
        self.watch()
        self.expect(r"(?s)sorted by Waited.*^In progress .* subject +clock_nanosleep +nanosleep < (serve|main)")

    def test_resizing_and_scrolling(self):
        self.watch("--sort calls")
        self.expect(r"(?s)whole run of.*getppid", "a")
        self.tmux("resize-window", "-x", "50", "-y", "7")
        screen = self.expect(r"(?s)^Rows 1-2 of .*Function.* rand\n.*^q quit")
        self.assertNotIn("p99", screen)
        self.expect("^Rows 2-3 of", "Down")
        self.expect(r"^Rows \d+-(\d+) of \1,", "End")
        self.tmux("resize-window", "-x", "3", "-y", "2")
        self.tmux("resize-window", "-x", "160", "-y", "30")
        self.expect(r"(?s)^Rows 1-.*p99")

    def test_the_whole_run_stays_once_it_ends(self):
        self.watch()
        self.expect("in the last")
        self.stop_server()
        self.expect(r"(?s)subject: ended.*whole run.*getppid")

    def test_names_cannot_steer_the_terminal(self):
        self.watch(str(self.recording(call("a\x1b[2Jb"))))
        self.expect(re.escape(r"a\x1b[2Jb"))
