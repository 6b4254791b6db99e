"""Shared memory that is missing, read-only, full or limited, and what may happen to a recording in use."""
import os
import shlex

from driven import PRODUCT, REPORT, DrivenTest, driver, needs_root
from product import MODULES, Outcome, execute

GROWING_STDOUT = "65636\n"
GROWING_CALLS = {"work_add": 65536 + 62 * 256, "work_apply": 256, "work_mark": 100}
LOSS = r"(?i)full|limit|no room|lost"


class Storage(DrivenTest):
    def grow_in_shared_memory(self, prepare: str, engine: str = "stubs") -> Outcome:
        self.use_new_output()
        command = shlex.join(self.profiled(driver("growing"), engine=engine, OUTPUT=None))
        outcome = self.in_mount_namespace(
            f"{prepare}; {command}; cp -a /dev/shm/auditprof-*/. {self.output} 2>errors || true")
        self.assertEqual(outcome.stdout, GROWING_STDOUT)
        return outcome

    def test_unusable_shared_memory_gives_one_line(self) -> None:
        cases = {"read-only": "mount -t tmpfs -o ro tmpfs /dev/shm",
                 "missing": "mount -t tmpfs -o ro tmpfs /dev"}
        for name, prepare in cases.items():
            with self.subTest(name):
                self.assert_one_line(self.grow_in_shared_memory(prepare), "auditprof")

    def test_counts_stay_exact_when_it_fills_up(self) -> None:
        for engine in MODULES:
            for size_kb in (128, 500, 3000):
                with self.subTest(engine=engine, size_kb=size_kb):
                    self.grow_in_shared_memory(f"mount -t tmpfs -o size={size_kb}k tmpfs /dev/shm", engine)
                    self.assert_calls(**GROWING_CALLS)
                    self.assertRegex(PRODUCT.caveats(self.output), LOSS)

    def test_no_size_harms_the_program(self) -> None:
        for size_kb in range(4, 128, 8):
            with self.subTest(size_kb=size_kb):
                outcome = self.grow_in_shared_memory(f"mount -t tmpfs -o size={size_kb}k tmpfs /dev/shm")
                self.assertEqual(outcome.stderr, "")
                self.assertRegex(execute([REPORT, self.output], self.folder).stderr, LOSS)

    def test_shared_memory_that_forbids_code(self) -> None:
        self.grow_in_shared_memory("mount -t tmpfs -o noexec,nosuid,nodev,size=64m tmpfs /dev/shm")
        self.assert_calls(**GROWING_CALLS)

    def test_without_proc(self) -> None:
        self.grow_in_shared_memory("mount -t tmpfs tmpfs /dev/shm; mount -t tmpfs tmpfs /proc")
        self.assert_calls(**GROWING_CALLS)

    def test_the_size_limit_holds_and_counts_stay_exact(self) -> None:
        for mode in ("time", "sample", "count"):
            with self.subTest(mode):
                self.use_new_output()
                self.succeed(self.profiled(driver("growing"), MODE=mode, MAX_MB="1"))
                self.assertLessEqual(max(path.stat().st_size for path in self.output.rglob("*")), 1 << 20)
                self.assert_calls(**GROWING_CALLS)
                if mode != "count":
                    self.assertIn("AUDITPROF_MAX_MB", PRODUCT.caveats(self.output))

    def test_removing_the_recording_does_no_harm(self) -> None:
        script = 'rm -r "$AUDITPROF_OUTPUT"; i=0; while [ $i -lt 200 ]; do i=$((i + 1)); done; (echo $i)'
        self.assertEqual(self.succeed(self.profiled("sh", "-c", script)).stdout, "200\n")

    def test_every_readable_page_can_be_read(self) -> None:
        self.succeed(self.profiled(driver("scanning")))
        self.assertLess(self.stored_bytes(), 1 << 20)

    def test_its_owner_cannot_truncate_a_recording_in_use(self) -> None:
        script = '{ true >"$AUDITPROF_OUTPUT"/$$-*.rec; } 2>&- || echo refused; "$0"'
        without_privileges = ["setpriv", "--bounding-set=-all"] if os.geteuid() == 0 else []
        outcome = self.succeed([*without_privileges, *self.profiled("bash", "-c", script, driver("growing"))])
        self.assertEqual(outcome.stdout, "refused\n" + GROWING_STDOUT)
        self.assert_calls(**GROWING_CALLS)
        self.assertNotIn("could not grow", PRODUCT.caveats(self.output))

    @needs_root
    def test_a_full_copy_on_write_disk_does_no_harm(self) -> None:
        if execute(["sh", "-c", "truncate -s 128M disk && mkfs.btrfs disk && mkdir mounted && "
                    "unshare --mount mount disk mounted"], self.folder).status:
            self.skipTest("needs btrfs on a loop device")
        script = "for i in 1 2 3; do cat /dev/zero >>mounted/filler 2>&-; sync -f mounted; done; echo well"
        command = shlex.join(self.profiled("bash", "-c", script, OUTPUT="mounted/recordings"))
        self.assertEqual(self.in_mount_namespace(f"mount disk mounted; {command}").stdout, "well\n")
