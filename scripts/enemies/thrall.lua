local senses = require "helpers.senses"

unit "Thrall" {
  description = "Frail and fast. Comes in packs.",
  extends = "Creature",
  tags = { "Unit.Monster" },
  team = "Monsters",
  attributes = { MaxHealth = 50, Damage = 10, MoveSpeed = 6 },
  hitboxes = { Reach = { offset = { 1, 0, 0 }, radius = 0.8 } },
  abilities = { Primary = "Claw" },
  ai = {
    every = 0.4,
    sees = senses.sight,
    { use = "Primary", when = senses.within(1.5) },
    { approach = 1 },
  },
}
