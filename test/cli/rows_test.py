"""The table of rows, as text and as CSV."""

import os
import pty

from harness import LIBC, ReportTest, call, idle, note, process, thread

LIBDB = "/opt/libdb.so.1"
PUSH = "_ZNSt6vectorIiSaIiEE9push_backERKi"
JOB = (
    call("db_step", 10, 1000, library=LIBDB),
    call("db_sort", 10, 600, depth=1, library=LIBDB),
    call("memcpy", 100, 20, depth=2),
    call(PUSH, 50, 100, library="/lib/libstdc++.so.6"),
    idle(5000),
)


def column(rows, name):
    return [row[name] for row in rows]


class Rows(ReportTest):
    def test_csv_begins_with_the_fixed_columns(self):
        lines = self.report("--csv", self.recording(*JOB)).stdout.splitlines()
        self.assertTrue(lines[0].startswith(
            "symbol,library,calls,total_ns,self_ns,mean_ns,min_ns,p50_ns,p90_ns,p99_ns,max_ns,mangled"))
        self.assertTrue(lines[1].startswith(
            '"std::vector<int, std::allocator<int> >::push_back(int const&)",libstdc++.so.6,'
            f"50,5000,5000,100,100,100,100,100,100,{PUSH},"), lines[1])

    def test_text_gives_program_wall_time_shares_and_cost(self):
        text = self.report(self.recording(*JOB)).stdout
        self.assertIn("/bin/job: 20.0 us wall time, 170 calls", text)
        self.assertIn("75.0% of 20.0 us", text)
        self.assertIn("Profiler cost removed: 0 ns. Clock step: 1 ns.", text)
        self.assertRegex(text, r"10\.0% +memcpy +libc\.so\.6 +100 +2\.00 us +2\.00 us +20 ns")

    def test_text_fits_any_width(self):
        folder = self.recording(*JOB, call("x" * 300))
        for width in (40, 60, 80, 132):
            text = self.report(folder, env={**self.env, "COLUMNS": str(width)}).stdout
            self.assertLessEqual(max(map(len, text.splitlines())), width)
            self.assertIn("memcpy", text)
        del self.env["COLUMNS"]
        self.assertIn("std::vector<>::push_back", self.report(folder).stdout)

    def test_text_says_how_many_rows_it_left_out(self):
        folder = self.recording(*(call(f"f{i}") for i in range(25)))
        self.assertIn("5 more rows left out", self.report(folder).stdout)
        self.assertNotIn("left out", self.report(folder, "--top", "all").stdout)
        self.assertEqual(len(self.rows(folder)), 25)
        self.assertEqual(len(self.rows(folder, "--top", 3)), 3)

    def test_colour_only_on_a_terminal(self):
        folder = self.recording(call("f"))

        def on_terminal(**variables):
            ours, theirs = pty.openpty()
            self.report(folder, stdout=theirs, env={**self.env, "TERM": "xterm", **variables})
            text = os.read(ours, 65536)
            os.close(ours)
            os.close(theirs)
            return text

        self.assertIn(b"\033[1m", on_terminal())
        self.assertNotIn(b"\033", on_terminal(NO_COLOR="1"))
        self.assertNotIn("\033", self.report(folder).stdout)

    def test_library_counts_nested_time_once(self):
        rows = {r["library"]: r for r in self.rows(self.recording(*JOB), "--by", "library")}
        self.assertEqual([rows["libdb.so.1"][c] for c in ("calls", "total_ns", "self_ns")],
                         ["20", "10000", "8000"])

    def test_by_process_and_thread(self):
        folder = self.recording(call("f", 1), thread(101), call("f", 2), call("g", 4),
                                process("/bin/child", 200, 100), call("f", 8))
        self.assertEqual([(r["pid"], r["program"], r["calls"]) for r in self.rows(folder, "--by", "process")],
                         [("200", "/bin/child", "8"), ("100", "/bin/job", "7")])
        rows = self.rows(folder, "--by", "thread,symbol", "--include", "f", "--sort", "tid")
        self.assertEqual([(r["tid"], r["calls"]) for r in rows], [("100", "1"), ("101", "2"), ("200", "8")])

    def test_sort(self):
        folder = self.recording(*JOB)
        self.assertEqual(column(self.rows(folder, "--sort", "calls"), "calls"), ["100", "50", "10", "10"])
        self.assertEqual(self.rows(folder, "--sort", "Total", "--top", 1)[0]["symbol"], "db_step")
        self.refused("choose from symbol library calls", folder, "--sort", "speed")

    def test_filters(self):
        folder = self.recording(*JOB)
        for arguments, expected in (
            (("--include", "db_*", "--exclude", "*sort"), ["db_step"]),
            (("--include", "*@libc"), ["memcpy"]),
            (("--include", "std::vector*::push_back"), [PUSH]),
            (("--include", "db_step", "--include", "memcpy"), ["db_step", "memcpy"]),
            (("--from", "job", "--include", "memcpy"), ["memcpy"]),
            (("--from", "other"), []),
        ):
            self.assertEqual(column(self.rows(folder, *arguments), "mangled"), expected)
        self.assertIn(PUSH, column(self.rows(folder, "--no-demangle"), "symbol"))

    def test_filtered_text_sums_what_is_kept_and_suggests_names(self):
        folder = self.recording(*JOB)
        self.assertIn("The filters keep 20 calls, with 8.00 us of self time (40.0%).",
                      self.report(folder, "--include", "db_*").stdout)
        self.assertIn("did you mean memcpy?", self.report(folder, "--include", "memcyp").stdout)

    def test_overloads_stay_apart(self):
        text = self.report(self.recording(call("_ZdlPv"), call("_ZdlPvm"))).stdout
        self.assertIn("operator delete(void*) ", text)
        self.assertIn("operator delete(void*, unsigned long)", text)

    def test_a_narrow_verdict_keeps_its_caller_whole(self):
        old = self.recording(call("f", 10), idle(10**6))
        new = self.recording(call("f", 1000, site=0x123456789abcd), idle(10**7))
        text = self.report(new, "--baseline", old, status=1, env={**self.env, "COLUMNS": "80"}).stdout
        self.assertIn("(own code)", text)
        self.assertIn("job+0x123456789abcc", text)

    def test_an_exec_makes_no_new_process(self):
        folder = self.recording(call("f"), process("/bin/job", 101, 100), call("f"),
                                process("/bin/ls", 101, 100), call("f"))
        self.assertIn("3 calls, 2 processes\n", self.report(folder).stdout)
        self.assertEqual(column(self.rows(folder, "--by", "thread"), "threads"), ["1"] * 3)

    def test_the_report_replaces_no_other_file_of_the_request(self):
        folder, saved = self.recording(*JOB), self.tmp / "saved"
        self.refused("would replace", folder, "--save", saved, "-o", saved)
        self.report(folder, "--save", saved)
        self.refused("would replace", saved, "-o", f"{self.tmp}/./saved")
        self.refused("would replace", folder, "--baseline", saved, "-o", saved)
        self.assertEqual(self.rows(saved), self.rows(folder))

    def test_a_page_with_no_verdict_says_why_on_stderr(self):
        self.refused("no verdict: the profile is empty", self.recording(process()), "--html",
                     "--baseline", self.recording(*JOB))

    def test_demangling_into_a_file_needs_no_recording(self):
        self.report("--demangle", "-o", self.tmp / "names", input="_Z1fv\n")
        self.assertEqual((self.tmp / "names").read_text(), "f()\n")

    def test_unmeasured_times_are_empty(self):
        row = self.rows(self.recording(call("dlopen", 3, None)))[0]
        self.assertEqual(row["calls"], "3")
        self.assertEqual({value for key, value in row.items() if key.endswith("_ns")}, {""})

    def test_names_stay_text(self):
        folder = self.recording(process("/bin/\033]0;x\a"), call("=cmd()"), call('a"\033[2J\udcff'))
        self.assertEqual(sorted(column(self.rows(folder), "symbol")), ["'=cmd()", 'a"\\x1b[2J\\xff'])
        for view in ((), ("--tree",), ("--histogram", "*"), ("--by", "site,thread"), ("--list",)):
            result = self.report(folder, *view)
            self.assertNotRegex(result.stdout + result.stderr, "[\033\a]")

    def test_usage_errors(self):
        self.refused("did you mean --csv", "--csvs")
        self.refused("--top needs a value", "--top")
        self.refused("not a whole number", "--top", "-1")
        self.refused("is not symbol, library", "--by", "colour")
        self.refused("cannot be combined", "--tree", "--histogram", "f")
        self.assertIn("--histogram NAME", self.report("--help").stdout)
        self.assertRegex(self.report("--version").stdout, r"^auditprof-report \d+\.\d+\.\d+\n$")


class Notices(ReportTest):
    def test_a_complete_run_has_none(self):
        folder = self.recording(call("f"), note(2, "", "/usr/bin/ls"), process("/bin/ls", 101, 100))
        self.assertEqual(self.report(folder).stderr, "")

    def test_the_c_library_s_own_pointers_are_named_only_on_request(self):
        folder = self.recording(call("free"), note(0, LIBC, "free"))
        self.assertEqual(self.report(folder).stderr, "")
        self.assertEqual(self.report(folder, "--include", ":memory").stderr, "")
        self.assertEqual(column(self.rows(folder, "--unseen"), "name"), ["free"])
        self.assertIn("free in libc.so.6", self.report(folder, "--callers", "free").stderr)

    def test_losses_are_stated(self):
        self.assertIn("AUDITPROF_MAX_MB", self.report(self.recording(process(flags=4))).stderr)
        self.assertIn("half full", self.report(self.recording(process(flags=8))).stderr)
        self.assertRegex(self.report(self.recording(note(2, "", "/sbin/ldconfig"))).stderr,
                         "not profiled.*ldconfig")
        self.assertIn("too short: std::vector<>::push_back",
                      self.report(self.recording(note(3, LIBDB, PUSH + "\ttoo short"))).stderr)

    def test_long_lists_are_short_until_asked_for(self):
        folder = self.recording(call("f"), note(1, "/bin/job", "own"),
                                *(note(1, LIBDB, f"hidden{i}") for i in range(50)))
        notices = self.report(folder).stderr
        self.assertEqual(notices.count("\n"), 1)
        self.assertRegex(notices, ": own, .* and 45 more")
        self.assertEqual(len(self.rows(folder, "--unseen")), 51)
        self.assertIn("hidden7 in libdb.so.1", self.report(folder, "--include", "hidden7").stderr)
        self.refused("there may have been some", folder, "--callers", "hidden7")
