"""Who allocates the most bytes, and what it costs to learn, beside heaptrack."""
import collections
import csv
import shutil
import subprocess

from harness import PROGRAMS, Bench, Command, at_most, print_table, ratio

NUMPY_JOB = """
import numpy
rows = numpy.random.rand(200, 200)
for step in range(60000):
    total = (rows[step % 200] * 2 + 1).sum()
    if step % 20 == 0:
        total += numpy.concatenate([rows, rows]).max()
"""


def output_of(command: Command) -> str:
    return subprocess.run([str(word) for word in command], check=True, capture_output=True,
                          text=True).stdout


def our_bytes(bench: Bench, command: Command, allocator: str) -> dict[str, int]:
    """For each function, the bytes that were allocated under it."""
    run = bench.run("sample", command)
    report = output_of(bench.report_command(run, "--callers", allocator, "--csv", "--top", "all"))
    sums: dict[str, int] = collections.Counter()
    above: list[str] = []
    for row in csv.DictReader(report.splitlines()):
        del above[int(row["depth"]):]
        name = row["symbol"].split("(")[0]
        if name not in above:
            sums[name] += int(row["bytes"] or 0)
        above.append(name)
    return sums


def heaptrack_command(bench: Bench, command: Command) -> Command:
    return ["sh", "-c", 'exec heaptrack "$@" 2>/dev/null', "sh", "-o", bench.scratch / "heap", *command]


def heaptrack_bytes(bench: Bench, name: str) -> int:
    """The bytes allocated under a function, from the latest run's data."""
    sizes: list[int] = []
    strings, holders, traces, total = [""], [False], [False], 0
    data = next(bench.scratch.glob("heap.*"))
    for line in output_of(["zstd" if data.suffix == ".zst" else "gzip", "-dc", data]).splitlines():
        kind, _, rest = line.partition(" ")
        if kind == "+":
            total += sizes[int(rest, 16)]
        elif kind == "s":
            strings.append(rest.split(" ", 1)[1])
        elif kind in ("i", "t", "a"):
            numbers = [int(word, 16) for word in rest.split()]
            if kind == "i":
                holders.append(any(strings[text].split("(")[0] == name for text in numbers[2::3]))
            elif kind == "t":
                traces.append(holders[numbers[0]] or traces[numbers[1]])
            else:
                sizes.append(numbers[0] * traces[numbers[1]])
    return total


def run(bench: Bench) -> None:
    if not shutil.which("heaptrack"):
        print("heaptrack is not installed")
        return
    copying = bench.scratch / "copying"
    output_of(["c++", "-O2", "-g", PROGRAMS / "copying.cpp", "-o", copying])
    # numpy is stripped. PyObject_Call is the nearest caller of concatenate that has a name.
    jobs: list[tuple[str, Command, str, str]] = [
        ("C++", [copying], "operator new", "rank_documents"),
        ("numpy", ["/usr/bin/python3", "-c", NUMPY_JOB], "malloc", "PyObject_Call"),
    ]
    rows: list[dict[str, str | float]] = []
    for title, command, allocator, culprit in jobs:
        ways = {"native": ("native", command), "ours": ("sample", command),
                "heaptrack": ("native", heaptrack_command(bench, command))}
        ns = bench.interleave(ways, lambda way: bench.run(*ways[way]).elapsed_ns)
        added = {way: ns[way] - ns["native"] for way in ways}
        rows.append({"Job": title, "Under": culprit,
                     "Our MB": our_bytes(bench, command, allocator)[culprit] / 1e6,
                     "heaptrack's MB": heaptrack_bytes(bench, culprit) / 1e6,
                     "Native ms": ns["native"] / 1e6, "We add": added["ours"] / 1e6,
                     "heaptrack adds": added["heaptrack"] / 1e6,
                     "Our part of that": at_most(ratio(added["ours"], added["heaptrack"]), 0.1)})
    print_table("Who allocates the most bytes", rows)
