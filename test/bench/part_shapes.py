"""The cost of a call in deep stacks, from thousands of sites, with a result to count and on many threads."""
from harness import TOOLS, Bench, Command, print_table, ratio

CALLS = 2_048_000
THREADS = 64


def run(bench: Bench) -> None:
    program = bench.kernel_program("calls")
    shapes: dict[str, Command] = {
        "64 functions deep": [program, "nested", CALLS],
        "recursion 500 deep": [program, "recursive", CALLS],
        "4,096 call sites": [program, "sites", CALLS],
        "malloc or free": [program, "allocate", CALLS],
        "setjmp": [program, "set_jump", CALLS],
        "a call that fails": [program, "fail", CALLS],
        f"{THREADS} threads": [program, "empty", CALLS // THREADS, "threads", THREADS]}
    rows = []
    for name, command in shapes.items():
        def measure(tool: str) -> float:
            result = bench.run(tool, command)
            # With more threads than cores, a thread's own stopwatch includes its waiting.
            return result.elapsed_ns / CALLS if "threads" in command else result.number()

        call_ns = bench.interleave(bench.among(*TOOLS), measure)
        native_ns = call_ns.pop("native")
        added_ns = {tool: ns - native_ns for tool, ns in call_ns.items()}
        row: dict[str, str | float] = {"Shape": name, "Native ns": native_ns, **added_ns}
        if "uftrace" in added_ns:
            row["sample, times below uftrace"] = ratio(added_ns["uftrace"], added_ns["sample"])
        rows.append(row)
    print_table("Added ns per call, by shape", rows)
