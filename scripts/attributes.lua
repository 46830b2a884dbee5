local settings = require "settings"
local unit = self.owner

attribute "Vitality" { description = "Raises maximum health.", min = 0 }
attribute "Endurance" { description = "Raises maximum stamina.", min = 0 }
attribute "Strength" { description = "Raises attack power.", min = 0 }
attribute "Luck" { description = "Raises crit chance.", min = 0 }

attribute "MaxHealth" { base = settings.base_health + settings.health_per_vitality * unit.Vitality, min = 1 }
attribute "MaxStamina" { base = settings.base_stamina + settings.stamina_per_endurance * unit.Endurance, min = 0 }
attribute "MaxShield" { min = 0 }

pool "Health" { max = unit.MaxHealth, public = true }
pool "Stamina" { max = unit.MaxStamina }
pool "Shield" { max = unit.MaxShield, on_max_change = "shift", public = true }

attribute "Damage" { description = "What a skill that deals 100% deals.", base = 10, min = 0 }
attribute "AttackPower" {
  description = "The bonus to physical, fire, poison and lightning damage.",
  base = settings.attack_power_per_strength * unit.Strength,
}
attribute "CritChance" { base = settings.crit_chance_per_luck * unit.Luck, min = 0, max = 1 }
attribute "CritModifier" { description = "What the weapon in hand does to a weak spot.", base = 1 }
attribute "Rerolls" { description = "Extra tries at each item's chance, and at crits." }

attribute "Armor" { description = "100 halves damage taken. Below 0 it raises it." }
attribute "FireResistance" { max = 1 }
attribute "PoisonResistance" { max = 1 }
attribute "LightningResistance" { max = 1 }

attribute "MoveSpeed" { description = "Metres a second.", base = 5, min = 0 }
attribute "SecondaryCharges" { description = "Extra charges of the skill in the Secondary slot." }
attribute "CooldownScale" { description = "Multiplies the cooldowns of the four skill slots.", base = 1, min = 0 }
