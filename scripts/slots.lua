-- Input asks for a slot. A skill never knows which one it is in.
local scale = self.owner.CooldownScale

-- Every hero fills these four.
slot "Primary" { cooldown = scale }
slot "Secondary" { cooldown = scale, charges = self.owner.SecondaryCharges }
slot "Utility" { cooldown = scale }
slot "Special" { cooldown = scale }

slot "Weapon.Reload" {}
