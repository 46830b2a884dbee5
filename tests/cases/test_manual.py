"""Loads every Lua example in README.md and docs/, and runs the scenarios among them. Follows their links, too.

A page is one project, and its `lua` blocks are one file of it, in order. Words after the fence's language, which
readers do not see, change that:

    ```lua sample                     the block is a file of its own, on top of the sample game
    ```lua on=FOLDER                  the same, on top of that project
    ```lua alone                      the block is a file of its own, and sees nothing else on the page
    ```lua file=onhit.lua             the block, in any language, is that file of the page's project
    ```lua quotes=items/rampage.lua   the block is a part of that file of the repository, whose project is loaded
    ```lua fails=unknown-name         the block, after the page's others, is refused with that code

A block inside an HTML comment counts too, which is how a page declares what it does not care to show.
"""

import collections
import re
import subprocess
import sys
import textwrap
import unittest
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))
from scratch import CHECKOUT, ONHIT, ScratchTest  # noqa: E402

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").rglob("*.md"))]
FENCED = re.compile(r"^ *(```+|~~~+) *([^\n]*)\n(.*?)^ *\1$", re.M | re.S)
DEFINES = re.compile(r"""^\s*(?:(?:effect|item|ability|unit|zone|projectile|encounter|attribute|pool|project)
                         \ ["'][^\n]+["']\ \{ | scenario\(["'] | On[A-Z]\w+\ =\ )""", re.M | re.X)
OTHER_LANGUAGES = {"c", "cpp", "csharp", "python"}  # Their own tests build them, along with any Lua that they quote.
# Lua that is not for this command, and the tests that read it from these pages and run it.
RUN_ELSEWHERE = {
    ("tutorial.md", "sh"): "tests/designer/test_tutorial.py",
    ("embedding.md", "luajit"): "tests/install/test_library.py",
}
WORDS = {"sample", "on", "alone", "file", "quotes", "fails"}

Block = collections.namedtuple("Block", "line language words text")


def blocks_of(page):
    for match in FENCED.finditer(page):
        language, *words = match[2].split() or [""]
        line = page.count("\n", 0, match.start(3)) + 1
        yield Block(line, language.lower(), dict(word.partition("=")[::2] for word in words), textwrap.dedent(match[3]))


def on_their_own_lines(blocks):
    """So that a line in a message is a line of the page."""
    text = ""
    for block in blocks:
        text += "\n" * (block.line - 1 - text.count("\n")) + block.text
    return text


def prose_of(path):
    return FENCED.sub("", path.read_text(encoding="utf-8"))


def anchors_of(path):
    headings = re.findall(r"^#+ (.*)$", prose_of(path), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


class PageTest(ScratchTest):
    def onhit(self, *arguments):
        result = self.run_command([ONHIT, *arguments], status=None, stderr=subprocess.STDOUT)
        return result.returncode, result.stdout

    def passes(self, *arguments):
        status, output = self.onhit(*arguments)
        self.assertEqual(status, 0, output)

    def load(self, blocks, project="."):
        text = on_their_own_lines(blocks)
        self.write("page.lua", text)
        self.passes("test" if re.search(r"\bscenario\s*\(", text) else "check", "page.lua", "--project", project)

    def check_quotation(self, block):
        source = CHECKOUT / block.words["quotes"]
        self.assertIn(" ".join(block.text.split()), " ".join(source.read_text(encoding="utf-8").split()))
        project = next(folder for folder in source.parents if (folder / "onhit.lua").exists())
        self.passes("check", source, "--project", project)

    def check_page(self, page, name=""):
        self.setUp()  # Each page has a folder of its own.
        self.write("onhit.lua", "")
        blocks = list(blocks_of(page))
        for block in blocks:
            self.assertLessEqual(set(block.words), WORDS, f"line {block.line}")
            if "file" in block.words:
                self.write(block.words["file"], block.text)
            elif (name, block.language) in RUN_ELSEWHERE:
                self.assertIn(name, (CHECKOUT / RUN_ELSEWHERE[name, block.language]).read_text(encoding="utf-8"))
            elif block.language not in OTHER_LANGUAGES | {"lua"}:
                self.assertNotIn("lua", block.language, f"line {block.line} is in a Lua that nothing runs")
                self.assertNotRegex(block.text, DEFINES, f"line {block.line} looks like Lua, so mark it as Lua")
        examples = [block for block in blocks if block.language == "lua"]
        together = [block for block in examples if not block.words]
        if examples:
            self.load(together)
        for block in examples:
            self.check_marked(block, together)

    def check_marked(self, block, together):
        if "quotes" in block.words:
            self.check_quotation(block)
        elif "sample" in block.words or "on" in block.words:
            self.load([block], CHECKOUT / block.words.get("on", "."))
        elif "alone" in block.words:
            self.load([block])
        elif "fails" in block.words:
            self.write("page.lua", on_their_own_lines([*together, block]))
            status, output = self.onhit("test", "page.lua")
            self.assertEqual(status, 1, output)
            self.assertIn(f"[{block.words['fails']}]", output)
        elif "file" in block.words:
            self.load_file(block)

    def load_file(self, block):
        name = block.words["file"]
        if not re.match(r"onhit\.lua$|(scripts|abilities|items)/", name):
            self.passes("test" if "scenario(" in block.text else "check", name)


class Manual(PageTest):
    def test_every_page(self):
        self.assertGreater(len(PAGES), 10)
        for page in PAGES:
            with self.subTest(page=page.name):
                self.check_page(page.read_text(encoding="utf-8"), page.name)

    def test_every_link_leads_somewhere(self):
        for page in PAGES:
            for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose_of(page)):
                path, _, anchor = link.partition("#")
                target = page.parent / path if path else page
                with self.subTest(page=page.name, link=link):
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors_of(target))


class Scanner(PageTest):
    def test_a_wrong_example_is_caught_however_it_is_written(self):
        wrong = 'item "A" { nope = 1 }\n'
        for page in [
            f"```lua\n{wrong}```\n",
            f"- In a list:\n  ```Lua\n  {wrong}  ```\n",
            f"~~~lua alone\n{wrong}~~~\n",
            f"```\n{wrong}```\n",
            "```lua5.4\nlocal x\n```\n",
            f"```lua skip\n{wrong}```\n",
            f"```lua file=items/a.lua\n{wrong}```\n",
            f"```lua file=elsewhere.lua\n{wrong}```\n",
            f"```lua quotes=items/rampage.lua\n{wrong}```\n",
            '```lua fails=unknown-key\nitem "A" {}\n```\n',
            '```lua\nscenario("wrong", function() expect(1, 2) end)\n```\n',
        ]:
            with self.subTest(page=page), self.assertRaises(AssertionError):
                self.check_page(page)


if __name__ == "__main__":
    unittest.main()
