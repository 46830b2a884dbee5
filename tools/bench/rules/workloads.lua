-- One rule set for all the workloads that other engines can do too.

attribute "MaxHealth" { base = 1000000 }
attribute "Attack" { base = 10 }
for value = 3, 9 do
  attribute("Stat" .. value) { base = value }
end
pool "Health" { max = self.owner.MaxHealth }
unit "Unit" {}

item "Vulnerable" { ModifyIncomingDamage = hit:scale(2) }

effect "Buff" { duration = 1, modifiers = { { "Attack", add = 5 } } }
effect "Dot" { duration = 100000, period = 1, OnTick = self.owner:damage(2) }
for size = 1, 8 do
  effect("Idle" .. size) { duration = 100000, modifiers = { { "Attack", add = size } } }
end

effect "Rage" { duration = 10, stacking = { limit = 1000 }, modifiers = { { "Attack", add = self.stacks } } }

item "Lifesteal" { OnHit = self.owner:heal(0.5 * hit.amount) }
item "Thorns" { OnDamaged = hit.source:damage(3, { proc = 0 }) }
item "Temper" { OnDamaged = self.owner:apply "Rage" }

item "LuaLifesteal" {
  OnHit = function(self, hit)
    self.owner:heal(0.5 * hit.amount)
  end,
}
item "LuaThorns" {
  OnDamaged = function(_, hit)
    hit.source:damage(3, { proc = 0 })
  end,
}
item "LuaTemper" {
  OnDamaged = function(self)
    self.owner:apply "Rage"
  end,
}

-- Such simple functions run as routines, outside Lua. These begin with what a routine cannot do, so they
-- time Lua itself.
local only_lua_knows = tostring
item "VmLifesteal" {
  OnHit = function(self, hit)
    local _ = only_lua_knows
    self.owner:heal(0.5 * hit.amount)
  end,
}
item "VmThorns" {
  OnDamaged = function(_, hit)
    local _ = only_lua_knows
    hit.source:damage(3, { proc = 0 })
  end,
}
item "VmTemper" {
  OnDamaged = function(self)
    local _ = only_lua_knows
    self.owner:apply "Rage"
  end,
}

for leaf = 0, 127 do
  tags { ("a%d.b%d.c%d"):format(leaf // 16, leaf // 4 % 4, leaf % 4) }
end
