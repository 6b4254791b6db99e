"""Debug information in each form that toolchains and distributions give it."""

import re
import shutil
import subprocess

import harness
from callers_harness import CC, SOURCES, CallersTest


class FormatsTest(CallersTest):
    def assert_whole(self, run, *options):
        sites = self.sites(run, *options)
        self.assert_site(sites, "getpid", "plain")
        self.assert_site(sites, "getppid", "inlined")
        self.assertNotIn(str(self.tmp), self.notices(run, *options))

    def saved(self, run):
        self.report(run, "--save", self.tmp / "saved")
        return self.tmp / "saved"

    def assert_whole_from(self, first_elfutils, run, file, cause):
        """An older elfutils must be named, with the file and the cause, in a saved profile too."""
        found = re.search(r"this elfutils \(0\.(\d+)\)", self.notices(run))
        if not found:
            return self.assert_whole(run)
        self.assertLess(int(found[1]), first_elfutils)
        for profile in (run, self.saved(run)):
            self.assertRegex(self.notices(profile), f"{re.escape(str(file))} .*{cause}")
        self.assertNotIn("build with -g", self.report("--annotate", "host", run).stdout)


class Compressed(FormatsTest):
    def add_mini_debug_info(self):
        self.build("-rdynamic")
        self.tool("objcopy", "--only-keep-debug", self.app, "mini")
        self.tool("objcopy", "--strip-all", "--keep-symbol=plain", "mini")
        self.tool("xz", "mini")
        self.tool("objcopy", "--strip-all", "--add-section", ".gnu_debugdata=mini.xz", self.app)

    def test_mini_debug_info_adds_to_the_exported_names(self):
        self.add_mini_debug_info()
        sites = self.sites(self.record())
        self.assertEqual((sites["getpid"]["caller"], sites["geteuid"]["caller"]), ("plain", "exported"))
        listed = self.tool(harness.LAUNCHER, "--functions", "plain", "--list-functions", self.app)
        self.assertRegex(listed, "plain +app")

    def test_damaged_mini_debug_info_is_named(self):
        self.add_mini_debug_info()
        packed = self.tmp / "mini.xz"
        packed.write_bytes(packed.read_bytes()[:100])
        self.tool("objcopy", "--update-section", ".gnu_debugdata=mini.xz", self.app)
        run = self.record()
        self.assert_unnamed(self.sites(run))
        self.assertIn(f"MiniDebugInfo of {self.app}", self.notices(run))

    def test_zstd_sections(self):
        if "zstd" not in self.tool("objcopy", "--help"):
            self.skipTest("needs binutils with zstd")
        self.build()
        self.tool("objcopy", "--compress-debug-sections=zstd", self.app)
        self.assert_whole_from(189, self.record(), self.app, "zstd")


class Split(FormatsTest):
    def build_split(self, *flags, compiler=CC):
        """In a tree whose objects and program are in folders of their own."""
        self.app = self.tmp / "bin" / "app"
        for folder in ("bin", "objects"):
            (self.tmp / folder).mkdir(exist_ok=True)
        self.tool(compiler, "-O2", "-g", "-gsplit-dwarf", *flags, "-c", SOURCES / "app.c",
                  "-o", "objects/app.o")
        self.tool(compiler, "-Wl,--build-id", "objects/app.o", "-o", self.app)

    def test_dwo_files_are_found_under_a_prefix_map(self):
        for compiler in ("gcc", "clang"):
            for flags in ((f"-ffile-prefix-map={self.tmp}=.",),
                          (f"-ffile-prefix-map={self.tmp}=/nowhere", "-gdwarf-4")):
                with self.subTest(compiler=compiler, flags=flags):
                    self.build_split(*flags, compiler=compiler)
                    self.assert_whole(self.record())

    def test_a_missing_dwo_file_is_named_until_it_is_found(self):
        self.build_split()
        run = self.record()
        (self.tmp / "moved").mkdir()
        (self.tmp / "objects").rename(self.tmp / "moved" / "objects")
        for profile in (run, self.saved(run)):
            self.assertIn("objects/app.dwo was not found", self.notices(profile))
            self.assert_whole(profile, "--debug-dir", self.tmp / "moved")
            self.assertNotIn("app.dwo", self.notices(profile, "--debug-dir", self.tmp / "moved"))

    def test_a_dwo_file_of_another_build_is_not_believed(self):
        self.build_split()
        run = self.record()
        self.tool(CC, "-g", "-gsplit-dwarf", "-c", SOURCES / "app.c", "-o", "objects/app.o")
        self.assertIn("app.dwo is from another build", self.notices(run))

    def test_a_package(self):
        self.build_split("-gdwarf-4")  # binutils' dwp knows no later version
        self.tool("dwp", "-o", f"{self.app}.dwp", "objects/app.dwo")
        shutil.rmtree(self.tmp / "objects")
        self.assert_whole_from(191, self.record(), f"{self.app}.dwp", "package")


class Shared(FormatsTest):
    def share(self, source, compiler):
        self.build(source=source, compiler=compiler)
        self.tool("dwz", "-5", "-m", "shared", self.app, shutil.copy(self.app, self.tmp / "twin"))
        self.assertIn(".debug_sup", self.tool("readelf", "--sections", self.app))
        return self.record()

    def test_a_supplement_is_read_and_checked(self):
        run = self.share(SOURCES / "app.cpp", "g++")
        self.assertEqual(self.sites(run)["getpid"]["caller"], "(anonymous namespace)::Counter::bump")
        other = (self.tmp / "shared").rename(self.tmp / "other")
        run = self.share(SOURCES / "app.c", "gcc")
        self.assert_whole(run)
        (self.tmp / "symbols").mkdir()
        (self.tmp / "shared").rename(self.tmp / "symbols" / "renamed")
        other.rename(self.tmp / "shared")
        self.assertIn("shared, which is missing or from another build", self.notices(run))
        self.assert_whole(run, "--debug-dir", self.tmp / "symbols")


class DroppedCode(FormatsTest):
    def test_dropped_code_lends_no_name_and_no_line(self):
        # Together they are longer than all that precedes the code that is kept.
        dropped = "".join(f'__attribute__((section(".text.dropped"))) void dropped{i}(void)\n'
                          f"{{ {'junk += junk * 3; ' * 8} }}\n" for i in range(100))
        (self.tmp / "main.c").write_text(f'volatile long junk;\n{dropped}#include "{SOURCES}/app.c"\n')
        for compiler, *flags in (("gcc", "-fuse-ld=bfd"), ("gcc", "-gdwarf-4", "-gz=zlib-gnu"),
                                 ("gcc", "-gz"), ("gcc", "-gsplit-dwarf"), ("gcc", "-fuse-ld=gold"),
                                 ("clang", "-fuse-ld=lld"), ("gcc", "-fuse-ld=mold")):
            with self.subTest(compiler=compiler, flags=flags):
                if flags[0].startswith("-fuse-ld="):
                    self.tool(flags[0].replace("-fuse-ld=", "ld."), "--version")
                self.build("-fPIE", "-pie", "-Wl,--gc-sections", *flags, compiler=compiler,
                           source="main.c")
                self.assertNotIn("dropped", self.tool("nm", self.app))
                self.assert_whole(self.record())


class Stripped(FormatsTest):
    def test_reports_say_how_to_get_names(self):
        self.build()
        self.assertNotIn("stripped", self.notices(self.record()))
        self.tool("strip", self.app)
        run = self.record()
        for profile in (run, self.saved(run)):
            self.assertRegex(self.notices(profile), "app is stripped.*dbgsym.*DEBUGINFOD_URLS")

    def test_a_report_that_shows_no_address_needs_no_hint(self):
        self.build("-s")
        self.assertNotIn("stripped", self.report(self.record(), "--by", "caller", "--include", "none").stderr)

    def test_so_does_a_glob_that_matches_nothing(self):
        self.build("-s")
        for glob in ("plain", "*@app", "getpid@app"):
            done = subprocess.run([harness.LAUNCHER, "--functions", glob, self.app], env=self.env,
                                  capture_output=True, text=True)
            self.assertEqual(done.returncode, 2)
            self.assertRegex(done.stderr, "app is stripped.*--debug-dir")
            self.assertEqual("that name is in" in done.stderr, glob == "getpid@app")
