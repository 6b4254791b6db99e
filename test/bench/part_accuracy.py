"""Reported means, shares, quantiles and stalls, against unprofiled dependent loops."""
from harness import Bench, Command, print_table, verdict

SIZES = {"arithmetic": (2, 10, 20, 100, 500, 10_000, 1_000_000), "memory": (1, 4, 100),
         "branchy": (1, 5, 25, 1000), "syscall": (1, 10), "long_parent": (25,)}
RARELY_SLOW_SIZES = (2_000, 20_000, 200_000)
MIX_SIZES = {"p50_ns": 200, "p90_ns": 2_000, "p99_ns": 20_000}
SHARES = {"kernel_parent": "parent of a million 2 ns calls", "kernel_sibling": "its sibling, a leaf"}
LOOP_NS = 30e6
BUSY_LOOP_NS = 0.5e6  # short enough to fit between two preemptions
STALL_NS = 50_000_000
CLOCK_STEP_NS = 10


def judged(value: float, truth: float, tolerance: float) -> str:
    return f"{value:,.1f} ({verdict(abs(value - truth) <= tolerance)})"


def truth_command(bench: Bench, *words: str | int) -> Command:
    return [bench.kernel_program("truth"), *words]


def reported(bench: Bench, mode: str, command: Command, symbol: str, column: str) -> float:
    return float(bench.rows(bench.run(mode, command))[symbol][column])


def loop_command(bench: Bench, kernel: str, size: int) -> Command:
    rough_ns = bench.run("native", truth_command(bench, kernel, size, 3 if kernel == "long_parent" else max(3, 30_000 // size))).number()
    calls = (BUSY_LOOP_NS / (rough_ns + 50)) if bench.busy else min(2e6, LOOP_NS / rough_ns)
    return truth_command(bench, kernel, size, max(1, round(calls)))


def means(bench: Bench, modes: list[str]) -> None:
    rows = []
    for kernel, sizes in SIZES.items():
        for size in sizes:
            command = loop_command(bench, kernel, size)

            def measure(tool: str) -> float:
                if tool == "native":
                    return bench.run(tool, command).number()
                row = bench.rows(bench.run(tool, command))[f"kernel_{kernel}"]
                return int(row["total_ns"]) / int(row["calls"])

            mean_ns = bench.interleave(["native", *modes], measure)
            truth_ns = mean_ns.pop("native")
            row: dict[str, str | float] = {"Function": f"{kernel}, {size:,} steps", "Truth": truth_ns}
            rows.append(row | {mode: judged(ns, truth_ns, max(5, truth_ns / 10))
                               for mode, ns in mean_ns.items()})
    print_table("Mean ns: within 5 ns or 10% of the truth", rows)


def shares(bench: Bench, modes: list[str]) -> None:
    rows = []
    for index, (name, title) in enumerate(SHARES.items()):
        def percent_of_run(tool: str) -> float:
            command = truth_command(bench, "shares")
            if tool != "native":
                return reported(bench, tool, command, name, "total_percent")
            result = bench.run(tool, command)
            return 100 * result.number(index) / (result.number(0) + result.number(1))

        percent = bench.interleave(["native", *modes], percent_of_run)
        truth = percent.pop("native")
        row: dict[str, str | float] = {"Function": title, "Truth": truth}
        rows.append(row | {mode: judged(value, truth, 3) for mode, value in percent.items()})
    print_table("Share of the run's total, in percent: within 3 points", rows)


def quantiles(bench: Bench, modes: list[str]) -> None:
    mix = truth_command(bench, "mix", *MIX_SIZES.values())
    rows = []
    for column, size in MIX_SIZES.items():
        loop = loop_command(bench, "arithmetic", size)
        ns = bench.interleave(["native", *modes], lambda tool: (
            bench.run(tool, loop).number() if tool == "native"
            else reported(bench, tool, mix, "kernel_arithmetic", column)))
        truth_ns = ns.pop("native")
        row: dict[str, str | float] = {"Quantile": column, "Truth": truth_ns}
        rows.append(row | {mode: judged(value, truth_ns, max(CLOCK_STEP_NS, truth_ns / 20))
                           for mode, value in ns.items()})
    print_table("Quantiles of a mix of three durations: within 5% or one clock step", rows)


def stall(bench: Bench, modes: list[str]) -> None:
    rows: list[dict[str, str | float]] = []
    for mode in modes:
        plain_ms = bench.interleave([mode], lambda tool: reported(
            bench, tool, truth_command(bench, "stall", 0), "kernel_stall", "total_ns") / 1e6)[mode]
        runs = [bench.rows(bench.run(mode, truth_command(bench, "stall", STALL_NS)))["kernel_stall"]
                for _ in range(bench.rounds)]
        longest = [int(row["max_ns"]) / 1e6 for row in runs]
        added = [int(row["total_ns"]) / 1e6 - plain_ms for row in runs]
        rows.append({"Mode": mode, "max_ns": f"{min(longest):.1f} to {max(longest):.1f}",
                     "Added to total_ns": f"{min(added):.1f} to {max(added):.1f}"})
    print_table("One 50 ms stall in ten million calls: ms, least and most of all runs", rows)


def rare_slow_path(bench: Bench) -> None:
    rows: list[dict[str, str | float]] = []
    for size in RARELY_SLOW_SIZES:
        calls = 10_000_000 if size < 100_000 else 2_000_000
        command = truth_command(bench, "rarely_slow", size, calls)
        truth_ns = bench.interleave(["native"], lambda tool: bench.run(tool, command).number())["native"] * calls
        errors = [100 * (reported(bench, "sample", command, "kernel_rarely_slow", "total_ns") / truth_ns - 1)
                  for _ in range(bench.rounds)]
        rows.append({"Slow path": f"{size:,} steps", "Truth, ms": truth_ns / 1e6,
                     "Error, percent": f"{min(errors):+.1f} to {max(errors):+.1f} "
                                       f"({verdict(max(abs(error) for error in errors) <= 10)})"})
    print_table("The total of a function that is slow once in 4,096 calls, in sample mode", rows)


def run(bench: Bench) -> None:
    modes = bench.among("time", "sample")
    means(bench, modes)
    shares(bench, modes)
    quantiles(bench, modes)
    stall(bench, modes)
    rare_slow_path(bench)
