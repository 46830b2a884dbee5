-- Every key of an effect, and every stacking policy.
local checks = require "checks"
local refusal = checks.refusal

tags { "Status.Stun", "Status.Ready", "Debuff.Poison", "Debuff.Curse" }
attribute "Power" { base = 100 }
attribute "Ticks" {}
attribute "Reading" {}
pool "Health" { max = 100 }
unit "Dummy" {}

local count_tick = self.owner:change("Ticks", 1)

effect "Flash" { OnApply = self.owner:change("Reading", self.level * self.stacks) }

scenario("an instant effect runs OnApply and leaves nothing", function()
  local u = spawn "Dummy"
  expect(u:apply("Flash", { level = 3, stacks = 2 }) ~= nil, true)
  expect({ u.Reading, u:stacks "Flash", u:find "Flash" }, { 6, 0 })
  for _, key in ipairs { "period = 1", "grants = { 'Status.Stun' }", "OnHit = self:remove()", "stacking = {}" } do
    checks.refused('effect "E" { ' .. key .. " }", "duration")
  end
end)

effect "Single" { duration = 4, period = 3, OnTick = count_tick }
effect "Separate" { duration = 4, stacking = "separate", modifiers = { { "Power", add = self.level } } }

scenario("without stacking, applying again restarts the duration and keeps the period", function()
  local u = spawn "Dummy"
  local first = u:apply "Single"
  advance(2)
  expect(u:apply("Single", { stacks = 5 }), first)
  expect({ first.stacks, first.remaining, raised "OnStack", raised "OnApply" }, { 1, 4, 1, 1 })
  advance(1)
  expect(u.Ticks, 1)
end)

scenario("separate instances have their own level and time, and stacks sums them", function()
  local u = spawn "Dummy"
  local first = u:apply("Separate", { level = 1 })
  advance(1)
  u:apply("Separate", { level = 10 })
  expect({ u.Power, u:stacks "Separate", u:find "Separate" }, { 111, 2, first })
  advance(3)
  expect(u.Power, 110)
  u:apply "Separate"
  u:remove("Separate", 1)
  expect(u.Power, 101)
  u:apply "Separate"
  u:remove "Separate"
  expect(u.Power, 100)
end)

local function policy(name, stacking)
  effect(name) {
    duration = 4,
    period = 3,
    stacking = stacking,
    OnTick = count_tick,
    OnOverflow = self.owner:change("Reading", 1),
  }
end
policy("Restart", {})
policy("Keep", { refresh = "keep" })
policy("Extend", { refresh = "extend" })
policy("NewPeriod", { period = "restart" })
policy("One", { expire = "one" })
policy("Each", { expire = "each", limit = 2 })
policy("Refresh", { limit = 2, refresh = "extend", period = "restart" })
policy("Refuse", { limit = 2, overflow = "refuse" })
policy("Clear", { limit = 2, overflow = "clear" })
policy("Growing", { limit = self.owner.Power / 50 })
policy("PerSource", { per = "source" })

scenario("refresh restarts, keeps or extends the duration", function()
  for name, remaining in pairs { Restart = 4, Keep = 3, Extend = 7 } do
    local u = spawn "Dummy"
    u:apply(name)
    advance(1)
    expect({ u:apply(name).remaining, u:stacks(name) }, { remaining, 2 }, name)
  end
end)

scenario("period = restart puts the next tick off", function()
  local u = spawn "Dummy"
  u:apply "NewPeriod"
  advance(2)
  u:apply "NewPeriod"
  advance(2.9)
  expect(u.Ticks, 0)
  advance(0.1)
  expect(u.Ticks, 1)
end)

scenario("expire = one loses a stack and restarts, with the duration that it was given", function()
  local u = spawn "Dummy"
  local one = u:apply("One", { stacks = 3, duration = 1 })
  advance(1)
  expect({ one.stacks, one.remaining, raised "OnRemove" }, { 2, 1, 0 })
  advance(2)
  expect({ u:stacks "One", raised "OnRemove" }, { 0, 1 })
end)

scenario("expire = each renews the oldest stack at the limit", function()
  local u = spawn "Dummy"
  for _ = 1, 3 do
    u:apply "Each"
    advance(1)
  end
  advance(1.9)
  expect(u:stacks "Each", 2)
  advance(0.1)
  expect(u:stacks "Each", 1)
  advance(1)
  expect(u:stacks "Each", 0)
end)

scenario("overflow = refresh follows the refresh and period keys, and adds no stack", function()
  local u = spawn "Dummy"
  u:apply("Refresh", { stacks = 2 })
  advance(2)
  local full = u:apply "Refresh"
  expect({ full.stacks, full.remaining, u.Reading }, { 2, 6, 1 })
  advance(2.9)
  expect(u.Ticks, 0)
end)

scenario("overflow = refuse changes nothing, and gives its reason", function()
  local u = spawn "Dummy"
  local full = u:apply("Refuse", { stacks = 2 })
  advance(1)
  refusal("limit", u:apply("Refuse", { level = 9 }))
  expect({ full.stacks, full.remaining, full.level, u.Reading }, { 2, 3, 1, 1 })
end)

scenario("overflow = clear removes it all, and it hears why", function()
  local u = spawn "Dummy"
  u:apply "Clear"
  u:apply "Clear"
  expect({ u:stacks "Clear", u.Reading }, { 2, 0 })
  u:apply "Clear"
  expect({ u:stacks "Clear", u.Reading }, { 0, 1 })
  expect(u:apply("Clear").stacks, 1)
end)

scenario("there is no limit by default, and a limit may be a formula", function()
  local u = spawn "Dummy"
  expect(u:apply("Restart", { stacks = 100000 }).stacks, 100000)
  expect(u:apply("Growing", { stacks = 9 }).stacks, 2)
  u:set("Power", 200)
  expect(u:apply("Growing", { stacks = 9 }).stacks, 4)
end)

scenario("per = source keeps one instance for each source, and one for none", function()
  local u, a, b = spawn "Dummy", spawn "Dummy", spawn "Dummy"
  local of_a = u:apply("PerSource", { source = a })
  advance(1)
  expect(u:apply("PerSource", { source = b }) ~= of_a, true)
  expect(u:apply "PerSource", u:apply "PerSource")
  expect({ of_a.remaining, of_a.stacks, u:stacks "PerSource" }, { 3, 1, 4 })
end)

effect "Burn" {
  duration = 4,
  stacking = { strength = self.state.damage },
  state = { damage = required, power = self.source.Power, ticks = 0, label = "plain" },
}

scenario("an application as strong takes over the level, source, formulas and what the caller sets", function()
  local u, a, b = spawn "Dummy", spawn "Dummy", spawn("Dummy", { attributes = { Power = 7 } })
  local burn = u:apply("Burn", { source = a, level = 5, state = { damage = 10, label = "first" } })
  burn.state.ticks = 3
  u:apply("Burn", { source = b, level = 9, state = { damage = 9, label = "weak" } })
  expect(
    { burn.source, burn.level, burn.state.damage, burn.state.power, burn.state.label, burn.stacks },
    { a, 5, 10, 100, "first", 2 }
  )
  u:apply("Burn", { source = b, level = 2, state = { damage = 10 } })
  expect({ burn.source, burn.level, burn.state.power, burn.state.ticks, burn.state.label }, { b, 2, 7, 3, "first" })
end)

scenario("a required field must be set", function()
  local u = spawn "Dummy"
  expect(u:apply("Burn", { source = u }), nil)
  checks.one_error("damage", "required")
  checks.refused([[item "I" { OnHit = hit.target:apply "Burn" }]], "damage", "required")
end)

effect "Memory" {
  duration = forever,
  state = { count = 1, seen = true, word = "none", who = self.owner, where = self.owner.at, recent = list(2) },
  OnDamaged = {
    self:set {
      count = self.state.count + 1,
      seen = none(self.state.seen),
      word = "hurt",
      who = hit.source,
      where = hit.source.at,
    },
    self.state.recent:push(hit.amount),
  },
}

scenario("state holds numbers, booleans, names, units, positions and bounded lists", function()
  local u, source = spawn("Dummy", { at = { 1, 2, 3 } }), spawn("Dummy", { at = { 4, 5, 6 } })
  local state = u:apply("Memory").state
  u:move { 0, 0, 0 }
  expect(
    { state.count, state.seen, state.word, state.who, state.where, #state.recent },
    { 1, true, "none", u, { 1, 2, 3 }, 0 }
  )
  for amount = 1, 3 do
    u:damage(amount, { source = source })
  end
  expect({ state.count, state.seen, state.word, state.who, state.where }, { 4, false, "hurt", source, { 4, 5, 6 } })
  expect(checks.listed(state.recent), { 2, 3 })
  state.recent:remove(2)
  expect({ state.recent.first, state.recent:contains(2) }, { 3, false })
  state.recent:clear()
  expect(state.recent.size, 0)
end)

scenario("a state field keeps its type, and must be declared", function()
  local memory = spawn("Dummy"):apply "Memory"
  memory:set { count = "many" }
  checks.one_error("count", "number")
  memory:set { cuont = 2 }
  checks.one_error "'count'"
  memory:set { count = 0 / 0 }
  checks.one_error "count"
  expect(memory.state.count, 1)
end)

effect "Picky" { duration = 1, requires = self.owner:has "Status.Ready" }
effect "Fragile" { duration = 9, ends_when = self.owner:has "Status.Stun" }
effect "Poison" { duration = 9, tags = { "Debuff.Poison" } }
effect "Curse" { duration = forever, tags = { "Debuff.Curse" } }
effect "Ward" { duration = 9, active_while = none(self.owner:has "Status.Stun"), immune_to = { "Debuff" } }
item "Veto" { ReceiveEffect = { when = event:is "Debuff.Curse", event:cancel() } }

scenario("requires is asked only on arrival", function()
  local u = spawn "Dummy"
  refusal("requires", u:apply "Picky")
  u:add_tag "Status.Ready"
  u:apply "Picky"
  u:remove_tag "Status.Ready"
  expect(u:stacks "Picky", 1)
  refusal("requires", u:apply "Picky")
end)

scenario("ends_when removes an effect, and refuses it on arrival", function()
  local u = spawn "Dummy"
  u:apply "Fragile"
  u:add_tag "Status.Stun"
  expect(u:stacks "Fragile", 0)
  refusal("requires", u:apply "Fragile")
end)

scenario("immunity holds only while its effect is active", function()
  local u = spawn "Dummy"
  u:apply "Ward"
  refusal("immune", u:apply "Poison")
  u:add_tag "Status.Stun"
  expect(u:apply("Poison").stacks, 1)
end)

scenario("a cancelled effect and a dead unit each give their reason", function()
  local u = spawn("Dummy", { items = { Veto = 1 } })
  refusal("cancelled", u:apply "Curse")
  expect(u:apply("Poison").stacks, 1)
  u:damage(100)
  refusal("dead", u:apply "Poison")
  u:despawn()
  refusal("dead", u:apply "Poison")
end)

scenario("dispel removes the effects with a tag or its descendants", function()
  local u = spawn "Dummy"
  for _, name in ipairs { "Poison", "Curse", "Fragile" } do
    u:apply(name)
  end
  u:dispel "Debuff.Poison"
  expect({ u:stacks "Poison", u:stacks "Curse" }, { 0, 1 })
  u:dispel "Debuff"
  expect({ u:stacks "Curse", u:stacks "Fragile" }, { 0, 1 })
end)

for _, resume in ipairs { "pause", "keep", "restart", "tick" } do
  effect(resume) {
    duration = 10,
    period = 2,
    active_while = none(self.owner:has "Status.Stun"),
    resume = resume,
    grants = { "Status.Ready" },
    modifiers = { { "Power", add = 1 } },
    state = { times = list(9) },
    OnTick = self.state.times:push(self.elapsed),
    OnDamaged = count_tick,
  }
end

for resume, times in pairs { pause = { 5.5, 7.5 }, keep = { 6, 8 }, restart = { 7, 9 }, tick = { 5, 7, 9 } } do
  scenario("resume = " .. resume .. " sets the ticks after being off from 1.5 to 5", function()
    local u = spawn "Dummy"
    local instance = u:apply(resume)
    advance(1.5)
    u:add_tag "Status.Stun"
    advance(3.5)
    u:remove_tag "Status.Stun"
    advance(4)
    expect(checks.listed(instance.state.times), times)
  end)
end

scenario("an inactive effect stays and runs out, with its modifiers, tags and rules off", function()
  local u = spawn("Dummy", { tags = { "Status.Stun" } })
  local instance = u:apply "pause"
  u:damage(1)
  advance(4)
  expect({ instance.active, instance.remaining, u.Power, u:has "Status.Ready", u.Ticks }, { false, 6, 100, false, 0 })
  advance(6)
  expect(u:stacks "pause", 0)
end)

effect "Quickening" { duration = 4, period = 100 / self.owner.Power, OnTick = count_tick }

scenario("a period that is a formula is read at each tick, and under 1 ms is an error", function()
  local u = spawn "Dummy"
  u:apply "Quickening"
  u:set("Power", 200)
  advance(4)
  expect(u.Ticks, 7)
  u:set("Power", 1e6)
  expect(u:apply "Quickening", nil)
  checks.one_error("period", "0.001")
  checks.refused([[item "I" { period = 0.0009, OnTick = self:remove() }]], "period", "0.001")
end)

scenario("an instance can be extended, shortened and removed", function()
  local u = spawn "Dummy"
  local instance = u:apply("Restart", { stacks = 3, duration = 2 })
  instance:extend(3)
  expect(instance.remaining, 5)
  instance:extend(-4)
  u:remove("Restart", 1)
  expect({ instance.remaining, instance.stacks }, { 1, 2 })
  instance:remove()
  expect({ instance.remaining, instance.stacks, instance.active }, { 0, 0, false })
  expect(u:apply("Curse").remaining, forever)
end)

scenario("a duration below 0 counts as 0", function()
  local u = spawn "Dummy"
  expect(u:apply("Poison", { duration = -1 }).remaining, 0)
  advance(0)
  expect({ u:stacks "Poison", now() }, { 0, 0 })
end)
