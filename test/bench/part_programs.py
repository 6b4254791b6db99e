"""Run time over native on six real programs, and how near the report's total comes to native."""
import csv
import statistics
import subprocess
from pathlib import Path

from harness import Bench, Command, at_least, at_most, print_table, ratio
from jobs import jobs

SIX = ("sqlite3", "jq", "sort", "python3", "lua", "perl")


def reported_ms(bench: Bench, command: Command, stdin: Path, sampler: str) -> float:
    """The processor time that `auditprof --cpu` gives, with the profiler's cost taken out."""
    table = bench.scratch / "cpu.csv"
    with stdin.open() as source:
        subprocess.run([str(word) for word in (bench.build / "bin/auditprof", "--cpu-samples", sampler, "--cpu", "--csv",
                                               "--report", table, "--", *command)],
                       stdin=source, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return sum(int(row["cpu_ns"]) for row in csv.DictReader(table.read_text().splitlines())) / 1e6


def measure(bench: Bench, command: Command, stdin: Path) -> dict[str, float]:
    totals = {"total": "997", "total, no sampler": "off"}
    ms = bench.interleave([*bench.among("native", "sample", "count"), *totals], lambda tool: (
        reported_ms(bench, command, stdin, totals[tool]) if tool in totals
        else bench.run(tool, command, stdin).elapsed_ns / 1e6))
    # These take many times longer, so that one round is steady enough.
    ms |= {tool: bench.run(tool, command, stdin).elapsed_ns / 1e6 for tool in bench.among("time", "uftrace")}
    figures = {tool: value / ms["native"] for tool, value in ms.items()} | {"native": ms["native"]}
    if "uftrace" in ms:
        figures["added time below uftrace's"] = ratio(figures["uftrace"] - 1, figures["sample"] - 1)
    return figures


def run(bench: Bench) -> None:
    commands = jobs(bench.scratch)
    figures = {name: measure(bench, *commands[name]) for name in SIX}
    rows: list[dict[str, str | float]] = [
        {"Program": name, **{key: f"{value:.0f} ms" if key == "native" else f"{value:.2f}" for key, value in row.items()}}
        for name, row in figures.items()]
    means: dict[str, str | float] = {"Program": "geometric mean"}
    for key in figures[SIX[0]].keys() - {"native"}:
        mean = statistics.geometric_mean(row[key] for row in figures.values())
        means[key] = (at_most(mean, 1.4) if key == "sample" else at_most(mean, 1.2) if key == "count"
                      else at_least(mean, 20) if "below" in key else f"{mean:.2f}")
    print_table("Times native; the aim for the default is at most 2, and for totals 0.8 to 1.2", [*rows, means])
