import re
import unittest

from harness import CHECKOUT, CommandTest


class Reference(CommandTest):
    def test_the_page_is_up_to_date(self):
        page = (CHECKOUT / "docs/reference.md").read_text(encoding="utf-8")
        self.assertEqual(page, self.onhit("reference"), "run: build/onhit reference > docs/reference.md")

    def test_every_key_and_option_says_what_it_takes(self):
        rows = re.findall(r"^\| `[\w.]+` \|.*", self.onhit("reference"), re.M)
        self.assertGreater(len(rows), 200)
        self.assertEqual([row for row in rows if "| nil |" in row], [])

    def test_every_function_that_it_lists_exists(self):
        names = set(re.findall(r"^\| `([\w.]+)\(", self.onhit("reference"), re.M))
        self.assertGreater(len(names), 40)
        checks = "\n".join(f'expect(type({name}), "function", "{name}")' for name in sorted(names))
        self.write("all.lua", f'scenario("all", function()\n{checks}\nend)')
        self.onhit("test", "all.lua")


unittest.main()
