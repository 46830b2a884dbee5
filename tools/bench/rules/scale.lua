-- A big game's worth of names: 100 attributes and 500 tags.

attribute "MaxHealth" { base = 1000000 }
attribute "Attack" { base = 0 }
for number = 4, 100 do
  attribute("Stat" .. number) { base = number }
end
pool "Health" { max = self.owner.MaxHealth }
for number = 1, 500 do
  tags { "Tag" .. number }
end
unit "Unit" {}

local sharpens = { { "Attack", add = self.stacks } }
effect "Stacks" { duration = 10, stacking = { limit = 1000000 }, modifiers = sharpens }
effect "Timers" { duration = 10, stacking = { limit = 1000000, expire = "each" }, modifiers = sharpens }
effect "Instances" { duration = 10, stacking = "separate", modifiers = sharpens }
effect "Ticking" { extends = "Instances", period = 4, OnTick = self.owner:damage(1) }
