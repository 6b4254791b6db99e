"""The reporter's peak memory when it saves many large profiles as one."""
import os
import shutil
import subprocess

from harness import Bench, at_most, print_table


def run(bench: Bench) -> None:
    if not shutil.which("ruby"):
        return
    one = bench.scratch / "ruby.audprof"
    subprocess.run([bench.build / "bin/auditprof", "-q", "-o", one, "ruby", "-e", "1"], check=True)

    def peak_mb(count: int) -> float:
        with subprocess.Popen([bench.build / "bin/auditprof-report", "--save", bench.scratch / "merged.audprof",
                               *[one] * count], stderr=subprocess.DEVNULL) as reporter:
            _, status, usage = os.wait4(reporter.pid, 0)
        if status:
            raise RuntimeError(f"saving {count} profiles failed")
        return int(usage.ru_maxrss) / 1000

    peaks = {count: peak_mb(count) for count in (1, 16, 30)}
    print_table("Peak MB of --save, by the number of profiles of ruby -e 1",
                [{**{str(count): peak for count, peak in peaks.items()},
                  "16 over 30": at_most(round(peaks[16] / peaks[30], 1), 1)}])
