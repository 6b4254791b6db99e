"""--baseline and --budget on synthetic recordings, and the formats of a verdict."""

import json
import re
import xml.etree.ElementTree as xml

from harness import ReportTest, call, process

PARSE = "_Z5parsePKci"
MARKUP = ["=cmd()", "<img src=x>", "a|b`c", "[x](http://y)", "*b*", "@all", "]]>&\"", "e\x1b[2J"]


class GateTest(ReportTest):
    def job(self, mallocs=1000, *more):
        return self.recording(call("malloc", mallocs), call(PARSE, 50, 2000, library="libp.so.1.2"), *more)

    def file(self, text):
        path = self.tmp / "limits.csv"
        path.write_text(text, newline="")
        return path

    def verdict(self, *arguments, status):
        return json.loads(self.report("--json", *arguments, status=status).stdout)

    def outcomes(self, *arguments, status):
        findings = self.verdict(*arguments, status=status)["findings"]
        return {(row["symbol"], row["measure"]): row["outcome"] for row in findings}


class BaselineTest(GateTest):
    def test_the_verdict_comes_first_in_every_format(self):
        gate = (self.job(2000), "--baseline", self.job())
        text = self.report(*gate, status=1).stdout
        self.assertRegex(text, r"\AFAIL: 1 regression\n")
        self.assertRegex(text, r"regression +malloc .* 1,000 +2,000 +\+100.0%")
        self.assertRegex(self.report(*gate, "--markdown", status=1).stdout, r"\A### FAIL")
        lines = self.report(*gate, "--csv", status=1).stdout.splitlines()
        self.assertRegex(lines[1], r"\Afail,overall,")
        self.assertTrue(any(line.startswith("regression,calls,malloc,libc.so.6,calls,1000,,2000,100.00")
                            for line in lines))
        document = self.verdict(*gate, status=1)
        self.assertEqual((document["verdict"], document["findings"][0]["value"]), ("fail", 2000))
        suite = xml.fromstring(self.report(*gate, "--junit", status=1).stdout)[0]
        self.assertEqual(suite.get("failures"), "1")
        self.assertIn("malloc", suite.find("testcase[failure]").get("name"))

    def test_one_run_passes_with_time_inconclusive(self):
        slow = self.recording(call("malloc", 1000, 9000))
        text = self.report(slow, "--baseline", self.job()).stdout
        self.assertRegex(text, r"\APASS; time is inconclusive\n")
        self.assertIn("--repeat", text)
        self.assertRegex(text, r"vanished +parse")

    def test_limits_and_filters(self):
        gate = (self.job(1200), "--baseline", self.job())
        self.report(*gate, "--max-calls-increase", "19%", status=1)
        self.report(*gate, "--max-calls-increase", "20")
        self.report(*gate, "--max-calls-increase", "off")
        self.report(*gate, "--exclude", "malloc")
        self.refused("no function", *gate, "--include", "maloc")
        self.refused("--max-calls-increase", *gate, "--max-calls-increase", "-1")
        self.refused("need a baseline", self.job(), "--max-time-increase", "5")
        self.refused("twice", *gate, "--baseline", self.job())

    def test_saved_and_csv_baselines_agree(self):
        old = self.job(1000, *(call(name, 20) for name in MARKUP))
        new = self.job(2000, *(call(name, 20) for name in MARKUP))
        saved = self.tmp / "old.audprof"
        self.report(old, "--save", saved)
        expected = self.outcomes(new, "--baseline", saved, status=1)
        self.assertEqual(list(expected.values()).count("regression"), 1)
        del expected["(outside profiled calls)", "self_ns"]
        for options in ([], ["--no-demangle"], ["--by", "caller"], ["--by", "site"]):
            table = self.file(self.report(old, "--csv", *options).stdout)
            self.assertEqual(self.outcomes(new, "--baseline", table, status=1), expected, options)

    def test_a_csv_of_repeats_is_taken_per_run(self):
        table = self.file('Old\n\nSymbol;Calls;Runs\nmalloc;10 000;10\nparse(char const*, int);500;10\n')
        self.report(self.job(), "--baseline", table)
        self.report(self.job(), "--baseline", table, "--no-demangle")
        self.report(self.job(1100), "--baseline", table, status=1)

    def test_a_spreadsheets_sum_is_no_function(self):
        rows = f"symbol,library,calls,runs\nmalloc,libc.so.6,1000,1\n{PARSE},libp.so.1.2,50,1\n"
        expected = self.outcomes(self.job(), "--baseline", self.file(rows), status=0)
        for total in ("Total,,1049,", "Grand Total,,1050,2", "Summe,,1050,#DIV/0!", ",,1050,"):
            self.assertEqual(self.outcomes(self.job(), "--baseline", self.file(rows + total), status=0), expected)
        for function in ("Total,libp.so.1.2,1050,1", "total,,7,1"):
            self.assertIn("vanished", self.outcomes(self.job(), "--baseline", self.file(rows + function),
                                                    status=0).values())

    def test_what_cannot_be_compared_does_not_pass(self):
        empty = self.recording(process())
        self.refused("the profile is empty", empty, "--baseline", self.job())
        self.refused("the baseline is empty", self.job(), "--baseline", self.file("symbol,calls\n"))
        self.assertEqual(self.verdict(empty, "--baseline", self.job(), status=2)["verdict"], "refused")
        junit = self.report(empty, "--baseline", self.job(), "--junit", status=2).stdout
        self.assertEqual(xml.fromstring(junit).get("errors"), "1")
        self.refused("missing.audprof", self.job(), "--baseline", self.tmp / "missing.audprof")
        for view in (["--tree"], ["--by", "library"]):
            table = self.file(self.report(self.job(), "--csv", *view).stdout)
            self.refused("baseline", self.job(), "--baseline", table)


class BudgetTest(GateTest):
    def test_each_function_is_held_to_each_limit(self):
        budget = self.file("symbol,library,max_calls,max_total_ns,max_p99_ns\n"
                           "malloc,,1000,99999,\npar*,libp.so.1.1,,,3 us\n")
        self.assertEqual(self.outcomes(self.job(), "--budget", budget, status=1), {
            ("malloc", "calls"): "within-budget", ("malloc", "total_ns"): "over-budget",
            ("parse(char const*, int)", "p99_ns"): "within-budget"})

    def test_a_row_that_names_no_function_gives_no_verdict(self):
        budget = self.file("symbol,max_calls\nmaloc,5\n")
        self.refused("did you mean malloc", self.job(), "--budget", budget)
        self.assertEqual(self.outcomes(self.job(), "--budget", budget, status=2), {("maloc", "calls"): "unmatched"})

    def test_zero_forbids_a_function_by_any_of_its_names(self):
        for name in ("parse", PARSE, '"parse(char const*, int)"', '"parse(*, int)"', ":memory", "*@libp"):
            budget = self.file(f"symbol,max_calls\n{name},0\n")
            for options in ([], ["--no-demangle"]):
                text = self.report(self.job(), "--budget", budget, *options, status=1).stdout
                self.assertRegex(text, r"\AFAIL: 1 limit", name)

    def test_the_verdict_never_replaces_its_inputs(self):
        for option, text in (("--budget", "symbol,max_calls\nf,1\n"), ("--baseline", "symbol,calls\nf,1\n")):
            path = self.file(text)
            self.report(self.job(), option, path, "-o", path, status=2)
            self.assertEqual(path.read_text(), text)

    def test_an_unknown_column_is_refused(self):
        self.refused("max_cals", self.job(), "--budget", self.file("symbol,max_cals\nmalloc,1\n"))


class MarkupTest(GateTest):
    def reports(self, form):
        job = self.job(1000, *(call(name, 20) for name in MARKUP))
        yield self.report(job, form).stdout
        yield self.report(job, form, "--baseline", self.job(), status=1).stdout

    def test_names_stay_text_in_markdown(self):
        for text in self.reports("--markdown"):
            rows = [line for line in text.splitlines() if line.startswith("|")]
            self.assertEqual(len({row.count("|") for row in rows}), 1)
            self.assertIn("<code>&lt;img src=x&gt;</code>", text)
            self.assertIn("`[x](http://y)`", text)
            prose = re.sub(r"`[^`]*`|<code>[^<*\[`@]*</code>|\*\*regression\*\*|\\<", "", text)
            self.assertNotRegex(prose, r"[<*\[`@\x1b]")

    def test_names_stay_text_in_xml(self):
        for text in self.reports("--junit"):
            names = " ".join(case.get("name") for case in xml.fromstring(text).iter("testcase"))
            for name in MARKUP:
                self.assertIn(name.replace("\x1b", "\\x1b"), names)

    def test_no_name_becomes_a_formula(self):
        for text in self.reports("--csv"):
            self.assertIn("'=cmd()", text)
            self.assertNotRegex(text, r'(?m)(^|,)"?[=@]')
