"""--tree, --callers, --histogram and rows by caller."""

import sorting_job
from harness import ReportTest, call

JOB = (
    call("load", 2, 5000, site=0x101),
    call("malloc", 10, 100, depth=1, site=0x201),
    call("read", 4, 1000, depth=1, site=0x301),
    call("malloc", 30, 50, site=0x401),
    call("free", 5, 10, site=0x501),
)


def children_of(rows, index):
    depth = int(rows[index]["depth"])
    for row in rows[index + 1:]:
        if int(row["depth"]) <= depth:
            return
        if int(row["depth"]) == depth + 1:
            yield row


def total(rows, column):
    return sum(int(row[column] or 0) for row in rows)


class Views(ReportTest):
    def test_tree_adds_up_however_many_rows_are_shown(self):
        folder = self.recording(*JOB)
        for top in ("all", 1, 2, 4):
            rows = self.rows(folder, "--tree", "--top", top)
            self.assertEqual(total([row for row in rows if row["depth"] == "0"], "total_ns"), 11550)
            for index, row in enumerate(rows):
                if row["kind"] != "others":
                    self.assertEqual(total([row], "self_ns") + total(children_of(rows, index), "total_ns"),
                                     int(row["total_ns"]))

    def test_tree_nests_callees(self):
        rows = self.rows(self.recording(*JOB), "--tree")
        self.assertEqual([(r["depth"], r["symbol"]) for r in rows if r["kind"] == "function"],
                         [("1", "load"), ("3", "read"), ("3", "malloc"), ("1", "malloc"), ("1", "free")])

    def test_a_very_deep_tree_still_fits(self):
        folder = self.recording(*(call(f"f{i}", 1, 10**6 - i, depth=i) for i in range(20000)))
        del self.env["COLUMNS"]
        text = self.report(folder, "--tree", "--top", 500).stdout
        self.assertLessEqual(max(map(len, text.splitlines())), 120)
        self.assertEqual(self.rows(folder, "--by", "library")[0]["total_ns"], str(10**6))

    def test_callers_share_out_the_calls(self):
        rows = self.rows(self.recording(*JOB), "--callers", "mall*")
        self.assertEqual([(r["depth"], r["symbol"], r["calls"], r["total_ns"]) for r in rows], [
            ("0", "malloc", "40", "2500"),
            ("1", "job+0x400", "30", "1500"),
            ("1", "job+0x200", "10", "1000"),
            ("2", "load", "10", "1000"),
            ("3", "job+0x100", "10", "1000"),
        ])

    def test_sites_add_up_to_the_function(self):
        rows = self.rows(self.recording(*JOB), "--by", "site", "--include", "malloc")
        self.assertEqual([(r["address"], r["calls"], r["caller_library"]) for r in rows],
                         [("0x400", "30", "job"), ("0x200", "10", "job")])

    def test_inner_calls_of_a_recursion_are_marked(self):
        text = self.report(sorting_job.record(self.tmp), "--by", "caller", "--include", "descend").stdout
        self.assertRegex(text, r"descend .* step_down .*recursive\n")

    def test_a_recursive_call_never_reads_as_no_time(self):
        folder = sorting_job.record(self.tmp)
        for view in (["--by", "caller", "--include", "descend"], ["--callers", "descend"],
                     ["--annotate", "step_down"]):
            self.assertRegex(self.report(folder, *view).stdout, r" 5 +recursive ")

    def test_a_filter_leaves_the_same_total_in_the_tree_and_the_table(self):
        folder = self.recording(*JOB)
        for chosen in ("load", "load,read"):
            for view in ([], ["--tree"]):
                rows = self.rows(folder, "--include", chosen, *view)
                self.assertEqual([r["total_ns"] for r in rows if r["symbol"] == "load"], ["10000"])

    def test_the_tree_says_where_a_function_was_entered_uncounted(self):
        folder = sorting_job.record(self.tmp)
        rows = [row for row in self.rows(folder, "--tree", "--top", "all") if row["note"] == "uncounted"]
        self.assertEqual([(row["symbol"], row["kind"]) for row in rows], [("halve", "caller")])

    def test_a_miss_suggests_near_names(self):
        folder = self.recording(*JOB)
        self.refused("did you mean malloc?", folder, "--callers", "maloc")
        self.refused("did you mean read?", folder, "--histogram", "raed")
        self.refused("record with auditprof --functions", folder, "--callers", "parse_line")

    def test_histogram_holds_every_call_in_its_range(self):
        calls = {20: 900, 300: 99, 5_000_000: 1}
        folder = self.recording(*(call("f", count, ns) for ns, count in calls.items()))
        rows = [row for row in self.rows(folder, "--histogram", "f") if row["calls"] != "0"]
        self.assertEqual(len(rows), len(calls))
        for row, (ns, count) in zip(rows, calls.items()):
            self.assertTrue(int(row["from_ns"]) <= ns < int(row["below_ns"]), row)
            self.assertEqual(int(row["calls"]), count)
        self.assertRegex(self.report(folder, "--histogram", "f").stdout, r"p99 (29|30)\d ns, max 5.00 ms(.|\n)*####")

    def test_histogram_needs_times(self):
        self.refused("durations were not recorded", self.recording(call("f", 5, None)), "--histogram", "f")
