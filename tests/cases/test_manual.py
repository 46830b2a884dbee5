"""The Lua examples of each page on the language load as one file, and their scenarios pass."""

import pathlib
import re
import subprocess
import sys
import tempfile
import unittest

ONHIT = pathlib.Path(sys.argv.pop(1)).resolve()
DOCS = pathlib.Path(__file__).resolve().parents[2] / "docs"


class Manual(unittest.TestCase):
    def run_examples(self, page, command):
        blocks = re.findall(r"^```lua\n(.*?)^```$", (DOCS / page).read_text(encoding="utf-8"), re.M | re.S)
        self.assertTrue(blocks)
        files = {"onhit.lua": "", "page.lua": ""}
        for block in blocks:
            files["onhit.lua" if block.startswith("-- onhit.lua") else "page.lua"] += block
        with tempfile.TemporaryDirectory() as folder:
            for name, text in files.items():
                pathlib.Path(folder, name).write_text(text, encoding="utf-8")
            result = subprocess.run([ONHIT, command, "page.lua"], cwd=folder, capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)

    def test_the_language_page_loads(self):
        self.run_examples("language.md", "check")

    def test_the_space_page_passes(self):
        self.run_examples("space.md", "test")

    def test_the_scenarios_page_passes(self):
        self.run_examples("scenarios.md", "test")


if __name__ == "__main__":
    unittest.main()
