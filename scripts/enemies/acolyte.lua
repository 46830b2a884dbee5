local senses = require "helpers.senses"

unit "Acolyte" {
  description = "Keeps its distance and shoots. Resists fire.",
  extends = "Creature",
  tags = { "Unit.Monster" },
  team = "Monsters",
  attributes = { MaxHealth = 80, MaxShield = 30, Damage = 10, FireResistance = 0.25, MoveSpeed = 4 },
  hitboxes = { Head = { offset = { 0.45, 0, 0 }, radius = 0.15, part = true } },
  abilities = { Primary = "VoidBolt" },
  ai = {
    every = 0.4,
    sees = senses.sight,
    { use = "Primary", when = senses.within(14) },
    { approach = 12 },
  },
}
