"""--annotate, with objdump as the judge of where instructions are."""

import os
import re
import shutil
import unittest

import harness
from callers_harness import CC, SOURCES, CallersTest, line_of


class Annotate(CallersTest):
    def text(self, *arguments):
        return self.report("--annotate", *arguments).stdout

    def test_figures_stand_beside_the_call_under_its_source(self):
        self.build()
        run = self.record()
        text = self.text("plain", run)
        self.assertRegex(text, rf"app\.c:{line_of('getpid')}  sink \+= getpid.*\n"
                               r" *1,000 .*s .*s +[0-9a-f]+: +(call|bl).*<getpid>")
        row, = (row for row in self.rows("--annotate", "plain", run) if row["calls"])
        site = self.sites(run)["getpid"]
        for column in ("symbol", "calls", "total_ns", "address", "line"):
            self.assertEqual(row[column], site[column])

    def test_names_choose_functions(self):
        self.build()
        run = self.record()
        address = self.sites(run)["getpid"]["address"]
        for name, heading in (("inlined", "host"), ("pla*@app", "plain"), ("twin_b", "twin_b"),
                              (f"app+{address}", "plain")):
            self.assertTrue(self.text(name, run).startswith(f"{heading} in "), name)
        self.assertIn("It received 1,000 recorded calls", self.text("getpid", run))
        self.refused("did you mean relays", "--annotate", "realys", run)

    def test_a_library_function_is_listed_in_its_default_version(self):
        (self.tmp / "lib.c").write_text(
            '__asm__(".symver old, f@V1; .symver new, f@@V2");\n'
            "int old(void) { return 1; }\nint new(void) { return 0; }\n")
        (self.tmp / "lib.map").write_text("V1 { global: f; local: *; }; V2 { } V1;")
        (self.tmp / "main.c").write_text("int f(void); int main(void) { return f(); }")
        self.tool(CC, "-g", "-shared", "-fPIC", "-Wl,--version-script=lib.map", "lib.c", "-o", "f.so")
        self.build(self.tmp / "f.so", source="main.c")
        self.assertIn("lib.c:3", self.text("f", self.record()))

    def test_an_ifunc_is_listed_in_the_variant_that_ran(self):
        (self.tmp / "lib.c").write_text(
            "static int unused(void) { return 1; }\nstatic int chosen(void) { return 0; }\n"
            "static volatile int choice = 1;\n"
            "static int (*pick(void))(void) { return choice ? chosen : unused; }\n"
            'int f(void) __attribute__((ifunc("pick")));\n')
        (self.tmp / "main.c").write_text("int f(void); int main(void) { return f(); }")
        self.tool(CC, "-g", "-shared", "-fPIC", "lib.c", "-o", "f.so")
        self.build(self.tmp / "f.so", source="main.c")
        run, saved = self.record(), self.tmp / "saved"
        self.report(run, "--save", saved)
        for profile in (run, saved):
            self.assertRegex(self.text("f", profile),
                             r"^chosen in .*\n.*variant of f that ran.\nIt received 1 recorded")

    def test_a_call_through_a_pointer_names_each_target(self):
        (self.tmp / "main.c").write_text(
            "#include <unistd.h>\n"
            "pid_t (*volatile calls[2])(void);\nvolatile int count = 5;\n"
            "int main(void) { calls[0] = getpid; calls[1] = getppid;\n"
            "  for (int i = 0; i < count; i++) calls[i % 2](); }")
        self.build("-no-pie", "-fno-pie", "-O1", source="main.c")
        run = self.record()
        rows = [row for row in self.rows("--annotate", "main", run) if row["calls"]]
        self.assertEqual({row["symbol"]: row["calls"] for row in rows},
                         {"getpid": "3", "getppid": "2"})
        self.assertEqual(rows[0]["address"], rows[1]["address"])

    def test_a_tail_call_shows_at_both_ends(self):
        self.build()
        run = self.record()
        self.assertRegex(self.text("main", run), r"<relays>\n +1 .*-> getuid, by a tail call")
        self.assertRegex(self.text("jumps", run), r"\n +1 .*<getuid>")

    def test_source_is_found_in_another_folder_and_stays_text(self):
        (self.tmp / "old" / "src").mkdir(parents=True)
        source = self.tmp / "old" / "src" / "app.c"
        source.write_text((SOURCES / "app.c").read_text().replace("at getpid", "\033[2J"))
        self.build(source=source)
        run = self.record()
        (self.tmp / "old").rename(self.tmp / "new")
        self.assertIn("--source-dir", self.text("plain", run))
        self.assertIn(r"getpid(); /* \x1b[2J */",
                      self.text("plain", run, "--source-dir", self.tmp / "new"))

    @unittest.skipUnless(os.uname().machine == "x86_64", "needs x86-64")
    def test_syntax_and_opcodes(self):
        self.build()
        run = self.record()
        self.assertRegex(self.text("plain", run), r":  push +rb")
        self.assertRegex(self.text("plain", run, "--syntax", "att"), r":  pushq +%rb")
        self.assertRegex(self.text("plain", run, "--opcodes"), r":  e8( ..){4} +call")
        self.refused("intel or att", "--annotate", "plain", "--syntax", "masm", run)
        self.refused("needs --annotate", "--opcodes", run)


class Targets(CallersTest):
    """Programs for each target, with recordings made up from their disassembly."""

    X86_64 = "x86_64-linux-gnu"
    AARCH64 = "aarch64-linux-gnu"
    ARM = "arm-linux-gnueabihf"

    def instructions(self, target, function):
        text = self.tool(f"{target}-objdump", "-d", "--no-show-raw-insn", self.app)
        body = text.split(f"<{function}>:\n")[1].split("\n\n")[0]
        return [(int(address, 16), text) for address, text in re.findall(r"(\w+):\t(.*)", body)]

    def made_up_run(self, target, thumb, calls):
        """Each call is (the function recorded, its caller, the name that the caller calls)."""
        lines = [harness.process(self.app)]
        for symbol, caller, called in calls:
            listed = self.instructions(target, caller)
            index = next(i for i, (_, text) in enumerate(listed) if f"<{called}" in text)
            lines.append(harness.call(symbol, site=listed[index + 1][0] + thumb))
        return self.recording(*lines)

    def build_for(self, target, *flags, source=SOURCES / "app.c"):
        self.build("-Wl,--build-id=none", "-rdynamic", *flags, compiler=f"{target}-gcc",
                   source=source)
        os.utime(self.app, (0, 0))

    def assert_listing(self, run, function, expected):
        rows = self.rows("--annotate", f"{function}@app", run)
        listed = {int(row["address"], 16): row["instruction"].startswith(".word") for row in rows}
        self.assertEqual(listed, {address: text.startswith(".word") for address, text in expected
                                  if address <= max(listed)})
        self.assertTrue(all("nop" in text or "xchg" in text for address, text in expected
                            if address > max(listed)))
        return rows

    def test_callers_and_listings(self):
        for target, *flags in ((self.X86_64,), (self.AARCH64, "-mbranch-protection=standard"),
                               (self.ARM, "-marm"), (self.ARM, "-mthumb")):
            with self.subTest(target=target, flags=flags):
                self.build_for(target, *flags)
                run = self.made_up_run(target, "-mthumb" in flags, (
                    ("getpid", "plain", "getpid"), ("getppid", "host", "getppid"),
                    ("getuid", "main", "relays"), ("geteuid", "exported", "geteuid")))
                sites = self.sites(run)
                self.assert_site(sites, "getpid", "plain")
                self.assert_site(sites, "getppid", "inlined")
                self.assert_site(sites, "getuid", "jumps")
                self.assert_listing(run, "main", self.instructions(target, "main"))
                expected = self.instructions(target, "exported")
                self.tool(f"{target}-strip", self.app)
                os.utime(self.app, (0, 0))
                self.assert_unnamed(self.sites(run))
                rows = self.assert_listing(run, "exported", expected)
                self.assertEqual([row["target"] for row in rows if row["calls"]], ["geteuid"])

    def test_each_capstone_knows_the_padding_of_arm_functions(self):
        for flag in ("-marm", "-mthumb"):
            self.build_for(self.ARM, flag, "-fpatchable-function-entry=2")
            self.assertRegex(self.tool(harness.LAUNCHER, "--functions", "plain", "--list-functions", self.app),
                             "plain .* timed")

    def test_an_unknown_instruction_does_not_derail(self):
        for target, unusual in (
                (self.X86_64, "vptestnmb %zmm1,%zmm1,%k4{%k1}; kmovq %rbx,%k1; tilerelease"),
                (self.AARCH64, ".arch armv8.5-a+memtag; ldaddal x0, x1, [x2]; irg x0, x1")):
            with self.subTest(target=target):
                source = shutil.copy(SOURCES / "app.c", self.tmp)
                with open(source, "a") as file:
                    file.write(f'void odd(void) {{ __asm__("{unusual}"); sink = getegid(); }}\n')
                self.build_for(target, source=source)
                run = self.made_up_run(target, False, (("getegid", "odd", "getegid"),))
                rows = self.assert_listing(run, "odd", self.instructions(target, "odd"))
                self.assertEqual([row["target"] for row in rows if row["calls"]], ["getegid"])
