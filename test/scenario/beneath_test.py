"""What lies beneath the output of installed programs is the same with the module as without:
their own system calls, memory, page faults, descriptors, signal state and limits."""
import collections
import re
import shutil
from dataclasses import dataclass
from typing import Sequence

from driven import DRIVERS, TOOLCHAIN, DrivenTest
from product import Outcome, execute

STEADY = ["LC_ALL=C", "PYTHONHASHSEED=0", "PYTHONDONTWRITEBYTECODE=1", "PERL_HASH_SEED=0"]
CALL = re.compile(r"^\[([0-9a-f]+)\] (\w+)\((.*)", re.M)
FIRST_CALL = re.compile(r"\S+ execve\(")
MODULE_MAPPING = re.compile(r"NULL, (\d+), .*libaudprof\.so>, 0\) = 0x([0-9a-f]+)")
READING_MAPS = re.compile(r"read\(\d+</proc/\d+/maps>")  # which lists the module too
LOADER_BYTES = 256 << 10
STARTING_CALLS = {"clone", "clone3", "fork", "vfork"}

# How often these are made depends on timing.
RACING_CALLS = {"futex", "sched_yield", "rt_sigreturn", "wait4", "clock_gettime", "epoll_wait"}
# The loader takes a little from malloc for each library that is opened under an auditor, and
# whether a thread reuses a stack depends on timing. An allocator that aligns its mappings has more
# to trim when the module's come between them.
HEAP_CALLS = {"brk", "mmap", "munmap", "mremap", "mprotect", "madvise"}
SAME_FIELDS = ("Name", "Umask", "Threads", "SigPnd", "ShdPnd", "SigBlk", "SigIgn", "SigCgt", "VmLck",
               "NoNewPrivs", "Seccomp", "THP_enabled", "Cpus_allowed", "Descriptors", "Limits")
# What the module may add: its own memory, the recording, and the pages of code that it reads.
ALLOWANCES = {"HeapKb": 512, "MappedHeapKb": 512, "RssAnon": 24 << 10, "VmData": 32 << 10,
              "VmHWM": 40 << 10, "VmStk": 16, "Faults": 8000}


@dataclass
class Beneath:
    outcome: Outcome
    calls: collections.Counter[str]
    states: list[dict[str, str]]  # of the processes, in the order of their names


def own_calls(traces: dict[str, str], task: str, inherited: Sequence[range] = ()) -> collections.Counter[str]:
    """Of a task and its descendants. Leaves out those made from the addresses of the module and of
    the loader, which each exec chooses anew."""
    calls: collections.Counter[str] = collections.Counter()
    foreign = list(inherited)
    for digits, name, rest in CALL.findall(traces[task]):
        address = int(digits, 16)
        if name == "brk" and not foreign:  # the loader's first call
            foreign.append(range(address - LOADER_BYTES // 2, address + LOADER_BYTES // 4))
        if name == "mmap" and (mapping := MODULE_MAPPING.match(rest)):
            foreign.append(range(int(mapping[2], 16), int(mapping[2], 16) + int(mapping[1])))
        result = rest.rpartition("= ")[2]
        if not (any(address in addresses for addresses in foreign) or name in RACING_CALLS
                or READING_MAPS.match(f"{name}({rest}") or result.startswith("? ERESTART")):
            calls[name] += 1
        if name == "execve" and result == "0":
            foreign = []
        if name in STARTING_CALLS and result in traces:
            calls += own_calls(traces, result, foreign)
    return calls


def read_state(text: str) -> dict[str, str]:
    fields, _, limits = text.partition("Limit ")
    return dict(re.findall(r"^(\w+):\s*(.*)", fields, re.M), Limits=limits)


class BeneathTheOutput(DrivenTest):
    def observe(self, settings: list[str], command: list[str], stdin: str) -> Beneath:
        reporter = TOOLCHAIN.compile(DRIVERS / "final_state.c", "libfinal_state.so", ["-shared", "-fPIC"])
        states = self.folder / "states"
        states.write_text("")
        environment = [f"-E{setting}" for setting in (*STEADY, f"LD_PRELOAD={reporter}", *settings)]
        # A file for each process keeps every call on one line.
        outcome = execute(["strace", "-ff", "-iyqq", "-o", "trace", *environment, *command],
                          self.folder, stdin)
        traces = {}
        for path in list(self.folder.glob("trace.*")):
            traces[path.suffix[1:]] = path.read_text(errors="replace")
            path.unlink()
        [first] = [task for task, trace in traces.items() if FIRST_CALL.match(trace)]
        calls = own_calls(traces, first)
        return Beneath(outcome, calls, sorted(map(read_state, states.read_text().split("\n\n")[:-1]),
                                              key=lambda state: state["Name"]))

    def compare(self, *command: str, stdin: str = "") -> None:
        for program in ("strace", command[0]):
            if not shutil.which(program):
                self.skipTest(f"needs {program}")
        native = self.observe([], list(command), stdin)
        profiled = self.observe(self.profiled(MODE=None)[1:], list(command), stdin)
        self.assertEqual(profiled.outcome, native.outcome)
        self.assertTrue(native.outcome.status == 0 and native.calls and native.states, native)
        self.assertTrue(any(self.output.iterdir()))

        for name in native.calls | profiled.calls:
            slack = 4 + native.calls[name] // 10 if name in HEAP_CALLS else 0
            with self.subTest(call=name):
                self.assertAlmostEqual(profiled.calls[name], native.calls[name], delta=slack)
        for before, after in zip(native.states, profiled.states, strict=True):
            self.assertEqual({name: after.get(name) for name in SAME_FIELDS},
                             {name: before.get(name) for name in SAME_FIELDS})
            for name, allowance in ALLOWANCES.items():
                expected, found = (int(state[name].split()[0]) for state in (before, after))
                with self.subTest(program=before["Name"], figure=name):
                    self.assertGreaterEqual(found, expected * 0.9 - allowance / 4)
                    self.assertLessEqual(found, expected * 1.1 + allowance)

    def test_python_freeing_much_memory(self) -> None:
        self.compare("/usr/bin/python3", "-I", "-c", "import json, decimal\n"
                     "for _ in range(3): print(len([bytearray(100000) for _ in range(1000)]))")

    def test_perl(self) -> None:
        self.compare("perl", "-MPOSIX", "-e", '$SIG{USR1} = sub { print "signal\\n" }; kill USR1 => $$;'
                     'my %h = map { $_ => "x" x 500 } 1..20000; print scalar(%h)')

    def test_ruby(self) -> None:
        self.compare("ruby", "-e", 'puts (1..20000).map { |n| "#{n}" * 9 }.sort.size')

    def test_sqlite3(self) -> None:
        job = (DRIVERS.parents[1] / "bench/programs/job.sql").read_text().replace("50000", "5000")
        self.compare("sqlite3", "-init", "/dev/null", ":memory:", stdin=job)

    def test_ls(self) -> None:
        self.compare("ls", "-l", "/usr/include/linux")

    def test_shell_and_its_children(self) -> None:
        self.compare("bash", "-c", 'trap "" HUP; ulimit -Sn 99; /bin/true; (cat /dev/null); seq 3; :')

    def test_compiler(self) -> None:
        self.compare("clang", "-O2", "-S", "-o", "-", "-xc", "-", stdin="int f(int x) { return x * x; }")

    def test_threads(self) -> None:
        """Python's own join returns before the thread has ended."""
        self.compare("/usr/bin/python3", "-I", "-c", "from ctypes import *\n"
                     "libc, t, body = CDLL(None), c_ulong(), CFUNCTYPE(None, c_void_p)(print)\n"
                     "for n in 1, 2, 3: libc.pthread_create(byref(t), None, body, n); libc.pthread_join(t, None)")
