// A game that shares no name with the sample, which shows that the workbench works on any project.
export const rules = `tags { "Marked", "Kind.Duellist" }
attribute "Power" { base = 10 }
pool "Health" { max = 1000 }
pool "Ward" { max = 40 }
slot "Main" {}
slot "Trap" {}

ability "Zap" {
  cooldown = 1,
  steps = { self.owner:enemies({ nearest = 1 }):damage(self.owner.Power) },
}
ability "Snare" {
  targeting = { pick = "ground", within = 5, confirm = true },
  steps = { self.owner:spawn("Tar", { at = self.at }) },
}
ability "Gather" { steps = { wait_until(none(self.held)), self.owner:enemies({ nearest = 1 }):damage(77) } }
zone "Tar" { radius = 2, duration = 30 }
item "Echo" { OnHit = hit.target:damage(1) }
item "Dice" { OnHit = { chance = 0.5, hit.target:damage(3) } }
effect "Mark" {
  duration = 10,
  grants = { "Marked" },
  modifiers = { { "Power", add = 5 } },
  ModifyIncomingDamage = hit:scale(2),
}

unit "Mage" { tags = { "Kind.Duellist" }, speed = 4, abilities = { Main = "Zap", Trap = "Snare" } }
unit "Post" {}
ability "Sweep" { steps = { wait(1), strike("Arm", 1) } }
unit "Golem" {
  pools = { "Ward", "Health" },
  attributes = { Ward = 10 },
  hitboxes = { Arm = { offset = { 2, 0, 0 }, radius = 0.5 } },
  abilities = { Main = "Sweep" },
}
encounter "Practice" {
  steps = {
    self.owner:spawn("Post", { team = "Red", at = { 4, 0, 0 } }),
    self.owner:spawn("Mage", { team = "Blue" }),
    wait(forever),
  },
}
`;

export const files = { "scripts/game.lua": rules };
/** The encounter's own unit is 1. */
export const POST = 2;
export const MAGE = 3;
