"""What the module adds for each library, with few libraries and with very many."""
import shutil

from harness import Bench, print_table

COUNTS = (1000, 4000, 16000)


def run(bench: Bench) -> None:
    model = bench.compile("plugin.c", "plugin.so", "-shared", "-fPIC", "-nostartfiles",
                          "-Wl,-z,noseparate-code,-z,norelro")
    program = bench.compile("loading.c", "loading", "-ldl")
    folder = bench.scratch / "plugins"
    folder.mkdir(exist_ok=True)
    for number in range(max(COUNTS)):
        shutil.copy(model, folder / f"{number}.so")

    rows = []
    for count in COUNTS:
        def measure(tool: str) -> float:
            return bench.run(tool, [program, folder, str(count)]).elapsed_ns / 1e6

        ms = bench.interleave(["native", "sample"], measure)
        rows.append({"Libraries": str(count), "native, ms": f"{ms['native']:.0f}",
                     "sample, ms": f"{ms['sample']:.0f}",
                     "Added for each, µs": f"{(ms['sample'] - ms['native']) * 1000 / count:.0f}"})
    print_table("Opening libraries and calling each once", rows)
