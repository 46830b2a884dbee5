local senses = require "helpers.senses"

local short_of_turrets = all(senses.within(25), below(self.owner:spawned("Turret").size, 2))

unit "Engineer" {
  description = "Digs in behind mines, turrets and a bubble.",
  extends = "Survivor",
  attributes = { MaxHealth = 130 + 39 * (self.level - 1), Damage = 14 + 2.8 * (self.level - 1) },
  abilities = {
    Primary = "BouncingGrenades",
    Secondary = "PressureMines",
    Utility = "BubbleShield",
    Special = "GaussTurret",
  },
  ai = {
    every = 0.25,
    sees = senses.sight,
    { use = "Special", when = short_of_turrets, at = self.owner:offset { 1, 2, 0 } },
    { use = "Special", when = short_of_turrets, at = self.owner:offset { 1, -2, 0 } },
    { use = "Utility", when = senses.hurt(0.7) },
    { use = "Secondary", when = senses.within(20), at = self.owner:offset { 4, 0, 0 } },
    { use = "Primary", when = senses.within(15), hold = 1 },
    { approach = 12 },
  },
}
