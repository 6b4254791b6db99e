"""Only functions that read their return address go untimed, whether their entries are patched or
not."""
from driven import PRODUCT, DrivenTest, driver

READERS = {"in_leaf", "after_call", "in_cold_part", "after_early_exit", "in_switch", "by_jump"}
INNOCENT = {"leaves_early", "jumps_to_another", "has_large_frame"}


class ReturnAddress(DrivenTest):
    def test_only_readers_go_untimed(self) -> None:
        for binding in ("lazy", "noplt"):
            with self.subTest(binding=binding):
                self.use_new_output()
                self.succeed(self.profiled(driver("../programs/loader/return_address", binding)))
                is_timed = {row["symbol"]: bool(row["total_ns"]) for row in PRODUCT.rows(self.output)}
                self.assertEqual({name for name in READERS | INNOCENT if is_timed[name]}, INNOCENT)
