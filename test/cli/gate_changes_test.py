"""The gate on real builds, with changes whose verdict needs no clock. test/bench/gate_changes.py has the rest."""

import json
import os
import pathlib
import shutil
import subprocess
import unittest

from launcher_harness import LauncherTest

SOURCES = pathlib.Path(__file__).parent / "changes"


class ChangesTest(LauncherTest):
    def build(self, side, *flags, source="job.c", compiler=os.environ["CC"]):
        program = self.tmp / side / "job"
        program.parent.mkdir(exist_ok=True)
        subprocess.run([compiler, "-O2", "-g", "-U_FORTIFY_SOURCE", *flags, SOURCES / source, "-o", program],
                       check=True)
        return program

    def verdict(self, old, new, *options, status):
        self.launch("-qo", "old.audprof", *options, old)
        self.launch("--baseline", "old.audprof", "--json", "--report", "verdict", *options, new, status=status)
        return json.loads((self.tmp / "verdict").read_text())

    def budget(self, text, *command, status):
        (self.tmp / "budget.csv").write_text(text)
        return self.launch("--budget", "budget.csv", *command, status=status).stderr

    def test_fortified_functions_are_the_same_functions(self):
        fortified = self.build("new", "-D_FORTIFY_SOURCE=2")
        findings = self.verdict(self.build("old"), fortified, status=0)["findings"]
        self.assertIn(("__snprintf_chk", 1000, 1000),
                      [(row["symbol"], row["baseline"], row["value"]) for row in findings])
        self.budget("symbol,max_calls\nsnprintf,999\n", fortified, status=1)

    def test_the_mode_count_is_exact(self):
        verdict = self.verdict(self.build("old"), self.build("new", "-DMEMCHR"), "--mode", "count",
                               "--repeat", 5, status=1)
        self.assertEqual(verdict["findings"][0]["symbol"], "memchr")

    def test_larger_buffers_fail_from_one_run(self):
        verdict = self.verdict(self.build("old"), self.build("new", "-DLARGER"), status=1)
        self.assertEqual((verdict["checks"]["calls"]["result"], verdict["checks"]["bytes"]["result"]), ("pass", "fail"))
        self.budget("symbol,max_bytes,max_errors\ncalloc,80000,0\n", self.tmp / "old/job", status=0)
        self.budget("symbol,max_bytes\ncalloc,0.08 MB\n", self.tmp / "old/job", status=0)
        self.budget("symbol,max_bytes\ncalloc,80 kB\n", self.tmp / "new/job", status=1)

    def test_calls_and_bytes_compare_across_modes(self):
        source = self.tmp / "new.cpp"
        source.write_text("char *volatile p; int main() { for (int i = 0; i < 999; i++) p = new char[999]; }")
        job = self.build("old", source=source, compiler="g++")
        for old, new in (("count", "sample"), ("time", "count")):
            self.launch("--mode", old, "-qo", "old.audprof", job)
            text = self.launch("--mode", new, "--baseline", "old.audprof", job).stderr
            self.assertRegex(text, r"bytes allocated .* \+0.0%")

    def test_a_renamed_function_is_the_same_function(self):
        verdict = self.verdict(self.build("old"), self.build("new", "-DRENAMED"), "--functions", "*line*@job",
                               status=0)
        self.assertIn("was find_line_end", [row["detail"] for row in verdict["findings"]])

    @unittest.skipUnless(shutil.which("g++"), "needs g++")
    def test_renumbered_split_and_folded_functions_keep_their_calls(self):
        old = self.build("old", "-fno-ipa-icf", source="twins.cpp", compiler="g++")
        new = self.build("new", "-fno-ipa-icf", "-DEDITED", "-ffunction-sections", "-fuse-ld=gold",
                         "-Wl,--icf=all", source="twins.cpp", compiler="g++")
        symbols = subprocess.run(["nm", new], capture_output=True, text=True, check=True).stdout
        self.assertIn("work_split.part", symbols)
        self.assertEqual(len({line.split()[0] for line in symbols.splitlines() if line.endswith(("_left", "_right"))}), 1)
        options = ("--functions", "*work_*@job")
        self.verdict(old, new, *options, status=0)
        self.verdict(new, old, *options, status=0)
        self.budget("symbol,max_calls\nwork_split,500\n", *options, new, status=0)
        for name in ("work_left", "work_right"):
            self.budget(f"symbol,max_calls\n{name},10\n", *options, new, status=1)

    def test_a_budget_holds_each_static_function_of_one_name(self):
        other = self.tmp / "other.c"
        other.write_text("static __attribute__((noinline)) void count_nodes(volatile int *n) { ++*n; }\n"
                         "__attribute__((constructor)) static void f(void) { for (int n = 0; n < 700;) count_nodes(&n); }\n")
        job = self.build("new", "-O0", other)
        text = self.budget("symbol,max_calls\ncount_nodes,1000\n", "--functions", "count_nodes", job, status=0)
        self.assertRegex(text, r"(?s)1,000 +1,000 .* 1,000 +700 ")

    def test_the_launcher_counts_what_a_budget_names(self):
        job = self.build("new")
        self.assertRegex(self.budget("symbol,max_calls\nadd_node,999\n", job, status=1), r"add_node .* 1,000")
        # Inside libc, the start-up code calls it.
        self.assertRegex(self.budget("symbol,max_calls\n__cxa_atexit,0\n", job, status=1), "forbids")

    def test_the_launcher_counts_what_a_glob_matches(self):
        job = self.build("new")
        self.assertRegex(self.budget("symbol,max_calls\nadd_n*,999\n", job, status=1), r"add_node .* 1,000")
        self.assertRegex(self.budget("symbol,max_calls\n__cxa_at?xit,0\n", job, status=1), "forbids")
        self.assertIn("narrow it", self.budget("symbol,max_calls\n*e*,1000000\n", job, status=0))

    def test_a_budget_does_not_make_a_saved_baseline_regress(self):
        job = self.build("new")
        self.launch("-qo", "old.audprof", job)
        text = self.budget("symbol,max_calls\n__cxa_atexit,1000000\n", "--baseline", "old.audprof", job, status=0)
        self.assertIn("without this --budget misses some calls of __cxa_atexit", text)

    def test_the_caller_of_a_wrapper_is_blamed(self):
        source = (SOURCES / "job.c").read_text().splitlines()
        line = next(number for number, text in enumerate(source, 1) if "the extra allocation" in text)
        for flags in ((), ("-DWRAPPER=inline __attribute__((always_inline))",), ("-DUNCHECKED",)):
            old, new = self.build("old", *flags), self.build("new", "-DALLOCATES", "-fno-builtin-free", *flags)
            self.launch("--mode", "count", "--baseline-command", old, "--json", "--report", "verdict", new, status=1)
            findings = json.loads((self.tmp / "verdict").read_text())["findings"]
            self.assertEqual([(row["caller"], row["line"]) for row in findings
                              if (row["symbol"], row["measure"]) == ("calloc", "calls")], [("add_node", line)], flags)

    def test_the_programs_line_is_blamed_and_not_the_runtimes(self):
        source = self.tmp / "report.cpp"
        source.write_text("#include <iostream>\n#include <string>\n"
                          "__attribute__((noinline)) void show(TEXT line) {\n"
                          "    std::cout << line << END; }\n"
                          "int main() { std::string line(99, 'x'); for (int i = 0; i < 200; i++)\n"
                          "    show(line); }\n")
        old = self.build("old", "-DTEXT=std::string&", "-DEND=' '", source=source, compiler="g++")
        new = self.build("new", "-DTEXT=std::string", "-DEND=std::endl", source=source, compiler="g++")
        self.launch("--mode", "count", "--baseline-command", old, "--json", "--report", "verdict", new, status=1)
        lines = {row["symbol"]: (pathlib.Path(row["file"] or "").name, row["line"])
                 for row in json.loads((self.tmp / "verdict").read_text())["findings"] if row["measure"] == "calls"}
        self.assertEqual((lines["write"], lines["malloc"]), (("report.cpp", 4), ("report.cpp", 6)))

    def test_a_row_of_a_budget_must_name_a_function(self):
        job = self.build("new")
        self.assertIn("did you mean malloc", self.budget("symbol,max_calls\nMalloc,0\n", job, status=2))
        self.assertIn("that name is in libc", self.budget("symbol,library,max_calls\ncalloc,libm,0\n", job, status=2))
        self.assertRegex(self.budget("symbol,max_calls\nsystem,0\nqsort,5\n:math,0\n", job, status=0),
                         r"\APASS\n(?s:.*)not called\n\Z")

    def test_a_budget_does_not_pass_what_was_not_counted(self):
        job = self.build("new")
        (self.tmp / "budget.csv").write_text("symbol,max_calls\nadd_node,0\ncalloc,0\n")
        self.launch("-qo", "p", "--exclude", "calloc", job)
        text = self.report(self.tmp / "p", "--budget", self.tmp / "budget.csv", status=2).stderr
        self.assertRegex(text, "cannot tell whether add_node .* --functions")
        self.assertRegex(text, "cannot tell whether calloc .* filter")
