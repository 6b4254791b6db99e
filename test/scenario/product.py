"""Runs commands with and without a module, and reads the counts back."""
import collections
import csv
import os
import resource
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

DEFAULT_BUILD = Path(__file__).resolve().parents[2] / "build"
MODULES = {"stubs": "libaudprof.so", "plt": "libaudprof-plt.so"}
TIMEOUT_S = 400  # Only for hangs: stepping through one calibration can take a minute.

resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
# So wide that no path, figure or extra row decides where a report is wrapped or cut.
os.environ["COLUMNS"] = "10000"


@dataclass
class Outcome:
    status: int | str  # as a shell shows it, or "timeout"
    stdout: str
    stderr: str


def execute(command: Sequence[str | Path], folder: Path, stdin: str = "",
            timeout_s: float = TIMEOUT_S) -> Outcome:
    """Waits until every descendant has closed stdout and stderr."""
    with subprocess.Popen(command, cwd=folder, text=True, errors="replace", start_new_session=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as child:
        try:
            stdout, stderr = child.communicate(stdin, timeout_s)
        except subprocess.TimeoutExpired:
            os.killpg(child.pid, signal.SIGKILL)
            return Outcome("timeout", "", "")
    return Outcome(128 - child.returncode if child.returncode < 0 else child.returncode, stdout, stderr)


class ReportError(Exception):
    pass


@dataclass
class Product:
    modules: Path = Path(os.environ.get("LIB_DIR", DEFAULT_BUILD / "lib"))
    tools: Path = Path(os.environ.get("BIN_DIR", DEFAULT_BUILD / "bin"))

    def settings(self, output: Path, mode: str = "time", engine: str = "stubs") -> dict[str, str]:
        return {"LD_AUDIT": str(self.modules / MODULES[engine]), "AUDITPROF_OUTPUT": str(output),
                "AUDITPROF_MODE": mode}

    def report(self, output: Path, *options: str) -> Outcome:
        outcome = execute([self.tools / "auditprof-report", *options, output], Path("/"))
        if outcome.status != 0:
            raise ReportError(f"the report ended with {outcome.status}: {outcome.stderr.strip()}")
        return outcome

    def rows(self, output: Path, *options: str) -> list[dict[str, str]]:
        return list(csv.DictReader(self.report(output, "--csv", *options).stdout.splitlines()))

    def calls(self, output: Path) -> collections.Counter[str]:
        """By mangled name, summed over libraries."""
        calls: collections.Counter[str] = collections.Counter()
        for row in self.rows(output):
            calls[row["mangled"] or row["symbol"]] += int(row["calls"])
        return calls

    def caveats(self, output: Path) -> str:
        """All that the reporter says of what it could not see."""
        outcomes = self.report(output, "--top", "1"), self.report(output, "--unseen")
        return "".join(outcome.stdout + outcome.stderr for outcome in outcomes)
