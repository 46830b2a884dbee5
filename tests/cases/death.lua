-- Dying, coming back and despawning.
local with = require("checks").holding

tags { "Damage.Fire", "Status.Marked" }
attribute "Power" { base = 100 }
attribute "Reading" {}
pool "Health" { max = 1000 }
pool "Stamina" { max = 100 }
event "Go" {}
unit "Dummy" {}

attribute "MaxLife" { base = 10 }
pool "Life" { max = self.owner.MaxLife }
unit "Wisp" { pools = { "Life" } }
ability "Sacrifice" { cost = { Life = 10 } }

scenario("a unit dies when its last pool reaches 0, once, by any route", function()
  local routes = {
    function(u)
      u:set("Life", 0)
    end,
    function(u)
      u:change("Life", -99)
    end,
    function(u)
      u:set("MaxLife", 0)
    end,
    function(u)
      u:activate "Sacrifice"
    end,
    function(u)
      u:damage(10, { pools = { "Life", "Stamina" } })
    end,
  }
  for number, route in ipairs(routes) do
    local u = spawn "Wisp"
    u:grant "Sacrifice"
    u:damage(5000, { pools = { "Health" } })
    expect(u.alive, true)
    route(u)
    route(u)
    expect({ u.alive, raised("OnDeath", u) }, { false, 1 }, number)
  end
end)

effect "Timed" { duration = 9, grants = { "Status.Marked" }, OnDeath = self.owner:change("Reading", 1) }
effect "Lasting" {
  duration = forever,
  period = 1,
  OnTick = self.owner:change("Power", 1),
  Go = self.owner:change("Reading", 10),
}
ability "Channel" { steps = { wait(9) } }
item "Phoenix" { OnDeath = { self.owner:revive(), self:remove() } }

local function busy(...)
  local u = with(...)
  u:apply "Timed"
  u:apply "Lasting"
  u:grant "Channel"
  u:activate "Channel"
  return u
end

scenario("death cancels casts and removes timed effects, after OnDeath", function()
  local u = busy()
  u:damage(1000)
  expect({ u.Reading, u:casting(), u:stacks "Timed", u:stacks "Lasting", u.exists }, { 1, false, 0, 1, true })
end)

scenario("what stays on the dead does not tick, but its other rules run", function()
  local u = busy()
  u:damage(1000)
  advance(5)
  u:send "Go"
  expect({ u.Power, u.Reading }, { 100, 11 })
  u:revive()
  advance(1)
  expect({ u.Power, u.Health, u.alive }, { 101, 1000, true })
end)

scenario("a unit that OnDeath revives loses nothing, and can die again", function()
  local u = busy "Phoenix"
  u:damage(1000)
  expect({ u.alive, u.Health, u:casting(), u:stacks "Timed" }, { true, 1000, true, 1 })
  u:damage(1000)
  expect({ u.alive, raised "OnDeath" }, { false, 2 })
end)

scenario("the dead take no hits or heals, and no set brings them back", function()
  local u = with()
  u:damage(1000)
  expect(u:damage(1).cancelled, true)
  u:heal(5)
  u:set("Health", 5)
  expect({ u.alive, raised "ReceiveHit", raised "ReceiveHeal" }, { false, 1, 0 })
  u:revive(0.25)
  expect(u.Health, 250)
end)

item "Might" { modifiers = { { "Power", add = 50 } }, Go = self.owner:change("Reading", 1) }

scenario("a despawned unit keeps its last values, and receives nothing", function()
  local u = busy "Might"
  u:despawn()
  u:damage(1)
  u:send "Go"
  u:change("Power", 1)
  u:add_tag "Damage.Fire"
  u:give "Might"
  advance(20)
  expect({ u.Power, u.Health, u.Reading, u:has "Status.Marked", u:has "Damage" }, { 150, 1000, 0, true, false })
  expect({ u.exists, u.alive, u:stacks "Might", u:stacks "Lasting", u:casting() }, { false, false, 0, 0, false })
end)
