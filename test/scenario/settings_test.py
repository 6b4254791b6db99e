"""The module's settings: modes, filters, bad values and the output folder."""
import os
import shlex
import stat
from pathlib import Path

from catalog import PROGRAMS, scenarios_in
from driven import DRIVERS, OTHER_USER, PRODUCT, TOOLCHAIN, DrivenTest, driver, needs_root
from product import MODULES

MODULE = PRODUCT.modules / MODULES["stubs"]
TIME_COLUMNS = ("total_ns", "self_ns", "mean_ns", "min_ns", "p50_ns", "p90_ns", "p99_ns", "max_ns")


class Modes(DrivenTest):
    def add_row(self, mode: str | None) -> dict[str, str]:
        self.use_new_output()
        self.assertEqual(self.succeed(self.profiled(driver("mixed"), MODE=mode)).stderr, "")
        return next(row for row in PRODUCT.rows(self.output) if row["symbol"] == "work_add")

    def test_count_leaves_times_empty(self) -> None:
        row = self.add_row("count")
        self.assertEqual((row["calls"], row["library"]), ("150", "libwork.so"))
        self.assertEqual({row[column] for column in TIME_COLUMNS}, {""})

    def test_other_modes_give_ordered_times(self) -> None:
        for mode in (None, "", "time", "sample"):
            with self.subTest(mode):
                row = self.add_row(mode)
                spread = [int(row[column]) for column in TIME_COLUMNS[3:]]
                self.assertEqual(row["calls"], "150")
                self.assertEqual(spread, sorted(spread))
                self.assertGreaterEqual(min(int(row[column]) for column in TIME_COLUMNS), 0)

    def test_sample_counts_every_call_under_its_true_parent(self) -> None:
        trees = []
        for mode in ("time", "sample"):
            self.use_new_output()
            self.succeed(self.profiled(driver("branching"), MODE=mode))
            path: list[str] = []
            calls = {}
            for row in PRODUCT.rows(self.output, "--tree"):
                path[int(row["depth"]):] = [row["symbol"]]
                calls[tuple(path)] = row["calls"]
            trees.append(calls)
        self.assertIn(("main", "work_apply", "mark_rarely", "work_mark"), trees[0])
        self.assertEqual(trees[0], trees[1])


class OtherAuditors(DrivenTest):
    def run_under(self, auditors: list[Path], program: Path, *arguments: str) -> None:
        self.use_new_output()
        listed = "LD_AUDIT=" + ":".join(map(str, auditors))
        self.succeed([listed if word.startswith("LD_AUDIT=") else word
                      for word in self.profiled(program, *arguments)])

    def test_a_module_listed_twice_counts_once(self) -> None:
        for second in MODULES.values():
            with self.subTest(second):
                self.run_under([MODULE, PRODUCT.modules / second], driver("mixed"))
                self.assert_calls(work_add=150)

    def test_a_relative_module_is_kept_from_a_child_that_it_would_kill(self) -> None:
        scenario = scenarios_in(PROGRAMS / "sandbox/seccomp_inherited_deadly.c")[0]
        if TOOLCHAIN.emulated:
            self.skipTest("needs seccomp")
        (self.folder / "modules").symlink_to(MODULE.parent)
        self.run_under([Path("modules", MODULE.name)], TOOLCHAIN.build(scenario), "clone")

    def test_static_tls_is_found_beside_another_auditor(self) -> None:
        other = TOOLCHAIN.compile(DRIVERS / "idle_auditor.c", "libidle.so", ["-shared", "-fPIC"])
        program = TOOLCHAIN.build(scenarios_in(PROGRAMS / "loader/static_tls.c")[0])
        for auditors in ([MODULE, other], [other, MODULE]):
            with self.subTest(first=auditors[0].name):
                self.run_under(auditors, program, "again")
                self.assert_calls(bump_block=2)


class Filters(DrivenTest):
    def recorded(self, **settings: str) -> set[str]:
        """The functions with calls, which must be the same however the program is bound."""
        found = []
        for binding, engine in (("lazy", "stubs"), ("now", "stubs"), ("noplt", "stubs"), ("lazy", "plt")):
            self.use_new_output()
            outcome = self.succeed(self.profiled(driver("mixed", binding), engine=engine, **settings))
            self.assertEqual((outcome.stdout, outcome.stderr), ("done\n", ""))
            found.append(set(+PRODUCT.calls(self.output)))
        self.assertEqual(found[0], found[1])
        self.assertLessEqual(found[3], found[0])
        if os.uname().machine == "x86_64":
            self.assertEqual(found[0], found[2])
        return found[0]

    def test_include(self) -> None:
        self.assertEqual(self.recorded(INCLUDE="work_a*,cos"), {"work_add", "work_apply", "cos"})
        self.assert_calls(work_add=150, work_apply=10, cos=10)

    def test_include_by_library(self) -> None:
        self.assertEqual(self.recorded(INCLUDE="*@libwork.so"), {"work_add", "work_apply", "work_nested"})
        self.assertEqual(self.recorded(INCLUDE="c*@libm.so*,work_add@libc.so.6"), {"cos"})

    def test_exclude_wins(self) -> None:
        self.assertEqual(self.recorded(INCLUDE="work_*", EXCLUDE="*_apply"), {"work_add", "work_nested"})
        recorded = self.recorded(EXCLUDE="*@libc.so.6,*@ld-*")
        self.assertEqual(recorded, {"work_add", "work_apply", "work_nested", "cos"})

    def test_from(self) -> None:
        self.assertEqual(self.recorded(INCLUDE="work_*", FROM="libwork*"), {"work_apply"})
        self.assertEqual(self.recorded(INCLUDE="work_*", FROM="mixed"), {"work_add", "work_nested"})

    def test_groups(self) -> None:
        members = {":io": {"pread64", "fputs_unlocked"}, ":memory": {"calloc", "free"},
                   ":string": {"strlen"}, ":locks": {"pthread_mutex_lock", "pthread_mutex_unlock"},
                   ":math": {"cos"}}
        everything = {"work_add"}.union(*members.values())
        for group, expected in members.items():
            with self.subTest(group):
                recorded = self.recorded(INCLUDE=group)
                self.assertEqual(recorded & everything, expected)
                self.assertEqual(bool(recorded & {"read", "__read_chk"}), group == ":io")


class BadSettings(DrivenTest):
    def test_each_gives_one_line_and_the_program_runs(self) -> None:
        (self.folder / "file").touch()
        cases = [("MODE", "fast"), ("MODE", "x" * 100_000), ("MODE", "a\nb"), ("MAX_MB", "many"),
                 ("MAX_MB", "-1"), ("MAX_MB", "0"), ("MAX_MB", "9" * 30), ("INCLUDE", ":nothing"),
                 ("EXCLUDE", "cos,:nothing"), ("OUTPUT", "/proc/missing/folder"), ("OUTPUT", "file"),
                 ("OUTPUT", "x" * 5000)]
        for name, value in cases:
            for engine in MODULES:
                with self.subTest(name=name, value=value[:20], engine=engine):
                    outcome = self.succeed(self.profiled(driver("mixed"), engine=engine, **{name: value}))
                    self.assertEqual(outcome.stdout, "done\n")
                    self.assert_one_line(outcome, "auditprof")

    def test_a_closed_or_broken_stderr_does_no_harm(self) -> None:
        command = shlex.join(self.profiled(driver("mixed"), MODE="fast"))
        self.assertEqual(self.succeed(["sh", "-c", f"{command} 2>&-"]).stdout, "done\n")
        broken = f"mkfifo pipe; exec 3<>pipe 4>pipe 3>&-; {command} 2>&4"
        self.assertEqual(self.succeed(["sh", "-c", broken]).stdout, "done\n")


class Folders(DrivenTest):
    def test_missing_folders_are_made_private(self) -> None:
        self.output = self.folder / "a b" / "c"
        self.succeed(["sh", "-c", "umask 0; " + shlex.join(self.profiled(driver("mixed")))])
        self.assert_calls(work_add=150)
        for path in (self.output, *self.output.rglob("*")):
            self.assertEqual(stat.S_IMODE(path.stat().st_mode) & 0o077, 0, path)

    def test_a_relative_folder_holds_children_that_moved(self) -> None:
        self.succeed(self.profiled(driver("mixed"), OUTPUT=self.output.name))
        self.assert_calls(work_add=150)

    def test_recordings_hold_no_arguments_or_environment(self) -> None:
        self.succeed(["env", "SOME_NAME=own-business",
                      *self.profiled(driver("mixed"), "/bin/true", "own-business")])
        files = [path for path in self.output.rglob("*") if path.is_file()]
        self.assertTrue(files)
        self.assertFalse([path for path in files if b"own-business" in path.read_bytes()])

    def in_own_shared_memory(self, prepare: str, afterwards: str) -> tuple[str, str]:
        command = shlex.join(self.profiled(driver("mixed"), OUTPUT=None))
        outcome = self.in_mount_namespace(
            f"mount -t tmpfs tmpfs /dev/shm; own=/dev/shm/auditprof-0; {prepare}; {command}; {afterwards}")
        self.assertTrue(outcome.stdout.startswith("done\n"))
        return outcome.stdout.removeprefix("done\n"), outcome.stderr

    def test_the_default_report_is_of_the_latest_run(self) -> None:
        earlier = shlex.join(self.profiled(driver("growing"), OUTPUT=None)) + " >/dev/null"
        report = shlex.join(self.profiled(PRODUCT.tools / "auditprof-report", "--csv", OUTPUT=None))
        stdout, _ = self.in_own_shared_memory(earlier, f"stat -c %a $own; {report}; {report}")
        self.assertTrue(stdout.startswith("700\n"))
        self.assertEqual(stdout.count("\nwork_add,libwork.so,150,"), 2)

    @needs_root
    def test_what_another_user_planted_is_refused(self) -> None:
        plants = {"folder": f"mkdir -m 777 $own; chown {OTHER_USER} $own",
                  "link": f"mkdir -m 700 /dev/shm/target; ln -s target $own; chown -h {OTHER_USER} $own"}
        for name, plant in plants.items():
            with self.subTest(name):
                files, stderr = self.in_own_shared_memory(plant, "find /dev/shm -type f")
                self.assertEqual((files, len(stderr.splitlines())), ("", 1))

    @needs_root
    def test_a_planted_output_link_is_refused(self) -> None:
        (self.folder / "target").mkdir(0o700)
        self.folder.chmod(0o1777)
        self.output.symlink_to("target")
        os.lchown(self.output, OTHER_USER, OTHER_USER)
        self.assert_one_line(self.succeed(self.profiled(driver("mixed"))), "auditprof")
        self.assertEqual(list((self.folder / "target").iterdir()), [])
