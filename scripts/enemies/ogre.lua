local senses = require "helpers.senses"

unit "Ogre" {
  description = "Too big to stagger or push, with a head that is hard to miss.",
  extends = "Creature",
  tags = { "Unit.Monster" },
  team = "Monsters",
  radius = 1.2,
  attributes = { MaxHealth = 1000, Damage = 35, MoveSpeed = 3 },
  hitboxes = {
    Head = { offset = { 1.1, 0, 0 }, radius = 0.4, part = true },
    Reach = { offset = { 2, 0, 0 }, radius = 1.5 },
  },
  abilities = { Primary = "Slam" },
  items = { HitReactions = false, Steadfast = 1 },
  ai = {
    every = 0.4,
    sees = senses.sight,
    { use = "Primary", when = senses.within(3) },
    { approach = 2 },
  },
}
