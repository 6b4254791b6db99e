"""Each export, read by the tool that it is for, has the figures of the CSV report."""

import collections
import html
import json
import os
import pty
import random
import re
import shutil
import subprocess
import unittest

import sorting_job
from harness import ReportTest, call, note, process, thread

FLAMEGRAPH = shutil.which("flamegraph.pl", os.R_OK,
                          os.environ["PATH"] + ":/usr/share/perl5/Devel/NYTProf")
AWKWARD_NAMES = ["_ZN5space3runERKSt6vectorIiSaIiEE", "semi;colon", "ends in 42", "(7) bracket",
                 "bad\udcffbyte", "escape\x1b[31m", "café"]


def run(*command):
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout


def number(text):
    return int(text.replace(",", "").replace(".", "0"))


def random_calls(seed):
    """A tree in which no function is its own ancestor, and each call holds its children's time."""
    generator = random.Random(seed)

    def below(depth, ns):
        for name in generator.sample("abcdef", generator.randint(1, 3)):
            calls = generator.randint(1, 5)
            each = generator.randint(ns // 40, ns // 16)
            yield call(f"{name}{depth}", calls, each, depth, site=generator.randint(1, 3) << 12)
            if depth < 3:
                yield from below(depth + 1, each)

    return [process(), *below(0, 10**8), thread(101), *below(0, 10**8),
            process("/bin/child", 102, 100), *below(0, 10**8)]


class ExportChecks:
    """What holds for every format. `figures` gives {symbol: sum} as the format's reader sees it."""

    def csv_figures(self, column, *arguments):
        sums = collections.Counter()
        for row in self.rows(*arguments):
            sums[row["symbol"]] += int(row[column] or 0)
        return +sums

    def check(self, *arguments, columns=("calls", "self_ns")):
        for column in columns:
            with self.subTest(column):
                expected = self.csv_figures(column, *arguments)
                self.assertTrue(expected)
                self.assertEqual(self.figures(column, *arguments), expected)

    def test_random_trees(self):
        for seed in range(2):
            self.check(self.recording(*random_calls(seed)))

    def test_filters(self):
        self.check(self.recording(*random_calls(7)), "--exclude", "*1,a*")

    def test_real_program(self):
        self.check(sorting_job.record(self.tmp))

    def test_count_mode(self):
        self.check(sorting_job.record(self.tmp, "count"), columns=["calls"])

    def test_awkward_names_stay_apart(self):
        folder = self.recording(*(call(name, 3 + i) for i, name in enumerate(AWKWARD_NAMES)))
        figures = self.figures("calls", folder)
        self.assertEqual(sorted(figures.values()), list(range(3, 3 + len(AWKWARD_NAMES))))
        self.assertEqual(figures["space::run(std::vector<int, std::allocator<int> > const&)"], 3)
        self.assertNotIn("\x1b", "".join(figures))


@unittest.skipUnless(FLAMEGRAPH, "needs flamegraph.pl")
class Folded(ExportChecks, ReportTest):
    def figures(self, column, *arguments):
        path = self.tmp / "stacks"
        self.report("--folded-calls" if column == "calls" else "--folded", "-o", path, *arguments)
        sums = collections.Counter()
        for line in path.read_text().splitlines():
            stack, weight = line.rsplit(" ", 1)
            sums[stack.split(";")[-1]] += int(weight)
        graph = subprocess.run(["perl", FLAMEGRAPH, "--minwidth=0", path], check=True,
                               capture_output=True).stdout.decode(errors="replace")
        boxes = [(html.unescape(name), number(weight))
                 for name, weight in re.findall(r"<title>(.*?) \(([\d,]+) samples", graph)]
        self.assertIn(("all", sum(sums.values())), boxes)
        return sums

    def test_stacks_name_the_callers(self):
        stacks = self.report("--folded", sorting_job.record(self.tmp, "count")).stdout
        self.assertRegex(stacks, r"(?m)^(main;qsort;)?compare;strcmp \d+$")
        self.assertIn("count_up;twice 1400\n", stacks)

    def test_row_options_are_refused(self):
        self.refused("--top does not apply", "--folded", "--top", 3, self.recording(call("f")))


@unittest.skipUnless(shutil.which("callgrind_annotate"), "needs callgrind_annotate")
class Callgrind(ExportChecks, ReportTest):
    def annotate(self, arguments, *options):
        self.report("--callgrind", "-o", self.tmp / "out", *arguments)
        result = subprocess.run(["callgrind_annotate", "--threshold=100", "--show-percs=no",
                                 *options, self.tmp / "out"], capture_output=True, encoding="utf-8")
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.stdout

    def figures(self, column, *arguments):
        event = "Calls" if column == "calls" else "ns"
        text = self.annotate(arguments, "--auto=no", f"--show={event}", f"--sort={event}",
                             "--inclusive=" + ("yes" if column == "total_ns" else "no"))
        sums = collections.Counter()
        for cost, name in re.findall(r"(?m)^ *([\d,.]+) +[^ :]*:(.*?)(?: \[\S*\])?$", text):
            sums[name] += number(cost)
        if column != "total_ns":
            total = re.search(r"([\d,]+) +PROGRAM TOTALS", text)[1]
            self.assertEqual(number(total), sum(sums.values()))
        return +sums

    def test_inclusive_time_counts_recursion_once(self):
        folder = sorting_job.record(self.tmp)
        inclusive, totals = self.figures("total_ns", folder), self.csv_figures("total_ns", folder)
        for name in ("qsort", "descend", "pthread_join"):
            self.assertEqual(inclusive[name], totals[name], name)

    def test_calls_stand_at_their_source_line(self):
        text = self.annotate([sorting_job.record(self.tmp)], "--auto=yes")
        self.assertRegex(text, r"twice\(i\);.*\n.*=> .*:twice \(1,400x\)")


@unittest.skipUnless(shutil.which("go"), "needs go tool pprof")
class Pprof(ExportChecks, ReportTest):
    def pprof(self, arguments, *options):
        self.report("--pprof", "-o", self.tmp / "out.pb.gz", *arguments)
        return run("go", "tool", "pprof", "-symbolize=none", "-nodefraction=0", *options,
                   self.tmp / "out.pb.gz")

    def figures(self, column, *arguments):
        measure = ["-sample_index=calls"] if column == "calls" else ["-unit=ns"]
        rows = re.findall(r"(?m)^ *(\d+)(?:ns)? +\S+% +\S+% +(\d+)(?:ns)? +\S+% +(.*)$",
                          self.pprof(arguments, "-top", *measure))
        return +collections.Counter(
            {name: int(below if column == "total_ns" else own) for own, below, name in rows})

    def test_cumulative_time(self):
        folder = self.recording(*random_calls(3))
        cumulative = self.figures("total_ns", folder)
        for name, total in self.csv_figures("total_ns", folder).items():
            self.assertEqual(cumulative[name], total, name)

    def test_lines_and_program_label(self):
        text = self.pprof([sorting_job.record(self.tmp)], "-top", "-lines", "-sample_index=calls",
                          "-tagfocus=program=job")
        self.assertRegex(text, rf" 1400 .* count_up .*job\.c:{sorting_job.line_of('twice(i)')}\n")

    def test_a_terminal_gets_no_binary_data(self):
        ends = pty.openpty()
        for end in ends:
            self.addCleanup(os.close, end)
        result = self.report("--pprof", self.recording(call("f")), stdout=ends[1], status=2)
        self.assertIn("not a terminal", result.stderr)


class Json(ExportChecks, ReportTest):
    def document(self, *arguments):
        return json.loads(self.report("--json", *arguments).stdout)

    def figures(self, column, *arguments):
        sums = collections.Counter()
        for row in self.document(*arguments)["rows"]:
            sums[row["symbol"]] += row[column] or 0
        return +sums

    def test_every_view_has_the_cells_of_csv(self):
        folder = self.recording(*random_calls(5))
        views = [["--by", by] for by in ("symbol", "library", "site", "process", "thread")]
        for view in [*views, ["--tree"], ["--callers", "*1"], ["--sort", "calls", "--top", 3]]:
            document, rows = self.document(folder, *view), self.rows(folder, *view)
            self.assertEqual(document["columns"], list(rows[0]))
            self.assertEqual(len(document["rows"]), len(rows))
            for ours, theirs in zip(document["rows"], rows):
                for key, value in ours.items():
                    expected = None if theirs[key] == "" else type(value)(theirs[key])
                    self.assertEqual(value, expected, (view, key))

    def test_summary_and_notices(self):
        document = self.document(self.recording(
            call("f", 3, 100), thread(101), call("g", 2, 50), note(1, "/bin/job", "unseen")))
        self.assertEqual((document["format"], document["version"]), ("auditprof-report", 1))
        expected = {"program": "/bin/job", "modes": ["time"], "runs": 1, "processes": 1,
                    "threads": 2, "calls": 5, "profiled_ns": 400, "estimated": False}
        self.assertEqual({key: document["summary"][key] for key in expected}, expected)
        self.assertIn("unseen", " ".join(document["notices"]))

    def test_unmeasured_times_are_null(self):
        document = self.document(sorting_job.record(self.tmp, "count"))
        self.assertIsNone(document["summary"]["profiled_ns"])
        self.assertEqual({row["self_ns"] for row in document["rows"]}, {None})
