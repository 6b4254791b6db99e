"""How well --cpu agrees with perf on the unprofiled program, and what the sampler adds."""
import csv
import os
import time
from pathlib import Path

import perf_shares
from harness import Bench, Command, at_least, at_most, print_table
from jobs import NO_INPUT, jobs


def launcher(bench: Bench, *options: str) -> Command:
    return [bench.build / "bin" / "auditprof", "--report", bench.scratch / "report", *options, "--"]


def compare(bench: Bench, name: str, command: Command, stdin: Path) -> dict[str, str | float]:
    theirs, paths = perf_shares.record(bench, command, stdin)
    again, _ = perf_shares.record(bench, command, stdin)
    bench.run("native", [*launcher(bench, "--cpu", "--csv"), *command], stdin)
    with (bench.scratch / "report").open() as report:
        ours = perf_shares.of_rows(list(csv.DictReader(report)), paths)
    libraries = perf_shares.agreement(perf_shares.by_library(ours), perf_shares.by_library(theirs))
    return {"Program": name, "By library": at_least(libraries, 90),
            "By function": at_least(perf_shares.agreement(ours, theirs), 80),
            "perf with itself, by function": perf_shares.agreement(again, theirs)}


def cost(bench: Bench, command: Command, stdin: Path, repeat: int, pause: float = 0) -> tuple[float, float]:
    """The launcher's ms with the sampler off and on, the default report included."""
    def measure(rate: str) -> float:
        time.sleep(pause)
        options = ["--cpu-samples", "off"] if rate == "off" else []
        return bench.run("native", [*launcher(bench, *options), *command], stdin).elapsed_ns / 1e6
    ms = bench.interleave(("off", "on"), measure, repeat)
    return ms["off"], ms["on"]


def interruption_percent(bench: Bench) -> float:
    program = bench.compile("interrupted.c", "interrupted")
    lost = bench.interleave(("off", "997"), lambda rate: bench.run(
        "native", [*launcher(bench, "--exclude", "*", "--cpu-samples", rate), program]).number())
    return lost["997"] - lost["off"]


def run(bench: Bench) -> None:
    programs = jobs(bench.scratch)
    print_table("Agreement with perf record, in percent",
                [compare(bench, name, *job) for name, job in programs.items()])
    rows: list[dict[str, str | float]] = [
        {"Program": "A loop that adds up its interruptions", "Added, %": at_most(interruption_percent(bench), 3)}]
    for name in "gzip", "python3", "clang -c":
        off, on = cost(bench, *programs[name], repeat=1)
        rows.append({"Program": name, "Off, ms": off, "Added, %": at_most(100 * (on / off - 1), 3)})
    # The kernel makes the first user of perf events in over a second wait for a grace period.
    for command, pause in (["true"], 0), (["ls", "/usr"], 0), (["clang", "--version"], 0), (["true"], 1.2):
        off, on = cost(bench, command, NO_INPUT, 1 if pause else 4, pause)
        rows.append({"Program": " ".join(command) + (", after a pause" if pause else ""), "Off, ms": off,
                     "Added, ms": at_most(on - off, 10)})
    print_table("What the sampler adds", rows)
