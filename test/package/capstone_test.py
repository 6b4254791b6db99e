"""CMake refuses a Capstone that the reporter cannot use."""

import os
import pathlib
import subprocess
import tempfile
import unittest

TOP = pathlib.Path(__file__).resolve().parents[2]


class Capstone(unittest.TestCase):
    def test_other_versions_are_refused_by_name(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            for version in ("3.0.5", "6.0.0"):
                pathlib.Path(folder, "capstone.pc").write_text(
                    f"Name: capstone\nDescription: another release\nVersion: {version}\n")
                done = subprocess.run([os.environ["CMAKE"], "-S", TOP, "-B", f"{folder}/{version}"],
                                      env={**os.environ, "PKG_CONFIG_PATH": folder},
                                      capture_output=True, text=True)
                self.assertNotEqual(done.returncode, 0)
                self.assertIn(f"needs Capstone 4 or 5, but pkg-config found {version}",
                              " ".join(done.stderr.split()))
