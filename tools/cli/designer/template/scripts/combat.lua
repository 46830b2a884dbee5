-- The game's numbers, and the rules that hold for everyone.

tags { "Damage.Weapon" }

attribute "MaxHealth" { base = 100, min = 1 }
attribute "Damage" { base = 10, min = 0 }
attribute "Armor" { min = 0 }
attribute "CritChance" { min = 0, max = 1 }
attribute "CritDamage" { base = 2, min = 1 }
pool "Health" { max = self.owner.MaxHealth, public = true }

slot "Primary" {}

item "CombatRules" {
  description = "Weapons can crit, and 100 armor halves damage.",
  everyone = true,
  ModifyOutgoingDamage = {
    when = hit:is "Damage.Weapon",
    chance = self.owner.CritChance,
    hit:set { crit = true },
    hit:scale(self.owner.CritDamage),
  },
  ResolveDamage = hit:set { amount = hit.amount * 100 / (100 + self.owner.Armor) },
}
