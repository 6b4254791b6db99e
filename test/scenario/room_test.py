"""All recordings together leave half of the file system free, and the report tells what that cost."""
import shlex

from driven import PRODUCT, REPORT, DrivenTest, driver
from product import execute

NO_ROOM = "there was no room"


class Room(DrivenTest):
    MODE = "sample"

    def in_shared_memory(self, options: str, script: str) -> str:
        """Returns the output of a script in which `profiled` runs a command. It must print no error."""
        profiled = shlex.join(self.profiled(OUTPUT=None))
        outcome = self.in_mount_namespace(
            f'mount -t tmpfs -o {options} tmpfs /dev/shm; profiled() {{ {profiled} "$@"; }}; {script}; '
            f"cp -a /dev/shm/auditprof-*/. {self.output}")
        self.assertEqual(outcome.stderr, "")
        return outcome.stdout

    def test_large_processes_leave_half_and_later_ones_still_count(self) -> None:
        free_kb = self.in_shared_memory("size=8m", (
            f"for i in 1 2 3 4 5 6; do profiled {driver('growing')} >/dev/null & done; wait; "
            f"profiled {driver('processes')}; df -k --output=avail /dev/shm | tail -n 1"))
        self.assertGreaterEqual(int(free_kb), 4096)
        self.assert_calls(work_add=6 * (65536 + 62 * 256) + 3, work_mark=600)

    def test_so_does_a_process_that_can_no_longer_see_its_folder(self) -> None:
        free_kb = self.in_shared_memory("size=2m", (
            f"profiled {driver('crowding')} hidden; df -k --output=avail /dev/shm | tail -n 1"))
        self.assertGreaterEqual(int(free_kb), 1024)
        self.assert_calls(work_add=65536, work_mark=1)

    def test_many_processes_keep_their_counts_after_details_have_stopped(self) -> None:
        self.in_shared_memory("size=4m", "profiled sh -c 'for i in $(seq 600); do ls / >/dev/null; done'")
        self.assertIn("could not grow", PRODUCT.caveats(self.output))
        self.assert_calls(opendir=600)

    def test_children_that_find_no_room_are_told_and_not_judged(self) -> None:
        for options, left, half in ("size=256k", "-k --output=avail", 128), ("nr_inodes=12", "--output=iavail", 5):
            with self.subTest(options):
                self.use_new_output()
                free = self.in_shared_memory(
                    options, f"profiled {driver('processes')} 1000; df {left} /dev/shm | tail -n 1")
                self.assertGreaterEqual(int(free), half)
                self.assertLess(PRODUCT.calls(self.output)["work_add"], 3000)
                self.assertIn(NO_ROOM, PRODUCT.caveats(self.output))
                (self.folder / "budget.csv").write_text("symbol,max_calls\nwork_add,3000\n")
                judged = execute([REPORT, self.output, "--budget", "budget.csv"], self.folder)
                self.assertEqual(judged.status, 2)
                self.assertIn("lost counts", judged.stdout + judged.stderr)

    def test_an_earlier_run_does_not_pass_for_one_that_found_no_room(self) -> None:
        small = f"profiled {driver('processes')}; {REPORT} 2>&1; echo NEXT"
        script = f"{small}; head -c 600k /dev/zero >/dev/shm/filler; {small}; rm /dev/shm/filler; {small}"
        reports = self.in_shared_memory("size=1m", script).split("NEXT")[:3]
        self.assertEqual([NO_ROOM in report for report in reports], [False, True, False])
        self.succeed(["env", f"AUDITPROF_OUTPUT={self.output}", REPORT, "--remove-all"])
        self.assertEqual(list(self.output.iterdir()), [])

    def test_no_recording_at_all(self) -> None:
        fill = "head -c 600k /dev/zero >/dev/shm/filler"
        report = f"profiled true; {REPORT} 2>&1 || true"
        for options, script in (("size=1m", f"{fill}; {PRODUCT.tools}/auditprof true 2>&1"),
                                ("size=1m", f"{fill}; {report}"), ("nr_inodes=2", report)):
            with self.subTest(script):
                self.assertIn(NO_ROOM, self.in_shared_memory(options, script))
