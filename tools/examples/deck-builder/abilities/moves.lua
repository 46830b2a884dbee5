local attack = { tags = { "Damage.Attack" } }
local hero = self.owner:enemies().first

ability "Bite" { steps = { hero:damage(9, attack) } }
ability "Howl" { steps = { self.owner:apply("Tempered", { stacks = 2 }), self.owner:change("Block", 6) } }
ability "Hex" { steps = { hero:damage(4, attack), hero:apply("Feeble", { stacks = 2 }) } }
