"""--functions: the cost of a call beside uftrace -P ., of planning, and of all of a compiler."""
import shutil
import subprocess
from pathlib import Path

from harness import MODES, Bench, Command, at_least, at_most, print_table, ratio
from part_startup import SOURCE as SHORT_SOURCE

FUNCTIONS = 50_000
DISTINCT_BODIES = 500
CALLS = {"uftrace": 2_000_000}

BODY = """
static long __attribute__((noinline)) find{0}(const std::vector<Item> &items, long key) {{
    long total = 0;
    for (const Item &item : items) {{
        switch ((item.key + key) % 6) {{
        case 0: total += item.weight * {0}; break;
        case 1: total ^= outside(item.key); break;
        case 2: total -= item.name.size(); break;
        case 3: if (item.name == "item{0}") throw key; break;
        case 4: total += outside(total) / 3; break;
        default: total *= 7;
        }}
    }}
    return total;
}}
long (*use{0})(const std::vector<Item> &, long) = find{0};
"""
HEADER = """#include <string>
#include <vector>
struct Item { long key, weight; std::string name; };
long outside(long);
"""
LONG_SOURCE = """#include <iostream>
#include <regex>
int main(int, char **argv) {
    std::regex pattern(argv[1]);
    for (std::string line; getline(std::cin, line);)
        if (std::regex_search(line, pattern))
            std::cout << line;
}
"""


def large_program(bench: Bench) -> Path:
    """Compiling so many functions would take minutes, so one object file is linked many times."""
    source, unit, main, program = (bench.scratch / name for name in
                                   ("unit.cpp", "unit.o", "large.cpp", "large"))
    source.write_text(HEADER + "".join(BODY.format(index) for index in range(DISTINCT_BODIES)))
    main.write_text("long outside(long x) { return x; }\nint main() {}\n")
    subprocess.run(["c++", "-O2", "-g", "-c", source, "-o", unit], check=True)
    subprocess.run(["objcopy", "--wildcard", "--localize-symbol=use*", unit], check=True)
    subprocess.run(["c++", main, *[unit] * (FUNCTIONS // DISTINCT_BODIES), "-o", program], check=True)
    return program


def time_calls(bench: Bench) -> None:
    program = bench.compile("inner.c", "inner")
    plan = bench.scratch / "inner.plan"
    subprocess.run([bench.build / "bin" / "auditprof", "--functions", "*@inner", "--save-plan", plan,
                    program], check=True, capture_output=True)
    trace = bench.scratch / "inner.uftrace"

    def measure(tool: str) -> float:
        calls = CALLS.get(tool, 10_000_000)
        command: Command = [program, calls]
        if tool == "uftrace":
            result = bench.run("native", ["uftrace", "record", "-P", ".", "-d", trace, *command])
            report = subprocess.run(["uftrace", "report", "-d", trace], check=True,
                                    capture_output=True, text=True).stdout
            assert f"{calls}  inner_work" in report, "uftrace did not patch the function"
            return result.number()
        result = bench.run(tool, ["env", f"AUDITPROF_PLAN={plan}", *command])
        if tool != "native":
            rows = bench.rows(result).items()
            assert [int(row["calls"]) for name, row in rows if name.startswith("inner_work")] == [calls]
        return result.number()

    call_ns = bench.interleave(bench.among("native", *MODES, "uftrace"), measure)
    native_ns = call_ns.pop("native")
    rows: list[dict[str, str | float]] = []
    for tool, ns in call_ns.items():
        rows.append({"Tool": "uftrace -P ." if tool == "uftrace" else tool, "Added ns": ns - native_ns})
        if tool in MODES and "uftrace" in call_ns:
            rows[-1]["Times below uftrace"] = at_least(
                ratio(call_ns["uftrace"] - native_ns, ns - native_ns), 3)
    print_table(f"A call to a static function ({native_ns:.1f} ns native)", rows)


def time_planning(bench: Bench) -> None:
    with_dwarf, program = large_program(bench), bench.scratch / "large-symbols"
    subprocess.run(["objcopy", "--strip-debug", with_dwarf, program], check=True)
    plan = bench.scratch / "large.plan"
    cases = {f"`{globs}`, {kind}": (globs, file)
             for globs in ("*", "find12*") for kind, file in (("symbols", program), ("DWARF", with_dwarf))}

    def measure(case: str) -> float:
        globs, file = cases[case]
        return bench.run("native", ["sh", "-c", '"$@" 2>/dev/null', "sh", bench.build / "bin" / "auditprof",
                                    "--functions", globs, "--save-plan", plan, file]).elapsed_ns / 1e9

    print_table(f"Planning a C++ program of {FUNCTIONS:,} functions, with its libraries",
                [{"Globs": case, "Seconds": at_most(seconds, 1.5)}
                 for case, seconds in bench.interleave(cases, measure).items()])


def time_compiler(bench: Bench) -> None:
    launcher: Command = [bench.build / "bin" / "auditprof", "--report", bench.scratch / "report",
                         "--functions", "*"]
    rows: list[dict[str, str | float]] = []
    for name, text in ("Short", SHORT_SOURCE), ("Long", LONG_SOURCE):
        source = bench.scratch / "source.cpp"
        source.write_text(text)
        command: Command = ["clang++", "-c", source, "-o", bench.scratch / "source.o"]
        ways = {"native": command, "sample": [*launcher, *command],
                "count": [*launcher, "--mode", "count", *command]}
        ms = bench.interleave(ways, lambda way: bench.run(
            "native", ["sh", "-c", '"$@" 2>/dev/null', "sh", *ways[way]]).elapsed_ns / 1e6)
        rows.append({"Source": name, "Native, ms": ms["native"],
                     "Times native": at_most(ms["sample"] / ms["native"], 5),
                     "With `--mode count`": ms["count"] / ms["native"]})
    print_table("`clang++ -c` under `--functions '*'`, with planning and the report", rows)


def run(bench: Bench) -> None:
    time_calls(bench)
    time_planning(bench)
    if shutil.which("clang++"):
        time_compiler(bench)
