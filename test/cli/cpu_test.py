"""--cpu and the default report, with the kernel's sampler and without it."""

import csv
import gzip
import io
import os
import pathlib
import resource
import shutil
import subprocess
import tempfile

from harness import LAUNCHER, MODULE, needs_samples
from launcher_harness import LauncherTest

SOURCE = pathlib.Path(__file__).parent / "launched" / "busy.c"
NOBODY = 65534
# busy.c spends a fifth of a second of processor time on each job.
JOB_NS = 200_000_000


def parse(text):
    return list(csv.DictReader(io.StringIO(text)))


def first_row(report):
    """The line under the first titles of a text report."""
    return report.split("\n\n")[1].splitlines()[1]


def heaviest_of(folded):
    lines = [line.rsplit(" ", 1) for line in folded.splitlines()]
    return max((line for line in lines if "join" not in line[0]), key=lambda line: int(line[1]))[0]


class BusyTest(LauncherTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        os.chmod(folder.name, 0o755)
        cls.busy = os.path.join(folder.name, "busy")
        subprocess.run([os.environ["CC"], "-O2", "-g", "-fomit-frame-pointer", "-pthread", SOURCE,
                        "-o", cls.busy], check=True)

    def shown(self, *arguments):
        return self.launch("--report", "-", *arguments).stdout

    def cpu(self, *arguments):
        return parse(self.shown("--cpu", "--csv", *arguments))

    def assert_leads(self, rows, **cells):
        self.assertEqual({name: rows[0][name] for name in cells}, cells, rows[:3])
        self.assertGreater(float(rows[0]["cpu_percent"]), 70, rows[:3])


@needs_samples
class Sampled(BusyTest):
    def heaviest_stack(self, *jobs):
        return heaviest_of(self.shown("--folded", self.busy, *jobs))

    def test_inlined_code_leads_with_its_line(self):
        rows = self.cpu(self.busy, "spin")
        self.assertEqual(list(rows[0])[:5], ["symbol", "library", "cpu_ns", "cpu_percent", "calls"])
        self.assert_leads(rows, symbol="inlined_loop", library="busy", calls="", file=str(SOURCE))
        self.assertRegex(SOURCE.read_text().splitlines()[int(rows[0]["line"]) - 1], r"STEPS|sink \+= i")
        self.assertRegex(first_row(self.shown(self.busy, "spin")), r"inlined_loop +busy +busy\.c:\d+")

    def test_rows_add_up_to_the_kernels_charge(self):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        total = sum(int(row["cpu_ns"]) for row in self.cpu(self.busy, "spin", "kernel", "fork", "spin"))
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        self.assertLess(total, (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) * 1e9)
        self.assertGreater(total, 0.9 * 3 * JOB_NS)

    def test_stacks_pass_return_stubs_signals_and_threads(self):
        self.assertRegex(self.heaviest_stack("sort"), r"^main;sort;qsort;.*compare;spin;inlined_loop$")
        self.assertRegex(self.heaviest_stack("signal"), r"^main;raise;.*on_signal;spin;inlined_loop$")
        self.assertRegex(self.heaviest_stack("thread"), r"^[^(].*;worker;spin;inlined_loop$")

    def test_samples_that_the_launcher_missed_are_made_up_for(self):
        """The kernel tells of a loss with the next sample on the same processor."""
        stacks = self.shown("--folded", "taskset", "-c", min(os.sched_getaffinity(0)), self.busy,
                            "pause", "spin", "spin", "spin", "resume", "spin")
        self.assertGreater(sum(int(line.split()[-1]) for line in stacks.splitlines() if ";spin" in line),
                           3 * JOB_NS)

    def test_a_constructor_keeps_its_name(self):
        self.env["BUSY_CONSTRUCTOR"] = "1"
        self.assert_leads(self.cpu(self.busy), symbol="slow_constructor")

    def test_kernel_time_goes_to_the_call(self):
        rows = self.cpu(self.busy, "kernel")
        self.assert_leads(rows, symbol="read")
        self.assertGreater(int(rows[0]["calls"]), 0)

    def test_our_own_code_has_no_row(self):
        rows = self.cpu("--mode", "time", self.busy, "calls")
        self.assertEqual([row for row in rows if "audprof" in row["library"] or "generated" in row["symbol"]], [])
        self.assertLess(sum(int(row["cpu_ns"]) for row in rows), 0.9 * JOB_NS)

    def test_the_busy_process_and_thread_lead(self):
        command = ("sh", "-c", f"{self.busy} spin | cat")
        self.assert_leads(self.cpu("--by", "process", *command), program=self.busy)
        self.assertEqual(parse(self.shown("--csv", "--by", "process", *command))[0]["program"], self.busy)
        self.assertIn("busy", first_row(self.shown("--by", "process", *command)))
        rows = self.cpu("--by", "thread", self.busy, "thread")
        self.assertNotEqual(rows[0]["tid"], rows[0]["pid"])
        self.assertIn("inlined_loop", first_row(self.shown(self.busy, "thread")))

    def test_a_static_program_is_sampled_though_not_counted(self):
        static = self.tmp / "static"
        subprocess.run([os.environ["CC"], "-O2", "-g", "-static", "-pthread", SOURCE, "-o", static], check=True)
        self.assertIn("inlined_loop", first_row(self.shown(static, "spin")))
        self.launch("-o", "saved", static, "spin", status=2)

    def test_a_stripped_program_gets_a_hint_and_no_notice(self):
        """Past the first row, a stray sample may name the system's stripped libraries too."""
        stripped = self.tmp / "bare"
        subprocess.run(["strip", self.busy, "-o", stripped], check=True)
        result = self.launch("--report", "-", "--top", 1, "-o", "saved", stripped, "spin")
        self.assertRegex(result.stdout, r"(?s)bare\+0x.*\nbare is stripped.*--debug-dir")
        self.assertRegex(heaviest_of(self.report("--folded", self.tmp / "saved").stdout), r"^bare\+0x\w+;bare\+0x\w+$")
        self.assertNotIn("stripped", result.stderr + self.shown("--top", 1, self.busy, "spin"))

    def test_a_saved_profile_needs_no_binary(self):
        copy = shutil.copy(self.busy, self.tmp)
        self.launch("-q", "--repeat", 2, "-o", "saved", copy, "spin")
        os.remove(copy)
        self.assert_leads(self.rows("--cpu", self.tmp / "saved"), symbol="inlined_loop")
        self.assertEqual({row["symbol"] for row in self.rows("--cpu", "--include", "inl*", self.tmp / "saved")},
                         {"inlined_loop"})

    def test_a_kept_folder_has_the_samples_until_it_is_removed(self):
        self.launch("-q", self.busy, "sort")
        self.assert_leads(self.rows("--cpu"), symbol="inlined_loop")
        callers = [row["symbol"] for row in self.rows("--callers", "inlined_loop")]
        self.assertEqual(callers[:3], ["inlined_loop", "spin", "compare"])
        qsort, = (row for row in self.rows("--tree") if row["symbol"] == "qsort")
        counted, = (row for row in self.rows() if row["symbol"] == "qsort")
        self.assertEqual((qsort["calls"], counted["calls"]), ("1", "1"))
        self.assertAlmostEqual(int(qsort["total_ns"]), int(counted["total_ns"]), delta=100)
        shares = [float(row["cpu_percent"] or 0) for row in self.rows("--annotate", "inlined_loop")]
        self.assertAlmostEqual(sum(shares), 100, delta=0.5)
        self.assertIn(" inlined_loop\n", self.report("--callgrind").stdout)
        self.report("--pprof", "-o", self.tmp / "pprof")
        self.assertIn(b"inlined_loop", gzip.decompress((self.tmp / "pprof").read_bytes()))
        self.report("--remove")
        self.assertEqual(os.listdir(self.tmp / "default"), [])

    def test_data_follows_the_stacks_and_not_the_time(self):
        sizes = []
        for rate in 500, 10000:
            self.launch("-q", "--cpu-samples", rate, self.busy, "spin")
            record, = (self.tmp / "default").glob("*/launch.audprof")
            sizes.append(record.stat().st_size)
            self.report("--remove")
        self.assertLess(sizes[1], 2000, sizes)


class Unsampled(BusyTest):
    def assert_own_code_leads(self, rows):
        self.assert_leads(rows, library="busy", calls="")
        self.assertRegex(rows[0]["symbol"], r"^\(own code\) between clock in spin and clock in spin")

    def test_plain_ld_audit(self):
        subprocess.run([self.busy, "spin"], env={**self.env, "LD_AUDIT": MODULE}, check=True)
        self.assert_own_code_leads(self.rows("--cpu"))
        self.assertIn("run the command under auditprof", self.report().stdout)

    def test_turned_off(self):
        self.assert_own_code_leads(self.cpu("--cpu-samples", "off", self.busy, "spin"))

    def test_the_system_call_denied(self):
        for way in "refuse", "kill":
            def denied(*options, way=way):
                return subprocess.run([self.busy, way, LAUNCHER, "--report", "-", *options, self.busy, "spin"],
                                      env=self.env, check=True, capture_output=True, text=True).stdout
            self.assert_own_code_leads(parse(denied("--cpu", "--csv")))
            self.assertIn("allow perf_event_open", denied())

    def test_an_ordinary_user(self):
        """Whether the kernel gives that user no samples, or none of itself."""
        self.tmp.chmod(0o777)
        for original, folder in (LAUNCHER, "bin"), (MODULE, "lib"):
            (self.tmp / folder).mkdir()
            shutil.copy(original, self.tmp / folder)
        result = subprocess.run([self.tmp / "bin/auditprof", "--report", "-", "--cpu", "--csv", self.busy,
                                 "kernel", "kernel", "spin"], env=self.env, check=True, capture_output=True,
                                text=True, user=None if os.geteuid() else NOBODY)
        rows = parse(result.stdout)
        self.assertEqual(rows[0]["symbol"], "read")
        # Samples that a starved launcher lost have a row of their own.
        self.assertRegex(rows[1]["symbol"] + rows[2]["symbol"], r"inlined_loop|\(own code\) between clock")

    def test_a_run_that_mostly_waits_leads_with_the_wait(self):
        report = self.shown("sh", "-c", f"{self.busy} sleep; true")
        self.assertRegex(first_row(report), r"^ *[\d.]+ m?s +sleep ")
        self.assertRegex(report, r"wall time.*\nProcessor time: .* Peak memory: \d.* Profiling added")
        self.assertLessEqual(len(report.splitlines()), 24)

    def test_a_wait_goes_by_the_name_that_the_program_called(self):
        rows = {row["symbol"]: row for row in parse(self.shown("--csv", self.busy, "lock"))}
        self.assertGreater(int(rows["usleep"]["wait_ns"]), 900_000_000)
        for inner in rows.keys() & {"nanosleep", "clock_nanosleep"}:
            self.assertEqual((rows[inner]["calls"], rows[inner]["wait_ns"]), ("1", ""))

    def test_a_contended_lock_is_never_idle(self):
        self.assertRegex(self.shown(self.busy, "lock"), r"\n *[\d.]+ m?s +pthread_mutex_lock +libc\S+ +\d+ ")

    def test_bad_rates_are_refused(self):
        for rate in "0", "fast", "1000000":
            self.assertIn("is not off, or a rate", self.launch("--cpu-samples", rate, "true", status=2).stderr)
