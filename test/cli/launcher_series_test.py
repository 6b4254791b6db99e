"""Repeats, warm-ups and comparisons."""

import json
import os
import pty
import shlex
import signal
import subprocess

from harness import LAUNCHER
from launcher_harness import LauncherTest


class SeriesTest(LauncherTest):
    def test_repeats_are_kept_and_warmups_are_not(self):
        script = f"echo >>log; exec {self.subject} rand $(wc -l <log)"
        result = self.launch("--warmup", 2, "--repeat", 3, "-qo", "p", "sh", "-c", script)
        self.assertEqual(result.stderr, "")
        rows = self.rows(self.tmp / "p", "--by", "run,symbol", "--include", "rand")
        self.assertEqual({row["run"]: row["calls"] for row in rows}, {"1": "3", "2": "4", "3": "5"})

    def test_every_run_gets_the_same_input(self):
        text = "".join(f"{i}\n" for i in range(50000))
        self.assertEqual(self.launch("--repeat", 3, "cat", input=text).stdout, 3 * text)
        (self.tmp / "input").write_text("skipped\n" + text)
        with open(self.tmp / "input", "rb", buffering=0) as file:
            file.seek(8)
            self.assertEqual(self.launch("--repeat", 3, "cat", stdin=file).stdout, 3 * text)

    def test_input_may_be_endless_or_silent(self):
        source = self.start("yes")
        self.assertEqual(self.launch("--repeat", 3, "head", "-1", stdin=source.stdout).stdout,
                         "y\n" * 3)
        self.launch("--repeat", 3, "true", stdin=self.start("cat").stdout)

    def test_a_failure_stops_the_series_and_never_passes(self):
        self.launch("-o", "good", "--repeat", 3, "sh", "-c", "true")
        result = self.launch("-o", "bad", "--repeat", 3, "sh", "-c",
                             "echo ran; test -e flag && exit 7; : >flag", status=7)
        self.assertEqual(result.stdout, "ran\nran\n")
        self.assertIn("stopped at run 2 of the command (exit status 7)", result.stderr)
        self.refused("failed", self.tmp / "bad", "--baseline", self.tmp / "good")
        self.launch("--baseline", "good", "sh", "-c", "exit 7", status=7)

    def test_an_interrupt_stops_the_series_even_if_the_command_succeeds(self):
        child = self.start(LAUNCHER, "-qo", "p", "--repeat", 5, self.subject, "signals",
                           stderr=subprocess.DEVNULL)
        child.stdout.readline()
        child.terminate()
        self.assertEqual(child.stdout.readline(), f"{signal.SIGTERM:d} 0\n")
        child.send_signal(signal.SIGRTMAX)
        self.assertEqual(child.wait(), -signal.SIGTERM)
        self.refused("failed", self.tmp / "p", "--baseline", self.tmp / "p")

    def test_progress_shows_only_on_a_terminal(self):
        arguments = ("--warmup", 1, "--repeat", 2, "--report", "out", "true")
        self.assertNotIn("run 1", self.launch(*arguments).stderr)
        master, terminal = pty.openpty()
        self.enter(open(master))
        with open(terminal, "w"):
            # Opening it makes it the new session's controlling terminal.
            self.launch(*arguments, stderr=terminal, start_new_session=True,
                        preexec_fn=lambda: os.close(os.open(os.ttyname(terminal), os.O_RDWR)))
            shown = b""
            while b"run 2 of 2" not in shown:
                shown += os.read(master, 4096)
        self.assertRegex(shown, rb"(?s)warm-up 1 of 1.*run 1 of 2, about .* left")


class ComparisonTest(LauncherTest):
    def compare(self, old, *new, options=(), status=0):
        return self.launch("--mode", "count", *options, "--baseline-command", old, *new,
                           status=status)

    def test_runs_come_in_pairs_of_either_order(self):
        result = self.compare(f"{self.subject} say 'the old'", self.subject, "say", "new",
                              options=("--repeat", 40))
        lines = result.stdout.splitlines()
        self.assertEqual(len(lines), 80)
        self.assertEqual(set(zip(lines[::2], lines[1::2])),
                         {("the old", "new"), ("new", "the old")})

    def test_a_regression_is_status_1(self):
        old = f"{self.subject} rand 100"
        result = self.compare(old, self.subject, "rand", 200, options=("-o", "p"), status=1)
        self.assertIn("rand", result.stderr)
        self.assertEqual(self.calls("rand", self.tmp / "p", "--by", "run,symbol"), [200] * 10)
        quiet = self.compare(old, self.subject, "rand", 200, options=("-q",), status=1)
        self.assertEqual(quiet.stderr, "")

    def test_added_pairs_run_without_the_module(self):
        command = ("sh", "-c", 'echo "${LD_AUDIT-native}"')
        result = self.launch("--max-time-increase", 1e6, "--max-calls-increase", "off", "--json", "--report",
                             "verdict", "--baseline-command", shlex.join(command), *command)
        verdict = json.loads((self.tmp / "verdict").read_text())
        self.assertEqual([line == "native" for line in result.stdout.splitlines()], [False] * 12 + [True] * 16)
        self.assertEqual((verdict["runs"], verdict["native_runs"]), (14, 8))
        self.assertIn("8 pairs of native runs", verdict["checks"]["time"]["summary"])

    def test_pairs_stop_when_the_time_is_up(self):
        result = self.compare("echo old", "echo", "new", options=("--max-seconds", "0.000001"))
        self.assertEqual(sorted(result.stdout.split()), ["new", "old"])
        self.compare("true", "true", options=("--max-seconds", 5, "--repeat", 3), status=2)
        self.compare("true", "true", options=("--max-seconds", 0), status=2)
        self.launch("--max-seconds", 5, "true", status=2)

    def test_a_failure_of_either_command_is_status_2(self):
        result = self.compare(f"{self.subject} exit 1", self.subject, status=2)
        self.assertIn("of the baseline command (exit status 1)", result.stderr)
        self.compare(self.subject, self.subject, "exit", 1, status=2)
        self.compare(self.subject, self.subject, "raise", signal.SIGKILL.value, status=2)
        self.compare("no-such-command", self.subject, status=2)

    def test_assignments_apply_to_the_baseline_alone(self):
        self.env["SIDE"] = "new"
        result = self.compare("SIDE=old printenv SIDE", "printenv", "SIDE", options=("--repeat", 2))
        self.assertEqual(sorted(result.stdout.split()), ["new", "new", "old", "old"])

    def test_saved_baseline_and_budget(self):
        self.launch("-o", "old", self.subject, "rand", 100)
        self.launch("--baseline", "old", self.subject, "rand", 100)
        self.launch("--baseline", "old", self.subject, "rand", 200, status=1)
        (self.tmp / "budget.csv").write_text("symbol,max_calls\nrand,150\n")
        self.launch("--budget", "budget.csv", self.subject, "rand", 150)
        self.launch("--budget", "budget.csv", self.subject, "rand", 151, status=1)
