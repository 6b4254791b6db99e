"""Calls, bytes, errors and time by file, with AUDITPROF_PATHS=1."""
from driven import PRODUCT, DrivenTest, driver

REUSED = {"first": 15000, "after-close": 6, "after-fclose": 12, "after-dup2": 18, "after-closefrom": 21}


class Files(DrivenTest):
    MODE = "sample"

    def record(self, variant: str, **settings: str) -> None:
        self.use_new_output()
        self.succeed(self.profiled(driver("files"), variant, **{"PATHS": "1", **settings}))

    def by_path(self, column: str, *options: str) -> dict[str, int]:
        return {row["path"].removeprefix(f"{self.folder.resolve()}/"): int(row[column])
                for row in PRODUCT.rows(self.output, "--by", "path", *options) if row[column] not in ("", "0")}

    def test_a_number_is_followed_from_file_to_file(self) -> None:
        for settings in {}, {"MODE": "time"}, {"MODE": "count"}, {"engine": "plt"}:
            with self.subTest(settings):
                self.record("reuse", **settings)
                self.assertEqual(self.by_path("bytes"), REUSED | {"stream": 300})

    def test_also_when_the_filters_leave_close_out(self) -> None:
        self.record("reuse", INCLUDE="write", FROM="files*")
        self.assertEqual(self.by_path("bytes"), REUSED)

    def test_and_through_fork_exec_and_vfork(self) -> None:
        self.record("inherit")
        self.assertEqual(self.by_path("bytes"), {"inherited": 3 * 1011 + 300, "of-vfork-child": 6})

    def test_and_among_threads(self) -> None:
        self.record("churn")
        self.assertEqual(self.by_path("bytes"), {f"thread-{i}": 12000 for i in range(4)})

    def test_bytes_that_pass_through_several_functions_count_once(self) -> None:
        (self.folder / "first").write_text("a line\n" * 1000)
        self.record("lines")
        self.assertEqual(self.by_path("bytes"), {"first": 7000})

    def test_failures_have_whole_names(self) -> None:
        self.record("miss")
        self.assertEqual(self.by_path("errors"), {"missing": 3000, "folder/missing": 1001})
        self.assertEqual(self.by_path("calls")["missing"], 3000)
        self.assertEqual(self.by_path("errors", "--include", "fopen*"), {"missing": 1000})

    def test_bad_arguments_fail_as_they_would(self) -> None:
        self.record("misuse")
        self.assertEqual(self.by_path("errors"), {"(unknown)": 4, "x" * 4095: 1})
        self.assertEqual(self.by_path("bytes"), {})

    def test_time_goes_to_the_file_that_was_waited_for(self) -> None:
        self.record("stall", INCLUDE="read")
        times = self.by_path("self_ns")
        self.assertRegex(max(times, key=lambda name: times[name]), r"^socket:\[\d+\]$")
        self.assertAlmostEqual(sum(times.values()) / int(PRODUCT.rows(self.output)[0]["self_ns"]), 1, delta=0.05)

    def test_a_million_names_take_bounded_room_and_add_up(self) -> None:
        self.record("search")
        errors = self.by_path("errors")
        self.assertEqual((sum(errors.values()), errors["no/0"]), (1000000, 1))
        self.assertGreater(errors["(other files)"], 900000)
        self.assertEqual(self.by_path("bytes"), {"late": 9})
        self.assertLess(self.stored_bytes(), 12 << 20)

    def test_names_are_recorded_only_if_asked_for_and_contents_never(self) -> None:
        for setting in "0", "1":
            self.record("reuse", PATHS=setting)
            stored = b"".join(path.read_bytes() for path in self.output.rglob("*.rec"))
            self.assertEqual(b"after-dup2" in stored, setting == "1")
            self.assertNotIn(b"000001002", stored)
