"""Constructors and dlopen have their time with no sampler, and no rows among the calls."""

import os
import subprocess

from harness import MODULE, ReportTest

LIBRARY = r"""
#include <dlfcn.h>
#include <execinfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#define QUICK(n) __attribute__((constructor(n))) static void quick_##n(void) { puts(NAME #n); }
QUICK(101) QUICK(102) QUICK(300)
void first(int count, char **arguments, char **environment) {
    printf("%s init %d %s %d\n", NAME, count, arguments[1], environment == arguments + count + 1);
}
__attribute__((constructor(200))) static void slow_constructor(int count, char **arguments) {
    void *frames[64];
    printf("%d frames, %s\n", backtrace(frames, 64), arguments[count - 1]);
    for (volatile int i = 0; i < 100000000; i++) {}
#ifdef PLUGIN
    printf("%d\n", !dlopen("./missing.so", RTLD_NOW) + !dlopen("./broken.so", RTLD_NOW));
    printf("%d\n", !dlopen(PLUGIN, RTLD_NOW));
#endif
}
"""
PROGRAM = r"""
#include <stdio.h>
__attribute__((constructor)) static void own_constructor(void) {
    for (volatile int i = 0; i < 100000000; i++) {}
}
int main(void) { puts("main"); }
"""


class StartUp(ReportTest):
    def compile(self, output, source, *flags):
        subprocess.run([os.environ["CC"], "-O2", "-xc", "-", "-xnone", "-o", output, *flags],
                       input=source, encoding="utf-8", cwd=self.tmp, check=True)

    def run_program(self, **settings):
        return subprocess.run(["./program", "word"], env={**self.env, **settings}, cwd=self.tmp,
                              stdout=subprocess.PIPE, check=True).stdout

    def setUp(self):
        super().setUp()
        shared = ["-shared", "-fPIC", "-Wl,-init,first,-Bsymbolic"]
        self.compile("broken.so", "extern int absent; int *p = &absent;", "-shared", "-fPIC")
        self.compile("plugin.so", LIBRARY, '-DNAME="plugin"', *shared)
        self.compile("linked.so", LIBRARY, '-DNAME="linked"', '-DPLUGIN="./plugin.so"', *shared)
        self.compile("program", PROGRAM, "-Wl,--no-as-needed", "./linked.so", "-ldl")
        self.output = self.run_program(LD_AUDIT=MODULE)

    def test_constructors_run_as_they_would(self):
        self.assertIn(b"plugin init 2 word 1\nplugin101\nplugin102\n", self.output)
        self.assertEqual(self.output, self.run_program())

    def test_each_slow_constructor_and_dlopen_has_a_processor_row(self):
        self.report("--save", self.tmp / "saved.audprof")
        for inputs in [], [self.tmp / "saved.audprof"]:
            rows = self.rows("--cpu", *inputs)
            calls = {(row["symbol"], row["library"]): row["calls"] for row in rows}
            for name in [("slow_constructor", "linked.so"), ("slow_constructor", "plugin.so"),
                         ("own_constructor", "program")]:
                self.assertEqual(calls.get(name), "1", calls)
            self.assertIn("(loading) in dlopen", [row["symbol"] for row in rows])

    def test_calls_keep_their_rows(self):
        calls = {row["symbol"]: row["calls"] for row in self.rows()}
        self.assertEqual((calls["puts"], calls["dlopen"]), ("7", "3"))
        self.assertEqual([name for name in calls if "constructor" in name or "(" in name], [])
