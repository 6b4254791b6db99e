"""What times mean for sleeping calls, recursion, threads and calls that never return.

A sleep sets a lower bound, and the run's own duration an upper one, so load cannot fail a test."""
import shutil
import time
from pathlib import Path

from driven import DRIVERS, PRODUCT, TOOLCHAIN, DrivenTest, driver

NAP_NS = 20_000_000 * 0.95


class Meaning(DrivenTest):
    SETTINGS = {"MODE": "time", "engine": "stubs"}

    def times(self, program: str, *arguments: str | Path) -> tuple[dict[str, dict[str, int]], float]:
        """Returns each function's figures, and an upper bound on the run's duration."""
        command = self.profiled(driver(program), *arguments, **self.SETTINGS)
        start_ns = time.monotonic_ns()
        self.succeed(command)
        elapsed_ns = (time.monotonic_ns() - start_ns) * 1.05
        return {row["symbol"]: {column: int(cell) for column, cell in row.items() if cell.isdigit()}
                for row in PRODUCT.rows(self.output)}, elapsed_ns

    def test_recursion_counts_time_once(self) -> None:
        rows, elapsed_ns = self.times("sleeping", "recursion")
        self.assertEqual(rows["work_apply"]["calls"], 50)
        self.assertTrue(NAP_NS < rows["work_apply"]["total_ns"] < elapsed_ns, rows["work_apply"])
        self.assertLess(rows["work_apply"]["self_ns"], elapsed_ns - NAP_NS)

    def test_so_do_two_libraries_of_one_name(self) -> None:
        copies = [self.folder / name / "libplugin.so" for name in ("outer", "inner")]
        for copy in copies:
            copy.parent.mkdir()
            shutil.copy(TOOLCHAIN.compile(DRIVERS / "twins.plugin.c", copy.name, ["-shared", "-fPIC"]), copy)
        rows, elapsed_ns = self.times("twins", *copies)
        self.assertEqual(rows["twin_stage"]["calls"], 2)
        self.assertTrue(rows["usleep"]["total_ns"] <= rows["twin_stage"]["total_ns"] < elapsed_ns, rows)

    def test_threads_add_up_and_sleep_is_the_sleepers_own(self) -> None:
        rows, elapsed_ns = self.times("sleeping", "threads")
        self.assertTrue(6 * NAP_NS < rows["work_nested"]["total_ns"] < 3 * elapsed_ns)
        self.assertGreater(rows["usleep"]["self_ns"], 6 * NAP_NS)
        self.assertGreater(rows["usleep"]["min_ns"], NAP_NS)
        self.assertLess(rows["work_nested"]["self_ns"], rows["work_nested"]["total_ns"] - 6 * NAP_NS)

    def test_a_call_that_never_returns_has_its_time_so_far(self) -> None:
        rows, elapsed_ns = self.times("sleeping", "exit")
        self.assertEqual(rows["work_nested"]["calls"], 1)
        self.assertTrue(2 * NAP_NS < rows["work_nested"]["total_ns"] < elapsed_ns)


class SampledMeaning(Meaning):
    SETTINGS = {"MODE": "sample", "engine": "stubs"}


class PltMeaning(Meaning):
    SETTINGS = {"MODE": "time", "engine": "plt"}
