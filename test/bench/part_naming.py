"""The time to open a binary and name 20 addresses in it, as the default report does."""
import glob
import subprocess
from pathlib import Path

from harness import Bench, at_most, print_table

TARGET_MS = 10


def run(bench: Bench) -> None:
    timer = bench.build / "bin" / "naming_time"
    if not timer.exists():
        print("\nnaming needs a build folder with AUDITPROF_TESTS=ON")
        return
    libc = Path(subprocess.check_output(["cc", "-print-file-name=libc.so.6"], text=True).strip())
    anonymous = bench.scratch / "libc.so.6"
    subprocess.run(["objcopy", "-R", ".note.gnu.build-id", "-R", ".gnu_debuglink", libc, anonymous],
                   check=True)
    files = {"libc, with its debug file if installed": libc, "libc, with no debug file": anonymous,
             "auditprof, with its own DWARF": bench.build / "bin" / "auditprof"}
    llvm_patterns = {"libLLVM, stripped": "/usr/lib/*/libLLVM-*.so*",
                     "libLLVM, with a symbol table": f"{Path.home()}/.rustup/toolchains/*/lib/libLLVM.so.*"}
    for what, pattern in llvm_patterns.items():
        if found := sorted(glob.glob(pattern)):
            files[what] = Path(found[-1])
    times = bench.interleave(files, lambda what: bench.run("native", [timer, files[what]]).number() / 1e3)
    print_table("Naming 20 addresses",
                [{"Binary": what, "CPU ms": at_most(ms, TARGET_MS)} for what, ms in times.items()])
