"""Runs in a folder, saved profiles, and what happens when files or the disk are bad."""

import os
import pathlib
import resource
import struct
import subprocess
import zlib

from harness import REPORT, ReportTest, call, note, process, thread

JOB = (call("load", 2, 5000), call("malloc", 10, 100, depth=1), note(0, "/bin/job", "free"),
       thread(101), call("malloc", 3, 70), process("/bin/child", 102, 100), call("read", 4, 900))
VIEWS = ((), ("--csv", "--by", "site,thread"), ("--tree",), ("--histogram", "malloc"), ("--unseen",))
FIXTURES = pathlib.Path(__file__).parent / "fixtures"


def saved_file(content, claimed_bytes=None, version=1):
    body = zlib.compress(content)
    return b"AUDPROF\n" + struct.pack("<4I", version, claimed_bytes or len(content), len(body),
                                      zlib.crc32(body)) + body


class Runs(ReportTest):
    def setUp(self):
        super().setUp()
        self.folder = self.recording(
            process("/bin/old", 10), call("old"),
            process("/bin/sh", 20), call("shell"),
            process("/bin/late-child-of-old", 11, 10), call("late"),
            process("/bin/execed", 20), call("execed"),
            process("/bin/child", 21, 20), call("child"), name="default")

    def symbols(self, *arguments):
        return sorted(row["symbol"] for row in self.rows(*arguments))

    def test_the_latest_run_has_its_execs_and_descendants(self):
        self.assertEqual(self.symbols(), ["child", "execed", "shell"])
        self.assertEqual(self.symbols("--run", 11), ["late", "old"])
        self.assertEqual(len(self.symbols(self.folder)), 5)

    def test_list(self):
        self.assertEqual([(r["pid"], r["program"], r["recordings"]) for r in self.rows("--list")],
                         [("20", "/bin/sh", "3"), ("10", "/bin/old", "2")])

    def test_only_what_is_asked_for_is_removed(self):
        (self.folder / "notes.txt").write_text("mine")
        self.report("--save", self.tmp / "p")
        self.assertEqual(len(self.rows("--list")), 2)
        self.report("--remove")
        self.assertEqual(self.symbols(), ["late", "old"])
        self.report("--remove-all")
        self.refused("no recording in")
        self.assertEqual(os.listdir(self.folder), ["notes.txt"])
        self.refused("not a folder", "--remove", self.tmp / "p")

    def test_options_on_rows_get_their_report_before_the_removal(self):
        self.assertIn("Function", self.report("--top", "1", "--remove").stdout)
        self.assertIn("late", self.report("--include", "late", "--remove").stdout)
        self.refused("no recording in")

    def test_a_failed_save_removes_nothing(self):
        self.refused("No such file", "--save", self.tmp / "missing/p", "--remove")
        self.assertEqual(len(self.rows("--list")), 2)

    def test_a_file_that_was_never_set_up_is_skipped(self):
        (self.folder / "30-1.rec").write_bytes(bytes(4096))
        (self.folder / "31-1.rec").touch()
        self.assertEqual(len(self.symbols()), 3)

    def test_an_unreadable_latest_run_is_not_passed_over(self):
        (self.folder / "30-1.rec").write_bytes(b"AUDPREC\n\x09" + bytes(500))
        self.refused("newer")


class Saved(ReportTest):
    def save(self, *inputs):
        path = self.tmp / f"{len(os.listdir(self.tmp))}.audprof"
        self.assertEqual(self.report("--save", path, *inputs).stdout, "")
        return path

    def test_it_reports_the_same(self):
        folder = self.recording(*JOB)
        path = self.save(folder)
        for view in VIEWS:
            self.assertEqual(self.report(path, *view).stdout, self.report(folder, *view).stdout)

    def test_it_reads_from_a_pipe(self):
        path = self.save(self.recording(*JOB))
        with subprocess.Popen(["cat", path], stdout=subprocess.PIPE) as cat:
            self.assertIn("malloc", self.report("/dev/stdin", stdin=cat.stdout).stdout)

    def test_a_thousand_inputs_merge_into_one_programs_worth(self):
        path = self.save(self.recording(*JOB))
        merged = self.save(*[path] * 1000)
        row = self.rows(merged, "--include", "malloc")[0]
        self.assertEqual((row["calls"], row["total_ns"], row["min_ns"], row["runs"]),
                         ("13000", "1210000", "70", "1"))
        self.assertEqual(len(self.rows(merged, "--by", "thread")), 2)

    def test_a_few_inputs_keep_their_processes_unless_they_are_large(self):
        small = self.save(self.recording(call("f")))
        self.assertEqual(len(self.rows(self.save(small, small, small), "--by", "process")), 3)
        large = self.save(self.recording(*(call("f", site=0x1000 + i) for i in range(26000))))
        self.assertEqual([row["calls"] for row in self.rows(self.save(large, large, large), "--by", "process")],
                         ["78000"])

    def test_files_of_each_version_keep_their_figures(self):
        for version in (1, 2):
            expected = (FIXTURES / f"version-{version}.csv").read_text().splitlines()
            columns = len(expected[0].split(","))
            for suffix in ("rec", "audprof"):
                lines = self.report("--csv", FIXTURES / f"version-{version}.{suffix}").stdout
                self.assertEqual([",".join(line.split(",")[:columns]) for line in lines.splitlines()],
                                 expected)

    def test_every_cut_and_flipped_byte_is_noticed(self):
        good = self.save(self.recording(*JOB)).read_bytes()
        bad = self.tmp / "bad"
        for at in (*range(8, 24), *range(24, len(good), 17)):
            bad.write_bytes(good[:at])
            self.refused("truncated", bad)
            bad.write_bytes(good[:at] + bytes([good[at] ^ 1]) + good[at + 1:])
            self.report(bad, status=2)

    def test_bombs_and_newer_versions_are_refused(self):
        bad = self.tmp / "bad"
        for content, words in ((saved_file(bytes(50 << 20)), "inflate beyond the limit"),
                               (saved_file(bytes(1 << 20), claimed_bytes=2000), "stated size"),
                               (saved_file(b"", version=99), "upgrade auditprof")):
            bad.write_bytes(content)
            self.refused(words, bad)

    def test_repetitive_profiles_are_not_taken_for_bombs(self):
        folder = self.recording(*(call("x" * 60000 + str(i)) for i in range(100)))
        self.assertEqual(len(self.rows(self.save(folder))), 100)


class BadFiles(ReportTest):
    def test_each_kind_is_named(self):
        self.refused("No such file", self.tmp / "missing")
        self.refused("no recording in", self.tmp)
        (self.tmp / "text").write_text("hello, world\n")
        self.refused("not an auditprof recording", self.tmp / "text")
        folder = self.recording(call("f"))
        file = next(folder.iterdir())
        for size in (file.stat().st_size - 1, 100, 4):
            os.truncate(file, size)
            self.refused("truncated", folder)

    def test_a_pipe_among_the_recordings_does_not_block(self):
        folder = self.recording(call("f"))
        os.mkfifo(folder / "1-1.rec")
        self.refused("1-1.rec", folder)

    def test_a_full_disk_keeps_the_old_file(self):
        folder, target = self.recording(*JOB), self.tmp / "out" / "kept"
        target.parent.mkdir()
        target.write_text("good")
        for option in ("-o", "--save"):
            result = self.report(folder, option, target, status=2,
                                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50)))
            self.assertIn("File too large", result.stderr)
            self.assertEqual((os.listdir(target.parent), target.read_text()), (["kept"], "good"))
        self.refused("No space left", folder, "-o", "/dev/full")

    def test_a_closed_pipe_is_an_error(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.assertIn("Broken pipe", self.report(self.recording(*JOB), stdout=writer, status=2).stderr)
        os.close(writer)

    def test_output_keeps_links_and_never_replaces_an_input(self):
        saved, link = self.tmp / "saved", self.tmp / "link"
        saved.touch()
        link.symlink_to(saved)
        self.report(self.recording(*JOB), "--save", link)
        self.assertTrue(link.is_symlink())
        self.refused("would replace", saved, "-o", link)

    def test_a_recording_that_shrinks_gives_a_right_report_or_an_error(self):
        folder = self.recording(*(call(f"f{i % 50}", site=i + 1) for i in range(40000)))
        file = next(folder.iterdir())
        whole, right = file.read_bytes(), self.report("--csv", folder).stdout
        for cut in range(1, 9):
            file.write_bytes(whole)
            with subprocess.Popen([REPORT, "--csv", folder], stdout=subprocess.PIPE,
                                  stderr=subprocess.PIPE, text=True) as reader:
                maps = pathlib.Path(f"/proc/{reader.pid}/maps")
                while reader.poll() is None and file.name not in maps.read_text():
                    pass
                os.truncate(file, len(whole) * cut // 9)
                out, err = reader.communicate()
            self.assertIn((reader.returncode, out, "truncated" in err), ((0, right, False), (2, "", True)))
