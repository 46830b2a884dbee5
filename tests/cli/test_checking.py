"""onhit test, its JUnit report, and onhit check."""
import os
import re
import subprocess
import unittest
from xml.etree import ElementTree

from harness import FAILING, ONHIT, PATIENCE, CommandTest, lua_text


class Test(CommandTest):
    def rerun(self, output, cwd=None):
        """Pastes the command that a failure offers into a shell."""
        command = re.search(r"^rerun: (.*?)\n\n", output, re.MULTILINE | re.DOTALL)[1]
        result = subprocess.run(["bash", "-c", command], cwd=cwd or self.project, timeout=PATIENCE,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", errors="replace")
        self.assertEqual(result.returncode, 1, result.stdout)
        return result.stdout

    def test_passing_scenarios_print_only_the_count(self):
        self.write("tests/deep/er/chatty.lua", 'scenario("Chatty", function() print "hello" end)')
        result = self.onhit("test")
        self.assertEqual((result.stdout, result.stderr), ("4 passed, 0 failed\n", ""))

    def test_a_failure_shows_both_values_the_line_the_last_events_and_a_rerun(self):
        self.write("tests/wrong.lua", FAILING)
        self.assertEqual(self.onhit("test", status=1).stdout.replace(str(ONHIT), "onhit"), """\
FAILED tests/wrong.lua:1: A hit of ten is eleven
tests/wrong.lua:2: error: expected 11, but got 10 [expectation]
last events:
   0.00  Dummy#1 appears
   0.00  Dummy#1 takes 10 (990 left)
rerun: onhit run tests/wrong.lua --filter 'A hit of ten is eleven'

3 passed, 1 failed
""")

    def test_only_the_last_ten_events_are_shown(self):
        self.write("tests/long.lua", 'scenario("Long", function()\n'
                   'local dummy = spawn "Dummy" for i = 1, 30 do dummy:damage(i) end expect(1, 2) end)')
        self.assertEqual(re.findall(r"takes (\d+)", self.onhit("test", status=1).stdout),
                         [str(amount) for amount in range(21, 31)])

    def test_the_rerun_command_works_whatever_the_names(self):
        for file, name in [("it's a $file.lua", "it's \"$HOME\" `id`; * \\ !x é"), ("-dash.lua", "--json"),
                           ("lines.lua", "two\nlines\tand a tab"), ("bell.lua", "a\x07b\r'c\\n")]:
            with self.subTest(file):
                self.write(file, f'scenario("Other", function() end)\nscenario({lua_text(name)}, function()\n'
                           "expect(41, 42) end)")
                again = self.rerun(self.onhit("test", "--", file, status=1).stdout)
                self.assertIn("expected 42, but got 41", again)
                self.assertIn("1 of 1 scenarios failed", again)

    def test_the_rerun_command_keeps_the_seed_and_the_project(self):
        self.write("../dice.lua", 'scenario("Dice", function() spawn "Hero" expect(math.random(1e9), 0) end)')
        output = self.onhit("test", "dice.lua", "--seed", "99", "--project", "arena", cwd=self.outside, status=1).stdout
        self.assertIn(re.search(r"but got \d+ ", output)[0], self.rerun(output, self.outside))

    def test_a_project_that_does_not_load_fails_each_file_and_explains_once(self):
        self.write("tests/wrong.lua", FAILING)
        self.write("items/bad.lua", 'effect "Burning" { durration = 3 }')
        output = self.onhit("test", status=1).stdout
        self.assertEqual(output.count("no key 'durration'"), 1)
        self.assertTrue(output.endswith("\n0 passed, 2 failed\n"), output)
        self.assertIn("no key 'durration'", self.rerun(output))

    def test_a_broken_file_does_not_hide_the_others(self):
        self.write("tests/broken.lua", "scenario(")
        self.assertTrue(self.onhit("test", status=1).stdout.endswith("\n3 passed, 1 failed\n"))

    def test_a_scenario_that_never_ends_is_stopped(self):
        self.write("onhit.lua", 'project "Arena" { limits = { scenario_instructions = 100000 } }')
        self.write("tests/endless.lua", 'scenario("Endless", function() while true do end end)')
        output = self.onhit("test", status=1).stdout
        self.assertRegex(output, r"tests/endless.lua:1: error: .*\[budget\]")
        self.assertTrue(output.endswith("\n3 passed, 1 failed\n"))

    def test_paths_and_a_filter_choose_what_runs(self):
        self.write("tests/wrong.lua", FAILING)
        self.write("extra/one.lua", 'scenario("One", function() end)')
        self.assertEqual(self.onhit("test", "tests/fights.lua", "extra/").stdout, "4 passed, 0 failed\n")
        self.assertEqual(self.onhit("test", "--filter", "procs").stdout, "1 passed, 0 failed\n")

    def test_finding_no_scenario_is_a_failure(self):
        def assert_finds_none(*arguments):
            result = self.onhit("test", *arguments, status=1)
            self.assertEqual(result.stdout, "0 passed, 0 failed\n")
            self.assertIn("no scenario", result.stderr)
        assert_finds_none("--filter", "nothing has this name")
        self.write("tests/fights.lua", "")
        assert_finds_none()
        (self.project / "tests/fights.lua").unlink()
        assert_finds_none()
        (self.project / "tests").rmdir()
        assert_finds_none()

    def test_editors_files_and_looping_links_are_passed_over(self):
        for name in ".#fights.lua", "#fights.lua#", "fights.lua~", "._fights.lua", ".git/x.lua", "notes.txt":
            self.write(f"tests/{name}", "not Lua at all")
            self.write(f"items/{name}", "not Lua at all")
        os.symlink(".", self.project / "tests/loop")
        os.symlink(".", self.project / "items/loop")
        self.assertEqual(self.onhit("test").stdout, "3 passed, 0 failed\n")


class JUnit(CommandTest):
    def report(self, status):
        self.onhit("test", "--junit", "out.xml", status=status)
        return ElementTree.parse(self.project / "out.xml").getroot()

    def test_each_scenario_is_a_case_and_failures_carry_their_message(self):
        self.write("tests/wrong.lua", FAILING)
        report = self.report(status=1)
        for element in report, report.find("testsuite"):
            self.assertEqual((element.get("tests"), element.get("failures")), ("4", "1"))
        self.assertEqual([(case.get("file"), case.get("line"), len(case)) for case in report.iter("testcase")], [
            ("tests/fights.lua", "6", 0), ("tests/fights.lua", "10", 0), ("tests/fights.lua", "16", 0),
            ("tests/wrong.lua", "1", 1)])
        self.assertIn("expected 11, but got 10", report.find(".//failure").get("message"))

    def test_markup_in_names_and_messages_stays_text(self):
        name = "</testcase> <a b='c'> \"&amp;\" ]]> %s é 火"
        self.write("tests/<&\">.lua", f"scenario({lua_text(name)}, function() error({lua_text(name)}) end)")
        case = self.report(status=1).find(".//testcase[failure]")
        self.assertEqual((case.get("name"), case.get("file")), (name, "tests/<&\">.lua"))
        self.assertIn(name, case.find("failure").text)

    def test_what_xml_forbids_is_replaced(self):
        for name, shown in [(b"a\x01b\x1bc", "a?b?c"), ("a\uffffb", "a?b"), (b"caf\xe9", "caf?"),
                            (b"\xed\xa0\x80", "???")]:
            self.write("tests/fights.lua", f"scenario({lua_text(name)}, function() error({lua_text(name)}) end)")
            self.assertEqual(self.report(status=1).find(".//testcase").get("name"), shown)

    def test_a_file_that_does_not_load_is_a_failed_case(self):
        self.write("tests/broken.lua", "scenario(")
        self.assertIn("[syntax]", self.report(status=1).find(".//failure").text)

    def test_a_report_that_cannot_be_written_fails_the_run(self):
        for path in "missing/out.xml", "/dev/full":
            self.assertIn(f"'{path}' cannot be written", self.onhit("test", "--junit", path, status=1).stderr)

    def test_a_forgotten_file_name_does_not_overwrite_a_script(self):
        script = self.project / "tests/fights.lua"
        before = script.read_text()
        self.assertIn("--junit", self.onhit("test", "--junit", "tests/fights.lua", status=2).stderr)
        self.assertEqual(script.read_text(), before)


class Check(CommandTest):
    def test_a_sound_project_passes_and_no_scenario_runs(self):
        self.write("tests/wrong.lua", FAILING)
        self.assertIn("no mistakes in 5 files", self.onhit("check").stdout)

    def test_every_mistake_is_reported_once_with_its_place_cause_and_fix(self):
        self.write("items/bad.lua", """\
effect "Burning" { durration = 3 }
item "Torch" { OnHit = hit.target:apply "Bleding" }
item "Oil" { OnHit = { when = hit:is "Damage.Wepon", hit.target:apply "Bleeding" } }
item "Banner" {}
""")
        self.write("scripts/cut.lua", '\nunit "Half" { pools = ')
        self.write("tests/own.lua", 'unit "Imp" { attributes = { MaxHelth = 1 } }')
        output = self.onhit("check", status=1).stdout
        for pattern in [
            r"items/bad.lua:1: error: .*'durration'; did you mean 'duration'\? \[unknown-key\]",
            r"items/bad.lua:2: error: .*'Bleding'; did you mean 'Bleeding'\? \[unknown-name\]",
            r"items/bad.lua:3: error: .*'Damage.Wepon'; did you mean 'Damage.Weapon'\? \[unknown-name\]",
            r"items/perks.lua:1: error: .*Banner.*items/bad.lua:4.* \[duplicate\]",
            r"scripts/cut.lua:2: error: .* \[syntax\]",
            r"tests/own.lua:1: error: .*'MaxHelth'; did you mean 'MaxHealth'\? \[unknown-name\]",
        ]:
            self.assertEqual(len(re.findall(f"^{pattern}$", output, re.MULTILINE)), 1, f"{pattern} in\n{output}")
        self.assertRegex(output, r"\n6 mistakes\b.*\n$")

    def test_a_path_checks_that_file_on_top_of_its_project(self):
        self.write("tests/broken.lua", "scenario(")
        self.assertIn("no mistakes", self.onhit("check", "tests/fights.lua").stdout)
        self.write("items/bad.lua", "item {{")
        output = self.onhit("check", "tests/fights.lua", status=1).stdout
        self.assertRegex(output, r"^items/bad.lua:1: .*\n1 mistake\b")

    def test_characters_pasted_from_a_document_are_named(self):
        for text, cause in [("item “Ring” {}", "curly quote"), ('item\u00a0"Ring" {}', "no-break space"),
                            ('item "Ring" \x1b{}', "control character")]:
            self.write("items/ring.lua", text)
            self.assertRegex(self.onhit("check", status=1).stdout, f"items/ring.lua:1: error: .*{cause}")

    def test_a_project_is_checked_though_it_has_no_scenario_file(self):
        (self.project / "tests/fights.lua").unlink()
        self.write("onhit.lua", 'project "Arena" { limitz = {} }')
        for arguments in [], ["tests"]:
            self.assertIn("onhit.lua:1: error:", self.onhit("check", *arguments, status=1).stdout)


if __name__ == "__main__":
    unittest.main()
