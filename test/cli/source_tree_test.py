"""The rules that docs/contributing.md sets for the tree, and the links between the pages."""

import pathlib
import re
import unittest

TOP = pathlib.Path(__file__).resolve().parents[2]

# A folder may include itself, audit/common, and those before it in its list.
ORDER = {
    "audit": ("common", "arch", "base", "store", "record", "guard", "loader", "patch", "stubs", "plt"),
}


def sources():
    """Each source file's folder, its path and its text."""
    for path in sorted([*TOP.glob("audit/**/*.[chS]"), *TOP.glob("report/**/*.[ch]")]):
        name = path.relative_to(TOP)
        yield "/".join(name.parts[:2]), str(name), path.read_text(encoding="utf-8")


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

    def test_only_symbols_reads_binaries(self):
        users = {folder for folder, _, text in sources()
                 if re.search(r"#include <(elfutils/|gelf|libelf|capstone|libiberty/demangle)", text)}
        self.assertEqual(users, {"report/symbols", "report/demangle", "report/plan"})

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
