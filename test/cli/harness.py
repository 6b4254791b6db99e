"""What the command-line tests share."""

import csv
import ctypes
import io
import os
import pathlib
import struct
import subprocess
import tempfile
import unittest

REPORT = os.path.join(os.environ["BIN_DIR"], "auditprof-report")
LAUNCHER = os.path.join(os.environ["BIN_DIR"], "auditprof")
MODULE = os.path.join(os.environ["LIB_DIR"], "libaudprof.so")
LIBC = "/lib/libc.so.6"


def kernel_allows_samples():
    """Asks the kernel itself, so that a broken sampler cannot pass for a refused one."""
    perf_event_open = {"x86_64": 298, "aarch64": 241}.get(os.uname().machine, 364)
    software, exclude_kernel = 1, 1 << 5
    attributes = struct.pack("=II32xQ16x", software, 64, exclude_kernel)
    descriptor = ctypes.CDLL(None).syscall(perf_event_open, attributes, 0, -1, -1, ctypes.c_ulong(0))
    if descriptor >= 0:
        os.close(descriptor)
    return descriptor >= 0


needs_samples = unittest.skipUnless(kernel_allows_samples(), "the kernel refuses to sample")


def process(program="/bin/job", pid=100, parent=1, flags=0):
    return ("process", program, pid, parent, flags)


def thread(tid):
    return ("thread", tid)


def call(name, calls=1, ns=100, depth=0, library=LIBC, site=0x1000):
    """`calls` calls of `ns` each, under the latest call that is one level less deep.

    With ns=None they are only counted.
    """
    return ("call", depth, name, library, calls, -1 if ns is None else ns, site)


def idle(ns):
    return ("idle", ns)


def note(kind, library, name):
    return ("note", kind, library, name)


class ReportTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.tmp = pathlib.Path(folder.name)
        # So wide that no path, figure or extra row decides where text is wrapped or cut.
        self.env = {**os.environ, "AUDITPROF_OUTPUT": str(self.tmp / "default"), "COLUMNS": "10000"}
        self.env.pop("NO_COLOR", None)

    def recording(self, *lines, name=None):
        """A new folder of synthetic recordings."""
        folder = self.tmp / name if name else pathlib.Path(tempfile.mkdtemp(dir=self.tmp))
        folder.mkdir(exist_ok=True)
        if lines[0][0] != "process":
            lines = (process(), *lines)
        script = "".join("\t".join(map(str, line)) + "\n" for line in lines)
        subprocess.run([os.environ["MAKE_RECORDING"], folder], check=True,
                       input=script.encode(errors="surrogateescape"))
        return folder

    def report(self, *arguments, status=0, **options):
        """Runs auditprof-report, which must exit with `status`."""
        options = {"stdout": subprocess.PIPE, "env": self.env, **options}
        result = subprocess.run([REPORT, *map(str, arguments)], stderr=subprocess.PIPE,
                                encoding="utf-8", timeout=120, **options)
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def rows(self, *arguments):
        """The CSV report, as a dictionary for each row."""
        return list(csv.DictReader(io.StringIO(self.report("--csv", *arguments).stdout)))

    def refused(self, words, *arguments):
        self.assertIn(words, self.report(*arguments, status=2).stderr)
