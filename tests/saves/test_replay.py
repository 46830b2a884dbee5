"""onhit replay, and onhit run --record."""
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from harness import CommandTest  # noqa: E402

FIXTURES = Path(__file__).resolve().parent / "fixtures"
SIEGE = """\
local damage = require "scripts.damage"
local health = sheet "data/health.csv"
unit "Wall" { attributes = { MaxHealth = health.Wall.Health }, items = { Rot = 1 } }
item "Rot" { period = 0.7, OnTick = self.owner:damage(damage) }
encounter "Siege" { won_when = self.finished, steps = { self.owner:spawn "Wall", wait(3) } }
"""


class Replay(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("scripts/siege.lua", SIEGE)
        self.write("scripts/damage.lua", "return 10")
        self.write("data/health.csv", "Name,Health\nWall,500\n")
        self.onhit("run", "--encounter", "Siege", "--record", "../siege.ohrec")
        self.recording = self.outside / "siege.ohrec"

    def test_it_plays_without_the_project(self):
        output = self.onhit("replay", "siege.ohrec", cwd=self.outside).stdout
        self.assertRegex(output, r"^siege.ohrec plays as recorded: 3.000 s, 181 calls, \d+ checks, final state hash")

    def test_its_log_is_that_of_the_run(self):
        run = self.onhit("run", "--encounter", "Siege").stdout
        replay = self.onhit("replay", self.recording, "--log").stdout
        self.assertEqual(replay.splitlines()[:-1], run.splitlines()[1:])

    def test_unchanged_rules_play_the_same(self):
        self.assertIn("plays as recorded", self.onhit("replay", self.recording, "--project", ".").stdout)

    def test_edited_rules_show_the_first_event_that_differs(self):
        self.write("scripts/damage.lua", "return 11")
        self.assertIn("plays as recorded", self.onhit("replay", self.recording).stdout)
        output = self.onhit("replay", self.recording, "--project", ".", status=1).stdout
        self.assertRegex(output, r"first differs at 0.700 s.\nAs recorded:\n.* 10 .*\nUnder the .*\n.* 11 .*\n")
        self.assertRegex(output, r"differs at 0.750 s: the state hash .* \(it was the same at 0.500 s\)")

    def test_a_mistake_in_the_project_is_shown(self):
        self.write("scripts/damage.lua", "return +")
        self.assertIn("scripts/damage.lua:1", self.onhit("replay", self.recording, "--project", ".", status=1).stderr)

    def test_a_stretch_becomes_a_test_that_notices_an_edit(self):
        lua = self.onhit("replay", self.recording, "--scenario", 'A "wall"', "--from", "1", "--to", "2.5").stdout
        self.assertIn("expect(unit(2).Health, 470)", lua)
        self.write("tests/wall.lua", lua)
        self.onhit("test", "tests/wall.lua")
        self.write("scripts/damage.lua", "return 11")
        result = self.onhit("test", "tests/wall.lua", status=1)
        self.assertIn("expected 470, but got 468", result.stdout + result.stderr)

    def test_a_recording_is_not_written_over(self):
        before = self.recording.read_bytes()
        result = self.onhit("run", "--encounter", "Siege", "--seed", "2", "--record", self.recording, status=2)
        self.assertIn("is already there", result.stderr)
        self.assertEqual(self.recording.read_bytes(), before)

    def test_a_bad_file_is_refused_with_the_reason(self):
        self.write("cut.ohrec", self.recording.read_bytes()[:-1])
        self.assertIn("cut short", self.onhit("replay", "cut.ohrec", status=1).stderr)
        self.assertIn("it is a save", self.onhit("replay", FIXTURES / "version-1.ohsave", status=1).stderr)
        self.assertIn("No such file", self.onhit("replay", "none.ohrec", status=2).stderr)
        self.assertIn("not a plain file", self.onhit("replay", "scripts", status=2).stderr)

    def test_wrong_usage_is_named(self):
        for arguments, words in [
            (["replay"], "takes one recording"),
            (["replay", self.recording, "--to", "2"], "go with --scenario"),
            (["replay", self.recording, "--scenario", "x", "--from", "soon"], "take seconds"),
            (["replay", self.recording, "--scenario", "x", "--from", "9"], "leave nothing"),
            (["run", "tests/fights.lua", "--record", "x.ohrec"], "goes with --encounter"),
        ]:
            self.assertIn(words, self.onhit(*arguments, status=2).stderr)


unittest.main()
