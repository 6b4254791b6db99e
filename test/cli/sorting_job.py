"""A small real program for the tests of the page and the exports: it has callbacks, recursion,
a library of its own, a thread and a child."""

import os
import subprocess

from harness import MODULE

LIBRARY = """\
int twice(int value)
{
    return 2 * value; /* a comment in the library */
}

int abs(int);

int descend(int depth);

/* It is counted where the program calls it, but not by its other name. */
int halve(int value)
{
    return abs(value) / 2;
}

static int halve_here(int value) __attribute__((alias("halve")));

int quarter(int value)
{
    return halve_here(halve_here(value));
}

/* A direct call to itself would not go through the PLT. */
int step_down(int depth)
{
    return descend(depth - 1);
}

int descend(int depth)
{
    return depth ? twice(step_down(depth)) : 1;
}
"""
PROGRAM = """\
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

int twice(int), descend(int), halve(int), quarter(int);

static int compare(const void *a, const void *b)
{
    return strcmp(a, b);
}

static void *count_up(void *unused)
{
    for (int i = 0; i < 700; i++)
        twice(i); /* </script><img src=x> */
    return unused;
}

static inline __attribute__((always_inline)) void recurse(void)
{
    descend(5);
}

int main(void)
{
    static char words[50][4];
    pthread_t thread;
    pthread_create(&thread, 0, count_up, 0);
    pthread_join(thread, 0);
    for (int i = 0; i < 50; i++)
        words[i][0] = 'a' + i * 7 % 26;
    qsort(words, 50, 4, compare);
    recurse();
    quarter(halve(8));
    if (fork() == 0)
        count_up(0);
    else
        wait(0);
    return 0;
}
"""


def line_of(text):
    return PROGRAM[:PROGRAM.index(text)].count("\n") + 1


def record(folder, mode="time"):
    """Builds the program in `folder` if need be, runs it, and returns the recording."""
    if not (folder / "job").exists():
        (folder / "library.c").write_text(LIBRARY)
        (folder / "job.c").write_text(PROGRAM)
        compiler = [os.environ["CC"], "-g", "-O0", "-fno-builtin"]
        subprocess.run([*compiler, "-shared", "-fPIC", "library.c", "-o", "libjob.so"],
                       cwd=folder, check=True)
        subprocess.run([*compiler, "job.c", "-pthread", "-L.", "-ljob", f"-Wl,-rpath,{folder}",
                        "-o", "job"], cwd=folder, check=True)
    output = folder / mode
    subprocess.run([folder / "job"], check=True,
                   env={"LD_AUDIT": MODULE, "AUDITPROF_OUTPUT": output, "AUDITPROF_MODE": mode})
    return output
