"""Which processes make a run, which of them are alive, and which left no recording."""
import shlex
import subprocess
import time

from driven import PRODUCT, REPORT, DrivenTest, driver
from product import execute

UNPROFILED = "started but not profiled"
CONTAINER = "--pid", "--fork", "--mount-proc"


class Runs(DrivenTest):
    MODE = "sample"

    def states(self) -> list[str]:
        return [row["state"] for row in PRODUCT.rows(self.output, "--list")]

    def assert_one_whole_run(self, work_add: int) -> None:
        self.assertEqual(self.states(), ["ended"])
        self.assert_calls(work_add=work_add)
        self.assertNotIn(UNPROFILED, PRODUCT.caveats(self.output))

    def test_a_child_is_named_even_if_its_twin_was_profiled(self) -> None:
        for how, name in ("bare_spawn", "starting"), ("bare_exec", "starting"), ("bare_shell", "sh"):
            with self.subTest(how):
                self.use_new_output()
                self.succeed(self.profiled(driver("starting"), how))
                self.assertRegex(PRODUCT.caveats(self.output), f"{UNPROFILED}.*: {name}")
                self.succeed([REPORT, self.output, "--save", "saved"])
                self.assertIn(UNPROFILED, PRODUCT.caveats(self.folder / "saved"))

    def test_children_that_were_all_profiled_get_no_notice(self) -> None:
        program = driver("starting")
        script = (f"PATH=/nowhere:/etc/passwd:{program.parent}:$PATH; for i in 1 2 3; do {program.name} & done; "
                  f"wait; env {program} plain; exec env nice {program.name}")
        for shell in "sh", "bash":
            with self.subTest(shell):
                self.use_new_output()
                self.succeed(self.profiled(shell, "-c", script))
                self.assert_one_whole_run(5 * 5)

    def test_nor_does_one_that_is_started_through_the_loader(self) -> None:
        script = "ldd $0 | grep -o '/[^ ]*/ld-[^ ]*'"
        loader = self.succeed(["sh", "-c", script, driver("starting")]).stdout.strip()
        self.succeed(self.profiled("sh", "-c", f"{loader} {driver('starting')}; true"))
        self.assert_one_whole_run(5)

    def test_a_child_whose_parent_has_gone_stays_in_its_run(self) -> None:
        for _ in range(20):
            self.succeed(self.profiled(driver("starting"), "abandoned"))
        self.assertEqual([row["recordings"] for row in PRODUCT.rows(self.output, "--list")], ["2"] * 20)
        self.assertNotIn(UNPROFILED, PRODUCT.caveats(self.output))

    def test_the_next_command_is_not_taken_for_a_child(self) -> None:
        for how in "plain", "bare_exec":
            self.succeed(self.profiled(driver("starting"), how))
            self.succeed(self.profiled(driver("starting")))
        self.assertEqual(len(self.states()), 4)

    def test_namespaces_do_not_split_a_run(self) -> None:
        for options, how in ((("--pid", "--fork"), "plain"), (CONTAINER, "plain"), (("--uts",), "pid_namespace"),
                             (("--time", "--boottime=1000", "--fork"), "plain")):
            with self.subTest(options):
                self.use_new_output()
                self.succeed(self.profiled(*self.unshare(*options), driver("starting"), how))
                self.assert_one_whole_run(5)

    def test_containers_with_the_same_pids_are_runs_of_their_own(self) -> None:
        command = shlex.join([*self.unshare(*CONTAINER), *self.profiled("sleep", "0.1")])
        self.succeed(["sh", "-c", f"for i in 1 2 3 4 5 6; do {command} & done; wait"])
        self.assertEqual(len(self.states()), 6)

    def test_a_live_process_in_other_namespaces_is_kept(self) -> None:
        report = ["env", f"AUDITPROF_OUTPUT={self.output}", REPORT]
        command = [*self.unshare(*CONTAINER, "--time", "--monotonic=-5"), *self.profiled("sh", "-c", "echo; read line")]
        started_ns = time.monotonic_ns()
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as live:
            live.stdout.readline()
            self.assertEqual(self.states(), ["running"])
            self.assertEqual(execute([*report, "--remove"], self.folder).status, 2)
            self.succeed([*report, "--remove-all"])
            longest_ns = max(int(row["total_ns"] or 0) for row in PRODUCT.rows(self.output))
            self.assertLess(longest_ns, 1.1 * (time.monotonic_ns() - started_ns))
        self.assertEqual(self.states(), ["ended"])

    def test_liveness_where_a_mapping_keeps_no_lock(self) -> None:
        live = shlex.join(["unshare", *CONTAINER, *self.profiled(
            "sh", "-c", '"$0" 600; echo >ready; read line <go', driver("processes"), OUTPUT="merged")])
        listing = f"{REPORT} merged --list --csv"
        outcome = self.in_mount_namespace(
            "mkdir layers merged; mount -t tmpfs tmpfs layers; mkdir layers/low layers/up layers/work; "
            "mount -t overlay -o lowerdir=layers/low,upperdir=layers/up,workdir=layers/work overlay merged || exit 0; "
            f"mkfifo ready go; {live} & cat ready; {listing}; echo >go; wait; {listing}; cp -a merged {self.output}")
        if not outcome.stdout:
            self.skipTest("needs overlayfs")
        self.assertRegex(outcome.stdout, "(?s)running.*ended")
        self.assert_calls(work_add=1800)

    def test_a_jump_of_the_monotonic_clock_changes_no_time(self) -> None:
        for seconds in "-1", "1", "100000":
            with self.subTest(seconds):
                self.use_new_output()
                outcome = self.succeed([*self.unshare("--time"), *self.profiled(driver("time_jump"), seconds)])
                nap, = PRODUCT.rows(self.output, "--include", "usleep")
                self.assertTrue(0.98 * 50e6 < int(nap["total_ns"]) < 1.02 * int(outcome.stdout), nap)
