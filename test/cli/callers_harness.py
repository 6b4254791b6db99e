"""Builds and records the programs in callers/."""

import os
import pathlib
import shutil
import subprocess

import harness

SOURCES = pathlib.Path(__file__).resolve().parent / "callers"
CC = os.environ["CC"]


def line_of(symbol):
    lines = (SOURCES / "app.c").read_text().splitlines()
    return str(1 + next(i for i, text in enumerate(lines) if f"/* at {symbol} */" in text))


class CallersTest(harness.ReportTest):
    def setUp(self):
        super().setUp()
        self.env.pop("DEBUGINFOD_URLS", None)
        self.app = self.tmp / "app"

    def tool(self, *command):
        if not shutil.which(command[0]):
            self.skipTest(f"{command[0]} is not installed")
        return subprocess.run(list(map(str, command)), check=True, text=True, cwd=self.tmp,
                              stdout=subprocess.PIPE).stdout

    def build(self, *flags, compiler=CC, source=SOURCES / "app.c"):
        self.tool(compiler, "-O2", "-g", "-Wl,--build-id", source, "-o", self.app, *flags)

    def record(self):
        folder = self.tmp / "run"
        shutil.rmtree(folder, ignore_errors=True)
        subprocess.run([self.app], check=True,
                       env={"LD_AUDIT": harness.MODULE, "AUDITPROF_OUTPUT": str(folder)})
        return folder

    def sites(self, *arguments):
        """The rows of --by site, by the function called."""
        return {row["symbol"]: row for row in self.rows("--by", "site", *arguments)}

    def notices(self, *arguments):
        return self.report("--by", "site", "--csv", *arguments).stderr

    def assert_site(self, sites, symbol, caller):
        row = sites[symbol]
        self.assertEqual((row["caller"], row["caller_library"], os.path.basename(row["file"]),
                          row["line"]), (caller, "app", "app.c", line_of(symbol)))

    def assert_unnamed(self, sites):
        self.assertRegex(sites["getpid"]["caller"], r"^app\+0x[0-9a-f]+$")
        self.assertEqual(sites["getpid"]["file"], "")
