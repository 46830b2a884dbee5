-- Formulas, conditions, curves, tags, attributes and pools.
local checks = require "checks"

tags { "Status.Stun.Hard", "Status.Slow", "Kind.Undead" }
tags { "Status.Slow" }
bucket "Best" { keep = "highest" }
bucket "Worst" { keep = "lowest" }
bucket "Together" { keep = "sum" }
attribute "X" {}
attribute "Reading" {}
attribute "Power" { base = 100 }
attribute "Vitality" { base = 10, min = 0, max = 20 }
attribute "MaxHealth" { base = 50 + 5 * self.owner.Vitality }
attribute "Capacity" { base = 100 }
pool "Health" { max = self.owner.MaxHealth }
pool "Clamped" { max = self.owner.Capacity }
pool "Scaled" { max = self.owner.Capacity, on_max_change = "ratio" }
pool "Shifted" { max = self.owner.Capacity, on_max_change = "shift" }
pool "Rage" { max = 100, start = 25 }
unit "Dummy" {}

local ramp, sparse = curve { 10, 20, 40 }, curve { [1] = 10, [14.5] = 64 }
local stairs = curve { [1] = 10, [3] = 30, interpolate = "step" }

local function flag(condition) return choose(condition, 1, 0) end

-- Each is a function of x, then its values at -2.5, 2 and 16.
local formulas = {
  arithmetic = { function(x) return (1 - x) * 2 / 4 + -x end, 4.25, -2.5, -23.5 },
  power = { function(x) return x ^ 2 + 2 ^ math.abs(x // 4) end, 8.25, 5, 272 },
  remainder = { function(x) return x % 3 end, 0.5, 2, 1 },
  extremes = { function(x) return math.min(x, 3, 9) + 10 * math.max(x, 0) end, -2.5, 22, 163 },
  rounding = { function(x) return math.floor(x) + 10 * math.ceil(x) end, -23, 22, 176 },
  root = { function(x) return math.sqrt(math.abs(x) ^ 2) end, 2.5, 2, 16 },
  clamp = { function(x) return clamp(x, 0, 5) end, 0, 2, 5 },
  above = { function(x) return flag(above(x, 2)) end, 0, 0, 1 },
  below = { function(x) return flag(below(x, 2)) end, 1, 0, 0 },
  at_least = { function(x) return flag(at_least(x, 2)) end, 0, 1, 1 },
  at_most = { function(x) return flag(at_most(x, 2)) end, 1, 1, 0 },
  same = { function(x) return flag(same(2, x)) end, 0, 1, 0 },
  all = { function(x) return flag(all(above(x, 0), below(x, 9), true)) end, 0, 1, 0 },
  any = { function(x) return flag(any(below(x, 0), above(x, 9), false)) end, 1, 0, 1 },
  none = { function(x) return flag(none(below(x, 0), above(x, 9))) end, 0, 1, 0 },
  curve = { function(x) return ramp(x + 0.5) end, 10, 30, 40 },
  keyed_curve = { sparse, 10, 14, 64 },
  stepped_curve = { function(x) return stairs(x + 0.9) end, 10, 10, 30 },
}
for name, formula in pairs(formulas) do
  item(name) { modifiers = { { "Reading", add = formula[1](self.owner.X) } } }
  scenario(name .. " means the same in a live formula and on plain values", function()
    local u = spawn("Dummy", { items = { [name] = 1 } })
    for i, x in ipairs { -2.5, 2, 16 } do
      u:set("X", x)
      expect({ u.Reading, formula[1](x) }, { formula[i + 1], formula[i + 1] }, x)
    end
  end)
end

item "Guarded" { modifiers = { { "Reading", add = choose(above(self.owner.X, 0), 10 / self.owner.X, -1) } } }

scenario(
  "the branch that choose leaves out does no harm",
  function() expect(spawn("Dummy", { items = { Guarded = 1 } }).Reading, -1) end
)

effect "Mirror" {
  duration = forever,
  stacking = {},
  state = { bonus = 0 },
  modifiers = {
    {
      "Reading",
      add = self.stacks + self.state.bonus + 100 * self.source:count "Status" + 1000 * self.source:stacks "Guarded",
    },
  },
}

scenario("a formula follows stacks, state and its source's tags and items", function()
  local u, source = spawn "Dummy", spawn "Dummy"
  local mirror = u:apply("Mirror", { source = source })
  u:apply("Mirror", { source = source })
  expect(u.Reading, 2)
  mirror.state.bonus = 10
  expect(u.Reading, 12)
  source:add_tag "Status.Slow"
  expect(u.Reading, 112)
  source:give("Guarded", 2)
  expect(u.Reading, 2112)
  u:apply("Mirror", { source = spawn "Dummy" })
  source:add_tag "Status.Slow"
  expect(u.Reading, 13)
end)

scenario("a live formula that reads a missing source is reported once, and contributes nothing", function()
  local u = spawn "Dummy"
  u:apply "Mirror"
  u:apply "Mirror"
  u:change("Reading", 5)
  expect(u.Reading, 5)
  checks.one_error("Mirror", "source", "formulas.lua:")
end)

effect "Envy" { duration = forever, modifiers = { { "Power", add = self.source.Power } } }

scenario("a live formula that turns out circular is reported once, and contributes nothing", function()
  local u = spawn "Dummy"
  u:apply("Envy", { source = u })
  u:change("Power", 1)
  expect(u.Power, 101)
  checks.one_error("Envy", "Power")
end)

scenario("a circle through two units comes to rest, and heals when it is broken", function()
  local a, b = spawn "Dummy", spawn "Dummy"
  a:apply("Envy", { source = b })
  b:apply("Envy", { source = a })
  checks.one_error "Envy"
  expect(a.Power + b.Power, 300)
  a:remove "Envy"
  expect({ a.Power, b.Power }, { 100, 200 })
end)

item "Contrary" { active_while = none(self.owner:has "Status.Slow"), grants = { "Status.Slow" } }
item "First" { active_while = self.owner:has "Kind.Undead", grants = { "Status.Slow" } }
item "Second" { active_while = self.owner:has "Status.Slow", modifiers = { { "Power", add = 1 } } }

scenario("conditions are checked until they are stable", function()
  local u = spawn "Dummy"
  u:give "Second"
  u:give "First"
  u:add_tag "Kind.Undead"
  expect(u.Power, 101)
  u:remove_tag "Kind.Undead"
  expect(u.Power, 100)
end)

scenario("an instance that would switch twice in one check stays off, with an error", function()
  local u = spawn "Dummy"
  expect({ u:give("Contrary").active, u:has "Status.Slow" }, { false, false })
  checks.one_error("Contrary", "active_while")
end)

item "Elder" {
  active_while = all(self.owner:has "Kind.Undead", none(self.owner:has "Status.Stun")),
  grants = { "Status.Slow" },
}
item "Younger" {
  active_while = all(self.owner:has "Kind.Undead", none(self.owner:has "Status.Slow")),
  grants = { "Status.Stun" },
}

scenario("conditions are checked oldest first", function()
  for _, order in ipairs { { "Elder", "Younger" }, { "Younger", "Elder" } } do
    local u = spawn "Dummy"
    local older, newer = u:give(order[1]), u:give(order[2])
    u:add_tag "Kind.Undead"
    expect({ older.active, newer.active }, { true, false })
  end
end)

item "Prober" {
  OnApply = function(self)
    self.owner:add_tag "Status.Slow"
    self.owner:set("Reading", self.owner.Power)
  end,
}
item "Desperate" { active_while = below(self.owner.Health, 50), modifiers = { { "Power", add = 7 } } }
item "Gauge" { OnDamaged = self.owner:set("Reading", self.owner.Power) }

scenario("a condition is checked after the verb, or after the hit drains its pools", function()
  local u = spawn("Dummy", { items = { Second = 1, Desperate = 1, Gauge = 1 } })
  u:give "Prober"
  expect(u.Reading, 101)
  u:damage(60)
  expect(u.Reading, 108)
end)

scenario("a NaN, an infinity or a negative amount is an error, and changes nothing", function()
  local u = spawn "Dummy"
  u:damage(10)
  local before = state_hash()
  for _, bad in ipairs { 0 / 0, math.huge, -math.huge } do
    u:change("Power", bad)
    u:set("Health", bad)
    u:damage(bad)
    u:heal(bad)
    u:knockback { distance = bad }
    u:give("Guarded", bad)
    u:apply("Envy", { level = bad })
    expect(#errors(), 7, bad)
  end
  u:damage(-1)
  checks.one_error "negative"
  u:heal(-1)
  checks.one_error "negative"
  expect(state_hash(), before)
end)

item "Reciprocal" { modifiers = { { "Power", add = 1 / self.owner.X } } }
item "Vast" { modifiers = { { "Power", multiply = 1e300 }, { "Power", multiply = 1e300 } } }
item "Singular" { modifiers = { { "Power", divisor = -1 } } }

scenario("a modifier that is not finite is an error, and leaves the attribute finite", function()
  local u = spawn("Dummy", { items = { Reciprocal = 1 } })
  checks.one_error "Reciprocal"
  expect(u.Power, 100)
  u:set("X", 0.5)
  expect(u.Power, 102)
  for _, name in ipairs { "Vast", "Singular" } do
    local power = spawn("Dummy", { items = { [name] = 1 } }).Power
    expect(math.abs(power) < math.huge, true, name)
    checks.one_error "Power"
  end
end)

effect "Stunned" { duration = 1, stacking = {}, tags = { "Kind.Undead" }, grants = { "Status.Stun.Hard" } }
unit "Skeleton" { tags = { "Kind.Undead" } }

scenario("grants count once, and remove_tag removes only what add_tag added", function()
  local u = spawn "Dummy"
  u:apply("Stunned", { stacks = 3 })
  u:add_tag "Status.Stun.Hard"
  expect({ u:count "Status", u:count "Status.Stun", u:has_exact "Status.Stun" }, { 2, 2, false })
  u:remove_tag "Status.Stun.Hard"
  u:remove_tag "Status.Stun.Hard"
  expect({ u:count "Status", u:has_exact "Status.Stun.Hard" }, { 1, true })
end)

scenario("an effect's tags only describe it, but a unit's are held", function()
  local u, skeleton = spawn "Dummy", spawn "Skeleton"
  u:apply "Stunned"
  skeleton:remove_tag "Kind.Undead"
  expect({ u:has "Kind", skeleton:has "Kind" }, { false, true })
  expect(spawn("Dummy", { tags = { "Status.Slow" } }):has "Status", true)
end)

effect "Low" { duration = 1, modifiers = { { "Power", override = 1, priority = -1 } } }
effect "Plain" { duration = 2, modifiers = { { "Power", override = 2 } } }
effect "Later" { duration = 2, modifiers = { { "Power", override = 3 } } }
effect "High" { duration = 1, modifiers = { { "Power", override = 4, priority = 1 }, { "Vitality", override = 99 } } }

scenario("the highest override wins, then the latest applied, within the bounds", function()
  local u = spawn "Dummy"
  u:apply "High"
  u:apply "Plain"
  u:apply "Later"
  u:apply "Low"
  expect({ u.Power, u.Vitality, u.MaxHealth, u:base "Vitality" }, { 4, 20, 150, 10 })
  u:remove "High"
  expect(u.Power, 3)
  u:apply "Plain"
  expect(u.Power, 2)
end)

item "Flat" { modifiers = { { "Power", add = 5 }, { "Power", add = 1000, when = self.owner:has "Status" } } }

scenario("nothing scales with stacks by itself, and when gates one modifier", function()
  local u = spawn("Dummy", { items = { Flat = 3 } })
  expect(u.Power, 105)
  u:add_tag "Status.Slow"
  expect(u.Power, 1105)
end)

for _, bucket in ipairs { "Best", "Worst", "Together" } do
  item(bucket .. "A") {
    modifiers = { { "Power", add = 10, bucket = bucket }, { "Power", multiply = 1.5, bucket = bucket } },
  }
  item(bucket .. "B") {
    modifiers = { { "Power", add = 20, bucket = bucket }, { "Power", multiply = 1.2, bucket = bucket } },
  }
end

scenario("a bucket compares each operation with its like", function()
  for bucket, power in pairs { Best = 120 * 1.5, Worst = 110 * 1.2, Together = 130 * 1.7 } do
    local u = spawn("Dummy", { items = { [bucket .. "A"] = 1, [bucket .. "B"] = 1 } })
    expect(u.Power, power, bucket)
    u:take(bucket .. "A")
    expect(u.Power, 120 * 1.2, bucket)
  end
end)

scenario("change and set alter the base for good, within the bounds", function()
  local u = spawn("Dummy", { items = { Flat = 1 } })
  u:set("Power", 10)
  expect({ u:base "Power", u.Power }, { 10, 15 })
  u:change("Vitality", 100)
  u:change("Vitality", -1)
  expect(u.Vitality, 19)
  u:set("Vitality", -5)
  expect(u:base "Vitality", 0)
end)

scenario("on a base that is a formula, change and set alter an offset", function()
  local u = spawn "Dummy"
  u:change("MaxHealth", 7)
  u:change("Vitality", 1)
  expect(u.MaxHealth, 112)
  u:set("MaxHealth", 200)
  u:change("Vitality", -2)
  expect(u.MaxHealth, 190)
end)

scenario("a pool starts full unless it has a start, and stays between 0 and its max", function()
  local u = spawn "Dummy"
  expect({ u.Clamped, u.Rage }, { 100, 25 })
  u:change("Rage", 500)
  u:change("Clamped", -500)
  expect({ u.Clamped, u.Rage, u.alive }, { 0, 100, true })
end)

local function half_full() return spawn("Dummy", { attributes = { Clamped = 50, Scaled = 50, Shifted = 50 } }) end

scenario("a pool clamps, keeps its ratio or shifts when its max moves", function()
  local u = half_full()
  for _, case in ipairs {
    { 200, 50, 100, 150 },
    { 160, 50, 80, 150 },
    { 40, 40, 20, 40 },
    { 0, 0, 0, 0 },
    { 100, 0, 50, 100 },
  } do
    u:set("Capacity", case[1])
    expect({ u.Capacity, u.Clamped, u.Scaled, u.Shifted }, case)
  end
end)

item "Dip" { OnApply = { self.owner:set("Capacity", 0), self.owner:set("Capacity", 100) } }

scenario("pools are fitted once, when the rule ends", function()
  local u = half_full()
  u:give "Dip"
  expect({ u.Clamped, u.Scaled, u.Shifted }, { 50, 50, 50 })
end)

item "Belt" { modifiers = { { "MaxHealth", add = 50 } } }
item "A1" { OnApply = self.owner:set("Reading", self.owner.Reading * 10 + 1) }
item "B2" { OnApply = self.owner:set("Reading", self.owner.Reading * 10 + 2) }
item "C3" { OnApply = self.owner:set("Reading", self.owner.Reading * 10 + 3) }
unit "Dressed" { items = { C3 = 1, A1 = 1 } }

scenario("at spawn, items come in name order, and then the pools fill", function()
  local u = spawn("Dressed", { items = { Belt = 1, B2 = 1 } })
  expect({ u.Reading, u.Health }, { 123, 150 })
end)

unit "Survivor" {
  description = "Any hero.",
  attributes = { Power = 10 * self.level, Vitality = 2 },
  items = { Belt = 1, Flat = 1 },
}
unit "Bandit" { extends = "Survivor", attributes = { Vitality = 4 }, items = { Belt = false } }
effect "Timid" { extends = "Stunned", grants = false, duration = 3 }

scenario("extends copies, overrides, merges maps by key, and drops what is false", function()
  local u = spawn("Bandit", { level = 3 })
  expect({ u.Power, u.Vitality, u:stacks "Belt" }, { 35, 4, 0 })
  local timid = u:apply("Timid", { stacks = 2 })
  expect({ u:has "Status", timid.remaining, timid.stacks }, { false, 3, 2 })
end)

item "Muddled" {
  state = { tag = "Unknown", who = false },
  OnApply = { when = above(self.owner:count(self.state.tag) + self.state.who.level, -1), self:remove() },
}

scenario("after a fault, the rest of a formula reads nothing of a field that holds no unit", function()
  local dummy = spawn "Dummy"
  dummy:give "Muddled"
  checks.one_error "'Unknown'"
  expect(dummy:stacks "Muddled", 1)
end)

attribute "Steady" { base = 10 }
attribute "Derived" { base = 2 * self.owner.Steady }
attribute "Echoed" {}
effect "Swollen" { duration = forever, modifiers = { { "Steady", add = 5 }, { "Derived", add = 1 } } }
effect "Echo of bases" {
  duration = forever,
  modifiers = { { "Echoed", add = 100 * self.source:base "Steady" + self.source:base "Derived" } },
}

scenario("a formula follows the bases of a source that despawns", function()
  local source, holder = spawn "Dummy", spawn "Dummy"
  source:apply "Swollen"
  holder:apply("Echo of bases", { source = source })
  expect(holder.Echoed, 1030)
  source:despawn()
  expect(holder.Echoed, 1031)
end)
