"""Counting at a function's entry: who is chosen, what the report says, and other tools beside it."""
import json
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from driven import DRIVERS, PRODUCT, TOOLCHAIN, DrivenTest, driver

SOUGHT = Path(__file__).resolve().parents[2] / "audit/loader/sought.c"


class Routes(DrivenTest):
    def test_a_caller_is_not_taken_for_the_one_that_had_its_address(self) -> None:
        plugin = TOOLCHAIN.compile(DRIVERS / "turns.plugin.c", "libturns.so", ["-shared", "-fPIC"])
        copies = [shutil.copy(plugin, self.folder / name) for name in ("libmany.so", "libfew.so")]
        self.succeed(self.profiled(driver("turns"), *copies, MODE="sample", EXCLUDE="turn_run"))
        rows = PRODUCT.rows(self.output, "--by", "site", "--include", "work_mark")
        self.assertEqual({row["caller_library"]: row["calls"] for row in rows},
                         {"libmany.so": "10000", "libfew.so": "100"})

    def test_an_ordinary_program_has_no_notice_and_no_mark(self) -> None:
        self.succeed(self.profiled(driver("routes")))
        self.assert_calls(work_mark=5, work_add=5, write=10)
        self.assertEqual(PRODUCT.report(self.output, "--csv").stderr, "")
        self.assertEqual({row["undercounted"] for row in PRODUCT.rows(self.output)}, {"0"})
        self.assertEqual(PRODUCT.rows(self.output, "--unseen"), [])

    def test_an_exact_name_is_counted_inside_its_library(self) -> None:
        for settings, least in (({"INCLUDE": "strle[n]"}, 0), ({"INCLUDE": "strlen"}, 5),
                                ({"EVERY_ROUTE": "strlen"}, 5)):
            with self.subTest(settings):
                self.use_new_output()
                self.succeed(self.profiled(driver("routes"), **settings))
                calls = PRODUCT.calls(self.output)["strlen"]
                self.assertTrue(calls >= least if least else calls == 0, calls)

    def test_a_short_count_is_marked_in_every_format(self) -> None:
        self.succeed(self.profiled(driver("routes"), engine="plt"))
        marks = {row["symbol"]: row["undercounted"] for row in PRODUCT.rows(self.output)}
        self.assertEqual((marks["write"], marks["work_add"]), ("1", "0"))
        for options in (["--calls"], ["--tree"], ["--calls", "--markdown"]):
            self.assertRegex(PRODUCT.report(self.output, *options).stdout, r"\b5\\?\+", options)
        rows = json.loads(PRODUCT.report(self.output, "--json").stdout)["rows"]
        self.assertEqual([row["undercounted"] for row in rows if row["symbol"] == "write"], [1])
        self.assertRegex(PRODUCT.report(self.output, "--callgrind").stdout, "may be short: .*write")
        self.assertRegex(PRODUCT.report(self.output, "--folded-calls").stderr, "may be short: .*write")
        unseen = {row["name"] for row in PRODUCT.rows(self.output, "--unseen")}
        self.assertLessEqual({"work_mark", "write"}, unseen)
        self.assertFalse(unseen & {"stdout", "_start", "_init", "_fini", "__gmon_start__"})

    def test_a_trace_marks_a_short_count(self) -> None:
        for engine, marks in ("plt", [True]), ("stubs", [False]):
            self.use_new_output()
            self.succeed(self.profiled("sleep", "0.05", engine=engine))
            events = json.loads(PRODUCT.report(self.output, "--trace").stdout)["traceEvents"]
            self.assertEqual(["undercounted" in event["args"] for event in events
                              if event["name"] == "nanosleep"], marks)

    @unittest.skipUnless(shutil.which("gdb"), "needs gdb")
    def test_breakpoints_are_hit_on_every_route(self) -> None:
        for function, hits in (("write", 10), ("work_mark", 5), ("malloc", 6)):
            with self.subTest(function):
                settings = [f"-ex=set environment {name} {value}"
                            for name, value in PRODUCT.settings(self.output).items()]
                outcome = self.succeed(
                    ["gdb", "-nx", "-batch", "-ex=set startup-with-shell off", *settings,
                     "-ex=tbreak main", "-ex=run", f"-ex=break *{function}", "-ex=ignore 2 1000",
                     "-ex=continue", "-ex=info breakpoints", driver("routes")])
                self.assertIn("exited normally", outcome.stdout)
                self.assertIn(f"already hit {hits} times", outcome.stdout)

    @unittest.skipUnless(shutil.which("valgrind"), "needs valgrind")
    def test_valgrind_still_sees_every_allocation(self) -> None:
        def usage(*settings: str) -> int:
            outcome = self.succeed(["valgrind", "--trace-children=yes", "--run-libc-freeres=no",
                                    "env", *settings, driver("routes")])
            self.assertNotIn("Invalid free", outcome.stderr)
            return int(re.findall(r"usage: (\d+) allocs", outcome.stderr)[-1])

        settings = [f"{name}={value}" for name, value in PRODUCT.settings(self.output).items()]
        self.assertEqual(usage(*settings), usage())

    @unittest.skipUnless(shutil.which("objdump"), "needs objdump")
    def test_the_module_lists_all_that_this_glibc_calls_itself(self) -> None:
        libc = re.findall(r"libc\.so\.6 => (\S+)", self.succeed(["ldd", driver("routes")]).stdout)[0]
        code = subprocess.check_output(["objdump", "-d", "--no-show-raw-insn", libc], text=True)
        reached = {int(address, 16) for address in re.findall(r"\s([0-9a-f]{4,}) <[^>+]*>$", code, re.M)}
        exports = subprocess.check_output(["nm", "-D", "--defined-only", libc], text=True)
        addresses = {name: int(address, 16) for address, name
                     in re.findall(r"^(\w+) [TW] (\w+)@@", exports, re.M)}
        listed = set(re.findall(r"\w+", "".join(re.findall(r'^ +"(.*)"', SOUGHT.read_text(), re.M))))
        patched = {addresses[name] for name in listed if name in addresses}
        missed = [name for name, address in addresses.items() if address in reached - patched]

        # To learn which of those are in the groups, record a program that takes their addresses.
        source = "".join(f'void f{i}(void) __asm__("{name}");\n' for i, name in enumerate(missed))
        source += f"void *all[] = {{ {', '.join(f'f{i}' for i in range(len(missed)))} }};\n"
        self.succeed(["gcc", "-xc", "-o", "taker", "-"], source + "int main(void) { return 0; }")
        self.succeed(self.profiled("./taker", engine="plt", INCLUDE=":memory,:io,:locks"))
        in_groups = {row["name"] for row in PRODUCT.rows(self.output, "--unseen")} & set(missed)
        # The first is no variant of getline, and the second only loops to its own entry.
        self.assertLessEqual(in_groups, {"_IO_getline", "pthread_spin_lock"})
        self.assertIn("_IO_getline", in_groups)
