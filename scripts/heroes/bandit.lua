local senses = require "helpers.senses"

unit "Bandit" {
  description = "An outlaw who vanishes in smoke and strikes from behind.",
  extends = "Survivor",
  attributes = { MaxHealth = 110 + 33 * (self.level - 1), Damage = 12 + 2.4 * (self.level - 1) },
  abilities = { Primary = "Burst", Secondary = "SerratedDagger", Utility = "SmokeBomb", Special = "LightsOut" },
  items = { Backstab = 1 },
  hitboxes = {
    Reach = { offset = { 1.2, 0, 0 }, radius = 0.9 },
    ReachLeft = { offset = { 0.8, -1, 0 }, radius = 0.7 },
    ReachRight = { offset = { 0.8, 1, 0 }, radius = 0.7 },
  },
  ai = {
    every = 0.25,
    sees = senses.sight,
    { use = "Utility", when = senses.within(3) },
    { use = "Secondary", when = senses.within(2) },
    { use = "Special", when = all(senses.within(20), at_most(self.target.Health, 6 * self.owner.Damage)) },
    { use = "Primary", when = senses.within(12) },
    { approach = 10 },
  },
}
