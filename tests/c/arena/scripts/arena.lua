tags { "Damage.Fire", "Status.Stun", "Status.Hidden", "Kind.Buff", "Skill.Attack" }
bucket "Weaken" { keep = "highest" }
hit_fields { stagger = 0 }
event "Reloaded" { rounds = 0 }
slot "Primary" {}

attribute "Power" { base = 10, min = 0, max = 100 }
attribute "MaxHealth" { base = 100 }
pool "Health" { max = self.owner.MaxHealth }
pool "Shield" { max = 20 }
pool "Mana" { max = 30 }

unit "Dummy" {}

unit "Knight" {
  description = "Has a shield and a sword.",
  pools = { "Shield", "Health" },
  team = "crown",
  radius = 0.5,
  speed = 6,
  abilities = { Primary = "Slash" },
  hitboxes = {
    Blade = { offset = { 1, 0, 0 }, radius = 1 },
    Head = { offset = { 0, 0, 1 }, radius = 0.25, part = true },
  },
  cues = { { "Step", play = "StepHot", tags = { "Damage.Fire" } } },
}

unit "Wolf" { speed = 6, ai = { every = 0.5, { approach = 1 } } }

effect "Rage" {
  tags = { "Kind.Buff" },
  duration = 4,
  stacking = { limit = 3, overflow = "refuse" },
  modifiers = { { "Power", add = 5 * self.stacks * self.level } },
}

effect "Burning" { duration = 3, period = 1, state = { heat = 2 }, OnTick = self.owner:damage(self.state.heat) }
effect "Stunned" { duration = 1, grants = { "Status.Stun" }, blocks = { "Skill.Attack" } }
effect "Parry" { duration = 10, ReceiveHit = hit:hold(2) }
effect "Weakened" { duration = 5, ModifyIncomingDamage = hit:scale(1.5, "Weaken") }
effect "Exposed" { duration = 5, ModifyIncomingDamage = hit:scale(1.25, "Weaken") }

ability "Slash" {
  tags = { "Skill.Attack" },
  cooldown = 2,
  charges = 2,
  cost = { Mana = 10 },
  steps = { strike("Blade", 0.5) },
  OnContact = event.unit:damage(self.owner.Power, { part = event.part }),
}

ability "Bow" {
  state = { power = 1 },
  steps = { wait_until(none(self.held)), self.target:damage(self.state.power) },
}

ability "Meteor" {
  targeting = { pick = "ground", within = 10, room = { radius = 1, height = 2 }, slope = 30, confirm = true },
  steps = { self.owner:spawn("Fire", { at = self.at }) },
}

zone "Fire" { radius = 2, duration = 5, period = 1, state = { heat = 3 }, OnTick = self.inside:damage(self.state.heat) }
projectile "Arrow" { speed = 10, OnContact = event.unit:damage(7) }

encounter "Hunt" {
  duration = 10,
  steps = { self.owner:spawn "Dummy", wait_until(same(self.owner:spawned("Dummy").size, 0)) },
}
