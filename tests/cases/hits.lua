-- The damage pipeline stage by stage, heals and knockbacks.
local checks = require "checks"
local with = checks.holding

tags { "Damage.Fire", "Damage.Melee", "Status.Marked" }
bucket "Best" { keep = "highest" }
bucket "Worst" { keep = "lowest" }
bucket "Together" { keep = "sum" }
hit_fields { stamina = 0, reaction = "light" }
attribute "Power" { base = 100, max = 500 }
attribute "Reading" {}
attribute "MaxShield" {}
pool "Health" { max = 1000 }
pool "Shield" { max = self.owner.MaxShield }
pool "Stamina" { max = 100 }
event "Go" {}
event "Stop" {}
unit "Dummy" { pools = { "Shield", "Health" } }
unit "Plain" {}

local function shielded(amount, items)
  return spawn("Dummy", { attributes = { MaxShield = amount }, items = items })
end

local stages = {
  "ModifyOutgoingDamage",
  "ReceiveHit",
  "BeforeDamage",
  "ModifyIncomingDamage",
  "ResolveDamage",
  "OnShieldBroken",
  "OnDamaged",
  "OnDeath",
  "OnKill",
  "OnHit",
}
local tracer = { state = { seen = list(99) } }
for number, stage in ipairs(stages) do
  tracer[stage] = self.state.seen:push(number)
end
item "Tracer"(tracer)

local function seen(unit)
  return checks.listed(unit:find("Tracer").state.seen)
end

scenario("the stages come in order, each to the attacker or the target", function()
  local attacker, target, both = with "Tracer", shielded(5, { Tracer = 1 }), shielded(5, { Tracer = 1 })
  target:damage(2000, { source = attacker })
  both:damage(2000, { source = both })
  expect(seen(attacker), { 1, 3, 9, 10 })
  expect(seen(target), { 2, 4, 5, 6, 7, 8 })
  expect(seen(both), { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10 })
end)

scenario("stage 1 runs once for a container, and the rest for each hit", function()
  local attacker = with "Tracer"
  with()
  with()
  attacker:enemies({}):damage(1, { source = attacker })
  expect(seen(attacker), { 1, 3, 10, 3, 10 })
end)

scenario("bonuses = false skips stages 1 and 3, proc = 0 skips OnHit, and a delay comes after stage 1", function()
  local u = with "Tracer"
  u:damage(1, { source = u, bonuses = false })
  expect(seen(u), { 2, 4, 5, 7, 10 })
  u = with "Tracer"
  u:damage(1, { source = u, proc = 0, delay = 1 })
  expect(seen(u), { 1 })
  advance(1)
  expect(seen(u), { 1, 2, 3, 4, 5, 7 })
end)

for number = 1, 5 do
  item("Cancel" .. number) { [stages[number]] = hit:cancel() }
  item("Tag" .. number) { [stages[number]] = hit:tag "Damage.Fire" }
end

scenario("stages 1 to 5 may cancel, and a cancelled hit raises nothing further", function()
  for number = 1, 5 do
    local u = with("Tracer", "Cancel" .. number)
    local blow = u:damage(10, { source = u })
    expect({ blow.cancelled, blow.dealt, u.Health, #seen(u) }, { true, 0, 1000, number })
  end
end)

scenario("stages 1 to 5 may add a tag", function()
  for number = 1, 5 do
    local u = with("Tag" .. number)
    local blow = u:damage(10, { source = u, tags = { "Damage.Melee" } })
    expect({ blow:is "Damage.Fire", blow:is "Damage.Melee", blow:is "Status" }, { true, true, false })
  end
end)

item "Early" { ModifyOutgoingDamage = { hit:scale(2), hit:add(10) } }
item "Late" { BeforeDamage = { hit:add(20), hit:scale(3) } }
item "Frail" { ModifyIncomingDamage = { hit:scale(0.5), hit:add(10) } }
item "Tough" { ModifyIncomingDamage = hit:add(-50) }
item "Peek" { BeforeDamage = { priority = -1, self.owner:set("Reading", hit.amount) } }
local half = { from = { 0, 0, 0 }, by = curve { 0.5 } }

scenario("adds come before scales, over stages 1 and 3 and then over stage 4", function()
  local attacker = with("Early", "Late", "Peek")
  local blow = with("Frail"):damage(100, { source = attacker, falloff = half })
  expect({ blow.base, blow.outgoing, attacker.Reading, blow.amount, blow.dealt }, { 100, 390, 390, 200, 200 })
end)

scenario("an amount is never below 0", function()
  local u = with "Tough"
  u:set("Health", 10)
  expect({ u:damage(20).amount, u.Health }, { 0, 10 })
end)

for _, bucket in ipairs { "Best", "Worst", "Together" } do
  item(bucket) {
    ModifyOutgoingDamage = hit:scale(1.2, bucket),
    BeforeDamage = hit:scale(1.5, bucket),
    ModifyIncomingDamage = { hit:scale(2, bucket), hit:scale(0.5, bucket) },
  }
end

scenario("a bucket spans stages 1 and 3, and starts afresh in stage 4", function()
  for bucket, amounts in pairs { Best = { 150, 300 }, Worst = { 120, 60 }, Together = { 170, 255 } } do
    local u = with(bucket)
    local blow = u:damage(100, { source = u })
    expect({ blow.outgoing, blow.amount }, amounts, bucket)
  end
end)

item "Marker" {
  BeforeDamage = {
    when = hit.target:has "Status.Marked",
    hit:scale(2, "Best"),
    hit:set { crit = true },
    hit:tag "Damage.Fire",
  },
}

scenario("what stage 3 does to one hit of a container stays with that hit", function()
  local attacker, marked = with("Best", "Marker"), with()
  marked:add_tag "Status.Marked"
  with()
  local blows = attacker:enemies({}):damage(100, { source = attacker })
  expect(
    { blows[1].amount, blows[1].crit, blows[2].amount, blows[2].crit, blows[2]:is "Damage" },
    { 200, true, 150, false, false }
  )
end)

scenario("a verb or field out of its stage is a load error that points to the right one", function()
  checks.refused([[item "I" { ModifyIncomingDamage = hit:set { crit = true } }]], "crit", "BeforeDamage")
  checks.refused([[item "I" { OnHit = hit:scale(2) }]], "scale", "ModifyOutgoingDamage")
  checks.refused([[item "I" { BeforeDamage = hit:set { amount = 1 } }]], "amount", "ResolveDamage")
  checks.refused([[item "I" { BeforeDamage = hit:hold(1) }]], "hold", "ReceiveHit")
  checks.refused([[item "I" { OnDamaged = hit:cancel() }]], "cancel")
end)

item "Nosy" {
  ModifyOutgoingDamage = function(_, hit)
    hit:scale(hit.target.Power)
  end,
}
item "Tardy" {
  ModifyIncomingDamage = function(_, hit)
    hit.crit = true
  end,
}

scenario("in a function, the same mistakes are errors when it runs", function()
  local u = with "Nosy"
  expect(u:damage(1, { source = u }).amount, 1)
  checks.one_error("target", "BeforeDamage")
  expect(with("Tardy"):damage(1).crit, false)
  checks.one_error("crit", "BeforeDamage")
end)

item "Sapper" {
  BeforeDamage = function(_, hit)
    hit.data.stamina = hit.data.stamina * 2
  end,
  OnHit = hit.target:change("Stamina", -hit.data.stamina),
}

scenario("each option is a field of the hit", function()
  local attacker, u = with "Sapper", with()
  local blow = u:damage(
    5,
    {
      source = attacker,
      tags = { "Damage.Fire" },
      proc = 0.5,
      crit = true,
      pools = { "Stamina" },
      data = { stamina = 3 },
      knockback = { distance = 2, kind = "shove" },
    }
  )
  expect(
    { blow.source, blow.target, blow.tags, blow.proc, blow.crit, blow.pools },
    { attacker, u, { "Damage.Fire" }, 0.5, true, { "Stamina" } }
  )
  expect(
    { blow.data, blow.knockback.kind, blow.bonuses, blow.delay },
    { { stamina = 6, reaction = "light" }, "shove", true, 0 }
  )
  expect({ blow.amount, u.Stamina, u.Health }, { 5, 89, 1000 })
end)

item "Absorber" {
  ResolveDamage = { { priority = 2, hit:absorb "Shield" }, { priority = 1, hit:set { amount = hit.amount / 2 } } },
}
item "Leaky" { ResolveDamage = hit:set { pools = { "Health" } } }

scenario("stage 5 may absorb now, assign the amount and choose the pools", function()
  local u = shielded(30, { Absorber = 1 })
  local blow = u:damage(100)
  expect({ u.Shield, u.Health, blow.amount, blow.dealt, raised "OnShieldBroken" }, { 0, 965, 35, 65, 1 })
  u = shielded(30, { Leaky = 1 })
  u:damage(100)
  expect({ u.Shield, u.Health }, { 30, 900 })
end)

scenario("OnShieldBroken needs a hit that empties a pool that is not the last", function()
  local u = shielded(30)
  u:damage(29)
  expect(raised "OnShieldBroken", 0)
  u:damage(1)
  u:damage(2000)
  spawn("Plain", { attributes = { MaxShield = 5 } }):damage(2000)
  expect({ raised "OnShieldBroken", raised "OnDeath" }, { 1, 2 })
end)

effect "Parry" {
  duration = 5,
  ReceiveHit = { priority = 1, hit:hold(forever) },
  Go = self:release_held(),
  Stop = self:cancel_held(),
}
item "Lag" { ReceiveHit = hit:hold(1) }
item "Before" { ReceiveHit = { priority = 2, self.owner:change("Reading", 1) } }

scenario("a held hit goes on with the next rule when it is released", function()
  local u = with("Lag", "Before")
  u:apply "Parry"
  u:damage(10)
  advance(3)
  u:send "Go"
  advance(0.9)
  expect(u.Health, 1000)
  advance(0.1)
  expect({ u.Health, u.Reading, raised "ReceiveHit" }, { 990, 1, 1 })
end)

scenario("a held hit goes on when its holder ends, with what stage 1 gave it", function()
  local attacker, u = with "Early", with()
  u:apply "Parry"
  u:damage(10, { source = attacker })
  attacker:take "Early"
  attacker:give "Late"
  advance(5)
  expect(u.Health, 1000 - 40 * 6)
end)

scenario("a knockback waits with its hit, and is dropped with it", function()
  local u = with()
  u:apply "Parry"
  local shove = { knockback = { distance = 2, direction = { 1, 0, 0 } } }
  u:damage(10, shove)
  u:send "Stop"
  u:damage(20, shove)
  expect({ u.Health, u.at[1] }, { 1000, 0 })
  u:send "Go"
  advance(9)
  expect({ u.Health, u.at[1] }, { 980, 2 })
end)

item "Patient" {
  state = { amounts = list(9) },
  ReceiveHit = { when = hit:is "Damage.Melee", hit:defer() },
  OnDamaged = self.state.amounts:push(hit.amount),
  Go = { self.owner:damage(1, { tags = { "Damage.Melee" } }), self.owner:damage(2) },
}

scenario("defer sends a hit to the back of the queue, once", function()
  local u = with "Patient"
  u:send "Go"
  expect(checks.listed(u:find("Patient").state.amounts), { 2, 1 })
end)

effect "Guarded" { duration = 9, ReceiveHit = hit:redirect(self.source) }

scenario("redirect gives the hit to another unit's stages, and cannot loop", function()
  local ward, guard = with "Tough", with "Frail"
  ward:apply("Guarded", { source = guard })
  expect(ward:damage(100).target, guard)
  expect({ ward.Health, guard.Health }, { 1000, 945 })
  guard:apply("Guarded", { source = ward })
  ward:damage(100)
  expect({ ward.Health, guard.Health }, { 1000, 890 })
end)

effect "Poison" { duration = 1, period = 1, OnTick = self.owner:damage(5) }
item "Thorns" { OnDamaged = { self.owner:change("Reading", 1), hit.source:damage(7) } }
item "Coating" { OnHit = hit.target:apply "Poison" }
item "Aura" { period = 1, OnTick = self.owner:enemies({}):damage(1) }

scenario("the default source is whoever applied the effect, and its ticks do not proc", function()
  local attacker, u = with("Coating", "Tracer"), with()
  u:damage(1, { source = attacker })
  advance(5)
  expect({ u.Health, seen(attacker) }, { 994, { 1, 3, 10, 1, 3 } })
end)

scenario("an item's ticks do proc", function()
  with "Aura"
  with()
  advance(1)
  expect(raised "OnHit", 1)
end)

scenario("with no source the attacker's stages are skipped, and so is a whole rule that needs one", function()
  local u = with("Tracer", "Thorns")
  expect(u:damage(1).source, nil)
  expect({ seen(u), u.Reading }, { { 2, 4, 5, 7 }, 0 })
end)

item "Blessed" {
  ReceiveHeal = event:set { amount = event.amount * 2 },
  OnHealed = self.owner:set("Reading", event.dealt),
}
item "Cursed" { ReceiveHeal = event:cancel() }
item "Heavy" {
  ReceiveKnockback = event:set { distance = event.distance / 2 },
  OnKnockback = self.owner:set("Reading", event.distance),
}

scenario("a heal fills the last pool unless it names one, and may be edited or cancelled", function()
  local u = shielded(30, { Blessed = 1 })
  u:damage(80)
  u:heal(10)
  expect({ u.Shield, u.Health }, { 0, 970 })
  u:heal(100, { pool = "Shield" })
  expect({ u.Shield, u.Health, u.Reading }, { 30, 970, 30 })
  u:give "Cursed"
  u:heal(10)
  expect({ u.Health, raised "OnHealed" }, { 970, 2 })
end)

scenario("a knockback may be edited", function()
  local u = with "Heavy"
  u:knockback { distance = 4, direction = { 0, 1, 0 } }
  expect({ u.at, u.Reading }, { { 0, 2, 0 }, 2 })
end)
