"""A call whose return is never seen does not go on taking the time of what follows it."""
import time

from driven import PRODUCT, DrivenTest, driver

NAP_NS = 200_000_000


class LeftCalls(DrivenTest):
    def assert_over_before_the_nap(self, variant: str, name: str) -> None:
        for mode in ("time", "sample"):
            with self.subTest(mode):
                self.use_new_output()
                command = self.profiled(driver("leaving"), variant, MODE=mode)
                start_ns = time.monotonic_ns()
                self.succeed(command)
                awake_ns = time.monotonic_ns() - start_ns - NAP_NS
                [row] = [row for row in PRODUCT.rows(self.output) if row["symbol"] == name]
                self.assertLess(int(row["total_ns"] or 0), awake_ns + NAP_NS / 10)

    def test_a_jump_from_a_handler_on_a_higher_stack(self) -> None:
        self.assert_over_before_the_nap("handler", "raise")

    def test_a_jump_to_a_setjmp_that_was_not_timed(self) -> None:
        self.assert_over_before_the_nap("hot", "work_apply")

    def test_a_clone_that_shares_the_thread_pointer(self) -> None:
        self.assert_over_before_the_nap("clone", "clone")
