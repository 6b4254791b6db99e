"""Runs of many small processes, whose recordings move into packs while they are read and removed."""
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

from driven import PRODUCT, REPORT, DrivenTest, driver
from product import execute

ROUND_PROCESSES = 100


class Packing(DrivenTest):
    MODE = "sample"

    def start_processes(self, count: int) -> None:
        self.succeed(self.profiled(driver("processes"), str(count)))

    def files(self) -> set[Path]:
        """The recordings that are in no pack."""
        return set(self.output.glob("[0-9]*.rec"))

    def pack_most_files(self) -> int:
        """A process packs by chance, so no fixed number of them is sure to. Returns how many runs of
        ROUND_PROCESSES it took."""
        waiting, rounds = self.files(), 0
        while len(waiting & self.files()) * 2 > len(waiting):
            self.assertLess(rounds, 200, "nothing is packed")
            self.start_processes(ROUND_PROCESSES)
            rounds += 1
        return rounds

    def remove_latest_runs(self, count: int) -> None:
        for _ in range(count):
            self.remove("--remove")

    def remove(self, option: str) -> None:
        self.succeed(["env", f"AUDITPROF_OUTPUT={self.output}", REPORT, option])

    def recordings_by_run(self) -> list[int]:
        return [int(row["recordings"]) for row in PRODUCT.rows(self.output, "--list")]

    def test_a_small_process_takes_much_less_than_a_page(self) -> None:
        processes = int(os.environ.get("PROCESSES", 1000))
        recordings = 1 + processes * 3 // 2
        self.start_processes(processes)
        self.assert_calls(work_add=3 * processes, fork=processes)
        self.assertEqual(self.recordings_by_run(), [recordings])
        self.assertNotIn("not profiled", PRODUCT.caveats(self.output))
        self.pack_most_files()
        packed = sum(self.recordings_by_run()) - len(self.files())
        self.assertLess(sum(pack.stat().st_blocks * 512 for pack in self.output.glob("pack-*")), 512 * packed)

    def test_a_packed_recording_reads_as_it_did(self) -> None:
        script = "for i in 1 2 3 4 5 6; do ls -l / /missing; sleep 0.01; done >/dev/null 2>&1; (kill -9 $BASHPID); :"
        self.succeed(self.profiled("bash", "-c", script, PATHS="1"))
        views = ("--csv", "--json", "--tree", "--by=path", "--by=site", "--errors", "--slowest", "--waits", "--cpu",
                 "--sizes=malloc", "--histogram=malloc", "--callers=malloc", "--unseen")
        before = {view: PRODUCT.report(self.output, view, "--top=all").stdout for view in views}
        self.remove_latest_runs(self.pack_most_files())
        for view in views:
            self.assertEqual(PRODUCT.report(self.output, view, "--top=all").stdout, before[view], view)

    def test_very_many_processes_are_told_apart_only_where_that_shows(self) -> None:
        self.start_processes(1100)
        counts = {row["symbol"]: row["calls"] for row in PRODUCT.rows(self.output, "--cpu")}
        self.assertEqual(counts["work_add"], "3300")
        saved = self.folder / "saved"
        PRODUCT.report(self.output, "--save", str(saved))
        for source in self.output, saved:
            self.assertGreater(len(PRODUCT.rows(source, "--cpu", "--by", "process")), 1100)

    def test_few_files_stay_as_they_are(self) -> None:
        self.start_processes(40)
        self.assertEqual(len(self.files()), 61)

    def test_files_can_be_named_one_by_one(self) -> None:
        self.start_processes(40)
        processes = 40 + self.pack_most_files() * ROUND_PROCESSES
        table = self.succeed([REPORT, "--csv", "--include", "work_add", *self.output.glob("*.rec")]).stdout
        self.assertIn(f"work_add,libwork.so,{3 * processes},", table)

    def test_removing_a_run_leaves_the_others_in_its_packs(self) -> None:
        for _ in range(40):
            self.start_processes(10)
        self.remove_latest_runs(self.pack_most_files())
        self.assertEqual(self.recordings_by_run(), [16] * 40)
        self.remove_latest_runs(30)
        self.assert_calls(work_add=3 * 10 * 10)
        self.remove("--remove-all")
        self.assertEqual(list(self.output.iterdir()), [])

    def test_a_process_that_is_alive_is_not_packed(self) -> None:
        self.start_processes(40)
        script = "echo; read line; for i in 1 2 3 4 5 6 7; do kill -0 $$; done"
        with subprocess.Popen(self.profiled("sh", "-c", script), stdin=subprocess.PIPE, stdout=subprocess.PIPE) as live:
            live.stdout.readline()
            self.pack_most_files()
            self.assertTrue(any(self.output.glob(f"{live.pid}-*.rec")))
        self.assert_calls(kill=7)

    def test_a_kill_between_packing_and_removing_counts_nothing_twice(self) -> None:
        self.start_processes(40)
        early = shutil.copytree(self.output, self.folder / "early")
        processes = 40 + self.pack_most_files() * ROUND_PROCESSES
        for file in early.iterdir():
            file.replace(self.output / file.name)
        shutil.copy(next(self.output.glob("pack-*")), self.output / "pack-again.rec")
        self.assert_calls(work_add=3 * processes)
        self.remove("--remove-all")
        self.assertEqual(list(self.output.iterdir()), [])

    def test_readers_and_kills_lose_nothing(self) -> None:
        self.start_processes(100)
        known = PRODUCT.calls(self.output)["work_add"]
        for kills in range(1, 7):
            with subprocess.Popen(self.profiled(driver("processes"), "1000000"), start_new_session=True) as busy:
                time.sleep(0.03)
                while_busy = PRODUCT.calls(self.output)["work_add"]
                os.killpg(busy.pid, signal.SIGKILL)
            calls = PRODUCT.calls(self.output)
            self.assertTrue(known <= while_busy <= calls["work_add"], (known, while_busy, calls))
            # Each child makes three calls, and a kill may fall before or after they are waited for.
            self.assertLessEqual(abs(calls["work_add"] - 3 * calls["waitpid"]), 3 * kills)
            known = calls["work_add"]

    def test_a_cut_pack_is_an_error(self) -> None:
        self.start_processes(40)
        self.pack_most_files()
        pack = next(self.output.glob("pack-*"))
        os.truncate(pack, pack.stat().st_size - 1)
        outcome = execute([REPORT, self.output], self.folder)
        self.assertEqual(outcome.status, 2)
        self.assertRegex(outcome.stderr, f"{pack.name}: .*truncated")
