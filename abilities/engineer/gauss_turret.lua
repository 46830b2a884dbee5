local senses = require "helpers.senses"

ability "GaussTurret" {
  description = "TR12 Gauss Auto-Turret: aim, then confirm, to place a turret that has all your items. Up to 2.",
  tags = { "Ability.Support" },
  charges = 2,
  cooldown = 30,
  targeting = { pick = "ground", within = 10, room = { radius = 0.5, height = 2 }, slope = 30, confirm = true },
  steps = { self.owner:spawn("Turret", { at = self.at, items = self.owner, level = self.owner.level }) },
}

unit "Turret" {
  description = "Shoots the nearest enemy, with its builder's items.",
  extends = "Creature",
  tags = { "Unit.Summon" },
  limit = 2,
  attributes = { MaxHealth = 130 + 39 * (self.level - 1), Damage = 14 + 2.8 * (self.level - 1), MoveSpeed = 0 },
  abilities = { Primary = "GaussCannon" },
  items = { Steadfast = 1 },
  ai = { every = 0.25, sees = senses.sight, { use = "Primary", when = senses.within(30) } },
}
