"""Who is blamed for a call, and which files are believed."""

import os
import shutil
import subprocess
import unittest

from callers_harness import SOURCES, CallersTest
from harness import LAUNCHER, needs_samples


class Callers(CallersTest):
    def test_static_inlined_and_tail_callers(self):
        for flags in ((), ("-fno-plt",), ("-no-pie", "-fno-pie"), ("-gdwarf-4", "-gz"),
                      ("-gsplit-dwarf",), ("-fcf-protection", "-Wl,-z,ibtplt,-z,now")):
            if {"-fcf-protection", "-fno-plt"} & set(flags) and os.uname().machine != "x86_64":
                continue
            with self.subTest(flags=flags):
                self.build(*flags)
                sites = self.sites(self.record())
                self.assert_site(sites, "getpid", "plain")
                self.assert_site(sites, "getppid", "inlined")
                self.assert_site(sites, "getuid", "jumps")
                # Without a PLT, a callback's jump looks the same as a call through the pointer.
                if "-fno-plt" in flags:
                    self.assertEqual(sites["strcoll"]["route"], "indirect")
                    continue
                self.assert_site(sites, "strcoll", "compare")
                self.assertEqual(sites["getgid"]["caller"], "(tail call through a pointer in main)")

    def test_a_pointer_to_a_plt_entry_is_no_tail_call(self):
        (self.tmp / "main.c").write_text(
            "#include <unistd.h>\n"
            "int main(void) { pid_t (*volatile call)(void) = getpid; return !call(); }")
        self.build("-no-pie", "-fno-pie", source="main.c")
        row = self.sites(self.record())["getpid"]
        self.assertEqual((row["caller"], row["route"]), ("main", "indirect"))

    @unittest.skipUnless(os.uname().machine == "x86_64", "needs x86-64")
    def test_a_call_in_the_large_model_is_no_tail_call(self):
        self.build("-mcmodel=large", "-fpie", "-pie", compiler="gcc")
        self.assert_site(self.sites(self.record()), "getpid", "plain")

    @unittest.skipUnless(os.uname().machine == "x86_64", "needs x86-64")
    def test_a_call_through_a_loaded_slot_is_no_tail_call(self):
        self.build("-fno-plt", compiler="clang")
        self.assert_site(self.sites(self.record()), "getpid", "plain")

    @unittest.skipUnless(os.uname().machine == "x86_64", "needs x86-64")
    def test_a_call_through_the_got_to_own_code_is_followed(self):
        (self.tmp / "main.c").write_text("int a(void); int main(void) { return !a(); }")
        (self.tmp / "ab.c").write_text("int getpid(void);\n int a(void) { return getpid(); }\n"
                                       "int b(void) { return getpid(); }")
        self.build("-fno-plt", "-Wa,-mrelax-relocations=no", "ab.c", compiler="gcc", source="main.c")
        row = self.sites(self.record())["getpid"]
        self.assertEqual((row["caller"], row["line"]), ("a", "2"))

    def test_cxx_callers_have_their_scopes(self):
        self.build(compiler="g++", source=SOURCES / "app.cpp")
        sites = self.sites(self.record())
        self.assertEqual(sites["getpid"]["caller"], "(anonymous namespace)::Counter::bump")
        self.assertEqual(sites["getppid"]["caller"], "void geo::grow<int>(int)")
        self.assertEqual([row["caller"] for symbol, row in sites.items()
                          if symbol.startswith("operator new")], ["main"])

    def test_stripped_code_is_not_given_a_neighbours_name(self):
        self.build("-rdynamic")
        start = next(int(line.split()[0], 16) for line in self.tool("nm", self.app).splitlines()
                     if line.endswith(" plain"))
        self.tool("strip", self.app)
        sites = self.sites(self.record())
        self.assert_unnamed(sites)
        self.assertEqual(sites["geteuid"]["caller"], "exported")
        if not os.uname().machine.startswith("arm"):
            self.assertEqual(sites["getpid"]["caller"], f"app+{start:#x}")


class Files(CallersTest):
    def split(self, *flags):
        """Builds a stripped program, and returns its debug file."""
        self.build(*flags)
        debug = self.tmp / "app.debug"
        self.tool("objcopy", "--only-keep-debug", self.app, debug)
        self.tool("objcopy", "--strip-all", f"--add-gnu-debuglink={debug}", self.app)
        return debug

    def move(self, file, *parts):
        place = self.tmp.joinpath(*parts)
        place.parent.mkdir(parents=True, exist_ok=True)
        return file.rename(place)

    def test_a_rebuilt_program_is_noticed(self):
        for build_id, words in (("sha1", "build ID mismatch"), ("none", "changed since the run")):
            self.build(f"-Wl,--build-id={build_id}")
            run = self.record()
            self.assert_site(self.sites(run), "getpid", "plain")
            self.build(f"-Wl,--build-id={build_id}", "-O0")
            later = self.app.stat().st_mtime + 5
            os.utime(self.app, (later, later))
            self.assert_unnamed(self.sites(run))
            self.assertIn(words, self.notices(run))
            self.refused(words, "--annotate", "plain", run)

    def test_the_plain_report_opens_no_binary(self):
        self.build()
        run = self.record()
        self.app.unlink()
        self.assertNotIn("was not found", self.report(run).stderr)
        self.assertIn("was not found", self.notices(run))

    def test_a_pipe_in_a_binarys_place_is_not_opened(self):
        self.build()
        run = self.record()
        self.app.unlink()
        os.mkfifo(self.app)
        self.assert_unnamed(self.sites(run))

    def test_debug_link_is_checked(self):
        for build_id in ("sha1", "none"):
            flag = f"-Wl,--build-id={build_id}"
            other = self.move(self.split(flag, "-O1"), "other")
            debug = self.split(flag)
            run = self.record()
            self.assert_site(self.sites(run), "getppid", "inlined")
            debug = self.move(debug, ".debug", "app.debug")
            self.assert_site(self.sites(run), "getppid", "inlined")
            other.rename(debug)
            self.assert_unnamed(self.sites(run))
            self.assertIn("does not match", self.notices(run))

    def test_debug_dir_finds_any_name_by_build_id(self):
        debug = self.split("-Wl,--build-id=0xabcdef0123456789")
        run = self.record()
        for parts in ((".build-id", "ab", "cdef0123456789.debug"), ("deep", "down", "renamed")):
            debug = self.move(debug, "symbols", *parts)
            self.assert_unnamed(self.sites(run))
            self.assert_site(self.sites(run, "--debug-dir", self.tmp / "symbols"), "getpid", "plain")

    def test_sysroot_stands_for_the_targets_root(self):
        debug = self.split("-Wl,--build-id=0xabcdef0123456789")
        run = self.record()
        root = self.tmp / "root"
        self.move(self.app, "root", self.app.relative_to("/"))
        self.move(debug, "root/usr/lib/debug/.build-id/ab/cdef0123456789.debug")
        self.build("-O0")
        self.assert_site(self.sites(run, "--sysroot", root), "getuid", "jumps")
        self.assertNotIn("was not used", self.notices(run, "--sysroot", root))
        shutil.rmtree(root / "usr/lib/debug")
        shutil.copy(self.app, root / self.app.relative_to("/"))
        self.assert_unnamed(self.sites(run, "--sysroot", root))
        self.assertIn("build ID mismatch", self.notices(run, "--sysroot", root))

    def test_a_shared_debug_file_is_checked(self):
        self.build(compiler="gcc")  # dwz cannot read clang's DWARF 5
        self.tool("dwz", "-m", self.tmp / "shared", self.app, shutil.copy(self.app, self.tmp / "twin"))
        run = self.record()
        self.assert_site(self.sites(run), "getppid", "inlined")
        shutil.copy(self.app, self.tmp / "shared")
        self.assertEqual(self.sites(run)["getppid"]["caller"], "host")
        self.assertIn("from another build", self.notices(run))

    def test_a_server_is_asked_only_when_the_user_names_one(self):
        if "libdebuginfod" not in self.tool("/sbin/ldconfig", "-p"):
            self.skipTest("libdebuginfod is not installed")
        self.move(self.split("-Wl,--build-id=0xabcdef0123456789"), "server/buildid/abcdef0123456789/debuginfo")
        run = self.record()
        self.env["DEBUGINFOD_CACHE_PATH"] = str(self.tmp / "cache")
        self.assert_unnamed(self.sites(run))
        self.assertFalse((self.tmp / "cache").exists())
        self.env["DEBUGINFOD_URLS"] = f"file://{self.tmp}/server"
        self.assert_site(self.sites(run), "getpid", "plain")

    @needs_samples
    def test_the_usual_report_takes_only_what_was_downloaded_before(self):
        if "libdebuginfod" not in self.tool("/sbin/ldconfig", "-p"):
            self.skipTest("libdebuginfod is not installed")
        (self.tmp / "main.c").write_text(
            "#include <time.h>\nstatic __attribute__((noinline)) void spin(void)\n"
            "{ while (clock() < 100000) for (volatile int i = 0; i < 1000000; i++) ; }\n"
            "int main(void) { spin(); }")
        self.build("-Wl,--build-id=0xabcdef0123456789", source="main.c")
        (self.tmp / "server/buildid/abcdef0123456789").mkdir(parents=True)
        shutil.copy(self.app, self.tmp / "server/buildid/abcdef0123456789/debuginfo")
        self.tool("strip", self.app)
        self.env.update(DEBUGINFOD_CACHE_PATH=str(self.tmp / "cache"),
                        DEBUGINFOD_URLS=f"file://{self.tmp}/server")

        def launch(*options):
            return subprocess.run([LAUNCHER, *options, self.app], env=self.env, check=True, text=True,
                                  stderr=subprocess.PIPE).stderr

        self.assertRegex(launch(), r"(?s)app\+0x.*run --cpu to ask DEBUGINFOD_URLS")
        self.assertFalse((self.tmp / "cache").exists())
        self.assertIn("spin", launch("--cpu"))
        self.assertIn("spin", launch())

    def test_a_folder_must_exist(self):
        for option in ("--sysroot", "--debug-dir", "--source-dir"):
            self.refused("No such file", option, self.tmp / "absent")
            self.refused("not a folder", option, SOURCES / "app.c")
