"""Where `perf record` says that a native run's time went, in terms that --cpu can be compared with.

Names differ between the tools for aliases, IFUNC variants and stripped code, so functions are
compared by where they begin, as binutils reads that from the files.
"""
import bisect
import collections
import ctypes
import functools
import os
import re
import subprocess
from pathlib import Path

from harness import Bench, Command

Shares = dict[tuple[str, str], float]  # by library and function


def output_of(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, errors="replace").stdout


def library_key(path: str) -> str:
    return re.sub(r"(-[\d.]+)?\.so.*", "", os.path.basename(path))


class Binary:
    def __init__(self, path: str) -> None:
        self.segments = [(int(offset, 16), int(address, 16)) for offset, address in re.findall(
            r"LOAD +(\w+) (\w+) .* E ", output_of("readelf", "-lW", path))]
        self.starts = sorted(int(start, 16) for start in re.findall(
            r"FDE .*pc=(\w+)\.\.", output_of("readelf", "-wNf", path)))
        identity = re.search(r"Build ID: (..)(\w+)", output_of("readelf", "-n", path))
        debug = f"/usr/lib/debug/.build-id/{identity[1]}/{identity[2]}.debug" if identity else path
        self.addresses: dict[str, int] = {}
        if plt := re.search(r" \.plt +PROGBITS +(\w+)", output_of("readelf", "-SW", path)):
            self.addresses["(own code) in the PLT"] = int(plt[1], 16)
        self.names: dict[int, str] = {}
        for address, kind, name in re.findall(r"^(\w+) ([TtWwi]) ([^@.\s]+)", output_of(
                "nm", "-D", path) + output_of("nm", debug) + output_of("nm", path), re.M):
            start = self.variant(path, name) if kind == "i" else int(address, 16)
            self.addresses.setdefault(name, start)
            self.names.setdefault(start, name)

    @staticmethod
    def variant(path: str, name: str) -> int:
        """The ELF address of the code that an IFUNC chooses on this machine."""
        function = getattr(ctypes.CDLL(path), name, None) if ".so" in path else None
        if function is None:
            return 0
        base = next(line for line in Path("/proc/self/maps").read_text().splitlines()
                    if line.endswith(path))
        return (ctypes.cast(function, ctypes.c_void_p).value or 0) - int(base.split("-")[0], 16)

    def key_of_start(self, start: int) -> str:
        """Parts that a compiler split off, and namesakes, share the key of their name."""
        return hex(self.addresses[self.names[start]] if start in self.names else start)

    def key_of_offset(self, offset: int) -> str:
        segment_offset, address = max((s for s in self.segments if s[0] <= offset), default=(0, 0))
        index = bisect.bisect_right(self.starts, offset - segment_offset + address)
        return self.key_of_start(self.starts[index - 1]) if index else ""

    def key_of_name(self, name: str) -> str:
        offset = re.search(r"\+0x(\w+)$", name)
        start = int(offset[1], 16) if offset else self.addresses.get(name)
        return name if start is None else self.key_of_start(start)


binary = functools.cache(Binary)


def record(bench: Bench, command: Command, stdin: Path) -> tuple[Shares, dict[str, str]]:
    """Time in the kernel goes to the code that entered it. Also returns each library's path."""
    data = bench.scratch / "perf.data"
    bench.run("native", ["perf", "record", "-q", "-N", "-e", "cpu-clock", "-F", 4000, "-g", "-o", data,
                         "--", *command], stdin)
    counts: collections.Counter[tuple[str, str]] = collections.Counter()
    paths = {}
    script = output_of("perf", "script", "-i", str(data), "-F", "ip,dso", "--no-inline")
    for sample in script.split("\n\n"):
        if frame := re.search(r"(\w+) \((/[^)]*)\)", sample):
            paths[library_key(frame[2])] = frame[2]
            counts[library_key(frame[2]), binary(frame[2]).key_of_offset(int(frame[1], 16))] += 1
    return {key: count / counts.total() for key, count in counts.items()}, paths


def of_rows(rows: list[dict[str, str]], paths: dict[str, str]) -> Shares:
    """From the rows of --cpu --csv."""
    total = sum(int(row["cpu_ns"]) for row in rows)
    shares: Shares = collections.defaultdict(float)
    for row in rows:
        library = library_key(row["library"])
        function = binary(paths[library]).key_of_name(row["mangled"]) if library in paths else ""
        shares[library, function] += int(row["cpu_ns"]) / total
    return shares


def by_library(shares: Shares) -> Shares:
    sums: Shares = collections.defaultdict(float)
    for (library, _), share in shares.items():
        sums[library, ""] += share
    return sums


def agreement(left: Shares, right: Shares) -> float:
    """The sum of the smaller shares, as a percentage."""
    return 100 * sum(min(share, right.get(key, 0)) for key, share in left.items())
