"""Names are right whichever linker made the program, and however it is started."""

import csv
import os
import pathlib
import re
import subprocess
import unittest

import harness
from callers_harness import CallersTest

ON_X86_64 = os.uname().machine == "x86_64"


class LinkingTest(CallersTest):
    def launch(self, *arguments):
        done = subprocess.run([harness.LAUNCHER, "--quiet", "-o", self.tmp / "saved", *arguments],
                              env=self.env, cwd=self.tmp, capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return self.tmp / "saved"

    def functions(self):
        listed = self.tool(harness.LAUNCHER, "--functions", "*@app", "--list-functions", "--csv", self.app)
        return {row["symbol"] for row in csv.DictReader(listed.splitlines())}


class Stubs(LinkingTest):
    def test_a_plt_is_neither_a_function_nor_a_caller(self):
        for linker, *flags in (("mold",), ("mold", "-Wl,-z,now"), ("lld",),
                               *ON_X86_64 * (("lld", "-Wl,-z,retpolineplt"),
                                             ("lld", "-Wl,-z,retpolineplt,-z,now"))):
            with self.subTest(linker=linker, flags=flags):
                self.tool(f"ld.{linker}", "--version")
                self.build(f"-fuse-ld={linker}", *flags)
                sites = self.sites(self.record())
                self.assert_site(sites, "getpid", "plain")
                self.assert_site(sites, "getuid", "jumps")
                functions = self.functions()
                self.assertIn("plain", functions)
                self.assertEqual([name for name in functions if re.search(r"\$|LINKAGE", name)], [])

    @unittest.skipUnless(ON_X86_64, "needs x86-64")
    def test_a_call_through_a_retpoline_is_an_indirect_call(self):
        (self.tmp / "main.c").write_text(
            "#include <unistd.h>\n"
            "int main(void) { pid_t (*volatile call)(void) = getpid; return !call(); }")
        for compiler, *flags in (("gcc", "-mindirect-branch=thunk", "-mfunction-return=thunk"),
                                 ("clang", "-mretpoline")):
            with self.subTest(compiler=compiler):
                self.build("-no-pie", "-fno-pie", "-fcf-protection=none", *flags, compiler=compiler,
                           source="main.c")
                row = self.sites(self.record())["getpid"]
                self.assertEqual((row["caller"], row["route"]), ("main", "indirect"))
                self.assertEqual([name for name in self.functions() if re.search("thunk|retpoline", name)], [])

    def test_a_thunk_to_far_code_is_passed_through(self):
        (self.tmp / "main.c").write_text(
            '#include <unistd.h>\n__attribute__((section(".far"), noinline))\n'
            "int far(void) { return getpid() + 1; }\nint main(void) { return !far(); }\n")
        self.tool("aarch64-linux-gnu-gcc", "-O2", "-c", "main.c")
        libc = self.tool("aarch64-linux-gnu-gcc", "-print-file-name=libc.so.6").strip()
        for linker in ("ld.lld", "aarch64-linux-gnu-ld"):
            with self.subTest(linker=linker):
                self.tool(linker, "-pie", "-e", "main", "main.o", libc, "--allow-shlib-undefined", "-o", self.app,
                          "--section-start=.far=0x20000000", "--section-start=.plt=0x1000000")
                os.utime(self.app, (0, 0))
                listing = self.tool("aarch64-linux-gnu-objdump", "-d", "--disassemble=far", self.app)
                call = int(re.search(r"(\w+):.*\tbl\t.*(Thunk|veneer)", listing)[1], 16)
                run = self.recording(harness.process(self.app), harness.call("getpid", site=call + 4))
                row = self.sites(run)["getpid"]
                self.assertEqual((row["caller"], row["route"]), ("far", "direct"))
                self.assertEqual(self.functions(), {"far", "main"})


class Loader(LinkingTest):
    def test_a_program_that_the_loader_starts_keeps_its_names(self):
        self.build()
        loader = re.search(r"interpreter: (.*)\]", self.tool("readelf", "--segments", self.app))[1]
        choices = [(), ("--library-path", "."), ("--argv0", "alias"),
                   ("--inhibit-cache", "--argv0", "--odd", "--inhibit-cache", "--library-path", "--")]
        for options in choices if b"--argv0" in pathlib.Path(loader).read_bytes() else choices[:2]:
            with self.subTest(options=options):
                saved = self.launch("--from", "app", "--functions", "host", loader, *options, "./app", "x")
                sites = self.sites(saved)
                self.assert_site(sites, "getpid", "plain")
                self.assertEqual(sites["host"]["caller"], "main")
                self.assertRegex(self.report(saved).stdout, r"^\./app")


class NewCxx(LinkingTest):
    def test_globs_match_the_qualified_name(self):
        (self.tmp / "main.c").write_text(
            "#include <unistd.h>\n"
            '__attribute__((noinline)) int put(void) __asm__("_ZN4shop3putITkSt8integraliEEvT_");\n'
            "int put(void) { return getpid() + 1; }\nint main(void) { return !put(); }\n")
        self.build(source="main.c")
        rows = self.rows(self.launch("--functions", "shop::put*", self.app), "--by", "caller",
                         "--include", "shop::*,getpid")
        self.assertEqual(len(rows), 2)
        self.assertTrue(all("shop::put<" in row["symbol"] + row["caller"] for row in rows), rows)
