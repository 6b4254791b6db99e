#!/usr/bin/env python3
"""Puts changes whose right verdict is known before the gate, with default settings.

They are made in a small program of ours, and with --cmark also in a real one: `apt-get source cmark`.
"""
import argparse
import json
import os
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable

from harness import print_table, verdict

JOB = Path(__file__).resolve().parents[1] / "cli/changes/job.c"
MARK = "/* planted */"


@dataclass
class Change:
    title: str
    status: int
    flags: str = ""
    compiler: str = "gcc"
    edit: tuple[str, str, str] | None = None  # in this file, this text becomes that
    options: tuple[str, ...] = ()
    small: bool = False
    settings: dict[str, str] = field(default_factory=dict)
    blames: tuple[str, str] | None = None  # this function, at the line that holds this text


def common_changes(functions: str, renaming: str) -> list[Change]:
    return [
        Change("none", 0),
        Change("_FORTIFY_SOURCE=2", 0, "-D_FORTIFY_SOURCE=2"),
        Change("a function renamed", 0, renaming, options=("--functions", functions)),
        Change("another processor's strlen", 0, options=("--functions", "__strlen_*@libc"),
               settings={"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-AVX512VL"}),
        Change("clang for gcc", 0, compiler="clang"),
    ]


@dataclass
class Project:
    name: str
    source: Path
    build: Callable[[Path, Change], None]  # makes `program` in a copy of the source
    arguments: Callable[[bool], list[str]]
    changes: list[Change]


def own_project() -> Project:
    def build(folder: Path, change: Change) -> None:
        subprocess.run([change.compiler, "-O2", "-g", "-U_FORTIFY_SOURCE", *change.flags.split(), JOB.name,
                        "-o", "program"], cwd=folder, check=True)

    walk = ("count_nodes", "node = node->next")
    return Project("job.c", JOB.parent, build, lambda small: ["2000" if small else "8000"], [
        *common_changes("*line*@program", "-DRENAMED"),
        Change("a loop becomes memchr", 0, "-DMEMCHR"),
        Change("a quadratic loop, small input", 1, "-DQUADRATIC", small=True, blames=walk),
        Change("a quadratic loop", 1, "-DQUADRATIC", blames=walk),
        Change("larger buffers", 1, "-DLARGER"),
        Change("one more allocation", 1, "-DALLOCATES", blames=("add_node", "the extra allocation")),
    ])


def cmark_project(source: Path, scratch: Path) -> Project:
    def build(folder: Path, change: Change) -> None:
        for command in (["cmake", "-S", ".", "-B", "build", "-DCMARK_TESTS=OFF", "-DCMARK_SHARED=OFF",
                         "-DCMAKE_BUILD_TYPE=RelWithDebInfo", f"-DCMAKE_C_COMPILER={change.compiler}",
                         f"-DCMAKE_C_FLAGS=-U_FORTIFY_SOURCE {change.flags}"], ["cmake", "--build", "build"]):
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
        shutil.copy(folder / "build/src/cmark", folder / "program")

    def arguments(small: bool) -> list[str]:
        document = scratch / f"{small}.md"
        document.write_text((source / "test/spec.txt").read_text() * (1 if small else 4))
        return [str(document)]

    walk = ("src/blocks.c", "child->parent = parent;",
            f"for (volatile cmark_node *n = parent->first_child; n;) n = n->next; {MARK}\nchild->parent = parent;")
    return Project("cmark", source, build, arguments, [
        *common_changes("S_*_line@program", "-DS_process_line=S_handle_line"),
        Change("a loop becomes memchr", 0, edit=(
            "src/blocks.c", "for (eol = buffer;", "for (eol = memchr(buffer, 10, end - buffer) ?: end;")),
        Change("a quadratic loop, small input", 1, edit=walk, small=True, blames=("add_child", MARK)),
        Change("a quadratic loop", 1, edit=walk, blames=("add_child", MARK)),
        Change("larger buffers", 1, edit=("src/buffer.c", "target_size / 2;", "target_size / 2 + 288;")),
        Change("one more allocation", 1, blames=("S_process_line", MARK), edit=(
            "src/blocks.c", "bytes = parser->curline.size;",
            f"bytes = parser->curline.size;\nparser->mem->free(parser->mem->calloc(1, 8)); {MARK}")),
    ])


def make(project: Project, change: Change, builds: Path) -> Path:
    """All builds have paths of one length, and one that is there already is kept."""
    folder = builds / project.name / re.sub(r"\W", "_", change.title).ljust(32, "_")
    if not (folder / "program").exists():
        shutil.copytree(project.source, folder, dirs_exist_ok=True)
        if change.edit:
            file, old, new = change.edit
            text = (folder / file).read_text()
            if old not in text:
                sys.exit(f"{file} lacks {old}")
            (folder / file).write_text(text.replace(old, new, 1))
        project.build(folder, change)
    return folder / "program"


def is_blamed(finding: dict[str, Any], function: str, text: str) -> bool:
    return (finding["outcome"] == "regression" and function in (finding["symbol"], finding["caller"])
            and bool(finding["line"])
            and text in Path(finding["file"]).read_text().splitlines()[finding["line"] - 1])


def try_change(launcher: Path, project: Project, change: Change, builds: Path,
               options: list[str]) -> dict[str, Any]:
    arguments = project.arguments(change.small)
    old = [*(f"{name}=" for name in change.settings), str(make(project, project.changes[0], builds)), *arguments]
    new = [str(make(project, change, builds)), *arguments]
    began = time.monotonic()
    result = subprocess.run([launcher, "--json", "--report", builds / "verdict", *change.options, *options,
                             "--baseline-command", shlex.join(old), "--", *new], env=os.environ | change.settings,
                            stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                            text=True, check=False)
    if result.returncode > 1:
        sys.exit(f"{project.name}, {change.title}: {result.stderr}")
    document = json.loads((builds / "verdict").read_text())
    is_right = result.returncode == change.status and (
        not change.blames or any(is_blamed(finding, *change.blames) for finding in document["findings"]))
    return {"right": is_right, "inconclusive": "inconclusive" in document["headline"], "pairs": document["runs"],
            "percent": document["whole_run"][0]["change_percent"], "seconds": time.monotonic() - began}


def row(project: Project, change: Change, trials: list[dict[str, Any]]) -> dict[str, str | float]:
    right = sum(trial["right"] for trial in trials)
    medians = {title: statistics.median(trial[key] for trial in trials)
               for title, key in (("Processor time, %", "percent"), ("Pairs", "pairs"), ("Seconds", "seconds"))}
    return {"Program": project.name, "Change": change.title, "Should": "fail" if change.status else "pass",
            **medians, "Inconclusive": str(sum(trial["inconclusive"] for trial in trials)),
            "Right": f"{right} of {len(trials)}: {verdict(right == len(trials))}"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parents[2] / "build",
                        help="a build folder or an installation prefix")
    parser.add_argument("--cmark", type=Path, help="the source of cmark 0.30")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the builds for the next time")
    parser.add_argument("--only", default="", help="only the changes whose titles hold this")
    parser.add_argument("--trials", type=int, default=1, help="of each change")
    parser.add_argument("--max-seconds", help="for each change, in place of the default")
    args = parser.parse_args()
    options = ["--max-seconds", args.max_seconds] if args.max_seconds else []
    with tempfile.TemporaryDirectory() as scratch:
        builds = (args.keep or Path(scratch)).resolve()
        projects = [own_project(), *([cmark_project(args.cmark.resolve(), Path(scratch))] if args.cmark else [])]
        print_table("The gate on changes", [
            row(project, change, [try_change(args.build.resolve() / "bin/auditprof", project, change, builds, options)
                                  for _ in range(args.trials)])
            for project in projects for change in project.changes if args.only in change.title])


if __name__ == "__main__":
    main()
