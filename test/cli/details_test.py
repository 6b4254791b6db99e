"""Bytes, errors, waits and single calls, from a real program to each view."""

import json
import os
import pathlib
import signal
import subprocess

from harness import MODULE, needs_samples
from launcher_harness import SOURCE, LauncherTest

FIXTURES = pathlib.Path(__file__).parent / "fixtures"


class KnownProgram(LauncherTest):
    def setUp(self):
        super().setUp()
        self.known = self.tmp / "known"
        subprocess.run([os.environ["CC"], "-g", "-O1", "-fno-builtin", "-D_GNU_SOURCE", "-pthread",
                        SOURCE.with_name("known.c"), "-o", self.known], check=True)

    def saved(self, *job, options=()):
        self.launch("-q", "-o", "saved", *options, self.known, *job)
        return self.tmp / "saved"

    def cells(self, columns, *arguments):
        return [tuple(row[column] for column in columns.split()) for row in self.rows(*arguments)]


class BytesAndErrors(KnownProgram):
    def test_bytes_are_exact_in_every_view(self):
        for mode in "sample", "time":
            own = (self.saved(options=("--mode", mode)), "--include", "malloc", "--from", "known")
            self.assertEqual(self.cells("bytes errors", *own), [("12400000", "0")])
            self.assertEqual(self.cells("caller bytes", *own, "--by", "caller", "--sort", "bytes"),
                             [("allocate_large", "10000000"), ("allocate_small", "2400000")])
            self.assertEqual(self.cells("symbol bytes", *own, "--callers", "malloc", "--sort", "bytes"),
                             [("malloc", "12400000"), ("allocate_large", "10000000"), ("main", "10000000"),
                              ("allocate_small", "2400000"), ("main", "2400000")])
            self.assertEqual(self.cells("from_bytes below_bytes calls", *own, "--sizes", "malloc"),
                             [("16", "32", "100000"), ("32", "524288", "0"), ("524288", "1048576", "10")])
            self.assertEqual(sorted(self.report(*own, "--folded-bytes").stdout.splitlines()),
                             ["allocate_large;malloc 10000000", "allocate_small;malloc 2400000"])

    def test_a_stream_is_written_once_and_free_has_no_size(self):
        saved = self.saved()
        self.assertEqual(self.cells("bytes", saved, "--by", "process", "--include", "*write*"), [("10000",)])
        self.assertEqual(self.cells("bytes errors", saved, "--include", "free"), [("", "")])

    def test_what_was_only_counted_has_no_processor_time(self):
        saved = self.saved(options=("--mode", "count", "--cpu-samples", "off"))
        self.assertNotIn(("malloc",), self.cells("symbol", saved, "--cpu"))

    def test_a_function_that_is_nowhere_gets_one_clear_error(self):
        self.assertNotIn("was not found", self.report(self.saved(), "--annotate", "nowhere", status=2).stderr)

    def test_errors_add_up_over_repeats(self):
        saved = self.saved(options=("--repeat", "2"))
        self.assertEqual(self.cells("symbol error calls", saved, "--errors", "--from", "known"),
                         [("access", "ENOENT", "1000"), ("access", "ENOTDIR", "14")])


class Stalls(KnownProgram):
    def test_the_contended_lock_leads_by_its_name(self):
        saved = self.saved("contend")
        self.known.unlink()
        self.assertEqual(self.cells("symbol lock", saved, "--waits", "--include", "*lock,poll")[:2],
                         [("pthread_mutex_lock", "busy_lock"), ("poll", "")])
        self.assertEqual(self.cells("lock caller calls", saved, "--waits", "--by", "lock,caller")[0],
                         ("busy_lock", "take_busy_lock", "1"))

    def test_the_slowest_calls_and_their_trace(self):
        saved = self.saved("contend")
        stall = ("pthread_mutex_lock", "taker", "take_busy_lock", "waited")
        self.assertIn(stall, self.cells("symbol thread caller state", saved, "--slowest", "--top", "2",
                                        "--include", "pthread_mutex_lock,poll"))
        row = self.rows(saved, "--slowest", "--include", "pthread_mutex_lock")[0]
        events = json.loads(self.report(saved, "--trace").stdout)["traceEvents"]
        self.assertIn(("pthread_mutex_lock", int(row["tid"]), int(row["start_ns"])),
                      [(e["name"], e["tid"], round(e["ts"] * 1000)) for e in events if e["ph"] == "X"])
        self.assertIn({"name": "taker"}, [e["args"] for e in events if e["name"] == "thread_name"])

    def hanging(self):
        child = self.start(self.known, "hang", env={**self.env, "LD_AUDIT": MODULE})
        self.assertEqual(child.stdout.readline(), "ready\n")
        return child

    def test_now_shows_a_hang_even_after_a_kill(self):
        child = self.hanging()
        hung = [("pthread_mutex_lock", "take_busy_lock"), ("read", "hang")]
        self.eventually(lambda: sorted(self.cells("symbol caller", "--now")) == hung)
        child.send_signal(signal.SIGKILL)
        child.wait()
        self.assertEqual(sorted(self.cells("symbol caller", "--now")), hung)
        self.assertIn("has ended", self.report("--now").stdout)

    def test_a_hang_is_not_described_by_the_calls_that_returned(self):
        child = self.hanging()
        lock = ("--include", "pthread_mutex_lock")
        self.eventually(lambda: self.cells("max_ns", "--waits", *lock) == [("",)])
        self.assertNotEqual(self.cells("contended_calls", "--waits", *lock), [("0",)])
        self.assertRegex(self.report().stdout, r"Peak memory: \d")
        child.send_signal(signal.SIGKILL)
        child.wait()
        self.assertEqual(self.cells("duration_ns state", "--now", *lock), [("", "")])

    @needs_samples
    def test_the_sampler_tells_when_a_child_was_killed(self):
        self.launch("-q", "-o", "saved", "sh", "-c", "sh -c 'kill -9 $$'; true")
        [(symbol, duration_ns)] = self.cells("symbol duration_ns", self.tmp / "saved", "--now")
        self.assertEqual(symbol, "kill")
        self.assertNotEqual(duration_ns, "")

    def test_an_exec_that_failed_started_nothing(self):
        self.assertNotIn("not profiled", self.launch("env", "no-such-program", status=127).stderr)

    def test_nothing_hangs_in_an_exit_or_an_exec(self):
        self.launch("-q", "-o", "saved", "bash", "-c", "(exit 0); exec env true")
        self.assertEqual(self.rows(self.tmp / "saved", "--now"), [])

    def test_an_interval_has_only_its_own_slow_calls(self):
        child = self.hanging()
        self.assertIn(("usleep",), self.cells("symbol", "--slowest"))

        def stall():
            child.stdin.write("x" * 10)
            child.stdin.flush()
            found = self.cells("symbol", "--slowest", "--interval", "0.2")
            self.assertNotIn(("usleep",), found)
            return ("poll",) in found
        self.eventually(stall)


class Options(KnownProgram):
    def test_every_table_format_holds_every_view(self):
        saved = self.saved()
        for view in ["--waits"], ["--errors"], ["--slowest"], ["--now"], ["--sizes", "malloc"]:
            self.assertEqual(len(json.loads(self.report(saved, *view, "--json").stdout)["rows"]),
                             len(self.rows(saved, *view)))
            for options in [], ["--markdown"], ["--junit"], ["--exclude", "free"]:
                self.assertIn("malloc" if "--sizes" in view else "known", self.report(saved, *view, *options).stdout)

    def test_paths_are_recorded_only_when_asked(self):
        echo = ("sh", "-c", "echo $AUDITPROF_PATHS")
        self.assertEqual([self.launch("-q", *given, *echo).stdout for given in ([], ["--paths"])], ["\n", "1\n"])
        self.assertIn("needs --paths", self.launch("--by", "path", "true", status=2).stderr)
        self.refused("no path was recorded", self.saved(), "--by", "path")

    def test_what_was_not_recorded_is_not_shown_as_none(self):
        old = FIXTURES / "version-1.audprof"
        for view in ["--waits"], ["--errors"], ["--slowest"], ["--now"], ["--sizes", "malloc"]:
            self.refused("record it again", old, *view)
        self.assertEqual(set(self.cells("cpu_ns wait_ns faults bytes errors", old)), {("",) * 5})
        self.refused("no size was recorded", self.saved(), "--sizes", "free")
        self.refused("needs --waits", "--by", "lock")
        self.refused("cannot be combined", "--errors", "--by", "path")
        self.refused("cannot be combined", "--slowest", "--by", "thread")
