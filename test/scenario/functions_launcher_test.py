"""Choosing functions, and getting their plans to the module."""
import os
import signal
import subprocess
import time
import unittest
from pathlib import Path

from driven import PRODUCT
from planned import LAUNCHER, TARGET, PlannedTest

PLUGIN_CALLS = {"plugin_work": 30, "plugin_helper": 60}


class WithPlugin(PlannedTest):
    def plugin(self, *flags: str) -> Path:
        return self.build("libplugin.so", "plugin.c", "-shared", "-fPIC", *flags)

    def host(self) -> Path:
        return self.build("host", "host.c", "-ldl")

    def linked(self, *flags: str) -> Path:
        return self.build("linked", "linked.c", f"-L{self.folder}", "-lplugin", "-Wl,-rpath,$ORIGIN", *flags)


class SavedPlans(WithPlugin):
    def test_a_call_through_an_import_counts_once(self) -> None:
        self.plugin()
        for flags in ("-Wl,-z,lazy", "-Wl,-z,now", "-fno-plt", "-fno-pie -no-pie"):
            with self.subTest(flags):
                program = self.linked(*flags.split())
                self.run_planned(self.save_plan("plugin_*", program), program)
                self.assert_planned_calls({"plugin_work": 20, "plugin_helper": 40})

    def test_a_library_named_after_the_program(self) -> None:
        for build_id in ("sha1", "none"):
            host, plugin = self.host(), self.plugin(f"-Wl,--build-id={build_id}")
            self.run_planned(self.save_plan("plugin_*", host, plugin), host, plugin)
            self.assert_planned_calls(PLUGIN_CALLS)

    def test_another_build_is_left_alone(self) -> None:
        for build_id in ("sha1", "none"):
            host = self.host()
            plan = self.save_plan("plugin_*", host, self.plugin(f"-Wl,--build-id={build_id}"))
            outcome = self.run_planned(plan, host, self.plugin(f"-Wl,--build-id={build_id}", "-O0"))
            self.assert_one_line(outcome, "another build")
            self.assert_planned_calls({"plugin_helper": 0})
            self.assertIn("another build", PRODUCT.caveats(self.output))

    def test_a_bad_plan_gives_one_line(self) -> None:
        host, plugin = self.host(), self.plugin()
        plan = self.save_plan("plugin_*", host, plugin)
        good = plan.read_bytes()
        for data, words in ((b"", "not a plan"), (good[:-9], "truncated"),
                            (good[:60] + bytes([good[60] ^ 1]) + good[61:], "damaged")):
            plan.write_bytes(data)
            self.assert_one_line(self.run_planned(plan, host, plugin), words)
            self.assert_planned_calls({"dlopen": 3, "plugin_helper": 0})
        self.assert_one_line(self.run_planned(self.folder / "missing", host, plugin), "missing")


class Globs(WithPlugin):
    def refusal(self, globs: str, *files: str | Path) -> str:
        outcome = self.launch("--functions", globs, "--list-functions", *files)
        self.assertEqual((outcome.status, outcome.stdout), (2, ""))
        return outcome.stderr

    def test_demangled_names(self) -> None:
        program = self.build("throwing", "throwing.cpp")
        for globs, name in (("shop::StrictTill::add", "_ZN4shop10StrictTill3addEi"),
                            ("shop::*::add(int)@throwing", "_ZN4shop10StrictTill3addEi"),
                            ("_ZL7guardedi", "_ZL7guardedi"),
                            ("shop::convert<long, int>", "_ZN4shop7convertIliEET_T0_")):
            self.assertEqual(list(self.listing(globs, program)), [name])

    def test_the_alias_that_was_asked_for_names_the_row(self) -> None:
        self.assertEqual(list(self.listing("__alias", self.build("shapes", "shapes.c"))), ["__alias"])

    def test_a_miss_says_why(self) -> None:
        program = self.build("shapes", "shapes.c", "-g")
        self.assertRegex(self.refusal("leaf,recurzes", program), "'recurzes'.*did you mean recurses")
        self.assertIn("that name is in shapes", self.refusal("leaf@libm", program))
        self.assertIn("inlined everywhere", self.refusal("only_inlined", program))
        self.assertIn("stripped", self.refusal("leaf", self.build("shapes", "shapes.c", "-s")))

    def test_runtimes_that_walk_their_stacks_are_skipped(self) -> None:
        marker = self.folder / "marker.c"
        marker.write_text('__attribute__((section(".gopclntab"))) const char table[] = "x";')
        row = self.listing("leaf", self.build("shapes", "shapes.c", marker))["leaf"]
        self.assertEqual(row["status"], "skipped")
        self.assertIn("Go", row["reason"])

    def test_code_that_a_runtime_or_a_self_check_reads_is_skipped(self) -> None:
        for symbol, reason in (("mono_aot_file_info", "Mono"), ("wolfCrypt_GetCoreHash_fips", "FIPS")):
            marker = self.folder / "marker.c"
            marker.write_text(f"int {symbol} = 1;")
            row = self.listing("leaf", self.build("shapes", "shapes.c", marker))["leaf"]
            self.assertEqual(row["status"], "skipped")
            self.assertIn(reason, row["reason"])


@unittest.skipIf(TARGET.emulated, "the launcher runs commands on its own machine")
class Launched(WithPlugin):
    def profile(self, globs: str, *arguments: str | Path) -> Path:
        saved = self.folder / "run.audprof"
        outcome = self.launch("--functions", globs, "-o", saved, *arguments)
        self.assertEqual(outcome.status, 0, outcome.stderr)
        self.assertEqual(list(self.folder.glob("auditprof-plan-*")), [])
        return saved

    def test_a_library_that_is_opened_later(self) -> None:
        host = self.host()
        for build_id in ("sha1", "none"):
            self.plugin(f"-Wl,--build-id={build_id}")
            self.assert_planned_calls(PLUGIN_CALLS, self.profile("plugin_*", host, "./libplugin.so"))

    def test_programs_that_children_execute(self) -> None:
        self.plugin()
        self.linked()
        saved = self.profile("plugin_helper", "sh", "-c", "./linked & ./linked & ./linked; wait")
        self.assert_planned_calls({"plugin_helper": 120}, saved)

    def test_a_separate_debug_file(self) -> None:
        program = self.build("shapes", "shapes.c", "-g")
        (self.folder / "debug").mkdir()
        self.succeed(["objcopy", "--only-keep-debug", program, "debug/any.name"])
        self.succeed(["strip", program])
        self.assert_planned_calls({"leaf": 100}, self.profile("leaf", "--debug-dir", "debug", program))

    def test_callers_and_marks_reach_the_report(self) -> None:
        saved = self.profile("leaf,both_ways,_start", self.build("shapes", "shapes.c", "-g"))
        callers = {row["symbol"]: row["caller"] for row in PRODUCT.rows(saved, "--by", "caller")}
        self.assertEqual((callers["leaf"], callers["both_ways"]), ("keeps_registers", "main"))
        report = PRODUCT.report(saved, "--calls")
        self.assertIn("inlined", report.stdout + report.stderr)
        self.assertRegex(report.stdout + report.stderr, r"(?s)(?=.*_start)(?=.*not entered by a call)")

    def test_what_a_bare_star_cannot_have_is_only_counted(self) -> None:
        saved = self.profile("*@shapes", self.build("shapes", "shapes.c"))
        notices = PRODUCT.report(saved, "--csv").stderr
        self.assertIn("--unseen", notices)
        self.assertNotIn("_start", notices)
        self.assertIn("_start", PRODUCT.report(saved, "--unseen").stdout)

    def test_a_large_plan_gets_room_for_its_call_paths(self) -> None:
        """Each pair of a site in main and one in outer takes a return stub."""
        sites, source = 400, self.folder / "large.c"
        source.write_text("".join(f"void f{i}_{'x' * 1000}(void) {{}}\n" for i in range(2200)) +
                          "void leaf(void) {} void inner(void) { leaf(); }\n"
                          f"void outer(void) {{ for (int i = 0; i < 4; i++) {{ {'inner();' * sites} }} }}\n"
                          f"int main(void) {{ for (int i = 0; i < 4; i++) {{ {'outer();' * sites} }} }}\n")
        saved = self.profile("*@large", self.build("large", source, "-O0"))
        self.assert_planned_calls({"leaf": 16 * sites * sites}, saved)
        self.assertNotIn("too many call sites", PRODUCT.caveats(saved))

    def test_exclusion_applies(self) -> None:
        saved = self.profile("leaf,tiny", "--exclude", "tiny", self.build("shapes", "shapes.c"))
        self.assert_planned_calls({"leaf": 100, "tiny": 0}, saved)

    def test_a_miss_stops_a_program_that_can_load_nothing_else(self) -> None:
        outcome = self.launch("--functions", "leef", self.build("shapes", "shapes.c"))
        self.assertEqual((outcome.status, outcome.stdout), (2, ""))
        self.assertIn("did you mean leaf", outcome.stderr)

    def test_a_miss_is_otherwise_an_error_after_the_run(self) -> None:
        outcome = self.launch("--functions", "plugin_halper", self.host(), self.plugin())
        self.assertEqual((outcome.status, outcome.stdout), (2, "225\n"))
        self.assertIn("did you mean plugin_helper", outcome.stderr)

    def test_a_saved_plan(self) -> None:
        host, plugin = self.host(), self.plugin()
        plan = self.save_plan("plugin_*", host, plugin)
        self.assertEqual(self.launch("--plan", plan, "-o", "run.audprof", host, plugin).status, 0)
        self.assert_planned_calls(PLUGIN_CALLS, self.folder / "run.audprof")
        outcome = self.launch("--plan", host, host, plugin)
        self.assertEqual((outcome.status, outcome.stdout), (2, ""))
        self.assertIn("not a plan", outcome.stderr)

    def test_a_child_that_outlives_a_killed_launcher_runs_on(self) -> None:
        host, plugin, gate = self.host(), self.plugin(), self.folder / "gate"
        settings = {"AUDITPROF_OUTPUT": str(self.output), "TMPDIR": str(self.folder)}
        with subprocess.Popen([LAUNCHER, "--functions", "main,plugin_*", "sh", "-c", '"$@" & wait', "sh",
                               host, plugin, gate], env=os.environ | settings, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE) as launcher:
            self.addCleanup(launcher.kill)
            assert launcher.stdout and launcher.stderr
            try:
                self.assertEqual(launcher.stdout.readline(), "waiting\n")
                launcher.send_signal(signal.SIGKILL)
                deadline = time.monotonic() + 60
                while list(self.folder.glob("auditprof-plan-*")):
                    self.assertLess(time.monotonic(), deadline, "the plans were not removed")
                    time.sleep(0.01)
            finally:
                gate.touch()
            self.assertEqual((launcher.stdout.read(), launcher.stderr.read()), ("225\n", ""))
        self.assertIn("launcher was out of reach", PRODUCT.caveats(self.output))
