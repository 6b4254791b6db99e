"""The rules that docs/contributing.md sets for the tree, and the links between the pages."""

import collections
import os
import pathlib
import re
import subprocess
import unittest

TOP = pathlib.Path(__file__).resolve().parents[2]

# A folder may include itself, audit/common, and those before it in its list.
ORDER = {
    "audit": ("common", "arch", "base", "store", "record", "guard", "loader", "patch", "stubs", "plt"),
    "report": ("base", "profile", "cpu", "demangle", "symbols", "plan", "files", "sampler", "formats", "query",
               "views", "gate", "page", "cli", "launcher"),
}


def sources():
    """Each source file's folder, its path and its text."""
    for path in sorted([*TOP.glob("audit/**/*.[chS]"), *TOP.glob("report/**/*.[ch]")]):
        name = path.relative_to(TOP)
        yield "/".join(name.parts[:2]), str(name), path.read_text(encoding="utf-8")


def unit(name):
    """A source file and its header are one unit."""
    return str(pathlib.PurePath(name).with_suffix(""))


def needs_by_includes():
    for _, name, text in sources():
        for included in re.findall(r'#\s*include "([^"]+)"', text):
            for folder in (os.path.dirname(name), name.split("/")[0], "audit"):
                if (TOP / folder / included).exists():
                    yield unit(name), unit(f"{folder}/{included}")
                    break


def needs_by_symbols():
    """From the objects that this build made of audit/ and report/."""
    build = pathlib.Path(os.environ["BUILD_DIR"])
    definers, uses = collections.defaultdict(set), []
    for top in ORDER:
        units = {}
        for path in (build / top).glob("**/*.dir/**/*.o"):
            name = re.sub(r"CMakeFiles/[^/]+\.dir/|\.o$", "", str(path.relative_to(build)))
            if (TOP / name).exists():
                units[str(path)] = unit(name)
        listing = subprocess.run(["nm", "--portability", "--print-file-name", "--extern-only", *units],
                                 stdout=subprocess.PIPE, text=True, check=True).stdout
        for path, symbol, kind in re.findall(r"(?m)^(.*\.o): (\S+) (\w)", listing):
            if kind in "Uwv":
                uses.append((units[path], (top, symbol)))
            else:
                definers[top, symbol].add(units[path])
    return [(user, definer) for user, symbol in uses for definer in definers[symbol]]


def circles(needs):
    """Each set of units that need one another, directly or through others."""
    direct = collections.defaultdict(set)
    for user, needed in needs:
        direct[user].add(needed)
    reach = collections.defaultdict(set)
    for start in list(direct):
        pending = [start]
        while pending:
            found = direct[pending.pop()] - reach[start]
            reach[start] |= found
            pending += found
    found = {tuple(sorted(other for other in reach[start] if start in reach[other])) for start in direct}
    return sorted(circle for circle in found if len(circle) > 1)


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    titles = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


class Code(unittest.TestCase):
    def test_includes_run_one_way(self):
        wrong = []
        for folder, name, text in sources():
            top, own = folder.split("/")
            for included in re.findall(r'#\s*include "([^"/]+)/', text) if top in ORDER else ():
                if included not in ("common", *ORDER[top][:ORDER[top].index(own) + 1]):
                    wrong.append((name, included))
        self.assertEqual(wrong, [])

    def test_no_two_files_need_each_other(self):
        by_includes, by_symbols = list(needs_by_includes()), needs_by_symbols()
        for needs in (by_includes, by_symbols):
            self.assertIn(("report/cli/main", "report/cli/job"), needs)
        self.maxDiff = None
        self.assertEqual(circles(by_includes + by_symbols), [])

    def test_a_circle_is_found_through_a_third_file(self):
        self.assertEqual(circles(["ab", "bc", "ca", "cd", "dd"]), [("a", "b", "c")])

    def test_only_symbols_reads_binaries(self):
        users = {folder for folder, _, text in sources()
                 if re.search(r"#include <(elfutils/|gelf|libelf|capstone|libiberty/demangle)", text)}
        self.assertEqual(users, {"report/symbols", "report/demangle", "report/plan", "report/sampler"})

    def test_only_arch_asks_for_the_architecture(self):
        self.assertEqual([name for folder, name, text in sources() if folder != "audit/arch"
                          and re.search(r"__(x86_64|aarch64|arm|thumb)__", text)], [])


class Manual(unittest.TestCase):
    def test_links_lead_somewhere(self):
        broken = []
        for page in [*TOP.glob("*.md"), *TOP.glob("docs/*.md")]:
            for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
                path, _, anchor = link.partition("#")
                target = page.parent / path if path else page
                if not target.exists() or (anchor and anchor not in anchors(target)):
                    broken.append((page.name, link))
        self.assertEqual(broken, [])

    def test_the_readme_lists_every_page(self):
        readme = prose(TOP / "README.md")
        self.assertEqual([page.name for page in TOP.glob("docs/*.md")
                          if f"(docs/{page.name})" not in readme], [])
