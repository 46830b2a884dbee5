local senses = require "helpers.senses"

unit "Knight" {
  description = "Sword, shield and three elements, all paid for in stamina.",
  extends = "Creature",
  tags = { "Unit.Hero" },
  team = "Heroes",
  attributes = { Vitality = 20, Endurance = 10, Strength = 10, Luck = 10, MaxShield = 50, MoveSpeed = 6 },
  abilities = {
    Utility = "Dodge",
    Special = "FireSpell",
    ["Spell.Poison"] = "PoisonSpell",
    ["Spell.Lightning"] = "LightningSpell",
    ["Defend.Parry"] = "Parry",
  },
  items = { Sword = 1, Might = 1, StaminaRegeneration = 1, CoyoteDamage = 1 },
  hitboxes = { Reach = { offset = { 1.4, 0, 0 }, radius = 1.1 } },
  ai = {
    every = 0.25,
    sees = senses.sight,
    { use = "Utility", when = all(self.owner:has "Status.Threatened", roll(0.7)) },
    { use = "Defend.Parry", when = all(senses.within(3), self.target:casting "Ability.Attack.Melee") },
    { use = "Ability.Attack.Melee", when = senses.within(2.2) },
    { use = "Ability.Attack.Ranged", unless = senses.within(4) },
    { approach = 1.5 },
  },
}
