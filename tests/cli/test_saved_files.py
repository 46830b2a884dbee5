"""Scripts as people's editors, systems and tools leave them."""
import os
import unicodedata
import unittest

from harness import ARENA, CommandTest

PERKS = ARENA["items/perks.lua"]
SWORD = """\
-- L'épée du héros
attribute "Dégâts" { base = 1.5 }
item "Épée" {
  description = [[Coupe
très bien.]],
  OnApply = function(self) self.owner:change("Dégâts", 1.1 ^ 3) end,
}
"""
WIELD = """\
scenario("Une épée", function()
  print(spawn("Hero", { items = { ["Épée"] = 1 } })["Dégâts"], state_hash())
end)
"""


class Sameness(CommandTest):
    def results(self):
        self.write("tests/wield.lua", WIELD)
        return self.onhit("run", "tests/wield.lua").stdout, self.onhit("describe", "Épée").stdout

    def test_line_ends_and_marked_encodings_change_neither_results_nor_lines(self):
        self.write("items/sword.lua", SWORD)
        clean = self.results()
        self.assertIn("2.831", clean[0])
        for end in "\n", "\r\n", "\r":
            for mark, encoding in ("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be"):
                with self.subTest(end=end, mark=mark, encoding=encoding):
                    text = mark + SWORD.replace("\n", end).rstrip()
                    self.write("items/sword.lua", text.encode(encoding))
                    self.assertEqual(self.results(), clean)
                    self.write("items/sword.lua", text.replace("OnApply", "Oops").encode(encoding))
                    self.assertIn("items/sword.lua:6: error:", self.errors())

    def test_paths_may_have_spaces_and_any_alphabet(self):
        self.write("items/мечи и щиты/剣 (1).LUA",
                   'item "Меч" { OnApply = self.owner:damage(require "aide été.força") }')
        self.write("scripts/aide été/força.lua", 'return sheet("données/prix 100%.csv")["剣"]["Ζημιά"]')
        self.write("données/prix 100%.csv", "Nom;Ζημιά\n剣;7,5\n")
        self.write("tests/mes essais/épée.lua",
                   'scenario("剣", function() expect(spawn("Hero"):give("Меч").owner.Health, 992.5) end)')
        moved = self.project.rename(self.outside / "Mon jeu d'été ゲーム")
        for locale in "C", "C.UTF-8":
            result = self.onhit("test", cwd=moved / "tests/mes essais", env={**os.environ, "LC_ALL": locale})
            self.assertIn("4 passed, 0 failed", result.stdout)

    def test_editors_backup_and_lock_files_are_passed_over(self):
        clean = self.onhit("check").stdout, self.onhit("test").stdout
        for folder in "items", "tests":
            for name in ("perks.lua~", "#perks.lua#", ".perks.lua.swp", "._perks.lua", "~$perks.lua", "perks.lua.bak",
                         "perks.lua.orig", "perks.lua.tmp", "perks.lua___jb_tmp___", "perks.lua.~1~", ".DS_Store",
                         "Thumbs.db", "4913", ".history/perks_2.lua", "__MACOSX/._perks.lua"):
                self.write(f"{folder}/{name}", PERKS + "\0 item {{")
            (self.project / folder / ".#perks.lua").symlink_to("someone@somewhere.1234")
        self.assertEqual((self.onhit("check").stdout, self.onhit("test").stdout), clean)

    def test_another_encoding_does_no_harm_in_a_comment(self):
        self.write("items/perks.lua", ("-- L'été\n--[[ déjà ]]\n" + PERKS).encode("cp1252"))
        self.onhit("test")

    def errors(self):
        result = self.onhit("check", status=1)
        return result.stdout + result.stderr

    def test_what_could_be_misread_is_refused_with_its_cause(self):
        for content, message in [
            (SWORD.encode("cp1252"), "sword.lua:2: error: this text is not UTF-8"),
            ('item "Меч" {}'.encode("cp1251"), "sword.lua:1: error: this text is not UTF-8"),
            (SWORD.encode("utf-16-le"), "not marked as UTF-16"),
            (SWORD.encode("utf-32"), "UTF-32"),
            (SWORD.encode("utf-16")[:-1], "marked as UTF-16, but is not"),
            ("-- Written so far" + "\0" * 99, "caught half written"),
            (SWORD[:-3], "the file ends too soon"),
            (SWORD[:SWORD.index("bien")], "the file ends too soon"),
            ("<<<<<<< ours\n" + SWORD, "sword.lua:1: error: unexpected symbol near '<<'; if a merge"),
            ("item “Sword” {}", "retype any curly quote"),
            (SWORD + "\x1a", "invisible control character"),
            ("\nlocal bonus = 1,5", "sword.lua:2: error: Lua would drop what follows this comma"),
            (PERKS, "items/perks.lua:1"),
        ]:
            with self.subTest(message):
                self.write("items/sword.lua", content)
                self.assertIn(message, self.errors())

    def test_a_comma_between_two_values_is_no_decimal_comma(self):
        self.write("items/sword.lua", 'local a, b = 1,5 local c = { 1,5 } local d = "local e = 1,5" assert(b == c[2])')
        self.onhit("test")

    def test_a_name_that_differs_only_in_how_its_accents_are_stored_is_pointed_out(self):
        for name in "Épée", "ガード":
            for declared, used in ("NFC", "NFD"), ("NFD", "NFC"):
                with self.subTest(name=name, declared=declared):
                    self.write("items/sword.lua", 'item "{}" {{}} unit "U" {{ items = {{ ["{}"] = 1 }} }}'.format(
                        unicodedata.normalize(declared, name), unicodedata.normalize(used, name)))
                    self.assertIn("an accent as a separate character", self.errors())


unittest.main()
