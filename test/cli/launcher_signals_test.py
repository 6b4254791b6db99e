"""From outside, the launcher looks like the command itself."""

import ctypes
import os
import pty
import resource
import signal
import subprocess
import time

from harness import LAUNCHER
from launcher_harness import LauncherTest

# Real-time signals queue, so a second delivery cannot hide behind the first.
COUNTED, BARRIER, LAST = signal.SIGRTMIN, signal.SIGRTMIN + 1, signal.SIGRTMAX


class SignalTest(LauncherTest):
    def listen(self, *prefix, **options):
        self.launcher = self.start(LAUNCHER, "-q", *prefix, self.subject, "signals", **options)
        self.command_pid = int(self.launcher.stdout.readline())

    def next_signal(self):
        return tuple(map(int, self.launcher.stdout.readline().split()))

    def assert_nothing_more(self):
        """The launcher passes signals on in order, so an extra one would come before this."""
        self.launcher.send_signal(BARRIER)
        self.assertEqual(self.next_signal(), (BARRIER, 0))

    def finish(self):
        self.launcher.send_signal(LAST)
        self.assertEqual(self.launcher.wait(), 0)

    def wait_until_stopped(self):
        return os.WSTOPSIG(os.waitpid(self.launcher.pid, os.WUNTRACED)[1])

    def test_signals_are_passed_on(self):
        self.listen()
        for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM,
                       signal.SIGUSR1, signal.SIGALRM, signal.SIGWINCH, signal.SIGABRT):
            self.launcher.send_signal(number)
            self.assertEqual(self.next_signal(), (number, 0))
        ctypes.CDLL(None).sigqueue(self.launcher.pid, COUNTED, ctypes.c_void_p(42))
        self.assertEqual(self.next_signal(), (COUNTED, 42))
        self.finish()

    def test_a_signal_to_the_group_arrives_once(self):
        self.listen()
        for _ in range(20):
            for send in os.killpg, os.kill:
                send(self.launcher.pid, COUNTED)
                self.assertEqual(self.next_signal(), (COUNTED, 0))
                self.assert_nothing_more()
        self.finish()

    def test_a_command_that_makes_its_own_group_still_gets_group_signals(self):
        self.listen("setsid")
        os.killpg(self.launcher.pid, COUNTED)
        self.assertEqual(self.next_signal(), (COUNTED, 0))
        self.assert_nothing_more()

    def test_ctrl_c_arrives_once_and_a_hangup_arrives(self):
        master, terminal = pty.openpty()
        with open(master, "wb", buffering=0) as keyboard, open(terminal):
            self.listen(start_new_session=True,
                        preexec_fn=lambda: os.close(os.open(os.ttyname(terminal), os.O_RDWR)))
            for _ in range(10):
                keyboard.write(b"\3")
                self.assertEqual(self.next_signal(), (signal.SIGINT, 0))
                self.assert_nothing_more()
        self.assertEqual(self.next_signal(), (signal.SIGHUP, 0))

    def test_the_job_stops_and_continues_with_the_command(self):
        self.listen()
        for send in os.killpg, os.kill:
            send(self.launcher.pid, signal.SIGTSTP)
            self.assertEqual(self.wait_until_stopped(), signal.SIGTSTP)
            send(self.launcher.pid, signal.SIGCONT)
            self.assertEqual(self.next_signal(), (signal.SIGCONT, 0))
            self.assert_nothing_more()
        self.finish()

    def test_the_launcher_wakes_when_the_command_alone_is_continued(self):
        self.listen()
        os.kill(self.command_pid, signal.SIGSTOP)
        self.assertEqual(self.wait_until_stopped(), signal.SIGSTOP)
        os.kill(self.command_pid, signal.SIGCONT)
        self.assertEqual(self.next_signal(), (signal.SIGCONT, 0))
        self.finish()

    def test_killing_the_launcher_kills_the_command_and_keeps_the_recording(self):
        self.listen()
        self.launcher.kill()
        self.assertEqual(self.launcher.stdout.read(), "")
        self.assertEqual(self.calls("sigfillset"), [1])

    def test_a_call_that_ctrl_c_ends_has_its_time(self):
        launcher = self.start(LAUNCHER, "-qo", "p", self.subject, "say", "up", "read")
        launcher.stdout.readline()
        self.eventually(lambda: self.rows("--include", "getc*"))
        time.sleep(0.3)
        os.killpg(launcher.pid, signal.SIGINT)
        self.assertEqual(launcher.wait(), -signal.SIGINT)
        (row,) = self.rows(self.tmp / "p", "--include", "getc*")
        self.assertGreater(int(row["total_ns"]), 250000000)

    def test_a_repeated_interrupt_does_not_cut_the_report_short(self):
        os.mkfifo(self.tmp / "fifo")
        launcher = self.start(LAUNCHER, "-q", "--calls", "--report", "fifo", self.subject, "say", "up", "read")
        launcher.stdout.readline()
        # With no reader yet, the launcher waits to open the report.
        for _ in range(30):
            launcher.terminate()
            time.sleep(0.01)
        self.assertIsNone(launcher.poll())
        self.assertIn("puts", (self.tmp / "fifo").read_text())
        self.assertEqual(launcher.wait(), -signal.SIGTERM)

    def test_death_by_signal_is_reported_and_then_imitated(self):
        for number in signal.SIGSEGV, signal.SIGKILL, signal.SIGINT, signal.SIGPIPE:
            result = self.launch("--top", "all", self.subject, "rand", 77, "raise", number.value, status=-number,
                                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CORE, (0, 0)))
            self.assertRegex(result.stderr, r"rand .* 77 ")


class InheritanceTest(LauncherTest):
    def assert_same_as_native(self, *command, **options):
        native = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True,
                                **{"stdin": subprocess.DEVNULL, **options})
        self.assertEqual(self.launch(*command, **options).stdout, native.stdout)

    def test_ignored_and_blocked_signals(self):
        def arrange():
            signal.signal(signal.SIGHUP, signal.SIG_IGN)
            signal.signal(signal.SIGCHLD, signal.SIG_IGN)
            signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGUSR2})

        for setup in None, arrange:
            self.assert_same_as_native("grep", "-E", "^(Sig(Ign|Blk)|Cpus_allowed)",
                                       "/proc/self/status", preexec_fn=setup)
        self.launch(self.subject, "exit", 9, status=9, preexec_fn=arrange)

    def test_descriptors(self):
        extra = self.enter(open(os.devnull)).fileno()
        self.assert_same_as_native("ls", "/proc/self/fd", pass_fds=[extra])
        self.assert_same_as_native("ls", "/proc/self/fd", preexec_fn=lambda: os.close(0))

    def test_unread_input_stays_unread(self):
        reader, writer = os.pipe()
        os.write(writer, b"one\ntwo\n")
        os.close(writer)
        with open(reader) as rest:
            self.assertEqual(self.launch("sh", "-c", "read a; echo $a", stdin=rest).stdout, "one\n")
            self.assertEqual(rest.read(), "two\n")

    def test_closing_stdout_ends_the_pipe_at_once(self):
        child = self.start(LAUNCHER, "-q", self.subject, "say", "last", "close", "read")
        self.assertEqual(child.stdout.read(), "last\n")
        self.assertIsNone(child.poll())
