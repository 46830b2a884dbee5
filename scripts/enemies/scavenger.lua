local senses = require "helpers.senses"

unit "Scavenger" {
  description = "Fights with skills and items that it took from heroes.",
  extends = "Creature",
  tags = { "Unit.Monster" },
  team = "Monsters",
  radius = 0.8,
  attributes = { MaxHealth = 500, Armor = 20, Damage = 8, MoveSpeed = 4 },
  hitboxes = { Reach = { offset = { 1.5, 0, 0 }, radius = 1 } },
  abilities = { Primary = "Claw", Secondary = "BouncingGrenades", Utility = "SecondWind", Special = "VoidBolt" },
  items = { AtG = 1 },
  ai = {
    every = 0.4,
    sees = senses.sight,
    { use = "Ability.Cleanse", when = self.owner:has "Debuff" },
    { use = "Ability.Attack.Melee", when = senses.within(2) },
    { use = "Ability.Attack.Ranged", when = senses.within(15), unless = senses.within(2), hold = 0.5 },
    { approach = 1.5 },
  },
}
