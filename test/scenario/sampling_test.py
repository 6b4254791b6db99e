"""The default mode times few calls, and still loses or multiplies no long one."""
import time

from driven import PRODUCT, DrivenTest, driver

NAP_NS = 100_000_000
TICK_NS = 10_000_000  # the longest; an untimed call's start is known to one


class Sampling(DrivenTest):
    def run_variant(self, variant: str, name: str) -> tuple[dict[str, str], int]:
        """The function's row, and the run's elapsed time."""
        command = self.profiled(driver("sampled"), variant, MODE=None)
        start_ns = time.monotonic_ns()
        self.succeed(command)
        elapsed_ns = time.monotonic_ns() - start_ns
        [row] = [row for row in PRODUCT.rows(self.output) if row["symbol"] == name]
        return row, elapsed_ns

    def assert_holds_the_nap_once(self, row: dict[str, str], column: str, elapsed_ns: int) -> None:
        self.assertGreater(int(row[column]), NAP_NS - TICK_NS)
        self.assertLess(int(row[column]), elapsed_ns)

    def test_a_stall_in_an_untimed_call(self) -> None:
        row, elapsed_ns = self.run_variant("nap", "work_apply")
        self.assertEqual(int(row["calls"]), 2_000_000)
        self.assert_holds_the_nap_once(row, "max_ns", elapsed_ns)
        self.assert_holds_the_nap_once(row, "total_ns", elapsed_ns)

    def test_calls_that_may_time_out_are_all_timed(self) -> None:
        row, _ = self.run_variant("poll", "poll")
        self.assertEqual((row["calls"], row["estimated"]), ("20000", "0"))

    def test_a_call_that_yields_keeps_the_time_after_it_resumes(self) -> None:
        row, elapsed_ns = self.run_variant("yield", "work_apply")
        self.assert_holds_the_nap_once(row, "total_ns", elapsed_ns)

    def test_a_thread_that_is_blocked_at_the_exit_has_its_time(self) -> None:
        row, elapsed_ns = self.run_variant("blocked", "work_apply")
        self.assert_holds_the_nap_once(row, "total_ns", elapsed_ns)
