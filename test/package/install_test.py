"""cmake --install and find_package."""

import shutil

from installation import BUILD, CMAKE, LIBDIR, MODULES, PackageTest, files_under, run

CLIENT = """
cmake_minimum_required(VERSION 3.18)
project(client NONE)
find_package(auditprof 2.0 REQUIRED)
message(STATUS "module ${AUDITPROF_MODULE}.")
enable_testing()
auditprof_add_test(NAME within COMMAND sh -c true BUDGET budget.csv)
auditprof_add_test(NAME beyond COMMAND sh -c umask BUDGET budget.csv)
add_test(NAME reporter COMMAND auditprof::report --version)
"""


class InstallTest(PackageTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.prefix = cls.install()

    def test_files(self):
        expected = MODULES | {
            "bin/auditprof", "bin/auditprof-report", "share/man/man1/auditprof.1",
            "share/man/man1/auditprof-report.1", "share/man/man7/libaudprof.7",
            "share/bash-completion/completions/auditprof", "share/zsh/site-functions/_auditprof",
            "share/doc/auditprof/COPYING", "share/doc/auditprof/docs/install.md"}
        self.assertLessEqual(expected, files_under(self.prefix))
        self.assertEqual(files_under(self.tmp / "stage"), set())

    def test_the_modules_alone(self):
        run(CMAKE, "--install", BUILD, "--prefix", self.tmp / "target", "--component", "modules")
        self.assertEqual(files_under(self.tmp / "target"), MODULES)

    def test_the_launcher_finds_its_own_module_even_through_a_link(self):
        self.assert_profiles(self.prefix / "bin/auditprof", self.prefix)
        (self.tmp / "link").symlink_to(self.prefix / "bin/auditprof")
        self.assert_profiles(self.tmp / "link", self.prefix)

    def test_a_launcher_with_no_module_says_so(self):
        (self.tmp / "lonely/bin").mkdir(parents=True)
        launcher = shutil.copy(self.prefix / "bin/auditprof", self.tmp / "lonely/bin")
        self.assertIn("cannot find the module", run(launcher, "true", status=2))

    def test_find_package(self):
        client = self.tmp / "client"
        client.mkdir()
        (client / "CMakeLists.txt").write_text(CLIENT)
        (client / "budget.csv").write_text("symbol,max_calls\numask,0\n")
        output = run(CMAKE, "-S", client, "-B", client / "build",
                     f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.assertIn(f"module {self.prefix}/{LIBDIR}/libaudprof.so.", output)
        output = run(CMAKE.with_name("ctest"), cwd=client / "build", status=8)
        self.assertRegex(output, r"(?s)within \.+ +Passed.*beyond \.+\*+Failed.*reporter \.+ +Passed")
