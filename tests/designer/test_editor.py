import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import CommandTest

SERVER = shutil.which("lua-language-server")

SOUND = """
tags { "Status.Marked" }
bucket "Mark" { keep = "highest" }
hit_fields { stagger = 0 }
event "Reloaded" { rounds = 0 }
event "Emptied" { rounds = 0 }
encounter 'Odd "name"' { description = "two\\nlines" }
item "Two" { description = "two\\nlines" }
effect "Mark" {
  duration = forever,
  state = { hits = 0, by = required, seen = list(3) },
  stacking = { limit = 3, expire = "each" },
  modifiers = { { "Armor", add = -5 * self.stacks, when = self.owner:has "Status.Marked" } },
  ModifyIncomingDamage = { { when = above(hit.data.stagger, 1), hit:scale(1.1, "Mark") }, { hit:add(1) } },
  OnEffectApplied = { when = event:is "Mark", self.owner:spawn("Goblin"):remove "Mark" },
  OnItemChanged = { when = all(event:is "Whetstone", above(event.change, 0)), self.owner:heal(1) },
  OnAttributeChanged = { when = event:is "Armor", self.owner:heal(event.new) },
  Reloaded = function(self, event) self.owner:heal(event.rounds) end,
  OnDamaged = function(self, hit)
    self.state.hits = self.state.hits + 1
    for _, ally in ipairs(self.owner:allies { within = 5, where = function(unit) return unit.Health > 1 end }) do
      ally:damage(hit.dealt, { bonuses = false, knockback = 2 })
    end
  end,
  steps = { wait_for("Reloaded", { timeout = 1 }), times(2, { self.owner:heal(event.rounds), wait(1) }) },
}
"""

SLIPS = [
    ('item "A" { OnHit = hit.target:damge(1) }', "undefined-field"),
    ('item "B" { OnHit = function(self, hit) hit.target:damge(1) end }', "undefined-field"),
    ('item "C" { BeforeDamage = { chance = 0.5, function(_, it) it:scael(2) end } }', "undefined-field"),
    ('item "D" { OnHit = { { function(it) it.owner:heel(1) end } } }', "undefined-field"),
    ('item "E" { OnHit = { when = function(_, it) return it.critt end, self.owner:heal(1) } }', "undefined-field"),
    ('ability "F" { steps = { wait(1), function(it) it.owner:heel(1) end } }', "undefined-field"),
    ('item "G" { OnHealed = function(_, it) it:redirect(it.source) end }', "undefined-field"),
    ('item "H" { Reloaded = function(_, it) print(it.ronds) end }', "undefined-field"),
    ('item "I" { OnHit = self.owner:heal(self.owner.Damge) }', "undefined-field"),
    ('item "J" { OnHit = self.owner:enemies({}):heel(1) }', "undefined-field"),
    ('item "K" { OnHit = hit.target:apply "Mrak" }', "param-type-mismatch"),
    ('item "L" { OnHit = function(_, it) it.target:add_tag "Status.Makred" end }', "param-type-mismatch"),
    ('item "P" { OnItemChanged = { when = event:is "Whetsone", self.owner:heal(1) } }', "param-type-mismatch"),
    ('item "M" { OnHit = self.owner:heal "lots" }', "param-type-mismatch"),
    ('effect "N" { duration = "long" }', "assign-type-mismatch"),
    ('ability "O" { steps = { wiat(1) } }', "undefined-global"),
]


class ProjectTest(CommandTest):
    def files(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}


class New(ProjectTest):
    def test_a_new_project_is_sound_and_its_fight_plays(self):
        self.assertIn("cd 'deep/my game'", self.onhit("new", "deep/my game"))
        self.folder /= "deep/my game"
        self.assertRegex(self.onhit("check"), r"^no mistakes in \d+ files\n$")
        self.assertIn("2 passed", self.onhit("test"))
        self.assertIn("Skirmish is won", self.onhit("run", "--encounter", "Skirmish"))

    def test_it_joins_other_files_but_never_overwrites_or_half_writes(self):
        self.write("notes.txt", "mine")
        for name in "tests/combat.lua", ".luarc.json", "items":
            self.write(name, "mine")
            before = self.files()
            self.assertIn(f"'{name}' is already there", self.onhit("new", ".", status=1))
            self.assertEqual(self.files(), before)
            (self.folder / name).unlink()
        self.onhit("new", ".")
        self.assertEqual((self.folder / "notes.txt").read_text(), "mine")

    def test_it_does_not_write_through_a_dangling_link(self):
        os.symlink("elsewhere.lua", self.folder / "onhit.lua")
        self.onhit("new", ".", status=1)
        self.assertEqual(self.files(), {})

    def test_a_file_in_the_folders_place_is_named(self):
        self.write("game", "mine")
        self.assertIn("game/", self.onhit("new", "game", status=1))


class Types(ProjectTest):
    def setUp(self):
        super().setUp()
        self.onhit("new", ".")

    def test_settings_are_added_but_never_replaced(self):
        (self.folder / ".luarc.json").unlink()
        self.assertIn("wrote .luarc.json", self.onhit("types"))
        self.write(".luarc.json", "{}")
        self.assertEqual(self.onhit("types"), "wrote .onhit/types.lua\n")
        self.assertEqual((self.folder / ".luarc.json").read_text(), "{}")

    def test_a_mistake_keeps_the_old_types(self):
        self.write("items/bad.lua", "item {{")
        before = self.files()
        self.assertIn("items/bad.lua:1: error", self.onhit("types", status=1))
        self.assertEqual(self.files(), before)

    def findings(self):
        with tempfile.TemporaryDirectory() as log:
            subprocess.run([SERVER, "--check", self.folder, "--checklevel=Warning", f"--logpath={log}",
                            f"--metapath={log}", "--check_format=json"], stdout=subprocess.DEVNULL, timeout=240)
            files = json.loads(Path(log, "check.json").read_text()) or {}
        return {(os.path.basename(file), finding["range"]["start"]["line"], finding["code"])
                for file in files for finding in files[file]}

    @unittest.skipUnless(SERVER, "lua-language-server is not on the PATH")
    def test_the_language_server_passes_sound_rules_and_catches_slips_in_both_forms(self):
        self.assertEqual(self.findings(), set())
        self.write("items/sound.lua", SOUND)
        self.write("tests/own.lua",
                   'unit "Own" {} scenario("s", function() expect(spawn("Own"):damage(1).dealt, 1) end)')
        self.onhit("types")
        self.write("items/slips.lua", "\n".join(source for source, _ in SLIPS))
        self.assertEqual(self.findings(), {("slips.lua", line, code) for line, (_, code) in enumerate(SLIPS)})


unittest.main()
