"""What the package tests share."""

import os
import pathlib
import subprocess
import tempfile
import unittest

BUILD = pathlib.Path(os.environ["BUILD_DIR"])
SOURCE = pathlib.Path(__file__).resolve().parents[2]
LIBDIR = os.environ["LIBDIR"]
CMAKE = pathlib.Path(os.environ["CMAKE"])
MODULES = {f"{LIBDIR}/libaudprof{kind}.so" for kind in ("", "-plt", "-large")}


def run(*command, status=0, cwd=None, **variables):
    """Returns stdout and stderr together."""
    result = subprocess.run(list(map(str, command)), stdin=subprocess.DEVNULL, cwd=cwd,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8",
                            env={**os.environ, **{k: str(v) for k, v in variables.items()}})
    if result.returncode != status:
        raise AssertionError(f"{command} exited with {result.returncode}:\n{result.stdout}")
    return result.stdout


def files_under(root):
    return {str(path.relative_to(root)) for path in root.rglob("*") if path.is_file()}


class PackageTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.tmp = pathlib.Path(folder.name).resolve()
        os.environ["AUDITPROF_OUTPUT"] = str(cls.tmp / "recordings")

    @classmethod
    def install(cls):
        """Stages an installation, and then moves it."""
        run(CMAKE, "--install", BUILD, "--prefix", "/opt/first", DESTDIR=cls.tmp / "stage")
        return (cls.tmp / "stage/opt/first").rename(cls.tmp / "moved prefix")

    def assert_profiles(self, launcher, prefix):
        output = run(launcher, "--csv", "sh", "-c", "echo $LD_AUDIT; umask", cwd="/")
        self.assertTrue(output.startswith(f"{prefix}/{LIBDIR}/libaudprof.so\n"), output)
        self.assertRegex(output, r"\numask,libc\.so\.6,[1-9]")
