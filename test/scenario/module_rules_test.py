"""What lets a module live inside any process, checked on the built files. ARCH picks a cross build."""
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from product import MODULES, Product

PREFIX = {"aarch64": "aarch64-linux-gnu-", "arm": "arm-linux-gnueabihf-"}.get(os.environ.get("ARCH"), "")
# Registers that carry a program's floating-point and vector arguments, as objdump names them.
VECTOR_REGISTER = re.compile(r"%([xyz]?mm\d|st\b|k[0-7]\b)|[\s{][qvdszp]\d{1,2}(,|\.\w+[,}]|[-}])")


def tool(name, *arguments):
    return subprocess.run([PREFIX + name, *arguments], check=True, capture_output=True, text=True).stdout


class ModuleRules(unittest.TestCase):
    def modules(self):
        return [Product().modules / name for name in MODULES.values()]

    def test_links_nothing(self):
        for module in self.modules():
            self.assertNotIn("NEEDED", tool("readelf", "-d", module))
            self.assertEqual(tool("nm", "-D", "--undefined-only", module), "")

    def test_exports_only_audit_hooks(self):
        for module in self.modules():
            names = tool("nm", "-D", "--defined-only", "--format=just-symbols", module).split()
            self.assertIn("la_version", names)
            self.assertEqual([name for name in names if not name.startswith("la_")], [])

    def test_the_main_module_has_no_plt_hook_to_slow_the_loader(self):
        self.assertNotIn("_plte", tool("nm", "-D", self.modules()[0]))

    def test_leaves_vector_registers_alone_outside_arch(self):
        for module in self.modules():
            portable, source = [], ""
            for line in tool("objdump", "-dl", "--no-show-raw-insn", "--no-addresses", module).splitlines():
                if line.startswith("/"):
                    source = line
                elif re.search(r"audit/(\./)?(base|common|guard|loader|patch|record|store)/", source):
                    portable.append(line)
            if not portable:
                self.skipTest("needs debug information")
            self.assertEqual([line for line in portable if VECTOR_REGISTER.search(line)], [])

    @unittest.skipUnless(PREFIX, "the size matters on boards")
    def test_is_under_200_kb_stripped(self):
        with tempfile.TemporaryDirectory() as folder:
            for module in self.modules():
                tool("strip", "-o", f"{folder}/stripped", module)
                self.assertLess(Path(folder, "stripped").stat().st_size, 200_000)
