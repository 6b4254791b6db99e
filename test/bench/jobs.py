"""Real programs with inputs that take them some tenths of a second."""
import json
import os
import random
from pathlib import Path

from harness import PROGRAMS, Command

NO_INPUT = Path(os.devnull)

PYTHON_JOB = """
import json, math, re
rows = [{"id": i, "name": f"row {i}", "root": math.sqrt(i)} for i in range(300000)]
text = json.dumps(rows)
print(len(json.loads(text)), len(re.findall(r"row \\d+", text)), sorted(map(str, rows))[0])
"""
LUA_JOB = """local t = {}
for i = 1, 600000 do t[i] = string.format("%d:%f", i * 7919 % 10007, math.sin(i)) end
table.sort(t) print(#table.concat(t, ","))"""
PERL_JOB = """my %h; $h{sprintf("%x", $_ * 7919 % 200003)} .= "ab$_" for 1..1500000;
my $n = 0; for (sort keys %h) { $n += () = $h{$_} =~ /b\\d/g } print "$n\\n";"""


def jobs(folder: Path) -> dict[str, tuple[Command, Path]]:
    generator = random.Random(1)
    (folder / "many").write_text("".join(f"{generator.getrandbits(64):x}\n" for _ in range(1_200_000)))
    (folder / "objects.json").write_text(json.dumps(
        [{"id": i, "group": f"g{generator.randrange(500)}", "size": i % 97} for i in range(40_000)]))
    (folder / "big.c").write_text("#include <stdio.h>\n#include <stdlib.h>\n" + "".join(
        f"int f{i}(int n) {{ int s = 0; while (n--) s += n * n % {i + 2}; return printf(\"%d\", s); }}\n"
        for i in range(900)))
    (folder / "long.sql").write_text((PROGRAMS / "job.sql").read_text().replace("50000", "800000"))
    return {
        "sqlite3": (["sqlite3", ":memory:"], folder / "long.sql"),
        "jq": (["jq", "group_by(.group) | map(map(.size) | add) | add", folder / "objects.json"], NO_INPUT),
        "sort": (["sort", "--parallel=1", "-o", os.devnull, folder / "many"], NO_INPUT),
        "python3": (["/usr/bin/python3", "-c", PYTHON_JOB], NO_INPUT),
        "lua": (["lua5.4", "-e", LUA_JOB], NO_INPUT),
        "perl": (["perl", "-e", PERL_JOB], NO_INPUT),
        "gzip": (["gzip", "-kf", folder / "many"], NO_INPUT),
        "clang -c": (["clang", "-O2", "-c", "-o", folder / "big.o", folder / "big.c"], NO_INPUT),
    }
