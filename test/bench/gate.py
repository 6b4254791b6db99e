#!/usr/bin/env python3
"""Measures how often the gate raises a false alarm, and how often it catches a regression.

A neighbour keeps another core busy about half of the time, in random bursts. Each trial is one real
`auditprof --baseline-command`. With --pool, pairs of runs are recorded once, and each trial replays
them from another starting point. That is far quicker, but such trials overlap.
"""
import argparse
import json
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
MAX_SECONDS = 60
SQL = """WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 170000)
SELECT i % 100, count(DISTINCT hex(i * 7919 % 10007)) FROM n GROUP BY 1;"""
JQ = "[range(22000) | {key: (. * 7919 % 1009), text: tostring}] | group_by(.key) | map(length) | add"

Verdict = dict[str, Any]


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

    def calibrate(self) -> None:
        for _ in range(2):
            plain, slow = self.with_steps(0), self.with_steps(self.steps_to_double)
            ratio = statistics.median(slow.cpu_seconds() / plain.cpu_seconds() for _ in range(9))
            self.steps_to_double = round(self.steps_to_double / (ratio - 1))

    def slower_by(self, percent: float) -> Side:
        return self.with_steps(round(self.steps_to_double * percent / 100))


def jobs(bench: Bench) -> list[Job]:
    def real(culprit: str, steps: int, *words: str) -> Job:
        delay = bench.compile("gate_delay.c", f"lib{culprit}.so", "-shared", "-fPIC", f"-DDELAYED={culprit}")
        return Job(words[0], culprit, lambda n: Side(list(words), {
            "LD_PRELOAD": str(delay), "GATE_DELAY_STEPS": f"{n:012}"}), steps)

    library = bench.compile("gate_library.c", "libgate.so", "-shared", "-fPIC")
    program = bench.compile("gate_job.c", "gate_job", "-fno-builtin", library)
    return [Job("gate_job", "gate_scan", lambda n: Side([str(program), "11000", f"{5000 + n:06}", "1"]), 10000),
            real("sqlite3_step", 2 * 10**6, "sqlite3", ":memory:", SQL),
            real("jq_start", 10**8, "jq", "-n", JQ)]


@dataclass
class Experiment:
    name: str
    percent: float
    limit: float
    alternated: bool
    pool_share: int  # of --pairs
    target: str = ""
    is_met: Callable[[Counter[str], float], bool] = lambda counts, hundredth: True


EXPERIMENTS = [
    Experiment("same", 0, 10, True, 1, "at most 1% fail, 5% inconclusive",
               lambda counts, hundredth: counts["fail"] <= hundredth and counts["inconclusive"] <= 5 * hundredth),
    Experiment("20", 20, 10, True, 1, "99% named", lambda counts, hundredth: counts["named"] >= 99 * hundredth),
    Experiment("2.5", 2.5, 1, True, 2, "90% fail", lambda counts, hundredth: counts["fail"] >= 90 * hundredth),
    Experiment("same-batches", 0, 10, False, 1),
    Experiment("20-batches", 20, 10, False, 1),
]


def parse(report: str) -> Verdict:
    document: Verdict = json.JSONDecoder().raw_decode(report, report.index("{"))[0]
    return document


def live(bench: Bench, job: Job, experiment: Experiment, trials: int) -> list[Verdict]:
    launcher, saved = bench.build / "bin/auditprof", bench.scratch / "old.audprof"
    old, new = job.slower_by(0), job.slower_by(experiment.percent)
    options = ("--baseline-command", old.line()) if experiment.alternated else (
        "--baseline", str(saved), "--repeat", str(BATCH_RUNS))
    verdicts = []
    for _ in range(trials):
        if not experiment.alternated:
            old.run(launcher, "-q", "--repeat", BATCH_RUNS, "-o", saved, "--")
        verdicts.append(parse(new.run(launcher, "--json", "--max-time-increase", experiment.limit,
                                      *options, "--").stderr))
    return verdicts


def record_pool(bench: Bench, job: Job, percent: float, folder: Path, pairs: int) -> None:
    folder.mkdir(parents=True)
    sides = [("old", job.slower_by(0)), ("new", job.slower_by(percent))]
    for pair in range(pairs):
        for name, side in random.sample(sides, 2):
            side.run(bench.build / "bin/auditprof", "-q", "-o", folder / f"{pair:05}.{name}", "--")


def replayed(replay: Path, folder: Path, experiment: Experiment, trials: int) -> list[Verdict]:
    olds, news = sorted(folder.glob("*.old")), sorted(folder.glob("*.new"))
    pair_seconds = (olds[-1].stat().st_mtime - olds[0].stat().st_mtime) / (len(olds) - 1)
    pairs = min(int(MAX_SECONDS / pair_seconds), len(olds)) if experiment.alternated else BATCH_RUNS
    lag = 0 if experiment.alternated else BATCH_RUNS
    verdicts = []
    for trial in range(trials):
        first = trial * len(olds) // trials
        files = [file for i in range(first, first + pairs)
                 for file in (olds[i % len(olds)], news[(i + lag) % len(olds)])]
        verdicts.append(parse(subprocess.run(
            [replay, "open" if experiment.alternated else "batches", str(experiment.limit), *files],
            capture_output=True, text=True, check=True).stdout))
    return verdicts


def row(job: Job, experiment: Experiment, verdicts: list[Verdict]) -> dict[str, str | float]:
    counts = Counter[str]()
    for document in verdicts:
        counts["fail" if document["verdict"] == "fail" else document["checks"]["time"]["result"]] += 1
        counts["named"] += any(finding["outcome"] == "regression" and finding["symbol"] == job.culprit
                               for finding in document["findings"])
    met = verdict(experiment.is_met(counts, len(verdicts) / 100))
    runs = [document["runs"] for document in verdicts]
    return {"Job": job.name, "Slower by": f"{experiment.percent:g}%", "Limit": f"{experiment.limit:g}%",
            "Runs": "alternated" if experiment.alternated else "two batches",
            "Measured, %": statistics.median(each["whole_run"][0]["change_percent"] for each in verdicts),
            "Failed": f"{counts['fail']} of {len(verdicts)}", "Function named": str(counts["named"]),
            "Inconclusive": str(counts["inconclusive"]),
            "Pairs: median, most": f"{statistics.median(runs):g}, {max(runs)}",
            "Target": experiment.target and f"{experiment.target}: {met}"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parents[2] / "build",
                        help="a build folder or an installation prefix")
    parser.add_argument("--trials", type=int, default=100, help="comparisons of each kind")
    parser.add_argument("--jobs", nargs="+", choices=["gate_job", "sqlite3", "jq"])
    parser.add_argument("--experiments", nargs="+", choices=[each.name for each in EXPERIMENTS])
    parser.add_argument("--no-neighbour", action="store_true", help="if the machine is busy already")
    parser.add_argument("--pool", type=Path, help="a folder of pairs to replay; what it lacks is recorded")
    parser.add_argument("--pairs", type=int, default=250, help="to record for each job and slowdown")
    parser.add_argument("--replay", type=Path, help="default: bin/gate_replay in the build folder")
    args = parser.parse_args()

    if not args.no_neighbour:
        multiprocessing.Process(target=keep_busy_sometimes, daemon=True).start()
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.build.resolve(), Path(scratch), Path(scratch), 1, False, ())
        for job in jobs(bench):
            if args.jobs and job.name not in args.jobs:
                continue
            job.calibrate()
            for experiment in EXPERIMENTS:
                if args.experiments and experiment.name not in args.experiments:
                    continue
                if args.pool:
                    folder = args.pool / job.name / f"{experiment.percent:g}"
                    if not folder.exists():
                        record_pool(bench, job, experiment.percent, folder, args.pairs * experiment.pool_share)
                    verdicts = replayed(args.replay or bench.build / "bin/gate_replay", folder, experiment,
                                        args.trials)
                else:
                    verdicts = live(bench, job, experiment, args.trials)
                if verdicts:
                    rows.append(row(job, experiment, verdicts))
    print(describe_machine())
    print_table(f"The gate, {'replayed' if args.pool else 'live'}", rows)


if __name__ == "__main__":
    main()
