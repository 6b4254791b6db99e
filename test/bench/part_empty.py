"""The cost of one call to an empty function, leaf or not, under every tool."""
from harness import TOOLS, Bench, at_least, print_table, ratio

CALLS = {"time": 2_000_000, "uftrace": 2_000_000, "plt": 2_000_000, "sotruss": 50_000, "ltrace": 2_000}
TIMES_BELOW_UFTRACE = {"time": 4, "sample": 25, "count": 50}
SHAPES = {"empty": "leaf", "no_leaf": "no leaf"}


def run(bench: Bench) -> None:
    program = bench.kernel_program("calls")
    rows: dict[str, dict[str, str | float]] = {}
    for shape, title in SHAPES.items():
        call_ns = bench.interleave(bench.among(*TOOLS, "sotruss", "ltrace"), lambda tool: bench.run(
            tool, [program, shape, CALLS.get(tool, 30_000_000)]).number())
        native_ns = call_ns.pop("native")
        for tool, ns in call_ns.items():
            row = rows.setdefault(tool, {"Tool": tool})
            row[f"Added ns, {title}"] = ns - native_ns
            if tool in TIMES_BELOW_UFTRACE and "uftrace" in call_ns:
                row[f"Times below uftrace, {title}"] = at_least(
                    ratio(call_ns["uftrace"] - native_ns, ns - native_ns), TIMES_BELOW_UFTRACE[tool])
    print_table("An empty call", list(rows.values()))
