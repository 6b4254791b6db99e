"""Bytes, failures and the distribution of sizes are exact, whichever path a call takes."""
from collections import defaultdict

from driven import PRODUCT, DrivenTest, driver


class Sizes(DrivenTest):
    def check(self, mode: str) -> None:
        self.use_new_output()
        output = self.succeed(self.profiled(driver("sizes"), MODE=mode, FROM="sizes")).stdout
        asked: dict[str, dict[int, tuple[int, int]]] = defaultdict(dict)
        for name, least, calls, size in map(str.split, output.splitlines()):
            asked[name][int(least)] = (int(calls), int(size))
        rows = {row["symbol"]: row for row in PRODUCT.rows(self.output)}
        self.assertEqual(len(asked), 5)
        self.assertEqual(rows["memcmp"]["bytes"], "")
        for name, buckets in asked.items():
            failures, _ = buckets.pop(-1)
            self.assertEqual(int(rows[name]["errors"] or 0), failures, name)
            self.assertEqual(int(rows[name]["bytes"]), sum(size for _, size in buckets.values()), name)
            shown = {int(row["from_bytes"]): int(row["calls"])
                     for row in PRODUCT.rows(self.output, "--sizes", name) if int(row["calls"])}
            self.assertEqual(shown, {least: calls for least, (calls, _) in buckets.items() if calls}, name)

    def test_in_every_mode(self) -> None:
        for mode in ("sample", "count", "time"):
            with self.subTest(mode=mode):
                self.check(mode)
