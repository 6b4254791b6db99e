"""Which names fail, and which file gets tiny writes: --by path beside strace."""
import collections
import csv
import os
import re
import subprocess
from pathlib import Path

from harness import Bench, Command, at_least, print_table, ratio, verdict

CALLS = 100_000
IMPORTS = """
import importlib.util, sys
sys.path[:0] = [f"{sys.argv[1]}/site/{i}" for i in range(50)]
for _ in range(500):
    importlib.invalidate_caches()
    importlib.util.find_spec("absent")
"""
Answer = dict[str, int]


def strace_answer(log: Path, folder: Path, column: str) -> Answer:
    pattern = r'(?m)^[^"\n]*"([^"]*)".* = -1 ENOENT' if column == "errors" else r"write\(\d+<([^>]*)>"
    return collections.Counter(os.path.join(folder, name) for name in re.findall(pattern, log.read_text()))


def our_answer(bench: Bench, output: Path, column: str) -> Answer:
    only = ["--include", "write"] if column == "calls" else []
    text = subprocess.run([bench.build / "bin" / "auditprof-report", "--csv", "--by", "path", *only, output],
                          check=True, capture_output=True, text=True).stdout
    return {row["path"]: int(row[column] or 0) for row in csv.DictReader(text.splitlines())}


def compare(bench: Bench, folder: Path, name: str, command: Command, column: str) -> dict[str, str | float]:
    log = bench.scratch / "strace.log"
    calls = "%file" if column == "errors" else "write"
    # env is in every command, so that its cost cancels.
    runs: dict[str, tuple[str, Command]] = {
        "native": ("native", ["env", *command]),
        "strace": ("native", ["env", "strace", "-f", "--seccomp-bpf", "-y", "-e", calls, "-o", log, *command]),
        "ours": ("sample", ["env", "AUDITPROF_PATHS=1", *command])}
    ms = bench.interleave(runs, lambda key: bench.run(*runs[key]).elapsed_ns / 1e6)
    theirs, ours = ({path: count for path, count in answer.items() if count and path.startswith(f"{folder}/")}
                    for answer in (strace_answer(log, folder, column),
                                   our_answer(bench, bench.wrap("sample")[2], column)))
    top = max(ours, key=lambda path: ours[path])
    return {"Job": name, "Top row": f"{top.removeprefix(f'{folder}/')}, {ours[top]:,} {column}",
            "Same counts as strace": f"{len(theirs)} files: {verdict(ours == theirs)}",
            "Native, ms": ms["native"], "strace adds, ms": ms["strace"] - ms["native"],
            "We add, ms": ms["ours"] - ms["native"],
            "Times less": at_least(ratio(ms["strace"] - ms["native"], ms["ours"] - ms["native"]), 50)}


def run(bench: Bench) -> None:
    program, folder = bench.compile("files.c", "files"), (bench.shared_memory / "files").resolve()
    folder.mkdir(exist_ok=True)
    jobs: list[tuple[str, Command, str]] = [
        ("ENOENT storm", [program, folder, "search", CALLS], "errors"),
        ("Python's imports", ["/usr/bin/python3", "-c", IMPORTS, folder], "errors"),
        ("Tiny writes", [program, folder, "scribble", CALLS], "calls"),
        ("dd bs=1", ["dd", "if=/dev/zero", f"of={folder}/copy", "bs=1", f"count={CALLS}", "status=none"], "calls")]
    print_table("By file", [compare(bench, folder, *job) for job in jobs])
