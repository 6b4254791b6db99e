"""What the module adds for each library, with few libraries and with very many."""
import shutil

from harness import Bench, Command, print_table

COUNTS = (1000, 4000, 16000)
WAYS: dict[str, list[str]] = {"Opening libraries and calling each once": [], "Closing each too": ["close"]}


def run(bench: Bench) -> None:
    model = bench.compile("plugin.c", "plugin.so", "-shared", "-fPIC", "-nostartfiles",
                          "-Wl,-z,noseparate-code,-z,norelro")
    program = bench.compile("loading.c", "loading", "-ldl")
    folder = bench.scratch / "plugins"
    folder.mkdir(exist_ok=True)
    for number in range(max(COUNTS)):
        shutil.copy(model, folder / f"{number}.so")
    idle = bench.compile("idle_auditor.c", "idle_auditor.so", "-shared", "-fPIC", "-nostdlib")

    for title, options in WAYS.items():
        rows = []
        for count in COUNTS:
            def measure(tool: str) -> float:
                command: Command = [program, folder, str(count), *options]
                if tool == "idle":
                    tool, command = "native", ["env", f"LD_AUDIT={idle}", *command]
                return bench.run(tool, command).elapsed_ns / 1e3 / count

            us = bench.interleave(["native", "idle", "sample"], measure)
            rows.append({"Libraries": str(count), "native, µs each": f"{us['native']:.0f}",
                         "Any auditor adds": f"{us['idle'] - us['native']:.0f}",
                         "The module adds": f"{us['sample'] - us['idle']:.0f}"})
        print_table(title, rows)
