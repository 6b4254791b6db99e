"""What the launcher records, keeps and refuses."""

import os
import pathlib
import re
import shutil
import struct
import subprocess

from harness import LAUNCHER, MODULE
from launcher_harness import LauncherTest, compile_subject

SHOW_FOLDER = ("sh", "-c", "echo $AUDITPROF_OUTPUT")


def elf_with_interpreter(elf_class):
    """A header and one PT_INTERP segment, for a processor that does not exist."""
    word, header_bytes, segment_bytes = ("I", 52, 32) if elf_class == 1 else ("Q", 64, 56)
    return (b"\x7fELF" + bytes([elf_class, 1, 1]) + bytes(9) +
            struct.pack(f"<HHI3{word}I6H", 2, 0x7777, 1, 0, header_bytes, 0, 0, header_bytes,
                        segment_bytes, 1, 0, 0, 0) + b"\3".ljust(segment_bytes, b"\0"))


class RecordingTest(LauncherTest):
    def test_reports_on_stderr_and_leaves_stdout_alone(self):
        result = self.launch("--top", "all", self.subject, "rand", 1234, "say", "--quiet")
        self.assertEqual(result.stdout, "--quiet\n")
        self.assertRegex(result.stderr, r"rand .* 1,234 ")

    def test_quiet_prints_nothing(self):
        result = self.launch("--quiet", "--", self.subject, "rand", 5, "exit", 3, status=3)
        self.assertEqual(result.stdout + result.stderr, "")

    def test_report_goes_where_it_is_sent(self):
        self.launch("--csv", "--report", "out.csv", self.subject, "rand", 7)
        self.assertIn("\nrand,libc.so.6,7,", (self.tmp / "out.csv").read_text())
        for name in "-", "/dev/stdout":
            result = self.launch("--csv", "--report", name, self.subject, "say", "first")
            self.assertRegex(result.stdout, "^first\nsymbol,")

    def test_settings_reach_the_module(self):
        self.launch("-o", "p", "--mode", "count", "--include", "rand,puts", "--include", "*strtol",
                    "--exclude", "puts", "--from", "subject", "--max-mb", 4,
                    self.subject, "rand", 3, "say", "x")
        self.assertEqual({(row["symbol"].removeprefix("__isoc23_"), row["calls"], row["total_ns"])
                          for row in self.rows(self.tmp / "p")},
                         {("rand", "3", ""), ("strtol", "1", "")})

    def test_plt_engine(self):
        shown = self.launch("--engine", "plt", "sh", "-c", "echo $LD_AUDIT").stdout
        self.assertTrue(shown.endswith("/libaudprof-plt.so\n"), shown)
        self.launch("--engine", "plt", "-o", "p", self.subject, "rand", 9)
        self.assertEqual(self.calls("rand", self.tmp / "p"), [9])

    def test_other_auditors_stay_and_ours_is_loaded_once(self):
        other = self.tmp / "other.so"
        subprocess.run([os.environ["CC"], "-shared", "-fPIC", "-nostdlib", "-xc", "-", "-o", other],
                       input=b"unsigned la_version(unsigned v) { return v; }", check=True)
        self.env["LD_AUDIT"] = f"{MODULE}:{other}"
        result = self.launch("-o", "p", "sh", "-c", f"echo $LD_AUDIT; {self.subject} rand 5")
        self.assertEqual(result.stdout, f"{other}:{os.path.realpath(MODULE)}\n")
        self.assertEqual(self.calls("rand", self.tmp / "p"), [5])

    def test_a_demangled_filter_is_explained(self):
        self.assertIn("match only mangled names", self.launch("--include", "std::*", "true").stderr)
        self.assertNotIn("mangled", self.launch("--include", ":io", "true").stderr)

    def test_bad_usage_is_refused_before_the_command_runs(self):
        for words, *options in (
                ("sample", "--mode", "fast"), ("unknown group", "--include", ":x"),
                ("--exclude", "--exclude", "a@"), ("--max-mb", "--max-mb", "0"),
                ("stubs or plt", "--engine", "got"), ("--repeat", "--repeat", "0"),
                ("--warmup", "--warmup", "-1"), ("cannot write", "-o", "missing/p"),
                ("cannot write", "-o", "."), ("cannot write", "--report", "missing/p"),
                ("would replace p", "-o", "p", "--report", "p"), ("missing", "--baseline", "missing"),
                ("missing", "--budget", "missing"), ("need a shell", "--baseline-command", "a | b"),
                ("not closed", "--baseline-command", "'a"), ("empty", "--baseline-command", "A=1"),
                ("no column is named", "--sort", "slef"),
                ("cannot be combined", "--tree", "--folded"), ("unknown option", "--watch")):
            with self.subTest(options):
                result = self.launch(*options, self.subject, "say", "ran", status=2)
                self.assertIn(words, result.stderr)
                self.assertEqual(result.stdout, "")
        self.assertIn("no command", self.launch(status=2).stderr)
        self.env["AUDITPROF_MODE"] = "fast"
        self.assertIn("AUDITPROF_MODE", self.launch("true", status=2).stderr)
        self.launch("--mode", "count", "true")

    def test_commands_that_cannot_be_executed(self):
        self.assertIn("cannot run no-such", self.launch("no-such-command", status=127).stderr)
        (self.tmp / "data").touch()
        self.launch("./data", status=126)


class KeepingTest(LauncherTest):
    def use_shared_memory(self):
        del self.env["AUDITPROF_OUTPUT"]
        self.env["TMPDIR"] = str(self.tmp)

    def kept_path(self, stderr, pattern):
        path = pathlib.Path(re.search(pattern, stderr)[1])
        self.addCleanup(shutil.rmtree, path, ignore_errors=True)
        return path

    def test_private_folders_are_removed(self):
        self.use_shared_memory()
        for options, ending, status in (((), "", 0), (("-q",), "", 0), ((), "; kill -9 $$", -9),
                                        (("--repeat", 2, "--warmup", 1, "-o", "p"), "", 0)):
            script = "stat -c '%a %n' $AUDITPROF_OUTPUT" + ending
            lines = self.launch(*options, "sh", "-c", script, status=status).stdout.splitlines()
            self.assertTrue(lines)
            for mode, path in map(str.split, lines):
                self.assertEqual(mode, "700")
                self.assertFalse(os.path.exists(path))

    def test_a_chosen_folder_keeps_the_measured_runs(self):
        self.env["AUDITPROF_OUTPUT"] = "made/here"
        self.launch("--warmup", 1, "--repeat", 2, "sh", "-c", f"cd / && {self.subject} rand 4")
        self.assertEqual(self.calls("rand", self.tmp / "made/here"), [8])

    def test_a_failed_save_keeps_the_recording(self):
        self.use_shared_memory()
        result = self.launch("-o", "/dev/full", self.subject, "rand", 6, status=2)
        self.assertEqual(self.calls("rand", self.kept_path(result.stderr, r"kept in (\S+);")), [6])

    def test_a_failed_save_keeps_every_repeat(self):
        self.use_shared_memory()
        result = self.launch("--repeat", 3, "-o", "/dev/full", self.subject, "rand", 6, status=2)
        path = self.kept_path(result.stderr, r"kept in (\S+\.audprof)")
        self.assertEqual(self.calls("rand", path, "--by", "run,symbol"), [6, 6, 6])

    def test_a_daemon_keeps_its_recording(self):
        self.use_shared_memory()
        script = f"exec 3<&0; {self.subject} say up read <&3 2>&- >fifo & read line <fifo"
        os.mkfifo(self.tmp / "fifo")
        reader, writer = os.pipe()
        with open(reader), open(writer, "w"):
            result = self.launch("sh", "-c", script, stdin=reader, stdout=subprocess.DEVNULL)
            path = self.kept_path(result.stderr, r"recording in (\S+);")
            self.assertEqual(self.calls("puts", path), [1])

    def test_a_closed_stderr_pipe_does_not_change_the_status(self):
        self.use_shared_memory()
        reader, writer = os.pipe()
        os.close(reader)
        with open(writer, "w"):
            result = self.launch(*SHOW_FOLDER, stderr=writer)
        self.assertFalse(os.path.exists(result.stdout.strip()))


class ObstacleTest(LauncherTest):
    def script(self, first_line):
        path = self.tmp / "script"
        path.write_text(first_line + "\n")
        path.chmod(0o755)
        return path

    def test_static_program(self):
        static = compile_subject(self.tmp / "static", "-static")
        result = self.launch(static, "say", "ran")
        self.assertEqual(result.stdout, "ran\n")
        self.assertIn("static cannot be profiled: it is statically linked", result.stderr)
        self.assertIn("nothing was recorded", self.launch("-o", "p", static, status=2).stderr)
        self.assertFalse((self.tmp / "p").exists())

        self.env["PATH"] = f"{self.tmp}:{self.env['PATH']}"
        for line in f"#!{static} say", "#! /usr/bin/env -S static say":
            self.assertIn("statically linked", self.launch(self.script(line)).stderr)

    def test_musl_program(self):
        path = compile_subject(self.tmp / "musl", f"-Wl,--dynamic-linker={self.tmp}/ld-musl.so.1")
        self.assertIn("uses musl", self.launch(path, status=127).stderr)

    def test_other_word_size_and_processor(self):
        own_class = pathlib.Path(self.subject).read_bytes()[4]
        for elf_class, words in (3 - own_class, "-bit program"), (own_class, "another processor"):
            other = self.tmp / "other"
            other.write_bytes(elf_with_interpreter(elf_class))
            other.chmod(0o755)
            # The kernel refuses it, and then the shell does, with a status of its own.
            child = self.start(LAUNCHER, other, stderr=subprocess.PIPE, errors="replace")
            self.assertIn(words, child.communicate()[1])

    def test_setgid_program(self):
        groups = [1] if os.getuid() == 0 else set(os.getgroups()) - {os.getgid()}
        status = pathlib.Path("/proc/self/status").read_text()
        if not groups or os.statvfs(self.tmp).f_flag & os.ST_NOSUID or "NoNewPrivs:\t1" in status:
            self.skipTest("no program can gain a group here")
        path = shutil.copy(self.subject, self.tmp)
        os.chmod(path, 0o2755)
        self.assertNotIn("cannot be profiled", self.launch(path).stderr)
        os.chown(path, -1, min(groups))
        os.chmod(path, 0o2755)
        self.assertIn("it is setgid", self.launch(path).stderr)

    def test_the_loader_as_a_command_is_no_obstacle(self):
        loader = re.search(rb"/[\w/-]+/ld-[\w.-]+", pathlib.Path(self.subject).read_bytes())[0]
        result = self.launch("-o", "p", loader.decode(), self.subject, "rand", 2)
        self.assertNotIn("cannot be profiled", result.stderr)
        self.assertEqual(self.calls("rand", self.tmp / "p"), [2])
