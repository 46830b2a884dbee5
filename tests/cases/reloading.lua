-- Hot reload in each of its cases, and the calls that only a scenario has.
local checks = require "checks"

tags { "Status.Stun", "Status.Slow" }
attribute "Vitality" { base = 10 }
attribute "Power" { base = 100 }
attribute "MaxHealth" { base = 10 * self.owner.Vitality }
pool "Health" { max = self.owner.MaxHealth }
slot "Primary" {}
event "Ping" { size = 1 }
unit "Dummy" {}

local function swap(source)
  local ok, message = reload(source)
  expect(ok, true, message)
end

item "Blade" {
  state = { swings = 0, victim = false, recent = list(3) },
  BeforeDamage = function(self, hit)
    self:set { swings = self.state.swings + 1, victim = hit.target }
    self.state.recent:push(self.state.swings)
    hit:scale(2)
  end,
}

scenario("new code runs at once, on the old stacks and state", function()
  local u, foe = spawn("Dummy", { items = { Blade = 3 } }), spawn "Dummy"
  local blade = u:find "Blade"
  foe:damage(1, { source = u })
  foe:damage(1, { source = u })
  swap [[item "Blade" {
    state = { swings = 0, victim = false, recent = list(3), power = self.owner.Power },
    BeforeDamage = function(self, hit) hit:add(self.stacks + self.state.swings + self.state.power) end,
  }]]
  expect({ blade.state.victim, checks.listed(blade.state.recent) }, { foe, { 1, 2 } })
  expect(foe:damage(1, { source = u }).amount, 106)
end)

scenario("a state field whose type changed starts afresh, and a shorter list keeps its newest", function()
  local u = spawn("Dummy", { items = { Blade = 1 } })
  for _ = 1, 3 do
    u:damage(1, { source = u })
  end
  swap [[item "Blade" { state = { swings = "none", recent = list(2) } }]]
  local state = u:find("Blade").state
  expect({ state.swings, checks.listed(state.recent) }, { "none", { 2, 3 } })
end)

effect "Stun" { duration = 10, grants = { "Status.Stun" }, period = 4, OnTick = self.owner:change("Power", 1) }

scenario("an effect keeps its remaining time, and swaps its tags and conditions", function()
  local u = spawn "Dummy"
  local stun = u:apply "Stun"
  u:add_tag "Status.Stun"
  advance(3)
  swap [[tags { "Aardvark" } effect "Stun" { duration = 1, grants = { "Status.Slow" } }]]
  expect({ stun.remaining, u:count "Status.Stun", u:count "Status.Slow", raised "OnApply" }, { 7, 1, 1, 1 })
  swap [[effect "Stun" { duration = 1, grants = { "Status.Slow" }, active_while = none(self.owner:has "Status.Stun") }]]
  expect(u:has "Status.Slow", false)
  swap [[effect "Stun" { duration = 1, ends_when = self.owner:has "Status.Stun" }]]
  expect(u:stacks "Stun", 0)
end)

scenario("a tick keeps its time, unless the new period is shorter than what is left", function()
  local u = spawn "Dummy"
  u:apply "Stun"
  advance(3)
  swap [[effect "Stun" { duration = 10, period = 5, OnTick = self.owner:change("Power", 10) }]]
  advance(1)
  expect(u.Power, 110)
  swap [[effect "Stun" { duration = 10, period = 1, OnTick = self.owner:change("Power", 10) }]]
  advance(2)
  expect(u.Power, 130)
end)

scenario("bases follow the new definition, with what change and set did as an offset", function()
  local u = spawn "Dummy"
  u:set("Power", 90)
  u:change("MaxHealth", 5)
  swap [[attribute "Power" { base = 200 } unit "Dummy" { attributes = { Vitality = 5 } } attribute "Added" { base = 7 }]]
  expect({ u.Power, u.MaxHealth, u.Health, u.Added }, { 190, 55, 55, 7 })
end)

scenario("a pool keeps its amount, and a new one starts as at spawn", function()
  local u = spawn "Dummy"
  u:damage(30)
  swap [[attribute "Vitality" { base = 20 } pool "Energy" { max = 40 } pool "Anger" { max = 40, start = 0 }]]
  expect({ u.Health, u.Energy, u.Anger }, { 70, 40, 0 })
end)

ability "Dash" { cooldown = 10, charges = 3 }

scenario("an ability keeps its charges, and the fraction of its cooldown", function()
  local u = spawn "Dummy"
  u:grant("Dash", "Primary")
  u:activate "Dash"
  u:activate "Dash"
  advance(5)
  swap [[ability "Dash" { cooldown = 4, charges = 3 }]]
  expect({ u:charges "Primary", u:cooldown_left "Primary" }, { 1, 2 })
end)

ability "Combo" {
  grants = { "Status.Slow" },
  steps = { times(3, { wait(1), self.owner:change("Power", 1) }) },
  OnCancel = self.owner:change("Vitality", 1),
}

local function in_combo()
  local u = spawn "Dummy"
  u:grant "Combo"
  u:activate "Combo"
  advance(1.5)
  return u
end

scenario("a cast goes on in steps of the same shape, from where it was", function()
  local u = in_combo()
  swap [[ability "Combo" { steps = { times(3, { wait(2), function(self) self.owner:change("Power", 10) end }) } }]]
  advance(0.5)
  expect({ u.Power, u:has "Status.Slow" }, { 111, false })
  advance(2)
  expect({ u.Power, raised "OnComplete" }, { 121, 1 })
end)

scenario("a cast is cancelled if its steps have another shape", function()
  local u = in_combo()
  swap [[ability "Combo" { steps = { wait(1), wait(1) }, OnCancel = self.owner:change("Vitality", 2) }]]
  expect({ u:casting(), u:has "Status.Slow", u.Vitality, u.Power }, { false, false, 12, 101 })
  expect(u:activate "Combo", true)
end)

item "Charm" {
  modifiers = { { "Power", add = 5 } },
  OnRemove = { when = same(event.reason, "reload"), self.owner:change("Vitality", 1) },
}
projectile "Bolt" { speed = 1, OnImpact = self.owner:change("Power", 1000) }

scenario("instances of a definition that is gone are removed, and hear why", function()
  local u = spawn("Dummy", { items = { Charm = 1 } })
  u:spawn "Bolt"
  swap [[effect "Charm" { duration = 1 } item "Bolt" {}]]
  advance(20)
  expect({ u.Power, u.Vitality, u:stacks "Charm", u:stacks "Bolt" }, { 100, 11, 0, 0 })
end)

scenario("units follow their kind's new items, abilities, tags and rules", function()
  local u = spawn "Dummy"
  swap [[unit "Dummy" {
    items = { Charm = 1 }, abilities = { Primary = "Dash" }, tags = { "Status.Slow" }, Ping = self.owner:change("Power", 1),
  }]]
  u:send "Ping"
  expect({ u.Power, u:charges "Primary", u:has "Status.Slow" }, { 106, 3, true })
  swap [[unit "Dummy" {}]]
  u:send "Ping"
  expect({ u.Power, u:charges "Primary", u:has "Status.Slow" }, { 101, 0, false })
end)

item "Slowed" { ReceiveHit = hit:hold(2), Ping = { cooldown = 5, self.owner:change("Power", event.size) } }

scenario("held hits, delayed events and rules' cooldowns cross a reload", function()
  local u = spawn("Dummy", { items = { Slowed = 1 } })
  u:damage(10)
  u:send "Ping"
  u:send("Ping", { size = 100 }, { delay = 4 })
  u:send("Ping", { size = 20 }, { delay = 5 })
  advance(1)
  swap [[item "Slowed" { ReceiveHit = hit:hold(9), Ping = { cooldown = 5, self.owner:change("Power", 2 * event.size) } }]]
  advance(4)
  expect({ u.Health, u.Power }, { 90, 141 })
end)

scenario("one mistake keeps all of a reload out", function()
  local u = spawn("Dummy", { items = { Charm = 1 } })
  checks.refused([[attribute "Power" { base = 1 } item "Other" { grants = { "Nope" } }]], "Nope")
  swap ""
  expect({ u.Power, #errors() }, { 105, 0 })
end)

scenario("a reload of the same rules changes nothing", function()
  local u = in_combo()
  u:apply "Stun"
  u:give "Blade"
  u:damage(1, { source = u, delay = 1 })
  local before = state_hash()
  swap ""
  expect(state_hash(), before)
end)

scenario("a snapshot from before a reload restores into the new rules", function()
  local u = spawn("Dummy", { items = { Charm = 1 } })
  local start = snapshot()
  u:take "Charm"
  swap [[item "Charm" { modifiers = { { "Power", add = 50 } } }]]
  restore(start)
  expect(u.Power, 150)
end)

scenario("restore rewinds time and counts, and keeps the units that existed then", function()
  local kept = spawn "Dummy"
  advance(1)
  local start = snapshot()
  for _ = 1, 2 do
    local later = spawn "Dummy"
    kept:damage(100)
    kept:despawn()
    advance(5)
    restore(start)
    expect({ now(), kept.Health, kept.alive, later.exists, raised "OnDeath" }, { 1, 100, true, false, 0 })
  end
end)

scenario("each scenario starts in a fresh world", function()
  expect({ now(), raised "OnApply", #spawn("Dummy"):enemies {} }, { 0, 0, 0 })
end)

scenario("spawn takes a place, facing, team, level, attributes, items and tags", function()
  local u = spawn("Dummy", {
    at = { 1, 2, 3 },
    facing = { 0, -1, 0 },
    team = "Red",
    level = 4,
    attributes = { Vitality = 3, Health = 20 },
    items = { Charm = 2 },
    tags = { "Status.Slow" },
  })
  expect({ u.at, u.facing, u.team, u.level }, { { 1, 2, 3 }, { 0, -1, 0 }, "Red", 4 })
  expect({ u.MaxHealth, u.Health, u:stacks "Charm", u:has "Status.Slow" }, { 30, 20, 2, true })
end)

scenario("expect matches numbers within a billionth, relative or absolute", function()
  expect(1e12 + 900, 1e12)
  expect(9e-10, 0)
  expect({ 0.1 + 0.2, { "nested" } }, { 0.3, { "nested" } })
end)

scenario("errors gives each error once", function()
  spawn("Dummy"):damage(-1)
  expect({ #errors(), #errors() }, { 1, 0 })
end)
