"""Rare paths fold, and those that take time do not."""
from driven import PRODUCT, DrivenTest, driver


class Folding(DrivenTest):
    MODE = "sample"

    def setUp(self) -> None:
        super().setUp()
        self.succeed(self.profiled(driver("late_path")))

    def test_a_slow_call_earns_its_path(self) -> None:
        path: list[dict[str, str]] = []
        naps = {}
        for row in PRODUCT.rows(self.output, "--tree", "--top", "all"):
            path[int(row["depth"]):] = [row]
            if row["symbol"] == "usleep":
                naps[path[0]["note"] or path[1]["symbol"]] = int(row["calls"])
        self.assertEqual(naps, {"work_apply": 1, "no path": 1, "work_nested": 3})
        self.assert_calls(work_add=65536)
        self.assertLess(self.stored_bytes(), 65536 * 128 // 2)

    def test_the_outermost_shares_count_no_time_twice(self) -> None:
        for top in ("3", "all"):
            lines = PRODUCT.report(self.output, "--tree", "--top", top).stdout.splitlines()
            pieces = [line for line in lines if line.endswith("no path")]
            self.assertTrue(pieces)
            self.assertEqual([line for line in pieces if "%" in line], [])
