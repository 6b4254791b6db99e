"""Instructions added to an empty call on each architecture, counted under qemu-user.

The cross builds are BUILD-TRIPLET, as .ci/run makes them.
"""
import re
import shutil
import subprocess
from pathlib import Path
from typing import Iterable

from harness import PROGRAMS, Bench, print_table

TRIPLETS = {"x86_64": "x86_64-linux-gnu", "aarch64": "aarch64-linux-gnu", "arm": "arm-linux-gnueabihf"}
CALLS = 2_000
# The bytes of a long x86 instruction run on to a line with no mnemonic.
LISTED_INSTRUCTION = re.compile(rb"0x[0-9a-f]+:  (?:[0-9a-f]+ )+ +[a-z.]")


def cross_compile(bench: Bench, triplet: str) -> Path:
    library, program = bench.scratch / f"lib{triplet}.so", bench.scratch / f"calls-{triplet}"
    compiler: list[str | Path] = [f"{triplet}-gcc", "-O2", "-D_GNU_SOURCE", "-pthread", "-o"]
    subprocess.run([*compiler, library, "-shared", "-fPIC", PROGRAMS / "kernels.c"], check=True)
    subprocess.run([*compiler, program, PROGRAMS / "calls.c", library], check=True)
    return program


def turns_in(log: Iterable[bytes]) -> list[int]:
    """Returns the instructions in each turn of the loop in `empty`. qemu lists a block when it
    translates it, and names it, with its function if that is the program's, each time that it runs."""
    sizes: dict[bytes, int] = {}
    totals_at: dict[bytes, list[int]] = {}
    total = listed = 0
    for line in log:
        if line.startswith(b"Trace"):
            if listed:
                sizes[line], listed = listed, 0
            total += sizes[line]
            if line.endswith(b" empty\n"):
                totals_at.setdefault(line, []).append(total)
        elif LISTED_INSTRUCTION.match(line):
            listed += 1
    totals = max(totals_at.values(), key=len)
    return [after - before for before, after in zip(totals, totals[1:])]


def usual_turn(bench: Bench, arch: str, settings: dict[str, str], program: Path) -> int:
    """The least turn, which leaves out the slow path."""
    log = bench.scratch / "qemu.log"
    command = [f"qemu-{arch}", "-d", "in_asm,exec,nochain", "-D", str(log), "-L", f"/usr/{TRIPLETS[arch]}"]
    for name, value in settings.items():
        command += ["-E", f"{name}={value}"]
    subprocess.run([*command, program, "empty", str(CALLS)], stdout=subprocess.DEVNULL, check=True)
    with log.open("rb") as lines:
        return min(turns_in(lines))


def added_per_call(bench: Bench, arch: str, module: Path) -> int:
    """In count mode, whose fast path is a leaf's: an emulator that logs makes every call look long
    enough to be timed."""
    program = cross_compile(bench, TRIPLETS[arch])
    settings = bench.wrap("count")[1] | {"LD_AUDIT": str(module)}
    return usual_turn(bench, arch, settings, program) - usual_turn(bench, arch, {}, program)


def run(bench: Bench) -> None:
    host = subprocess.run(["cc", "-dumpmachine"], capture_output=True, text=True).stdout.strip()
    added = {}
    for arch, triplet in TRIPLETS.items():
        module = Path(bench.build if triplet == host else f"{bench.build}-{triplet}", "lib/libaudprof.so")
        if module.exists() and shutil.which(f"qemu-{arch}"):
            added[arch] = added_per_call(bench, arch, module)
        else:
            print(f"\nLeft out {arch}: it needs qemu-{arch} and {module}")

    print_table("Instructions that the fast path adds to a call with no return stub",
                [{"Architecture": arch, "Added": str(count)} for arch, count in added.items()])
