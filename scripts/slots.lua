-- Input asks for a slot. A skill never knows which one it is in.
local scale = self.owner.CooldownScale

-- Every hero fills these four.
slot "Primary" { cooldown = scale }
slot "Secondary" { cooldown = scale, charges = self.owner.SecondaryCharges }
slot "Utility" { cooldown = scale }
slot "Special" { cooldown = scale }

slot "Weapon.Reload" {}

-- The knight has more moves than four, and the fighter picks one by where it is.
slot "Attack.Right" {}
slot "Defend.Parry" {}
slot "Spell.Poison" {}
slot "Spell.Lightning" {}
slot "Attack.Melee" {}
slot "Attack.Air" {}
slot "Attack.Water" {}
