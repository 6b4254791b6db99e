"""The script behind the GitHub Action, with the files that a runner gives it."""

import os
import pathlib
import subprocess

from launcher_harness import LauncherTest

SCRIPT = pathlib.Path(__file__).resolve().parents[2] / "github-action/judge.sh"


class ActionTest(LauncherTest):
    def act(self, status, **inputs):
        """Returns the job summary."""
        summary = self.tmp / "summary"
        summary.write_text("earlier\n")
        env = {**self.env, "PATH": f"{os.environ['BIN_DIR']}:{os.environ['PATH']}", "RUNNER_TEMP": str(self.tmp),
               "GITHUB_OUTPUT": str(self.tmp / "output"), "GITHUB_STEP_SUMMARY": str(summary),
               **{f"INPUT_{name.upper()}": text for name, text in inputs.items()}}
        result = subprocess.run([SCRIPT], env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        self.assertEqual(result.returncode, status, result.stderr)
        return summary.read_text()

    def test_a_failure_has_a_summary_and_a_page(self):
        summary = self.act(1, command=f"'{self.subject}' rand 200\n", baseline_command=f"{self.subject} rand 100",
                           options="--mode count --repeat 1")
        self.assertRegex(summary, r"\Aearlier\n### FAIL(?s:.*)rand")
        kept = pathlib.Path((self.tmp / "output").read_text().strip().removeprefix("kept="))
        self.assertIn("FAIL", (kept / "report.html").read_text())
        self.assertEqual(self.calls("rand", kept / "profile.audprof"), [200])

    def test_a_command_that_fails_gives_no_verdict(self):
        self.assertIn("NO VERDICT", self.act(2, command="false", baseline_command="true"))
        self.act(2, command="true")
