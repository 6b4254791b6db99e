"""How well --cpu agrees with perf on the unprofiled program, and what the sampler adds."""
import csv
import json
import os
import random
import time
from pathlib import Path

import perf_shares
from harness import PROGRAMS, Bench, Command, at_least, at_most, print_table

NO_INPUT = Path(os.devnull)

PYTHON_JOB = """
import json, math, re
rows = [{"id": i, "name": f"row {i}", "root": math.sqrt(i)} for i in range(300000)]
text = json.dumps(rows)
print(len(json.loads(text)), len(re.findall(r"row \\d+", text)), sorted(map(str, rows))[0])
"""
LUA_JOB = """local t = {}
for i = 1, 600000 do t[i] = string.format("%d:%f", i * 7919 % 10007, math.sin(i)) end
table.sort(t) print(#table.concat(t, ","))"""
PERL_JOB = """my %h; $h{sprintf("%x", $_ * 7919 % 200003)} .= "ab$_" for 1..1500000;
my $n = 0; for (sort keys %h) { $n += () = $h{$_} =~ /b\\d/g } print "$n\\n";"""


def jobs(folder: Path) -> dict[str, tuple[Command, Path]]:
    generator = random.Random(1)
    (folder / "many").write_text("".join(f"{generator.getrandbits(64):x}\n" for _ in range(1_200_000)))
    (folder / "objects.json").write_text(json.dumps(
        [{"id": i, "group": f"g{generator.randrange(500)}", "size": i % 97} for i in range(80_000)]))
    (folder / "big.c").write_text("#include <stdio.h>\n#include <stdlib.h>\n" + "".join(
        f"int f{i}(int n) {{ int s = 0; while (n--) s += n * n % {i + 2}; return printf(\"%d\", s); }}\n"
        for i in range(900)))
    (folder / "long.sql").write_text((PROGRAMS / "job.sql").read_text().replace("50000", "800000"))
    return {
        "sqlite3": (["sqlite3", ":memory:"], folder / "long.sql"),
        "jq": (["jq", "group_by(.group) | map(map(.size) | add) | add", folder / "objects.json"], NO_INPUT),
        "sort": (["sort", "--parallel=1", "-o", os.devnull, folder / "many"], NO_INPUT),
        "python3": (["/usr/bin/python3", "-c", PYTHON_JOB], NO_INPUT),
        "lua": (["lua5.4", "-e", LUA_JOB], NO_INPUT),
        "perl": (["perl", "-e", PERL_JOB], NO_INPUT),
        "gzip": (["gzip", "-kf", folder / "many"], NO_INPUT),
        "clang -c": (["clang", "-O2", "-c", "-o", folder / "big.o", folder / "big.c"], NO_INPUT),
    }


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


def run(bench: Bench) -> None:
    programs = jobs(bench.scratch)
    print_table("Agreement with perf record, in percent",
                [compare(bench, name, *job) for name, job in programs.items()])
    rows: list[dict[str, str | float]] = []
    for name in "gzip", "python3", "clang -c":
        off, on = cost(bench, *programs[name], repeat=1)
        rows.append({"Program": name, "Off, ms": off, "Added, %": at_most(100 * (on / off - 1), 3)})
    # The kernel makes the first user of perf events in over a second wait for a grace period.
    for command, pause in (["true"], 0), (["ls", "/usr"], 0), (["clang", "--version"], 0), (["true"], 1.2):
        off, on = cost(bench, command, NO_INPUT, 1 if pause else 4, pause)
        rows.append({"Program": " ".join(command) + (", after a pause" if pause else ""), "Off, ms": off,
                     "Added, ms": at_most(on - off, 10)})
    print_table("What the sampler adds", rows)
