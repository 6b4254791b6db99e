"""Real programs' allocations beside valgrind's, and their reads, writes and opens beside strace's."""
import os
import re
import shutil
import subprocess

from harness import Bench, print_table

ALLOCATORS = "malloc calloc realloc posix_memalign aligned_alloc memalign"
# For each kind of system call: the rows that count it, strace's lines, and those of the loader.
KINDS = {"read": ("read", r"read\(", r'read\(\d+, "\\177ELF'),
         "write": ("write", r"write\(", r"$^"),
         "open": ("open open64 openat openat64", r"open(?:at)?\(", r'openat\(.*\.so(?:[.\d]*|\.cache)"')}
RUST = """fn main() {
    let mut map = std::collections::BTreeMap::new();
    for i in 0..20000 { map.insert(format!("key{}", i), vec![i; i % 9]); }
    for key in map.keys().take(500) { println!("{}", key); }
    for _ in 0..50 { std::fs::read(std::env::args().nth(1).unwrap()).unwrap(); }
}"""


def commands(bench: Bench) -> list[list[str]]:
    xml, rust = bench.scratch / "elements.xml", bench.scratch / "rust_job"
    xml.write_text("<r>\n" + "".join(f'<a i="{i}">text{i}</a>\n' for i in range(20000)) + "</r>\n")
    if shutil.which("rustc"):
        subprocess.run(["rustc", "-O", "-o", rust, "-"], input=RUST, text=True, check=True)
    every = ["xmllint --noout {}", "curl -s file://{}", "openssl dgst -sha256 {}", "git hash-object {}",
             "grep --line-buffered 1 {}", "gio info {}", f"{rust} {{}}"]
    return [words for words in (line.format(xml).split() for line in every) if shutil.which(words[0])]


def run(bench: Bench) -> None:
    def stderr_of(*command: str) -> str:
        with (bench.scratch / "stdout").open("w") as sink:
            return subprocess.run(command, stdout=sink, stderr=subprocess.PIPE, text=True, check=True).stderr

    if not shutil.which("valgrind") or not shutil.which("strace"):
        print("\nneeds valgrind and strace")
        return
    os.environ["G_SLICE"] = "always-malloc"  # as GLib decides by itself under valgrind
    table = []
    for command in commands(bench):
        rows = bench.rows(bench.run("sample", list(command)))

        def calls(names: str) -> int:
            return sum(int(rows[name]["calls"]) for name in names.split() if name in rows)

        allocations = re.findall(r"heap usage: ([\d,]+)", stderr_of("valgrind", *command))[0]
        trace = stderr_of("strace", "-f", *command)
        row = {"Program": os.path.basename(command[0]), "allocations": f"{calls(ALLOCATORS):,} / {allocations}"}
        for kind, (names, line, loaders) in KINDS.items():
            traced = len(re.findall(rf"^(?:\[pid +\d+\] )?{line}", trace, re.M)) - len(re.findall(loaders, trace))
            row[kind] = f"{calls(names):,} / {traced:,}"
        table.append(row)
    del os.environ["G_SLICE"]
    print_table("Counts: auditprof's / valgrind's or strace's, less the loader's", table)
