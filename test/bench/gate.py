#!/usr/bin/env python3
"""Measures how often the gate raises a false alarm, and how often it catches a regression.

A neighbour keeps another core busy about half of the time, in random bursts. Each trial is one whole
`auditprof --baseline-command`, and shares no run with another. With --batches, saved batches of runs
are judged in place of that, each against every batch of the unchanged job, so those trials overlap.
"""
import argparse
import json
import math
import multiprocessing
import os
import random
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable

from harness import Bench, print_table, verdict
from run import describe_machine

BATCH_RUNS = 10
SQL = """WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {})
SELECT i % 100, count(DISTINCT hex(i * 7919 % 10007)) FROM n GROUP BY 1;"""
JQ = "[range({}) | {{key: (. * 7919 % 1009), text: tostring}}] | group_by(.key) | map(length) | add"
LUA = """local words = {{}}
for i = 1, {} do words[i] = string.format("w%x", i * 7919 % 50021) end
table.sort(words)
print(#table.concat(words, " "), os.time{{year = 2000, month = 1, day = 1}})"""

Trial = dict[str, Any]


def keep_busy_sometimes() -> None:
    bursts = random.Random(1)
    parent = os.getppid()
    while os.getppid() == parent:
        end = time.monotonic() + bursts.uniform(0, 0.6)
        while time.monotonic() < end:
            sum(range(1000))
        time.sleep(bursts.uniform(0, 0.6))


@dataclass
class Side:
    words: list[str]
    settings: dict[str, str] = field(default_factory=dict)

    def run(self, *launcher: object) -> subprocess.CompletedProcess[str]:
        result = subprocess.run([*map(str, launcher), *self.words], env=os.environ | self.settings,
                                stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                                stderr=subprocess.PIPE, text=True, check=False)
        if result.returncode not in (0, 1):
            sys.exit(f"{self.words[0]} failed: {result.stderr}")
        return result

    def cpu_seconds(self) -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        self.run()
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    def line(self) -> str:
        return shlex.join([*(f"{name}={text}" for name, text in self.settings.items()), *self.words])


@dataclass
class Job:
    name: str
    culprit: str
    with_steps: Callable[[int], Side]  # makes the culprit do so much more work
    steps_to_double: int  # a guess, until calibrate()

    def calibrate(self, kept: Path) -> None:
        """By the mean, since a job may have two speeds, as jq does with its address layout."""
        if not kept.exists():
            plain, slow = self.with_steps(0), self.with_steps(self.steps_to_double)
            plain_seconds, slow_seconds = zip(*((plain.cpu_seconds(), slow.cpu_seconds()) for _ in range(30)))
            kept.write_text(str(round(self.steps_to_double / (sum(slow_seconds) / sum(plain_seconds) - 1))))
        self.steps_to_double = int(kept.read_text())

    def slower_by(self, percent: float) -> Side:
        return self.with_steps(round(self.steps_to_double * percent / 100))


def jobs(bench: Bench, milliseconds: int) -> list[Job]:
    def real(culprit: str, steps: int, *words: str) -> Job:
        delay = bench.compile("gate_delay.c", f"lib{culprit}.so", "-shared", "-fPIC", f"-DDELAYED={culprit}")
        return Job(words[0], culprit, lambda n: Side(list(words), {
            "LD_PRELOAD": str(delay), "GATE_DELAY_STEPS": f"{n:012}"}), steps)

    library = bench.compile("gate_library.c", "libgate.so", "-shared", "-fPIC")
    program = bench.compile("gate_job.c", "gate_job", "-fno-builtin", library)
    return [Job("gate_job", "gate_scan",
                lambda n: Side([str(program), str(120 * milliseconds), f"{5000 + n:06}", "1"]), 14000),
            real("sqlite3_step", 2 * 10**6, "sqlite3", ":memory:", SQL.format(1800 * milliseconds)),
            real("jq_start", 2 * 10**6 * milliseconds, "jq", "-n", JQ.format(220 * milliseconds)),
            real("mktime", 2 * 10**6 * milliseconds, "lua5.4", "-e", LUA.format(1600 * milliseconds))]


@dataclass
class Experiment:
    percent: float
    limit: float
    target: str
    is_met: Callable[[Counter[str], float], bool]  # given the counts, and a hundredth of the trials


EXPERIMENTS = {
    "same": Experiment(0, 10, "at most 1% fail, 5% inconclusive", lambda counts, hundredth:
                       counts["fail"] <= hundredth and counts["inconclusive"] <= 5 * hundredth),
    "20": Experiment(20, 10, "99% named", lambda counts, hundredth: counts["named"] >= 99 * hundredth),
    "2.5": Experiment(2.5, 1, "90% fail in a minute", lambda counts, hundredth:
                      counts["in time"] >= 90 * hundredth),
}


def outcome_of(report: str, job: Job) -> Trial:
    document = json.JSONDecoder().raw_decode(report, report.index("{"))[0]
    blamed = [finding["symbol"] for finding in document["findings"] if finding["outcome"] == "regression"]
    return {"result": "fail" if document["verdict"] == "fail" else document["checks"]["time"]["result"],
            "named": job.culprit in blamed, "others": [name for name in blamed if name != job.culprit],
            "percent": next((each["change_percent"] for each in document.get("whole_run", [])), math.nan),
            "runs": document["runs"]}


def live_trial(bench: Bench, job: Job, experiment: Experiment) -> Trial:
    began = time.monotonic()
    result = job.slower_by(experiment.percent).run(
        bench.build / "bin/auditprof", "--json", "--max-time-increase", experiment.limit,
        "--baseline-command", job.slower_by(0).line(), "--")
    return outcome_of(result.stderr, job) | {"seconds": time.monotonic() - began, "load": os.getloadavg()[0]}


def live_trials(bench: Bench, job: Job, name: str, count: int, folder: Path) -> list[Trial]:
    log = folder / f"{job.name}-{name}.jsonl"
    log.touch()
    for _ in range(len(log.read_text().splitlines()), count):
        trial = live_trial(bench, job, EXPERIMENTS[name])
        with log.open("a") as stream:
            print(json.dumps(trial), file=stream)
    return [json.loads(line) for line in log.read_text().splitlines()]


def record_batches(bench: Bench, job: Job, rounds: int, folder: Path) -> None:
    for number in range(rounds):
        for name, percent in random.sample([("a.same", 0), ("b.same", 0), ("a.20", 20)], 3):
            path = folder / f"{job.name}-{number:03}{name}"
            if not path.exists():
                job.slower_by(percent).run(bench.build / "bin/auditprof", "-q", "--repeat", BATCH_RUNS,
                                           "-o", path, "--")


def batch_trials(reporter: Path, job: Job, name: str, folder: Path) -> list[Trial]:
    return [outcome_of(subprocess.run([reporter, new, "--baseline", old, "--json"], capture_output=True,
                                      text=True, check=False).stdout, job)
            for old in folder.glob(f"{job.name}-*.same") for new in folder.glob(f"{job.name}-*.{name}")
            if new != old]


def row(job: Job, experiment: Experiment, trials: list[Trial]) -> dict[str, str | float]:
    counts = Counter[str](trial["result"] for trial in trials)
    counts["named"] = sum(trial["named"] for trial in trials)
    cells: dict[str, str | float] = {
        "Job": job.name, "Slower by": f"{experiment.percent:g}%", "Limit": f"{experiment.limit:g}%",
        "Measured, %": statistics.median(trial["percent"] for trial in trials),
        "Failed": f"{counts['fail']} of {len(trials)}", "Function named": str(counts["named"]),
        "Another named": str(sum(bool(trial["others"]) for trial in trials)),
        "Inconclusive": str(counts["inconclusive"])}
    if "seconds" not in trials[0]:
        return cells
    counts["in time"] = sum(trial["result"] == "fail" and trial["seconds"] <= 60 for trial in trials)
    for title, key in (("Pairs", "runs"), ("Seconds", "seconds"), ("Load", "load")):
        values = [trial[key] for trial in trials]
        cells[f"{title}: median, most"] = f"{statistics.median(values):.3g}, {max(values):.3g}"
    return cells | {"Target": f"{experiment.target}: {verdict(experiment.is_met(counts, len(trials) / 100))}"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parents[2] / "build",
                        help="a build folder or an installation prefix")
    parser.add_argument("--trials", type=int, default=100, help="comparisons of each kind")
    parser.add_argument("--jobs", nargs="+", choices=["gate_job", "sqlite3", "jq", "lua5.4"])
    parser.add_argument("--experiments", nargs="+", choices=list(EXPERIMENTS), default=list(EXPERIMENTS))
    parser.add_argument("--milliseconds", type=int, default=100, help="how long each job takes, roughly")
    parser.add_argument("--no-neighbour", action="store_true", help="if the machine is busy already")
    parser.add_argument("--keep", type=Path, help="a folder that keeps trials and batches; only more are added")
    parser.add_argument("--batches", type=int, metavar="ROUNDS", help="each of two unchanged and one slower")
    parser.add_argument("--reporter", type=Path, help="another auditprof-report, to judge the batches")
    args = parser.parse_args()

    if not args.no_neighbour:
        multiprocessing.Process(target=keep_busy_sometimes, daemon=True).start()
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = (args.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        bench = Bench(args.build.resolve(), folder, folder, 1, False, ())
        for job in jobs(bench, args.milliseconds):
            if args.jobs and job.name not in args.jobs:
                continue
            job.calibrate(folder / f"{job.name}.steps")
            record_batches(bench, job, args.batches or 0, folder)
            for name in args.experiments:
                trials = (batch_trials(args.reporter or bench.build / "bin/auditprof-report", job, name, folder)
                          if args.batches else live_trials(bench, job, name, args.trials, folder))
                if trials:
                    rows.append(row(job, EXPERIMENTS[name], trials))
    print(describe_machine())
    print_table(f"The gate, {'on saved batches' if args.batches else 'live'}", rows)


if __name__ == "__main__":
    main()
