-- Rule options, the queue, every event, and the order at one instant.
local checks = require "checks"
local with = checks.holding

tags { "Status.Stun", "Status.Slow", "Damage.Fire", "Debuff" }
attribute "Power" { base = 100 }
attribute "Count" {}
attribute "Luck" {}
pool "Health" { max = 1e9 }
pool "Shield" { max = 0 }
event "Reloaded" { rounds = 0, by = false }
event "Ping" {}
unit "Dummy" {}
item "Diary" { everyone = true, state = { lines = list(99) } }

local count = self.owner:change("Count", 1)

local function write(unit, text)
  unit:find("Diary").state.lines:push(text)
end

local function note(text)
  return function(self)
    write(self.owner, text)
  end
end

local function read(unit)
  local lines = unit:find("Diary").state.lines
  local text = table.concat(checks.listed(lines), " ")
  lines:clear()
  return text
end

item "Gated" {
  OnDamaged = {
    { when = hit:is "Damage", note "when" },
    { unless = hit:is "Damage", note "unless" },
    {
      when = function(_, hit)
        return hit.amount > 5
      end,
      unless = function(self)
        return self.owner:has "Status"
      end,
      note "both",
    },
  },
}

scenario("when and unless take a condition or a function", function()
  local u = with "Gated"
  u:damage(1)
  u:damage(9, { tags = { "Damage.Fire" } })
  u:add_tag "Status.Slow"
  u:damage(9)
  expect(read(u), "unless when both unless")
end)

item "Coin" { Ping = { chance = 0.25, luck = self.owner.Luck, count } }
item "Steady" { Ping = { chance = 0.25, even = true, count } }
item "Roller" {
  Ping = function(self)
    if roll(0.25) then
      self.owner:change("Count", 1)
    end
  end,
}
item "Die" {
  Ping = function(self)
    write(self.owner, math.random(6))
  end,
}
item "Certain" { Ping = { { chance = 1, note "always" }, { chance = 0, note "never" }, { chance = 0.5, note "maybe" } } }
item "Pinger" {
  OnApply = function(self)
    for _ = 1, 2000 do
      self.owner:send "Ping"
    end
  end,
}

scenario("chance, luck and roll have the rates that they state", function()
  for _, case in ipairs {
    { "Coin", 0, 0.25 },
    { "Coin", 1, 0.4375 },
    { "Coin", -1, 0.0625 },
    { "Steady", 0, 0.25 },
    { "Roller", 0, 0.25 },
  } do
    local u = with(case[1])
    u:set("Luck", case[2])
    u:give "Pinger"
    expect(math.abs(u.Count / 2000 - case[3]) < 0.04, true, case[1] .. " " .. u.Count)
  end
end)

scenario("even = true avoids long droughts", function()
  local u, drought = with "Steady", 0
  for _ = 1, 500 do
    local before = u.Count
    u:send "Ping"
    drought = u.Count > before and 0 or drought + 1
    -- At 25% the chance grows by 8.47% a miss, so the twelfth try is certain.
    expect(drought < 12, true)
  end
end)

scenario("force_rolls decides only chances between 0 and 1", function()
  local u = with("Certain", "Roller")
  force_rolls(true)
  u:send "Ping"
  force_rolls(false)
  u:send "Ping"
  expect({ read(u), u.Count }, { "always maybe always", 1 })
  force_rolls(nil)
  u:take "Certain"
  u:give "Pinger"
  expect(u.Count > 300 and u.Count < 700, true)
end)

local function throws(unit)
  for _ = 1, 20 do
    unit:send "Ping"
  end
  return read(unit)
end

scenario("each unit and rule has its own stream, which survives a snapshot and a reload", function()
  local a, b = with "Die", with "Die"
  throws(a)
  local start = snapshot()
  local first = throws(a)
  expect(throws(b) ~= first, true)
  restore(start)
  throws(b)
  expect(reload [[item "Another" { Ping = { chance = 0.5, self.owner:change("Count", 1) } }]], true)
  a:give "Another"
  expect(throws(a), first)
  expect(throws(a) ~= first, true)
end)

effect "Timed" { duration = 9, stacking = "separate", Ping = { cooldown = 2, when = self.owner:has "Status", count } }

scenario("a rule's cooldown belongs to its instance, and starts only when it runs", function()
  local u = with()
  u:apply "Timed"
  u:send "Ping"
  u:add_tag "Status.Slow"
  u:send "Ping"
  u:apply "Timed"
  advance(1)
  u:send "Ping"
  expect(u.Count, 2)
  advance(1)
  u:send "Ping"
  expect(u.Count, 3)
end)

item "Old" { BeforeDamage = note "old", OnApply = { { note "second" }, { priority = 1, note "first" } } }
item "New" { BeforeDamage = { { note "new" }, { priority = -1, note "last" }, { priority = 1, note "urgent" } } }
item "Reader" { BeforeDamage = { when = all(hit.crit, hit:is "Damage.Fire"), note "seen" } }
item "Critter" { BeforeDamage = hit:set { crit = true } }
item "Tagger" { BeforeDamage = hit:tag "Damage.Fire" }

scenario("rules run by priority, then those that mark the hit, then the oldest instance", function()
  local u = with("Old", "New", "Reader", "Critter", "Tagger")
  with():damage(1, { source = u })
  expect(read(u), "first second urgent old new seen last")
end)

effect "Buff" { duration = 1, modifiers = { { "Power", add = 1 } }, OnApply = note "applied", OnRemove = note "removed" }
item "Sender" {
  OnApply = function(self)
    local unit, health = self.owner, self.owner.Health
    unit:damage(2)
    unit:send "Ping"
    unit:apply "Buff"
    unit:heal(1)
    unit:knockback { distance = 1 }
    write(unit, unit.Power .. "/" .. health - unit.Health)
  end,
  OnDamaged = { note "damaged", self.owner:send "Reloaded" },
  Ping = note "ping",
  OnHealed = note "healed",
  OnKnockback = note "pushed",
  Reloaded = note "reaction",
}

scenario("state changes at once, and messages wait their turn, first in and first out", function()
  expect(read(with "Sender"), "101.0/0.0 damaged ping applied healed pushed reaction")
end)

effect "Shield" { duration = 1, BeforeDamage = hit:scale(100), ModifyIncomingDamage = hit:scale(2) }
item "Reflex" { BeforeDamage = self.owner:apply "Shield" }

scenario("an instance added during a stage takes part from the next stage on", function()
  local u = with "Reflex"
  expect(u:damage(1, { source = u }).amount, 2)
end)

item "Flicker" { OnApply = { self.owner:apply "Buff", self.owner:remove "Buff", self.owner:apply "Buff" } }
effect "Dormant" {
  duration = 1,
  period = 0.5,
  stacking = {},
  active_while = self.owner:has "Status",
  OnApply = note "applied",
  OnStack = note "stacked",
  OnTick = note "ticked",
  OnRemove = note "removed",
}

scenario("OnApply and OnRemove always run, in the order raised, and other rules do not", function()
  local u = with "Flicker"
  expect({ read(u), u.Power }, { "applied removed applied", 101 })
  u = with()
  u:apply "Dormant"
  u:apply "Dormant"
  advance(1)
  expect(read(u), "applied removed")
end)

effect "Doomed" {
  duration = 1,
  tags = { "Debuff" },
  OnRemove = function(self, event)
    write(self.source, event.reason)
  end,
}

scenario("OnRemove tells its reason", function()
  local witness = with()
  local function doomed()
    local u = with()
    u:apply("Doomed", { source = witness })
    return u
  end
  doomed():remove "Doomed"
  doomed():dispel "Debuff"
  doomed():damage(1e9)
  doomed():despawn()
  doomed()
  advance(1)
  doomed()
  expect(reload [[effect "Doomed" { OnApply = self.owner:heal(1) }]], true)
  expect(read(witness), "removed dispelled death despawn expired reload")
end)

local function tell(key)
  return function(self, event)
    write(self.owner, key .. ":" .. event.name)
  end
end
item "Listener" {
  OnTagAdded = tell "tag+",
  OnTagRemoved = tell "tag-",
  OnEffectApplied = tell "effect+",
  OnEffectRemoved = tell "effect-",
  OnAbilityActivated = tell "cast+",
  OnAbilityEnded = tell "cast-",
  OnItemChanged = { unless = event:is "Listener", tell "item" },
  OnAttributeChanged = {
    when = event:is "Power",
    function(self, event)
      write(self.owner, ("%g>%g"):format(event.old, event.new))
    end,
  },
}
ability "Wave" { tags = { "Debuff" } }

scenario("a unit hears of its tags, attributes, effects, items and casts", function()
  local u = with "Listener"
  u:add_tag "Status.Stun"
  u:remove_tag "Status.Stun"
  u:change("Power", 5)
  u:change("Power", 0)
  u:change("Count", 1)
  expect(read(u), "tag+:Status.Stun tag-:Status.Stun 100>105")
  u:apply "Timed"
  u:remove "Timed"
  u:give("Coin", 2)
  u:take "Coin"
  u:take "Coin"
  expect(read(u), "effect+:Timed effect-:Timed item:Coin item:Coin item:Coin")
  u:grant "Wave"
  u:activate "Wave"
  expect(read(u), "cast+:Wave cast-:Wave")
end)

scenario("a second hold on a tag raises no event", function()
  local u = with "Listener"
  u:add_tag "Status.Stun"
  u:add_tag "Status.Stun"
  u:remove_tag "Status.Stun"
  expect(read(u), "tag+:Status.Stun")
end)

item "Sorter" {
  OnTagAdded = { when = event:is "Status", note "status" },
  OnAbilityActivated = { { when = event:is "Debuff", note "by-tag" }, { when = event:is "Wave", note "by-name" } },
  OnAttributeChanged = { when = event:is "Health", self.owner:set("Count", event.change) },
}

scenario("event:is tests the tag, the attribute or the definition", function()
  local u = with "Sorter"
  u:add_tag "Status.Slow"
  u:add_tag "Debuff"
  u:grant "Wave"
  u:activate "Wave"
  u:damage(7)
  expect({ read(u), u.Count }, { "status by-tag by-name", -7 })
end)

item "Loader" { Reloaded = self.owner:change("Count", event.rounds + 100) }

scenario("a game's own event carries its fields, with defaults, now or after a delay", function()
  local u, other = with "Loader", with "Loader"
  u:send("Reloaded", { rounds = 4, by = other })
  u:send "Reloaded"
  u:send("Reloaded", { rounds = 1 }, { delay = 2 })
  u:send("Reloaded", { rounds = 2 }, 3)
  advance(1.9)
  expect({ u.Count, other.Count }, { 204, 0 })
  advance(0.1)
  expect(u.Count, 305)
  advance(1)
  expect({ u.Count, raised "Reloaded", raised("Reloaded", other) }, { 407, 4, 0 })
end)

local function timed(name)
  effect("Expiry" .. name) { duration = 1, OnRemove = note("expiry" .. name) }
  effect("Wait" .. name) { duration = 9, steps = { wait(1), note("wait" .. name) } }
  effect("Tick" .. name) {
    duration = 1.5,
    period = 1,
    OnTick = {
      function(self)
        write(self.owner, "tick" .. name .. self.owner:charges "Dash")
      end,
      self.owner:send "Reloaded",
    },
  }
end
timed "A"
timed "B"
ability "Dash" { cooldown = 1 }
item "Scribe" { Reloaded = note "sent", OnDamaged = note "hit" }

scenario("at one instant: recharges, ticks, waits and hits, then expiries, each oldest first", function()
  local u = with "Scribe"
  u:apply "ExpiryB"
  u:apply "ExpiryA"
  u:apply "WaitB"
  u:damage(1, { delay = 1 })
  u:apply "WaitA"
  u:apply "TickB"
  u:apply "TickA"
  u:grant "Dash"
  u:activate "Dash"
  advance(1)
  expect(read(u), "tickB1 sent tickA1 sent waitB hit waitA expiryB expiryA")
end)

item "Clock" {
  period = 1 / 3,
  OnTick = function(self)
    write(self.owner, ("%.4f"):format(now()))
  end,
}

scenario("everything runs at its own due time, and thirds and frames are exact", function()
  local u = with "Clock"
  advance(1)
  expect(read(u), "0.3333 0.6667 1.0000")
  for _, rate in ipairs { 24, 30, 60, 90, 120, 144, 1000 } do
    for _ = 1, rate do
      advance(1 / rate)
    end
  end
  expect({ now() == 8, raised "OnTick" }, { true, 24 })
end)
