#!/usr/bin/env python3
"""Runs each scenario without a module, then with one in every mode. Its stdout, stderr and status
must not change, and the report must give the calls that it states."""
import argparse
import concurrent.futures
import fnmatch
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import skips
from catalog import Scenario, all_scenarios
from product import DEFAULT_BUILD, TIMEOUT_S, Outcome, Product, ReportError, execute
from toolchain import BINDINGS, HOST, TRIPLETS, Toolchain

SETUPS = {"time": ("time", "stubs"), "sample": ("sample", "stubs"), "count": ("count", "stubs"),
          "plt": ("time", "plt")}
SKIPPED_STATUS = 77
STATED_CALLS = re.compile(r"^calls: (.*)\n", re.M)
EMULATOR_MESSAGE = re.compile(r"^qemu: .*\n", re.M)


class Skipped(Exception):
    pass


def is_unsafe_for_plt(scenario: Scenario, binding: str) -> bool:
    words = scenario.words("plt")
    return words[:1] == ["unsafe"] and (binding == "noplt" or words[1:4] != ["without", "the", "PLT"])


class Runner:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        self.product = Product(args.modules or args.build / "lib", args.build / "bin")
        self.toolchain = Toolchain(args.cache or args.build / "scenario-cache", args.arch,
                                   args.compiler_prefix, shlex.split(args.flags))

    def execute(self, scenario: Scenario, program: Path, folder: Path,
                settings: dict[str, str]) -> tuple[Outcome, list[str]]:
        """Also returns the counts that the program stated on stderr."""
        own = dict(word.split("=", 1) for word in scenario.words("env"))
        command = [str(program), *scenario.arguments]
        if settings and self.args.functions:
            settings = dict(settings)
            del settings["LD_AUDIT"]
            if "LD_PRELOAD" in own:
                raise Skipped("only the program, not the launcher, can find its LD_PRELOAD")
            command = [str(self.product.tools / "auditprof"), "--quiet", "--functions",
                       self.args.functions, "--", *command]
        command = self.toolchain.command(command, own | settings)
        if self.args.verbose:
            print(shlex.join(command), flush=True)
        outcome = execute(command, folder, timeout_s=self.args.timeout)
        stated = " ".join(STATED_CALLS.findall(outcome.stderr)).split()
        outcome.stderr = EMULATOR_MESSAGE.sub("", STATED_CALLS.sub("", outcome.stderr))
        return outcome, stated

    def missed_for_the_emulator(self, name: str, output: Path) -> bool:
        """qemu-user has a thread of its own, and no late patch is made while that is awake."""
        return self.toolchain.emulated and any(
            row["mangled"] == name and "other threads were running" in row["reason"]
            for row in self.product.rows(output, "--unseen"))

    def count_faults(self, scenario: Scenario, stated: list[str], output: Path) -> list[str]:
        calls = self.product.calls(output)
        faults = []
        expected = dict(word.split("=") for word in (*scenario.words("calls"), *stated))
        for name, count in expected.items():
            least, _, most = count.partition("..")
            if int(least) <= calls[name] <= int(most or least):
                continue
            if calls[name] < int(least) and self.missed_for_the_emulator(name, output):
                continue
            if calls[name] < int(least) and name in scenario.words("unseen"):
                if name in self.product.caveats(output):
                    continue
                faults.append(f"{name} has {calls[name]} calls of {count}, and no notice")
            else:
                faults.append(f"{name} has {calls[name]} calls, not {count}")
        return faults

    def setup_faults(self, scenario: Scenario, binding: str, setup: str, program: Path,
                     native: Outcome, folder: Path) -> list[str]:
        output = folder / setup
        outcome, stated = self.execute(scenario, program, folder,
                                       self.product.settings(output, *SETUPS[setup]))
        if outcome.status != native.status:
            return [f"status {outcome.status}, not {native.status} {outcome.stderr[:300].strip()}"]
        if outcome.stdout != native.stdout:
            return [f"stdout is {outcome.stdout[:300]!r}, not {native.stdout[:300]!r}"]
        if scenario.words("declines") and re.fullmatch(r"(auditprof: .*\n)+", outcome.stderr):
            return []
        if outcome.stderr != native.stderr:
            return [f"stderr is {outcome.stderr[:300]!r}"]
        try:
            if self.args.functions or (setup == "plt" and (binding == "noplt" or scenario.words("plt")[:1] == ["blind"])):
                self.product.calls(output)
                return []
            return self.count_faults(scenario, stated, output)
        except ReportError as error:
            return [str(error)]

    def faults(self, scenario: Scenario, binding: str) -> list[str]:
        for need in scenario.words("needs"):
            if self.toolchain.emulated if need == "native" else not self.toolchain.has_file(need):
                raise Skipped(f"needs {need}")
        try:
            program = self.toolchain.build(scenario, binding)
        except subprocess.CalledProcessError:
            return ["does not compile"]
        with tempfile.TemporaryDirectory(dir=self.args.scratch) as name:
            folder = Path(name)
            native, _ = self.execute(scenario, program, folder, {})
            if native.status == SKIPPED_STATUS:
                raise Skipped(native.stderr.strip())
            if native.status != int((scenario.words("status") or ["0"])[-1]):
                return [f"without a module: status {native.status} {native.stderr.strip()}"]
            setups_by_fault: dict[str, list[str]] = {}
            for setup in self.args.setups:
                if setup != "plt" or not (is_unsafe_for_plt(scenario, binding) or self.args.functions):
                    for fault in self.setup_faults(scenario, binding, setup, program, native, folder):
                        setups_by_fault.setdefault(fault, []).append(setup)
        return [f"{','.join(setups)}: {fault}" for fault, setups in setups_by_fault.items()]


def parse_arguments() -> argparse.Namespace:
    def path(text: str) -> Path:
        return Path(text).resolve()

    def words(text: str) -> list[str]:
        return text.replace(",", " ").split()

    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", default=[""], help="parts of names, or globs; default: all")
    add("--list", action="store_true", help="print the names and stop")
    add("--build", type=path, default=DEFAULT_BUILD, help="a build folder or installation prefix")
    add("--modules", type=path, help="the modules' folder, if not BUILD/lib")
    add("--arch", choices=TRIPLETS, default=HOST, help="cross-build, and run under qemu-user")
    add("--bindings", type=words, default=",".join(BINDINGS),
        help="default: %(default)s")
    add("--setups", type=words, default=",".join(SETUPS),
        help="the modes, and plt for the other module; default: %(default)s")
    add("--functions", metavar="GLOBS", help="run under auditprof --functions; checks no counts")
    add("--compiler-prefix", default="", help="put before gcc and g++")
    add("--flags", default="", help="added to every compilation")
    add("--cache", type=path, help="for compiled programs; default: BUILD/scenario-cache")
    add("--scratch", type=path, help="for recordings; default: the temporary folder")
    add("--timeout", type=float, default=TIMEOUT_S, help="seconds for one run")
    add("-j", "--jobs", type=int, default=os.cpu_count())
    add("-v", "--verbose", action="store_true", help="print each command")
    return parser.parse_intermixed_args()


def main() -> int:
    args = parse_arguments()
    other_architectures = set(TRIPLETS) - {args.arch}
    scenarios = [scenario for scenario in all_scenarios()
                 if scenario.source.parent.name not in other_architectures
                 and any(fnmatch.fnmatch(scenario.name, f"*{name}*") for name in args.names)]
    if args.list:
        print("\n".join(scenario.name for scenario in scenarios))
        return 0

    runner = Runner(args)
    failed, skipped = set(), set()
    with concurrent.futures.ThreadPoolExecutor(args.jobs) as pool:
        jobs = [(scenario.name, binding, pool.submit(runner.faults, scenario, binding))
                for scenario in scenarios
                for binding in (args.bindings[:1] if scenario.words("one_binding") else args.bindings)]
        for name, binding, job in jobs:
            try:
                for fault in job.result():
                    failed.add(name)
                    print(f"FAILED {name} {binding} {fault}", flush=True)
            except Skipped as reason:
                if name not in skipped and not skips.announce(name, str(reason)):
                    failed.add(name)
                skipped.add(name)
    print(f"{len(scenarios) - len(failed | skipped)} passed, {len(failed)} failed, {len(skipped - failed)} skipped")
    return 1 if failed or not scenarios else 0


if __name__ == "__main__":
    sys.exit(main())
