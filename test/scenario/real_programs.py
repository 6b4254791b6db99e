#!/usr/bin/env python3
"""Large installed programs do real work under the module, and behave as without it.

Not part of the default suite. A program that is not installed is skipped. Servers listen on
127.0.0.1 only. AUDITPROF_MODE chooses the mode."""
import contextlib
import os
import shlex
import shutil
import signal
import socket
import subprocess
import time
import unittest
from pathlib import Path
from typing import Iterator

from driven import PRODUCT, DrivenTest
from product import execute

JOBS = Path(__file__).resolve().parent / "jobs"
MODE = os.environ.get("AUDITPROF_MODE", "time")
LOOPBACK = "127.0.0.1"
PYTHON_TESTS = ("json", "re", "math", "struct", "zlib", "hashlib", "ctypes", "mmap", "fork1",
                "threading", "faulthandler", "resource", "exceptions", "sqlite3")


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return int(probe.getsockname()[1])


class RealTest(DrivenTest):
    def require(self, *programs: str) -> None:
        for program in programs:
            if not shutil.which(program):
                self.skipTest(f"needs {program}")

    def assert_called(self, **least: int) -> None:
        calls = PRODUCT.calls(self.output)
        for name, count in least.items():
            self.assertGreaterEqual(calls[name], count, name)

    def same(self, script: str, **least_calls: int) -> None:
        """Runs a shell script in an empty folder, plainly and profiled. $JOBS names jobs/."""
        self.require(script.split()[0])
        command = ["env", f"JOBS={JOBS}", "sh", "-ec", script]
        outcomes = []
        for words in (command, self.profiled(*command, MODE=MODE)):
            work = self.folder / "work"
            work.mkdir()
            outcomes.append(execute(words, work, timeout_s=600))
            shutil.rmtree(work)
        self.assertEqual(outcomes[0].status, 0, outcomes[0])
        self.assertTrue(outcomes[0].stdout)
        self.assertEqual(outcomes[1], outcomes[0])
        self.assert_called(**least_calls)

    @contextlib.contextmanager
    def serving(self, port: int, *command: str) -> Iterator["subprocess.Popen[str]"]:
        """The body stops the server, which must then exit cleanly."""
        with subprocess.Popen(self.profiled(*command, MODE=MODE), cwd=self.folder, text=True,
                              stdout=subprocess.DEVNULL, start_new_session=True) as server:
            try:
                for _ in range(600):
                    self.assertIsNone(server.poll(), "the server ended")
                    with contextlib.suppress(ConnectionError), socket.create_connection((LOOPBACK, port)):
                        break
                    time.sleep(0.05)
                yield server
                self.assertEqual(server.wait(60), 0)
            finally:
                if server.poll() is None:
                    os.killpg(server.pid, signal.SIGKILL)


class Servers(RealTest):
    def test_redis(self) -> None:
        self.require("redis-server", "redis-benchmark")
        port = free_port()
        address = ["-h", LOOPBACK, "-p", str(port)]

        def ask(*words: str) -> str:
            return self.succeed(["redis-cli", *address, *words]).stdout

        with self.serving(port, "redis-server", "--bind", LOOPBACK, "--port", str(port)) as server:
            self.succeed(["redis-benchmark", *address, "-q", "-n", "10000", "-c", "8",
                          "-t", "set,get,incr,lpush,zadd"])
            self.assertIn("started", ask("bgsave"))
            self.assertEqual(ask("get", "counter:__rand_int__"), "10000\n")
            self.assertEqual(ask("eval", "return tostring(pcall(error))", "0"), "false\n")
            self.assertIn(f"process_id:{server.pid}\n", ask("info", "server"))
            server.terminate()
        self.assertTrue((self.folder / "dump.rdb").exists())
        self.assert_called(read=50_000, malloc=10_000, fork=1)

    def test_nginx(self) -> None:
        self.require("nginx", "wrk")
        port = free_port()
        temporary = "".join(f"{kind}_temp_path temporary;"
                            for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        (self.folder / "nginx.conf").write_text(
            f"daemon off; worker_processes 2; pid nginx.pid; events {{}} http {{ access_log off; "
            f"{temporary} server {{ listen {LOOPBACK}:{port}; return 200 served; }} }}")
        requests = 0
        with self.serving(port, "nginx", "-p", str(self.folder), "-c", "nginx.conf",
                          "-e", "errors") as server:
            for ending in (signal.SIGHUP, signal.SIGQUIT):
                summary = self.succeed(["wrk", "-t1", "-c8", "-d2s", f"http://{LOOPBACK}:{port}/"]).stdout
                self.assertNotIn("Non-2xx", summary)
                requests += int(summary.split(" requests in")[0].split()[-1])
                server.send_signal(ending)
        self.assertNotIn("exited on signal", (self.folder / "errors").read_text())
        self.assert_called(writev=requests, fork=4)


class Languages(RealTest):
    def test_python(self) -> None:
        if execute(["/usr/bin/python3", "-c", "import test.test_json"], self.folder).status:
            self.skipTest("needs libpython3.N-testsuite")
        tests = " ".join(f"test_{name}" for name in PYTHON_TESTS)
        self.same(f"/usr/bin/python3 -m test -j2 {tests} >log 2>&1 || true; "
                  "sed -n '/^== Tests result/,/^Total duration/p' log | grep -v duration", malloc=10_000)

    def test_ruby(self) -> None:
        self.same("ruby $JOBS/job.rb", malloc=10_000, fork=1)

    def test_perl(self) -> None:
        self.same("perl $JOBS/job.pl", malloc=10_000, fork=1)

    def test_node(self) -> None:
        self.same("node $JOBS/job.cjs", malloc=1000)

    def test_java(self) -> None:
        self.same("javac -d . $JOBS/Job.java; java Job", malloc=10_000)

    def test_rustc(self) -> None:
        self.same("rustc -O $JOBS/job.rs; ./job 2>&1", malloc=10_000)


class Tools(RealTest):
    def test_git(self) -> None:
        self.same("git init -q -b main; cp -r /usr/include/linux .; git add .; "
                  "git -c user.name=test -c user.email=test@localhost commit -qm first; git gc -q; "
                  "git clone -q --no-local . copy; git -C copy fsck; git -C copy rev-parse HEAD^{tree}; "
                  "git grep -c ioctl", deflate=500)

    def test_gdb(self) -> None:
        commands = ("break main", "run", "next", "print no_such_name", "python print(6 * 7)", "bt", "kill")
        options = shlex.join(f"-ex={command}" for command in commands)
        self.same(f"gdb --version; cc -g $JOBS/../../../samples/random/random.c; "
                  f"gdb -nx -batch {options} ./a.out 2>&1 | sed 's/process [0-9]*//'", __cxa_throw=1)

    def test_make(self) -> None:
        self.same("cmake $JOBS/../../.. -DAUDITPROF_MODULES_ONLY=ON >log; make -j2 >log; "
                  "cksum lib/*.so", malloc=100_000)

    def test_sanitizers_still_find_faults(self) -> None:
        self.same("gcc --version; for kind in address thread; do "
                  "gcc -g -pthread -fsanitize=$kind $JOBS/faulty.c; ./a.out 2>log || echo $?; "
                  "grep -o 'Sanitizer: [a-z -]*[a-z]' log | head -n 1; grep -c ' main .*faulty.c' log; done",
                  pthread_create=2)


if __name__ == "__main__":
    unittest.main(verbosity=2)
