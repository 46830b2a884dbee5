-- Chains: what keeps one, what starts one, and the limits behind them.
local checks = require "checks"
local with = checks.holding

attribute "Count" {}
pool "Health" { max = 1e9 }
event "Reloaded" { rounds = 0, by = false }
event "Ping" {}
unit "Dummy" {}

local count = self.owner:change("Count", 1)

item "Echo" { Ping = { count, self.owner:send "Ping" } }
item "Countdown" {
  Reloaded = {
    repeats = true,
    when = above(event.rounds, 0),
    count,
    self.owner:send("Reloaded", { rounds = event.rounds - 1 }),
  },
}
effect "Twin" { duration = 9, stacking = "separate", Ping = { count, self.owner:send "Ping" } }
item "Pair" { Ping = { { count, self.owner:send "Ping" }, { count, self.owner:send "Ping" } } }

scenario("a rule runs again in its own chain only if it repeats", function()
  local echo, countdown = with "Echo", with "Countdown"
  echo:send "Ping"
  countdown:send("Reloaded", { rounds = 5 })
  expect({ echo.Count, countdown.Count }, { 1, 5 })
end)

scenario("a rule is known by its definition, key and position, not by its instance", function()
  local twins, pair = with(), with "Pair"
  twins:apply "Twin"
  twins:apply "Twin"
  twins:send "Ping"
  pair:send "Ping"
  expect({ twins.Count, pair.Count }, { 2, 4 })
end)

item "Splitter" { BeforeDamage = { hit:scale(2), hit.target:damage(1) } }

scenario("in the early stages a repeated rule still edits the hit, but sends nothing", function()
  local u, target = with "Splitter", with()
  target:damage(10, { source = u })
  expect({ 1e9 - target.Health, raised "OnDamaged" }, { 22, 2 })
end)

ability "Follow" { steps = { wait(1), self.target:damage(1) } }
effect "Bleed" { duration = 1, period = 1, OnTick = self.owner:damage(1, { proc = 1 }) }
effect "Bomb" { duration = 1, OnRemove = self.owner:damage(1) }
effect "Squib" { duration = 0, OnRemove = self.owner:damage(1) }
effect "Sting" { duration = 0.5, period = 1, tick_on_apply = true, OnTick = self.owner:damage(1, { proc = 1 }) }
item "Holder" { ReceiveHit = hit:hold(1) }
local relays = {
  ["a cast"] = { 1, self.owner:activate("Follow", { target = hit.target }) },
  ["a delayed hit"] = { 1, hit.target:damage(1, { delay = 1 }) },
  ["an expiry at once"] = { 1, hit.target:apply "Squib" },
  ["a tick at once"] = { 1, hit.target:apply "Sting" },
  ["a send with no delay"] = { 1, self.owner:send("Reloaded", { by = hit.target }, { delay = 0 }) },
  ["a delayed send"] = { 4, self.owner:send("Reloaded", { by = hit.target }, { delay = 1 }) },
  ["an expiry"] = { 4, hit.target:apply "Bomb" },
  ["a tick"] = { 4, hit.target:apply "Bleed" },
}
for name, relay in pairs(relays) do
  item(name) {
    abilities = { "Follow" },
    OnHit = { count, relay[2] },
    Reloaded = function(_, event)
      event.by:damage(1)
    end,
  }
  scenario(name .. (relay[1] == 1 and " keeps its chain" or " starts a new chain"), function()
    local u = with(name)
    with():damage(1, { source = u })
    advance(3)
    expect(u.Count, relay[1])
  end)
end

item "Again" { OnHit = { count, hit.target:damage(1) } }

scenario("a held hit keeps its chain", function()
  local u = with "Again"
  with("Holder"):damage(1, { source = u })
  advance(9)
  expect({ u.Count, raised "OnDamaged" }, { 1, 2 })
end)

item "Endless" { Ping = { repeats = true, count, self.owner:send "Ping" } }
item "Forking" { Ping = { repeats = true, count, self.owner:send "Ping", self.owner:send "Ping" } }

scenario("a chain 64 deep is cut, with one error that prints it", function()
  local u = with "Endless"
  u:send "Ping"
  checks.one_error("64", "chain", "Endless", "chains.lua:")
  expect(u.Count >= 64 and u.Count <= 65, true, u.Count)
  expect(u:damage(1).dealt, 1)
end)

scenario("100,000 messages from one cause are cut, with one error, and the next cause is whole", function()
  local u = with "Forking"
  u:send "Ping"
  checks.one_error("100000", "messages", "Forking")
  expect(u.Count <= 50001, true, u.Count)
  expect(u:damage(1).dealt, 1)
end)

ability "Encore" { steps = { wait(1), count }, OnComplete = self.owner:activate "Encore" }

scenario("a cast whose OnComplete restarts it goes on for as long as time does", function()
  local u = with()
  u:grant "Encore"
  u:activate "Encore"
  advance(200)
  expect({ u.Count, raised "OnComplete" }, { 200, 200 })
end)

effect "Link" {
  duration = forever,
  stacking = "separate",
  OnApply = { count, self.owner:apply "Link", self.owner:send "Ping" },
  OnRemove = { self.owner:change("Count", -1), self.owner:remove("Link", 1) },
}

scenario("a repeated OnApply changes state but sets nothing off, and every OnRemove runs", function()
  local u = with()
  u:apply "Link"
  expect({ u:stacks "Link", u.Count, raised "Ping" }, { 2, 2, 1 })
  u:remove("Link", 1)
  expect({ u:stacks "Link", u.Count }, { 0, 0 })
end)

effect "Phoenix" { duration = forever, OnRemove = { self.owner:apply "Phoenix", self.owner:remove "Phoenix" } }

scenario("an OnRemove that brings itself about at once meets the limit on depth", function()
  local u = with()
  u:apply("Phoenix"):remove()
  checks.one_error("chain_depth", "Phoenix")
end)
