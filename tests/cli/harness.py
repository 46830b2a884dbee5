"""What the command's tests share: a small project in a scratch folder, and ways to run onhit there."""
import json
import shutil
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))
from scratch import CHECKOUT, ONHIT, PATIENCE, ScratchTest  # noqa: E402, F401

ARENA = {
    "onhit.lua": 'project "Arena" {}\n',
    "scripts/units.lua": """\
tags { "Damage.Weapon", "Damage.Item" }
bucket "Empower" { keep = "highest" }
attribute "MaxHealth" { base = 1000 }
pool "Health" { max = self.owner.MaxHealth }

unit "Hero" {}
unit "Dummy" {}
""",
    "items/perks.lua": """\
item "Banner" { ModifyOutgoingDamage = hit:scale(1.5, "Empower") }
item "Chant" { ModifyOutgoingDamage = hit:scale(1.2, "Empower") }
item "Whetstone" { ModifyOutgoingDamage = hit:add(10) }
item "Echo" { OnHit = hit.target:damage(5, { tags = { "Damage.Item" } }) }
item "Spark" { OnHit = { chance = 0.25, hit.target:damage(1, { proc = 0 }) } }
item "Barb" { OnHit = { when = hit:is "Damage.Item", hit.target:apply "Bleeding" } }

effect "Bleeding" { duration = 2, period = 1, OnTick = self.owner:damage(3) }
""",
    "tests/fights.lua": """\
local function strike(items)
  local hero, dummy = spawn("Hero", { items = items }), spawn "Dummy"
  return dummy:damage(100, { source = hero, tags = { "Damage.Weapon" } })
end

scenario("Buckets keep the highest", function()
  expect(strike({ Banner = 1, Chant = 1, Whetstone = 1 }).amount, 165)
end)

scenario("Procs set off procs", function()
  force_rolls(false)
  strike { Echo = 1, Barb = 1, Spark = 1 }
  advance(2)
end)

scenario("Sparks fly at random", function()
  local hero, dummy = spawn("Hero", { items = { Spark = 1 } }), spawn "Dummy"
  for _ = 1, 60 do
    dummy:damage(2, { source = hero })
    advance(0.5)
  end
end)
""",
}

FAILING = """\
scenario("A hit of ten is eleven", function()
  expect(spawn("Dummy"):damage(10).amount, 11)
end)
"""


def lua_text(text):
    """Any text or bytes as a Lua string."""
    data = text.encode() if isinstance(text, str) else text
    return '"' + "".join(f"\\{byte:03}" for byte in data) + '"'


class CommandTest(ScratchTest):
    """Each test has its own copy of the arena at self.project, inside an empty folder that is in no project."""

    def setUp(self):
        super().setUp()
        self.outside = self.folder
        self.folder = self.outside / "arena"
        for name, text in ARENA.items():
            self.write(name, text)

    @property
    def project(self):
        return self.folder

    def copy_sample_game(self):
        game = self.outside / "game"
        for folder in "scripts", "abilities", "items", "data", "tests/game":
            if (CHECKOUT / folder).is_dir():
                shutil.copytree(CHECKOUT / folder, game / folder)
        (game / "tests").mkdir(exist_ok=True)
        for path in [CHECKOUT / "onhit.lua", *CHECKOUT.glob("tests/*.lua")]:
            shutil.copy(path, game / path.relative_to(CHECKOUT))
        return game

    def onhit(self, *arguments, **options):
        return self.run_command([ONHIT, *arguments], errors="replace", **options)

    def events(self, *arguments, **options):
        output = self.onhit("run", "--json", *arguments, **options).stdout
        return [json.loads(line) for line in output.split("\n")[:-1]]
