"""Whether the default report leads with the bottleneck, on jobs where that is known."""
import os
import random
import re
import shutil
import signal
import socket
import subprocess
import time
from typing import Callable

from harness import Bench, Command, print_table, verdict

LOOPBACK = "127.0.0.1"
NUMPY_JOB = "import numpy\na = numpy.random.rand(3_000_000)\nfor _ in range(3): numpy.sort(a)"
NOT_WAITING = r"^(?!.*(join|wait|sleep|poll|syscall))"


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        return int(probe.getsockname()[1])


def load_server(port: int, request: bytes, last_reply: bytes) -> None:
    """Sends batches of requests for a second, once the server listens."""
    deadline = time.monotonic() + 20
    while (connection := socket.socket()).connect_ex((LOOPBACK, port)):
        connection.close()
        if time.monotonic() > deadline:
            raise TimeoutError(f"nothing listens on port {port}")
        time.sleep(0.02)
    with connection:
        connection.settimeout(20)
        end = time.monotonic() + 1
        while time.monotonic() < end:
            connection.sendall(request * 500)
            replies = b""
            while replies.count(last_reply) < 500:
                replies += connection.recv(1 << 16)


def first_row(bench: Bench, command: Command, load: Callable[[], None] | None) -> str:
    report = bench.scratch / "report"
    argv = [str(word) for word in (bench.build / "bin" / "auditprof", "-q", "--report", report, *command)]
    with subprocess.Popen(argv, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as launcher:
        if load:
            try:
                load()
            finally:
                launcher.send_signal(signal.SIGTERM)
    return " ".join(report.read_text().split("\n\n")[1].splitlines()[1].split())


def run(bench: Bench) -> None:
    generator = random.Random(1)
    text = bench.scratch / "text"
    (text / "parts").mkdir(parents=True)
    for name in "all", "parts/a", "parts/b":
        (text / name).write_text("".join(f"{generator.getrandbits(64):x}\n" for _ in range(500_000)))
    library = bench.compile("constructor.c", "libconstructor.so", "-shared", "-fPIC", "-DLIBRARY")
    redis, memcached = free_port(), free_port()
    jobs: list[tuple[str, str, Command, Callable[[], None] | None]] = [
        ("gzip", r"(gzip\+|\(own code\)).* gzip", ["gzip", "-k", text / "all"], None),
        ("rg", r"rg\+0x|between|regex|memchr", ["rg", "-j2", "-c", r"(\w)+[0-3]\w{9}$", text / "parts"], None),
        ("redis-server", NOT_WAITING, ["redis-server", "--bind", LOOPBACK, "--port", redis, "--save", "", "--dir", text],
         lambda: load_server(redis, b"SET key value\r\n", b"+OK\r\n")),
        ("memcached", NOT_WAITING, ["memcached", "-l", LOOPBACK, "-p", memcached, "-U", 0,
                                    *(["-u", "root"] if os.geteuid() == 0 else [])],
         lambda: load_server(memcached, b"set key 0 0 5\r\nvalue\r\n", b"STORED\r\n")),
        ("sh", "gzip", ["--by", "process", "sh", "-c", f"cat {text}/all | gzip | wc"], None),
        ("python3", "_multiarray_umath", ["--by", "library", "/usr/bin/python3", "-c", NUMPY_JOB], None),
        ("clang", r"\(loading\)", ["clang", "--version"], None),
        ("cc", "slow_constructor|libconstructor", [bench.compile("constructor.c", "constructor", library)], None),
    ]
    for title, options in ("sampled", ""), ("not sampled", "--cpu-samples off"):
        rows = []
        (text / "all.gz").unlink(missing_ok=True)
        for tool, truth, command, load in jobs:
            row = first_row(bench, [*options.split(), *command], load) if shutil.which(tool) else None
            rows.append({"Job": tool, "First row": row or "not installed",
                         "Leads to the truth": verdict(bool(re.search(truth, row))) if row else ""})
        print_table(f"The default report's first row, {title}", rows)
