"""What short programs pay before they have run long enough for the fast path to matter."""
import shutil
import subprocess
from typing import Callable

from harness import Bench, Command, at_most, print_table
from jobs import NO_INPUT
from part_programs import reported_ms

MB = 1 << 20
PRIVATE_KB = 'puts File.read("/proc/self/status")[/^RssAnon:\\s*(\\d+)/, 1]'
SOURCE = """#include <algorithm>
#include <map>
#include <string>
#include <vector>
std::size_t rarest(const std::vector<std::string> &words) {
    std::map<std::string, std::size_t> counts;
    for (const std::string &word : words)
        counts[word]++;
    return std::min_element(counts.begin(), counts.end(),
                            [](auto &a, auto &b) { return a.second < b.second; })->second;
}
"""


def real_program(name: str) -> str | None:
    """rustup's proxies are programs of their own, which would be measured too."""
    if name in ("rustc", "cargo") and shutil.which("rustup"):
        return subprocess.run(["rustup", "which", name], capture_output=True, text=True).stdout.strip()
    return shutil.which(name)


def compare(bench: Bench, title: str, measure_ms: Callable[[str], float], repeat: int,
            target: float) -> dict[str, str | float]:
    ms = bench.interleave(["native", "sample"], measure_ms, repeat)
    return {"Command": title, "native, ms": ms["native"], "default, ms": ms["sample"],
            "Times native": at_most(ms["sample"] / ms["native"], target)}


def time_command(bench: Bench, title: str, command: Command, repeat: int) -> dict[str, str | float]:
    row = compare(bench, title, lambda tool: bench.run(tool, command).elapsed_ns / 1e6, repeat, 2)
    totals = bench.interleave(["997", "off"], lambda sampler: reported_ms(bench, command, NO_INPUT, sampler))
    return row | {"`--cpu` total": totals["997"] / float(row["native, ms"]),
                  "With no sampler": totals["off"] / float(row["native, ms"])}


def time_all_functions(bench: Bench) -> dict[str, str | float]:
    source = bench.scratch / "words.cpp"
    source.write_text(SOURCE)
    command: Command = ["clang++", "-c", source, "-o", bench.scratch / "words.o"]
    launcher: Command = [bench.build / "bin" / "auditprof", "--functions", "*"]

    def measure_ms(tool: str) -> float:
        words = command if tool == "native" else [*launcher, *command]
        return bench.run("native", ["sh", "-c", '"$@" 2>/dev/null', "sh", *words]).elapsed_ns / 1e6

    return compare(bench, "`clang++ -c` under `--functions '*'`, with its report", measure_ms, 1, 5)


def weigh_ruby(bench: Bench) -> None:
    recording_mb = bench.run("sample", ["ruby", "-e", "1"]).recording_bytes() / MB
    native_kb, profiled_kb = (bench.run(tool, ["ruby", "-e", PRIVATE_KB]).number()
                              for tool in ("native", "sample"))
    print_table("`ruby -e 1`, in MB", [{
        "Recording": at_most(recording_mb, 4),
        "Added private memory": at_most((profiled_kb - native_kb) / 1024, 16)}])


def run(bench: Bench) -> None:
    rows = []
    for line in ("ruby -e 1", "rustc --version", "cargo --version", "openssl version", "clang --version"):
        name, *arguments = line.split()
        if program := real_program(name):
            rows.append(time_command(bench, f"`{line}`", [program, *arguments], 3))
        else:
            rows.append({"Command": f"`{line}`", "Times native": "not installed"})
    rows.append(time_command(bench, "200 forks from bash",
                             ["bash", "-c", "for i in {1..200}; do (:); done"], 1))
    if shutil.which("clang++"):
        rows.append(time_all_functions(bench))
    print_table("Start-up", rows)
    if shutil.which("ruby"):
        weigh_ruby(bench)
