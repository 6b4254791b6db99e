"""Under load on loopback: memcached's contended lock beside strace, and a stall beside redis's own log."""
import collections
import contextlib
import csv
import os
import re
import shutil
import socket
import subprocess
import threading
import time
from pathlib import Path
from typing import Iterator

from harness import Bench, Command, print_table, verdict

CLIENTS, BATCHES, BATCH = 4, 600, 200
STALL_S = 0.2


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def ask(port: int, request: bytes, ending: bytes, times: int = 1) -> bytes:
    reply = b""
    with socket.create_connection(("127.0.0.1", port), timeout=60) as connection:
        for _ in range(times):
            connection.sendall(request)
            reply = b""
            while not reply.endswith(ending) and (more := connection.recv(1 << 16)):
                reply += more
    return reply


@contextlib.contextmanager
def serving(command: Command, settings: dict[str, str], port: int) -> Iterator[None]:
    with subprocess.Popen([str(word) for word in command], env=os.environ | settings,
                          stdout=subprocess.DEVNULL) as server:
        try:
            for _ in range(200):
                with contextlib.suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.05)
            yield
        finally:
            server.terminate()


@contextlib.contextmanager
def load(port: int, batch: bytes, ending: bytes) -> Iterator[None]:
    clients = [threading.Thread(target=ask, args=(port, batch, ending, BATCHES)) for _ in range(CLIENTS)]
    for client in clients:
        client.start()
    yield
    for client in clients:
        client.join()


def profiled(bench: Bench, name: str) -> tuple[dict[str, str], Path]:
    output = bench.shared_memory / name
    return bench.wrap("sample")[1] | {"AUDITPROF_OUTPUT": str(output)}, output


def report(bench: Bench, output: Path, *options: str) -> list[dict[str, str]]:
    text = subprocess.run([bench.build / "bin" / "auditprof-report", "--csv", *options, output],
                          check=True, capture_output=True, text=True).stdout
    return list(csv.DictReader(text.splitlines()))


def load_memcached(prefix: Command, settings: dict[str, str]) -> float:
    """All clients set one key. Returns the ms that they took. With no randomisation, a lock's
    address ends in the same three digits under every tool."""
    port = free_port()
    command: Command = ["setarch", "-R", *prefix, "memcached", "-l", "127.0.0.1", "-p", port, "-U", 0,
                        "-t", CLIENTS, "-u", "nobody" if os.geteuid() else "root"]
    with serving(command, settings, port):
        start = time.perf_counter()
        with load(port, b"set hot 0 0 1 noreply\r\nx\r\n" * BATCH + b"mn\r\n", b"MN\r\n"):
            pass
        return (time.perf_counter() - start) * 1e3


def contended_lock(bench: Bench) -> None:
    log = bench.scratch / "futex.log"
    settings, output = profiled(bench, "memcached")
    tools: dict[str, tuple[Command, dict[str, str]]] = {
        "native": ([], {}), "ours": ([], settings),
        "strace": (["strace", "-D", "-f", "--seccomp-bpf", "-e", "futex", "-o", log], {})}

    def measure(tool: str) -> float:
        if tool == "ours":
            shutil.rmtree(output, ignore_errors=True)
        return load_memcached(*tools[tool])
    native_ms, our_ms, strace_ms = bench.interleave(tools, measure).values()
    waits = collections.Counter(re.findall(r"futex\((0x\w+), FUTEX_WAIT_PRIVATE, 2,", log.read_text()))
    ours = report(bench, output, "--waits", "--by", "lock", "--top", "2")
    rows: list[dict[str, str | float]] = [
        {"Tool": "--waits --by lock", "Lock": row["lock"], "Waits": row["calls"], "Load, ms": our_ms,
         "Waited, ms": int(row["wait_ns"]) / 1e6} for row in ours]
    for lock, count in waits.most_common(2):
        rows.append({"Tool": "strace -e futex", "Lock": lock, "Waits": str(count), "Load, ms": strace_ms})
    print_table(f"memcached's most contended locks; the load takes {native_ms:.0f} ms natively", rows)


def planted_stall(bench: Bench) -> None:
    port = free_port()
    settings, output = profiled(bench, "redis")
    command: Command = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", bench.scratch,
                        "--enable-debug-command", "local"]
    with serving(command, settings, port):
        with load(port, b"INCR hot\r\n" * BATCH + b"PING\r\n", b"PONG\r\n"):
            time.sleep(0.1)
            sent_ns = time.time_ns()
            ask(port, f"DEBUG SLEEP {STALL_S}\r\n".encode(), b"\r\n")
        logged = re.search(rb":(\d+)\r\n:(\d+)\r\n\*3\r\n\$5\r\nDEBUG", ask(port, b"SLOWLOG GET -1\r\nPING\r\n", b"PONG\r\n"))
    assert logged
    top = next(row for row in report(bench, output, "--slowest") if row["idle"] == "0")
    print_table(f"A stall of {STALL_S * 1e3:.0f} ms in redis", [
        {"Tool": "--slowest, first row that is not idle", "Took, ms": int(top["duration_ns"]) / 1e6,
         "Began after the request, ms": (int(top["start_unix_ns"]) - sent_ns) / 1e6,
         "Where": f"{top['symbol']} in {top['callers']}", "Found": verdict("debugCommand" in top["callers"])},
        {"Tool": "SLOWLOG", "Took, ms": int(logged[2]) / 1e3, "Began after the request, ms": "whole seconds only",
         "Where": "DEBUG"}])


def run(bench: Bench) -> None:
    contended_lock(bench)
    planted_stall(bench)
