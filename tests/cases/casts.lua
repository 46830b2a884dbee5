-- Every key of an ability, every refusal, every step and the order in which a cast begins and ends.
local checks = require "checks"
local refusal = checks.refusal

tags { "Ability.Attack", "Ability.Spell", "Status.Stun", "Status.Casting", "Status.Airborne" }
attribute "Power" { base = 100 }
attribute "Count" {}
attribute "Gold" { base = 5 }
pool "Health" { max = 100 }
pool "Mana" { max = 100 }
slot "Primary" {}
slot "Secondary" {}
event "Go" { power = 0 }
unit "Dummy" {}
item "Diary" { everyone = true, state = { lines = list(99) } }

local count = self.owner:change("Count", 1)

local function note(text) return self.owner:find("Diary").state.lines:push(text) end

local function note_in_lua(text)
  return function(self) self.owner:find("Diary").state.lines:push(text) end
end

local function read(unit) return table.concat(checks.listed(unit:find("Diary").state.lines), " ") end

local function knowing(...)
  local unit = spawn "Dummy"
  for _, name in ipairs { ... } do
    unit:grant(name)
  end
  return unit
end

ability "Bolt" {
  tags = { "Ability.Spell" },
  cost = { Mana = 10 * self.level, Gold = 2 },
  cooldown = 5,
  requires = above(self.target.Health, 50),
  ends_when = self.owner:has "Status.Stun",
  grants = { "Status.Casting" },
  modifiers = { { "Power", add = 1 } },
  steps = { wait(1), self.target:damage(10) },
}
effect "Silence" { duration = 1, blocks = { "Ability.Spell" } }
effect "Interrupt" { duration = 1, cancels = { "Ability" } }

scenario("activate and can_activate give each reason, and pay nothing", function()
  local foe, weak = spawn "Dummy", spawn("Dummy", { attributes = { Health = 50 } })
  local setups = {
    unknown = function(u) u:revoke "Bolt" end,
    dead = function(u) u:damage(100) end,
    running = function(u) u:activate("Bolt", { target = foe }) end,
    blocked = function(u) u:apply "Silence" end,
    requires = function() return weak end,
    cooldown = function(u)
      u:activate("Bolt", { target = foe })
      u:cancel()
    end,
    cost = function(u) u:set("Gold", 1) end,
  }
  for reason, setup in pairs(setups) do
    local u = knowing "Bolt"
    local aim = { target = setup(u) or foe }
    local before = state_hash()
    refusal(reason, u:can_activate("Bolt", aim))
    refusal(reason, u:activate("Bolt", aim))
    expect(state_hash(), before, reason)
  end
end)

scenario("can_activate says yes without acting, and costs are paid together", function()
  local u = knowing "Bolt"
  u:find("Bolt"):set_level(3)
  local before = state_hash()
  expect({ u:can_activate("Bolt", { target = u }), state_hash() }, { true, before })
  u:activate("Bolt", { target = u })
  expect({ u.Mana, u.Gold }, { 70, 3 })
end)

scenario(
  "a requirement that reads a missing target refuses the cast",
  function() refusal("requires", knowing("Bolt"):activate "Bolt") end
)

scenario("grants and modifiers are held while a cast runs", function()
  local u = knowing "Bolt"
  expect({ u.Power, u:has "Status.Casting" }, { 100, false })
  u:activate("Bolt", { target = u })
  expect({ u.Power, u:has "Status.Casting" }, { 101, true })
  advance(1)
  expect({ u.Power, u:has "Status.Casting", u.Health }, { 100, false, 90 })
end)

scenario("a cast is cancelled by ends_when, cancels, revoke, or cancel by name, tag or none", function()
  local ways = {
    function(u) u:add_tag "Status.Stun" end,
    function(u) u:apply "Interrupt" end,
    function(u) u:revoke "Bolt" end,
    function(u) u:cancel "Bolt" end,
    function(u) u:cancel "Ability.Spell" end,
    function(u) u:cancel() end,
    function(u) u:find("Bolt"):enable(false) end,
  }
  for number, way in ipairs(ways) do
    local u = knowing "Bolt"
    u:activate("Bolt", { target = u })
    u:cancel "Ability.Attack"
    expect(u:casting(), true)
    way(u)
    advance(1)
    expect({ u.Health, raised("OnCancel", u), raised("OnComplete", u) }, { 100, 1, 0 }, number)
  end
end)

ability "Dodge" { tags = { "Ability.Attack" }, cancels = { "Ability" }, blocks = { "Ability" }, steps = { wait(1) } }

scenario("ends_when refuses a new cast, and blocks and cancels spare the ability itself", function()
  local u = knowing("Bolt", "Dodge")
  u:activate("Bolt", { target = u })
  u:activate "Dodge"
  expect({ u:casting "Bolt", u:casting "Dodge" }, { false, true })
  advance(5)
  u:add_tag "Status.Stun"
  refusal("requires", u:activate("Bolt", { target = u }))
end)

ability "Shells" { cooldown = 1, charges = 3, recharge_delay = 2, recharge_while = none(self.owner:has "Status.Stun") }
ability "Potion" { cooldown = 10, cooldown_group = "Drinks" }
ability "Elixir" { cooldown = 4, cooldown_group = "Drinks" }
ability "Hasty" { cooldown = 400 / self.owner.Power, charges = self.owner.Gold }

scenario("recharge_delay postpones the clock after each use", function()
  local u = knowing "Shells"
  u:activate "Shells"
  advance(1.5)
  u:activate "Shells"
  expect(u:cooldown_left "Shells", 3)
  advance(2.9)
  expect(u:charges "Shells", 1)
  advance(1.1)
  expect(u:charges "Shells", 3)
end)

scenario("recharge_while pauses the clock", function()
  local u = knowing "Shells"
  u:activate "Shells"
  advance(2.25)
  u:add_tag "Status.Stun"
  advance(10)
  expect(u:cooldown_left "Shells", 0.75)
  u:remove_tag "Status.Stun"
  advance(0.75)
  expect(u:charges "Shells", 3)
end)

scenario("a cooldown group shares the clock of the one that was used", function()
  local u = knowing("Potion", "Elixir")
  u:activate "Potion"
  advance(9)
  refusal("cooldown", u:activate "Elixir")
  advance(1)
  u:activate "Elixir"
  expect(u:cooldown_left "Potion", 4)
  u:revoke "Elixir"
  refusal("cooldown", u:activate "Potion")
end)

scenario("cooldown and charges are formulas, and recharge with no name refills everything", function()
  local u = knowing("Hasty", "Potion")
  u:set("Power", 200)
  u:activate "Hasty"
  u:activate "Hasty"
  u:activate "Potion"
  expect({ u:charges "Hasty", u:cooldown_left "Hasty" }, { 3, 2 })
  u:recharge()
  expect({ u:charges "Hasty", u:charges "Potion" }, { 5, 1 })
end)

scenario("a cooldown runs on while the ability is away", function()
  local u = knowing "Potion"
  u:activate "Potion"
  u:revoke "Potion"
  advance(4)
  u:grant("Potion", "Primary")
  expect(u:cooldown_left "Primary", 6)
end)

ability "Plunge" {
  requires = self.owner:has "Status.Airborne",
  cooldown = 9,
  fallback = "Secondary",
  steps = { note "plunge", wait(1) },
}
ability "Kick" { cost = { Gold = 3 }, steps = { note "kick" } }

scenario("a fallback is tried for any refusal but running, and the last reason is given", function()
  local u = knowing()
  u:grant("Plunge", "Primary")
  u:grant("Kick", "Secondary")
  expect(u:activate "Primary", true)
  refusal("cost", u:activate "Primary")
  u:set("Gold", 9)
  u:add_tag "Status.Airborne"
  u:activate "Primary"
  refusal("running", u:activate "Primary")
  advance(1)
  expect(u:can_activate "Primary", true)
  u:activate "Primary"
  expect(read(u), "kick plunge kick")
end)

ability "Loop" { requires = self.owner:has "Status.Airborne", fallback = "Primary" }

scenario("a cycle of fallbacks made by a grant ends in a refusal", function()
  local u = knowing()
  u:grant("Loop", "Primary")
  refusal("requires", u:activate "Primary")
end)

ability "Volley" {
  state = { shots = 2, fired = 0 },
  steps = {
    times(self.state.shots, { times(2, { self:set { fired = self.state.fired + 1 } }), wait(0.5) }),
    times(0, { count }),
    wait(-1),
    self.owner:set("Count", self.state.fired),
  },
}

scenario("times repeats its steps, and state is reset for each cast", function()
  local u = knowing "Volley"
  u:activate("Volley", { state = { shots = 3 } })
  advance(1.4)
  expect(u.Count, 0)
  advance(0.1)
  expect(u.Count, 6)
  u:activate "Volley"
  advance(1)
  expect({ u.Count, u:casting() }, { 4, false })
end)

ability "Windup" { cost = { Mana = 60 }, cooldown = 5, steps = { wait(1), commit(), count } }

scenario("commit pays later, and cancels the cast if it no longer can", function()
  local u = knowing "Windup"
  u:activate "Windup"
  expect({ u.Mana, u:charges "Windup" }, { 100, 1 })
  u:set("Mana", 59)
  advance(1)
  expect({ u.Mana, u.Count, raised "OnCancel" }, { 59, 0, 1 })
  refusal("cost", u:activate "Windup")
  u:set("Mana", 100)
  u:activate "Windup"
  advance(1)
  expect({ u.Mana, u.Count, u:cooldown_left "Windup" }, { 40, 1, 5 })
end)

ability "Patience" { steps = { wait_until(above(self.owner.Power, 100)), count } }
ability "Counter" { steps = { wait_for("OnDamaged", { when = above(hit.amount, 5) }), hit.source:damage(hit.amount) } }

scenario("wait_until goes on when its condition holds, or at once if it does", function()
  local u = knowing "Patience"
  u:activate "Patience"
  advance(100)
  expect(u.Count, 0)
  u:change("Power", 1)
  expect(u.Count, 1)
  u:activate "Patience"
  expect(u.Count, 2)
end)

scenario("wait_for takes a built-in event too", function()
  local u, foe = knowing "Counter", knowing()
  u:activate "Counter"
  u:damage(5, { source = foe })
  u:damage(8, { source = foe })
  u:damage(9, { source = foe })
  expect(foe.Health, 92)
end)

effect "Stance" { duration = 9, OnRemove = note "unbound" }
ability "Rite" {
  grants = { "Status.Casting" },
  steps = { note "step1", self.owner:apply("Stance", { bound = true }), self.owner:send "Go", note "step2", wait(1) },
  OnComplete = note_in_lua "complete",
  OnCancel = note_in_lua "cancel",
}
item "Scribe" {
  OnAbilityActivated = note "activated",
  OnAbilityEnded = note "ended",
  OnTagRemoved = note "ungranted",
  Go = note "sent",
}

scenario("a cast begins and ends in order, with the queue emptied between steps", function()
  local whole, cut = knowing "Rite", knowing "Rite"
  for _, u in ipairs { whole, cut } do
    u:give "Scribe"
    u:activate "Rite"
  end
  cut:cancel()
  advance(1)
  expect(read(whole), "activated step1 sent step2 ungranted unbound complete ended")
  expect(read(cut), "activated step1 sent step2 ungranted unbound cancel ended")
end)

effect "Burn" { duration = 2, period = 2, OnTick = self.owner:damage(1, { proc = 1 }) }
ability "Torch" {
  steps = { self.target:apply "Burn", self.target:damage(1, { delay = 1 }), wait(0.5) },
  ModifyOutgoingDamage = hit:scale(10),
  OnHit = count,
  Go = self.owner:change("Power", 1),
}

scenario("attacker rules hear the ability's own hits after the cast, and other rules only during it", function()
  local u, foe = knowing "Torch", knowing()
  u:send "Go"
  u:activate("Torch", { target = foe })
  u:send "Go"
  foe:damage(1, { source = u })
  advance(2)
  u:send "Go"
  expect({ foe.Health, u.Count, u.Power }, { 79, 2, 101 })
end)

ability "Fumble" { steps = { count, function() error "slipped" end, count }, OnCancel = note "cancel" }

scenario("an error in a step cancels the cast", function()
  local u = knowing "Fumble"
  u:activate "Fumble"
  checks.one_error("slipped", "Fumble", "casts.lua:")
  expect({ u.Count, read(u), u:casting() }, { 1, "cancel", false })
end)

scenario("a cast rewinds to the middle of a loop", function()
  local u = knowing "Volley"
  u:activate("Volley", { state = { shots = 4 } })
  advance(0.75)
  local middle = snapshot()
  u:cancel()
  restore(middle)
  advance(1.25)
  expect(u.Count, 8)
end)

unit "Golem" {
  abilities = { Primary = "Kick" },
  state = { pain = 0 },
  OnDamaged = { self:set { pain = self.state.pain + hit.amount }, self.owner:set("Count", self.state.pain) },
}

scenario("a unit's definition may have abilities, state and rules", function()
  local golem = spawn "Golem"
  golem:damage(3)
  golem:damage(4)
  expect({ golem.Count, golem:activate "Primary" }, { 7, true })
end)

scenario("charges that a higher maximum adds must be earned", function()
  local u = knowing "Hasty"
  u:change("Gold", 2)
  expect(u:charges "Hasty", 5)
  advance(4)
  expect(u:charges "Hasty", 6)
end)
