"""Runs of many short processes: their time, the room that they take, and whether counts are exact."""
from harness import Bench, at_most, print_table, verdict

MANY = 10_000
FORKS = {"200 subshells": "(:)", "200 times `/bin/true`": "/bin/true"}
# With a function that each process calls once.
CROWDS = {"/bin/true": "fork", "ls /": "opendir", "cat /etc/passwd": "posix_fadvise"}


def loop(count: int, command: str) -> list[str]:
    return ["bash", "-c", f"for ((i = 0; i < {count}; i++)); do {command}; done >/dev/null"]


def run(bench: Bench) -> None:
    rows = []
    for title, command in FORKS.items():
        ms = bench.interleave(["native", "sample"],
                              lambda tool: bench.run(tool, loop(200, command)).elapsed_ns / 1e6, 3)
        rows.append({"From bash": title, "native, ms": f"{ms['native']:.0f}", "sample, ms": f"{ms['sample']:.0f}",
                     "times native": at_most(ms["sample"] / ms["native"], 2)})
    print_table("Forks", rows)

    rows = []
    for command, function in CROWDS.items():
        crowd = bench.run("sample", loop(MANY, command))
        rows.append({"Command": f"`{command}`", "MB": at_most(crowd.recording_bytes() / 1e6, 32),
                     "exact counts": verdict(int(bench.rows(crowd)[function]["calls"]) == MANY)})
    print_table(f"{MANY:,} short processes", rows)
