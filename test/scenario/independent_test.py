"""On installed programs, output is unchanged and counts equal those of an LD_PRELOAD counter."""
import array
import random
import re
import shutil
from pathlib import Path

from driven import DRIVERS, PRODUCT, TOOLCHAIN, DrivenTest
from product import execute

COUNTER = DRIVERS / "counter.c"
COUNTED = re.findall(r"^COUNTED\(\d+, (\w+)\)", COUNTER.read_text(), re.M)
STEADY = ["env", "LC_ALL=C", "PYTHONHASHSEED=0", "PYTHONDONTWRITEBYTECODE=1"]


def take(file: Path | None) -> bytes:
    if not file:
        return b""
    content = file.read_bytes()
    file.unlink()
    return content


class IndependentCounts(DrivenTest):
    def compare(self, command: list[str], functions: list[str], stdin: str = "",
                through_plt: str = "", product: Path | None = None) -> None:
        """Both modules must see `through_plt`. `product` is a file that the command writes."""
        if not shutil.which(command[0]):
            self.skipTest(f"needs {command[0]}")
        tallies = self.folder / "tallies"
        tallies.write_bytes(bytes(4096))
        counter = TOOLCHAIN.compile(COUNTER, "libcounter.so", ["-shared", "-fPIC"])
        plain = execute([*STEADY, f"LD_PRELOAD={counter}", *command], self.folder, stdin)
        written = take(product)
        expected = dict(zip(COUNTED, array.array("q", tallies.read_bytes())))
        self.assertTrue(all(expected[name] for name in (*functions, through_plt)), expected)
        for mode, engine in (("time", "stubs"), ("sample", "stubs"), ("count", "stubs"), ("time", "plt")):
            with self.subTest(mode=mode, engine=engine):
                self.use_new_output()
                profiled = [*STEADY, *self.profiled(*command, MODE=mode, engine=engine)[1:]]
                self.assertEqual(execute(profiled, self.folder, stdin), plain)
                self.assertEqual(take(product), written)
                names = [through_plt, *(functions if engine == "stubs" else [])]
                self.assert_calls(**{name: expected[name] for name in names})

    def test_sqlite3(self) -> None:
        job = (DRIVERS.parents[1] / "bench/programs/job.sql").read_text().replace("50000", "5000")
        self.compare(["sqlite3", "-init", "/dev/null", ":memory:"], ["malloc"], job + "SELECT missing;",
                     "memcmp")

    def test_python3(self) -> None:
        job = "import json; print(json.dumps(sorted(str(n * n) for n in range(3000)))); exit(3)"
        self.compare(["/usr/bin/python3", "-I", "-c", job], ["memchr"], through_plt="readdir64")

    def test_sort(self) -> None:
        generator = random.Random(2)
        (self.folder / "lines").write_text("".join(f"{generator.random()}\n" for _ in range(5000)))
        self.compare(["sort", "--parallel=1", "lines"], ["malloc", "memcmp", "memchr"],
                     through_plt="fwrite_unlocked")

    def test_ls(self) -> None:
        self.compare(["ls", "/usr/include/linux", "/missing"], ["malloc", "strlen"],
                     through_plt="readdir")

    def test_gcc_and_its_children(self) -> None:
        source = DRIVERS.parent / "support/work.c"
        self.compare(["gcc", "-O2", "-c", "-o", "work.o", str(source)], ["strlen"],
                     through_plt="unlink", product=self.folder / "work.o")
        programs = " ".join(" ".join(row.values()) for row in PRODUCT.rows(self.output, "--by", "process"))
        self.assertIn("cc1", programs)

    def test_a_static_child_is_named(self) -> None:
        if not TOOLCHAIN.has_file("libc.a"):
            self.skipTest("needs libc.a")
        self.succeed(["gcc", "-static", "-xc", "-o", "standalone", "-"], "int main(void) { return 0; }")
        self.succeed(self.profiled("sh", "-c", "./standalone; true"))
        self.assertIn("standalone", PRODUCT.caveats(self.output))
