"""How the command finds a project, and which files belong to it."""
import os
import unittest

from harness import ARENA, CommandTest

ALL_PASS = "3 passed, 0 failed\n"
USES_ARENA = 'scenario("Visitor", function() expect(spawn("Hero").Health, 1000) end)'
ALONE = """\
pool "Health" { max = 7 }
unit "Hero" {}
scenario("Alone", function() expect(spawn("Hero").Health, 7) end)
"""


class Discovery(CommandTest):
    def test_it_walks_up_from_the_current_folder(self):
        (self.project / "art/deep").mkdir(parents=True)
        self.assertEqual(self.onhit("test", cwd=self.project / "art/deep").stdout, ALL_PASS)

    def test_it_walks_up_from_the_file_not_from_the_current_folder(self):
        other = self.write("../other/onhit.lua", "not Lua at all").parent
        for path in "../arena/tests/fights.lua", str(self.project / "tests"):
            self.assertEqual(self.onhit("test", path, cwd=other).stdout, ALL_PASS)

    def test_a_link_to_a_file_finds_the_project_around_the_real_one(self):
        os.symlink(self.project / "tests/fights.lua", self.outside / "link.lua")
        self.assertEqual(self.onhit("test", "link.lua", cwd=self.outside).stdout, ALL_PASS)

    def test_the_project_option_overrides_the_search(self):
        other = self.write("../other/onhit.lua", "").parent
        self.write("../other/visit.lua", USES_ARENA)
        self.assertIn("no unit 'Hero'", self.onhit("run", "visit.lua", cwd=other, status=1).stderr)
        self.assertIn("Hero#1 appears", self.onhit("run", "visit.lua", "--project", "../arena/", cwd=other).stdout)
        self.assertEqual(self.onhit("test", "--project", "../arena", cwd=other).stdout, ALL_PASS)

    def test_a_folder_without_onhit_lua_is_not_a_project(self):
        for command in "test", "check":
            self.assertIn("no onhit.lua", self.onhit(command, cwd=self.outside, status=2).stderr)
            self.assertIn("no onhit.lua", self.onhit(command, "--project", "items", status=2).stderr)

    def test_a_mistakes_path_leads_from_the_current_folder(self):
        bad = self.write("items/bad.lua", "item {{")
        for cwd in self.outside, self.project, self.project / "tests":
            path = self.onhit("check", "--project", str(self.project), cwd=cwd, status=1).stdout.partition(":1:")[0]
            self.assertEqual((cwd / path).resolve(), bad)


class Membership(CommandTest):
    def test_three_folders_are_loaded_to_any_depth_and_no_other(self):
        for folder in "scripts", "abilities", "items":
            self.write(f"{folder}/a b/c/{folder}.LUA", f'item "{folder}" {{}}')
        self.write("drafts/idea.lua", "not Lua at all")
        self.write("tests/fights.lua", 'scenario("All", function()\n'
                   'local hero = spawn "Hero" hero:give "scripts" hero:give "abilities" hero:give "items" end)')
        self.assertEqual(self.onhit("run", "tests/fights.lua").stdout.count("Hero#1 holds"), 3)

    def test_a_nested_project_and_the_outer_one_do_not_see_each_other(self):
        for folder in "items/mod", "tests/mod":
            self.write(f"{folder}/onhit.lua", "")
            self.write(f"{folder}/tests/alone.lua", ALONE)
        self.assertEqual(self.onhit("test", cwd=self.project / "items/mod").stdout, "1 passed, 0 failed\n")
        self.assertEqual(self.onhit("test").stdout, "4 passed, 0 failed\n")

    def test_a_scenario_files_definitions_are_its_own(self):
        self.write("tests/a.lua", 'unit "Imp" {}\nscenario("Mine", function() spawn "Imp" end)')
        self.write("tests/b.lua", 'scenario("Theirs", function() spawn "Imp" end)')
        output = self.onhit("test", status=1).stdout
        self.assertIn("tests/b.lua:1: error: there is no unit 'Imp'", output)
        self.assertIn("4 passed, 1 failed", output)

    def test_a_file_outside_any_project_stands_alone(self):
        self.write("../alone.lua", ALONE)
        self.write("../items/stray.lua", "not Lua at all")
        self.assertEqual(self.onhit("test", "../alone.lua").stdout, "1 passed, 0 failed\n")
        self.assertIn("Hero#1 appears", self.onhit("run", "alone.lua", cwd=self.outside).stdout)
        self.assertIn("no mistakes in 1 file", self.onhit("check", "alone.lua", cwd=self.outside).stdout)

    def test_files_as_windows_saves_them_give_the_same_log_and_lines(self):
        clean = self.onhit("run", "tests/fights.lua", "--explain").stdout
        for encoding in "utf-8", "utf-8-sig", "utf-16":
            for name, text in ARENA.items():
                self.write(name, text.replace("\n", "\r\n").encode(encoding))
            self.assertEqual(self.onhit("run", "tests/fights.lua", "--explain").stdout, clean)


class Require(CommandTest):
    def test_a_helper_is_shared_by_rules_and_scenarios_and_runs_once(self):
        self.write("scripts/numbers.lua", 'item "Once" {}\nreturn { bonus = 4 }')
        self.write("items/ring.lua", 'item "Ring" { ModifyOutgoingDamage = hit:add(require("scripts.numbers").bonus) }')
        self.write("tests/ring.lua", """\
local numbers = require "scripts.numbers"
scenario("Ring", function()
  spawn("Dummy"):damage(numbers.bonus, { source = spawn("Hero", { items = { Ring = 1 } }) })
end)""")
        self.assertIn("for 8 ", self.onhit("run", "arena/tests/ring.lua", cwd=self.outside).stdout)

    def test_a_lone_file_requires_from_its_own_folder(self):
        self.write("../lone/seven.lua", "return 7")
        self.write("../lone/main.lua", 'scenario("Lone", function() print(require "seven" * 6) end)')
        for cwd, path in (self.project, "../lone/main.lua"), (self.outside / "lone", "main.lua"):
            self.assertIn("0.00  42\n", self.onhit("run", path, cwd=cwd).stdout)

    def test_a_missing_a_circular_and_an_outside_helper_are_mistakes(self):
        self.write("../secret.lua", "return 1")
        self.write("scripts/a.lua", 'require "scripts.missing"')
        self.write("scripts/b.lua", 'require "scripts.b"')
        self.write("scripts/c.lua", 'require "../secret"')
        output = self.onhit("check", status=1).stdout
        self.assertRegex(output, "scripts/a.lua:1: error: .*scripts.missing")
        self.assertRegex(output, r"scripts/b.lua:1: error: .*\[cycle\]")
        self.assertRegex(output, "scripts/c.lua:1: error: .*would leave the project")


if __name__ == "__main__":
    unittest.main()
