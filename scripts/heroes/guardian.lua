local senses = require "helpers.senses"

unit "Guardian" {
  description = "A gunslinger behind a shield, whose perks feed on kills.",
  extends = "Creature",
  tags = { "Unit.Hero" },
  team = "Heroes",
  attributes = { MaxHealth = 100, MaxShield = 100, Damage = 20, MoveSpeed = 6 },
  abilities = { Secondary = "VortexGrenade", Utility = "WellOfRadiance", Special = "Tether" },
  items = { HandCannon = 1, GrenadeEnergy = 1, ShieldRecharge = 1 },
  ai = {
    every = 0.25,
    sees = senses.sight,
    { use = "Utility", when = senses.hurt(0.9) },
    { use = "Special", when = senses.within(10) },
    { use = "Secondary", when = senses.within(15) },
    { use = "Primary", when = senses.within(18) },
    { approach = 15 },
  },
}
