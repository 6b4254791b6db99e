"""Patched code must behave as before, and count exactly."""
import collections
import random
import re
import shutil
import unittest

from driven import PRODUCT
from planned import ARCH, SOURCES, TARGET, PlannedTest

SHAPES = {"main": 1, "tiny": 100, "reads_global": 200, "calls_first": 100, "jumps_on": 100,
          "leaf": 100, "keeps_registers": 100, "chooses": 100, "rarely": 4, "has_cold_part": 100,
          "recurses": 600, "compare": 100, "finds_caller": 100, "finds_caller_late": 100,
          "passes_caller_on": 100, "leaves": 100, "catches": 100, "original": 100, "__alias": 0,
          "both_ways": 100, "inlines": 100}
VARIANTS = {
    "x86_64": ["-fcf-protection=full", "-fpatchable-function-entry=5", "-fpatchable-function-entry=2",
               "-fcf-protection=full -fpatchable-function-entry=7,5", "-fstack-clash-protection",
               "-fno-asynchronous-unwind-tables"],
    "aarch64": ["-mbranch-protection=standard", "-fpatchable-function-entry=2",
                "-fno-asynchronous-unwind-tables -fno-unwind-tables"],
    "arm": ["-marm"]}
ANNOTATION = re.compile(r'^(?:case|function) (\w+), "(.*)"(?:, (\d+))?$', re.M)


class Compiled(PlannedTest):
    def check_shapes(self, clang: bool) -> None:
        for flags in ("", "-fno-pie -no-pie", "-fno-omit-frame-pointer", *VARIANTS[ARCH]):
            with self.subTest(flags):
                program = self.build("shapes", "shapes.c", *flags.split(), clang=clang)
                self.run_planned(self.save_plan("*@shapes", program), program)
                self.assert_planned_calls(SHAPES)

    def test_gcc(self) -> None:
        self.check_shapes(clang=False)

    def test_clang(self) -> None:
        self.check_shapes(clang=True)

    def test_unaligned_code_is_counted_or_listed(self) -> None:
        for flags in ("-O0", "-Os"):
            program = self.build("shapes", "shapes.c", flags)
            listing = self.listing("*@shapes", program)
            self.run_planned(self.save_plan("*@shapes", program), program)
            patched = {name: count for name, count in SHAPES.items()
                       if name not in ("__alias", "both_ways") and listing[name]["status"] != "skipped"}
            self.assertGreater(len(patched), 15)
            self.assert_planned_calls(patched)

    @unittest.skipUnless(ARCH == "x86_64", "the other architectures decode all code")
    def test_code_that_was_not_chosen_still_counts_in_the_proof(self) -> None:
        library = self.build("reached.so", "reached_x86_64.S", "-shared", "-nostdlib")
        reasons = {name.removeprefix("victim_of_"): row["reason"]
                   for name, row in self.listing("victim_*", library).items()}
        entered, trusted = "other code refers to its first bytes", "it has a private calling convention"
        self.assertEqual(reasons, {"nothing": "", "lookalike": "", "jump": entered, "branch": entered,
                                   "short_jump": entered, "operand": entered, "flags": trusted,
                                   "red_zone": trusted})

    def test_every_mode_counts(self) -> None:
        program = self.build("shapes", "shapes.c")
        plan = self.save_plan("*@shapes", program)
        for mode in ("sample", "count"):
            self.run_planned(plan, program, mode=mode)
            self.assert_planned_calls(SHAPES)

    def test_only_users_of_the_return_address_go_untimed(self) -> None:
        program = self.build("shapes", "shapes.c")
        self.run_planned(self.save_plan("*@shapes", program), program)
        untimed = {row["symbol"].split(".")[0] for row in PRODUCT.rows(self.output)
                   if row["library"] == "shapes" and not row["total_ns"]}
        self.assertEqual(untimed, {"finds_caller", "finds_caller_late", "passes_caller_on"})

    def test_all_of_libc(self) -> None:
        program = self.build("shapes", "shapes.c")
        self.run_planned(self.save_plan("*", program), program)
        self.assert_planned_calls(SHAPES | {"qsort": 100, "printf": 1})

    def test_inlined_functions_are_marked(self) -> None:
        program = self.build("shapes", "shapes.c", "-g")
        listing = self.listing("*@shapes", program)
        self.assertEqual([name for name in SHAPES if listing.get(name, {}).get("inlined")], ["both_ways"])

    @unittest.skipIf(ARCH == "arm", "GCC 12's padding breaks exceptions there")
    def test_exceptions(self) -> None:
        program = self.build("throwing", "throwing.cpp")
        self.run_planned(self.save_plan("*", program), program)
        self.assert_planned_calls({"_ZL11calls_firsti": 100, "_ZL7guardedi": 100, "__cxa_throw": 50,
                                   "_ZN4shop10StrictTill3addEi": 100, "_ZN4shop7convertIliEET_T0_": 50})

    @unittest.skipIf(ARCH == "arm", "nothing is moved there")
    def test_an_exception_from_a_moved_instruction(self) -> None:
        for flags in ("", "-static-libgcc -static-libstdc++"):
            program = self.build("throwing", "throwing.cpp", "-DFROM_SIGNAL", "-fnon-call-exceptions",
                                 *flags.split())
            self.run_planned(self.save_plan("*@throwing", program), program)
            self.assert_planned_calls({"_ZL12faults_firstPVi": 1})

    @unittest.skipUnless(ARCH == "arm", "other architectures need no padding")
    def test_no_padding(self) -> None:
        program = self.build("shapes", "shapes.c", "-fpatchable-function-entry=0")
        self.assertIn("-fpatchable-function-entry", self.listing("leaf", program)["leaf"]["reason"])


@unittest.skipIf(ARCH == "arm", "only padding is patched there")
class Handwritten(PlannedTest):
    def test_verdicts_and_counts(self) -> None:
        program = self.build("handwritten", "handwritten.c", f"{ARCH}.S")
        listing = self.listing("*@handwritten", program)
        self.run_planned(self.save_plan("*@handwritten", program), program)
        calls = self.calls()
        annotations = ANNOTATION.findall((SOURCES / f"{ARCH}.S").read_text())
        self.assertGreater(len(annotations), 20)
        for name, verdict, count in annotations:
            with self.subTest(name):
                self.assertIn(verdict, listing[name]["status" if count else "reason"])
                self.assertEqual(calls[name], int(count or 0))
        if ARCH == "x86_64":
            self.assertEqual(calls["labs"], 5, "the moved call through the GOT")

    @unittest.skipUnless(ARCH == "x86_64", "needs the trap flag")
    def test_every_instruction_of_a_patch_can_be_unwound(self) -> None:
        # So many functions that the later ones' stubs lie outside the module.
        filler = self.folder / "filler.S"
        filler.write_text("".join(f".type f{n}, @function; f{n}: mov $1, %eax; ret; .size f{n}, 6\n"
                                  for n in range(20_000)) + '.section .note.GNU-stack, ""\n')
        for before in ((), (filler,)):
            program = self.build("stepping", "stepping.c", *before, "stepped.S")
            self.run_planned(self.save_plan("*@stepping", program), program)
            self.assert_planned_calls({"moves_call": 2, "hops": 2})


def random_program(seed: int, count: int) -> str:
    """Functions that call earlier ones in the ways that shape a function's first bytes."""
    choice = random.Random(seed)
    lines = ["#include <stdio.h>", "typedef unsigned long word;", "static volatile word knob = 5;",
             "static word f0(word x) { return x + knob; }"]
    for index in range(1, count):
        def call(argument: str) -> str:
            return f"f{choice.randrange(index)}({argument})"

        cases = " ".join(f"case {n}: return {call(f'x + {n}')} ^ {n};" for n in range(6))
        body = choice.choice([
            f"return x * {choice.randrange(99)};", f"return {call('x')};", f"return {call('x')} + 1;",
            f"return x & 1 ? {call('x / 2')} : knob;", f"return x ? {call('x - 1')} + x : 0;",
            "word n = 0; do n++; while (x >>= 1); return n;", "while (x > knob) x /= 3; return x;",
            f"switch (x % 7) {{ {cases} }} return x;",
            f"static word (*volatile p)(word) = f{choice.randrange(index)}; return p(x + 3);",
            f"word a = x * knob, b = a ^ knob; return {call('a')} * a + b;"])
        lines.append(f"__attribute__((noinline)) static word f{index}(word x) {{ {body} }}")
    calls = " ".join(f"sum = sum * 31 + f{index}(i * knob);" for index in range(count))
    lines.append(f"int main(void) {{ word sum = 0; for (word i = 0; i < 9; i++) {{ {calls} }}"
                 ' printf("%lu\\n", sum); return 0; }')
    return "\n".join(lines)


class Generated(PlannedTest):
    def callgrind_calls(self, program: str) -> collections.Counter[str]:
        self.succeed(["valgrind", "--tool=callgrind", "--separate-recs=1", "--compress-strings=no",
                      "--callgrind-out-file=callgrind.out", program])
        calls: collections.Counter[str] = collections.Counter()
        for name, count in re.findall(r"^cfn=(f\d+)(?!\d*\.cold).*\ncalls=(\d+)",
                                      (self.folder / "callgrind.out").read_text(), re.M):
            calls[name] += int(count)
        return calls

    def check(self, seed: int, clang: bool) -> None:
        source = self.folder / "generated.c"
        source.write_text(random_program(seed, 300))
        program = self.build("generated", source, clang=clang)
        listing = self.listing("f[0-9]*@generated", program)
        self.run_planned(self.save_plan("*@generated", program), program)
        patched = [name for name, row in listing.items() if row["status"] == "timed"]
        self.assertGreater(len(patched), 0.85 * len(listing))
        if TARGET.emulated or not shutil.which("valgrind"):
            self.skipTest("the output is the same, but the counts need callgrind")
        expected = self.callgrind_calls(str(program))
        self.assert_planned_calls({name: expected[name] for name in patched})

    def test_gcc(self) -> None:
        self.check(1, clang=False)

    def test_clang(self) -> None:
        self.check(2, clang=True)
