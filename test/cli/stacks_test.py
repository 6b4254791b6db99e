"""The callers of allocations and of slow calls, past their wrappers."""

import os
import pathlib
import shutil
import subprocess

from harness import MODULE, ReportTest

SOURCES = pathlib.Path(__file__).parent / "stacks"


def line_of(source, mark):
    lines = (SOURCES / source).read_text().splitlines()
    return str(next(number for number, line in enumerate(lines, 1) if f"/* {mark} */" in line))


class Stacks(ReportTest):
    def record_program(self, source, flags=(), arguments=(), name="program"):
        program = self.tmp / name / "program"
        program.parent.mkdir(exist_ok=True)
        subprocess.run([os.environ["CC"], "-O2", "-g", "-pthread", *flags, SOURCES / source, "-o",
                        program], check=True)
        shutil.rmtree(self.env["AUDITPROF_OUTPUT"], ignore_errors=True)
        subprocess.run([program, *arguments], env={**self.env, "LD_AUDIT": MODULE}, check=True)

    def callers(self, *inputs):
        return {row["symbol"]: row for row in self.rows("--callers", "malloc", *inputs)}

    def test_calls_and_bytes_reach_the_wrappers_callers(self):
        for arguments in ["1"], ["2", "on a thread"]:
            self.record_program("wrapped.c", arguments=arguments)
            rows = self.callers()
            self.assertEqual((rows["xmalloc"]["calls"], rows["xmalloc"]["calls_estimated"]),
                             ("2000001", "0"))
            names = {"small": "often_small", "large": "seldom_large", "huge": "once_huge"}
            for mark, name in names.items():
                self.assertEqual((rows[name]["line"], rows[name]["calls_estimated"]),
                                 (line_of("wrapped.c", mark), "1"))
            for measure in "calls", "bytes":
                self.assertEqual(sum(int(rows[name][measure]) for name in names.values()),
                                 int(rows["xmalloc"][measure]))
            for name, measure, truth in [("often_small", "calls", 1.75e6),
                                         ("seldom_large", "bytes", 250e6),
                                         ("once_huge", "bytes", 400e6)]:
                self.assertAlmostEqual(int(rows[name][measure]) / truth, 1, delta=0.5, msg=name)
            self.assertIn("work", rows)

    def test_a_saved_profile_keeps_the_stacks(self):
        self.record_program("wrapped.c", arguments=["3"])
        saved, live = self.tmp / "saved.audprof", self.callers()
        self.report("--save", saved)
        shutil.rmtree(self.tmp / "program")
        self.assertEqual(self.callers(saved), live)
        self.assertEqual(int(self.callers(saved, saved)["xmalloc"]["calls"]), 4000002)
        stall = next(row for row in self.rows("--slowest", saved) if row["symbol"] == "usleep")
        self.assertRegex(stall["callers"],
                         rf"^xsleep .* < compare \(wrapped.c:{line_of('wrapped.c', 'stall')}\) < "
                         rf".*work \(wrapped.c:{line_of('wrapped.c', 'sort')}\) < main")

    def test_false_unwind_tables_do_no_harm(self):
        self.record_program("lying.c")
        self.assertEqual(self.callers()["wildly"]["calls"], "200")

    def test_the_gate_blames_the_wrappers_caller(self):
        baseline = self.tmp / "baseline.audprof"
        self.record_program("growing.c", name="before")
        self.report("--save", baseline)
        self.record_program("growing.c", ["-DMORE"], name="after")
        self.assertIn(f"growing.c:{line_of('growing.c', 'added')}",
                      self.report("--baseline", baseline, status=1).stdout)
