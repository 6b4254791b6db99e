"""What the tests share that run a program from drivers/ under settings of their choice."""
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Sequence

from catalog import scenarios_in
from product import Outcome, Product, execute
from toolchain import HOST, Toolchain

DRIVERS = Path(__file__).resolve().parent / "drivers"
PRODUCT = Product()
REPORT = PRODUCT.tools / "auditprof-report"
TOOLCHAIN = Toolchain(PRODUCT.tools.parent / "scenario-cache", os.environ.get("ARCH", HOST))
OTHER_USER = 65534

needs_root = unittest.skipUnless(os.geteuid() == 0, "needs root")


def driver(name: str, binding: str = "lazy") -> Path:
    return TOOLCHAIN.build(scenarios_in(DRIVERS / f"{name}.c")[0], binding)


class DrivenTest(unittest.TestCase):
    MODE = "time"

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.output = self.folder / "recordings"

    def use_new_output(self) -> None:
        self.output = Path(tempfile.mkdtemp(dir=self.folder))

    def profiled(self, *command: str | Path, engine: str = "stubs",
                 **settings: str | None) -> list[str]:
        """A keyword such as MODE sets AUDITPROF_MODE, and None unsets it."""
        merged: dict[str, str | None] = {**PRODUCT.settings(self.output, self.MODE, engine)}
        merged |= {f"AUDITPROF_{name}": value for name, value in settings.items()}
        return TOOLCHAIN.command([str(word) for word in command],
                                 {name: value for name, value in merged.items() if value is not None})

    def succeed(self, command: Sequence[str | Path], stdin: str = "") -> Outcome:
        outcome = execute(command, self.folder, stdin)
        self.assertEqual(outcome.status, 0, outcome.stderr)
        return outcome

    def unshare(self, *options: str) -> list[str]:
        """A command that runs another in new namespaces."""
        command = ["unshare", *options, *([] if os.geteuid() == 0 else ["--map-root-user"])]
        if subprocess.run([*command, "--mount", "mount", "-t", "tmpfs", "tmpfs", "/dev/shm"],
                          capture_output=True).returncode:
            self.skipTest("needs namespaces")
        return command

    def in_mount_namespace(self, script: str) -> Outcome:
        """Runs a shell script whose mounts nothing else sees."""
        return self.succeed([*self.unshare("--mount"), "sh", "-ec", script])

    def stored_bytes(self) -> int:
        return sum(path.stat().st_blocks * 512 for path in self.output.rglob("*"))

    def assert_calls(self, **expected: int) -> None:
        calls = PRODUCT.calls(self.output)
        self.assertEqual({name: calls[name] for name in expected}, expected)

    def assert_one_line(self, outcome: Outcome, naming: str) -> None:
        self.assertEqual(len(outcome.stderr.splitlines()), 1, outcome.stderr)
        self.assertIn(naming, outcome.stderr)
