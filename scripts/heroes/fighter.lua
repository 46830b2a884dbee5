local senses = require "helpers.senses"

unit "Fighter" {
  description = "One attack key: a three-hit combo on the ground, and other moves in the air and in water.",
  extends = "Creature",
  tags = { "Unit.Hero" },
  team = "Heroes",
  attributes = { Vitality = 40, Damage = 20, MoveSpeed = 7 },
  abilities = {
    "Cross",
    "Uppercut",
    Primary = "Jab",
    Secondary = "Leap",
    Utility = "Dodge",
    Special = "SecondWind",
    ["Attack.Melee"] = "Jab",
    ["Attack.Air"] = "DiveKick",
    ["Attack.Water"] = "Undertow",
  },
  items = { StaminaRegeneration = 1, CoyoteDamage = 1 },
  hitboxes = { Reach = { offset = { 1, 0, 0 }, radius = 0.9 } },
  ai = {
    every = 0.15,
    sees = senses.sight,
    { use = "Utility", when = all(self.owner:has "Status.Threatened", roll(0.7)) },
    { use = "Special", when = senses.hurt(0.5) },
    { use = "Attack.Melee", when = senses.within(1.7) },
    { use = "Secondary", when = senses.within(6), unless = senses.within(4) },
    { approach = 1.2 },
  },
}
