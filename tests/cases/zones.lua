-- Zones, auras, barriers and summons.
local checks = require "checks"
local listed, rounded = checks.listed, checks.rounded

attribute "Power" { base = 100 }
attribute "Entered" {}
attribute "Left" {}
attribute "Ended" {}
pool "Health" { max = 100 }
unit "Dummy" {}
unit "Giant" { radius = 2 }

local function at(x, team, kind)
  return spawn(kind or "Dummy", { at = { x, 0, 0 }, team = team })
end

zone "Field" {
  radius = 5,
  duration = 10,
  OnContact = event.unit:change("Entered", 1),
  OnLeave = event.unit:change("Left", 1),
}
zone "FriendlyField" { extends = "Field", affects = "allies" }
zone "OpenField" { extends = "Field", affects = "all" }
zone "Halo" { extends = "Field", attached = true }

scenario("a spawn is placed by at, offset and toward", function()
  local me, other = at(10), at(20)
  expect(me:spawn("Field").at, { 10, 0, 0 })
  expect(me:spawn("Field", { at = other }).at, { 20, 0, 0 })
  expect(me:spawn("Field", { offset = { 1, 2, 3 } }).at, { 11, 2, 3 })
  expect(me:spawn("Field", { toward = { 10, -4, 0 } }).facing, { 0, -1, 0 })
  expect(me:spawn("Dummy", { at = { 30, 0, 0 }, target = other }).facing, { -1, 0, 0 })
  expect(me:spawn("Field", { toward = me }).facing, { 1, 0, 0 })
  local field = me:spawn("Field", { at = { 14, 0, 0 }, level = 3, target = other })
  expect({ field.owner, field.source, field.level, field.target }, { me, me, 3, other })
  expect(distance(field, other), 6)
end)

scenario("contact includes those already there, and reaches a unit's edge", function()
  local me, near, far, giant = at(0), at(5), at(6), at(7, nil, "Giant")
  local field = me:spawn "Field"
  expect({ me.Entered, near.Entered, far.Entered, giant.Entered }, { 0, 1, 0, 1 })
  expect(listed(field.inside), { near, giant })
  expect(at(1).Entered, 1)
end)

scenario("affects picks enemies, allies with the owner, or all", function()
  local me, friend, foe = at(0, "Red"), at(1, "Red"), at(2, "Blue")
  expect(listed(me:spawn("Field").inside), { foe })
  expect(listed(me:spawn("FriendlyField").inside), { me, friend })
  expect(listed(me:spawn("OpenField").inside), { me, friend, foe })
  local loner = at(50)
  expect(listed(loner:spawn("FriendlyField").inside), { loner })
end)

scenario("leaving includes walking out, death, despawning and the zone's end", function()
  local me, walker, victim, gone, stayer = at(0), at(1), at(2), at(3), at(4)
  local field = me:spawn "Field"
  walker:move { 4, 0, 0 }
  expect({ walker.Entered, walker.Left }, { 1, 0 })
  walker:move { 6, 0, 0 }
  victim:damage(100)
  gone:despawn()
  expect(raised "OnLeave", 3)
  expect(listed(field.inside), { stayer })
  walker:move { 0, 0, 0 }
  victim:revive()
  advance(10)
  expect({ walker.Entered, walker.Left, victim.Entered, victim.Left, stayer.Left }, { 2, 2, 2, 2, 1 })
end)

zone "Marker" { radius = 1, state = { touched = false }, OnContact = self:set { touched = event.point } }

scenario("a contact tells where it happened", function()
  local me, u = at(0), at(9)
  local marker = me:spawn "Marker"
  u:move { 0, 0.5, 0 }
  expect(marker.state.touched, { 0, 0.5, 0 })
end)

scenario("an attached zone follows its owner, and goes with it", function()
  local me, u = at(0), at(20)
  local halo, field = me:spawn("Halo", { offset = { 2, 1, 0 } }), me:spawn "Field"
  me:move { 15, 0, 0 }
  expect({ halo.at, field.at, u.Entered }, { { 17, 1, 0 }, { 0, 0, 0 }, 1 })
  me:face { 0, 0, 0 }
  expect({ halo.at, u.Left }, { { 13, -1, 0 }, 1 })
  me:despawn()
  expect({ halo.active, field.active }, { false, true })
end)

zone "Vortex" {
  radius = 2 + self.level,
  duration = 3,
  period = 1,
  state = { damage = self.owner.Power / 10 },
  OnTick = self.inside:damage(self.state.damage),
}
zone "Mine" { radius = 3, steps = { wait(1), self.inside:damage(40), self:remove() } }

scenario("a zone has a duration, a period, state and steps, as an effect does", function()
  local me, near, far = at(0), at(3), at(4)
  me:spawn "Vortex"
  me:change("Power", 100)
  advance(5)
  expect({ near.Health, far.Health }, { 70, 100 })
  me:spawn("Vortex", { level = 2, state = { damage = 1 }, duration = 2 })
  me:spawn "Mine"
  advance(5)
  expect({ near.Health, far.Health, #me:spawned "Mine" }, { 28, 98, 0 })
end)

scenario("a zone outlives its spawner, who keeps the credit", function()
  local me, u = at(0), at(1)
  u:damage(75)
  me:spawn "Vortex"
  me:damage(100)
  advance(1)
  expect(u.Health, 15)
  me:despawn()
  advance(2)
  expect(u.alive, false)
end)

ability "Channel" { steps = { self.owner:spawn("Field", { bound = true }), self.owner:spawn "Vortex", wait(1) } }
ability "Summon" { steps = { self.owner:spawn("Dummy", { bound = true }), wait(1) } }
item "Witness" { state = { via = false }, OnDamaged = self:set { via = hit.via } }

scenario("a spawn takes its rule's level and via, and ends with the cast only if bound", function()
  local me, u = at(0), at(1)
  local witness = u:give "Witness"
  me:grant("Channel"):set_level(4)
  me:grant "Summon"
  me:activate "Channel"
  me:activate "Summon"
  local summon = me:spawned("Dummy").first
  expect(me:find("Vortex").level, 4)
  advance(1)
  expect({ #me:spawned "Field", #me:spawned "Vortex", summon.exists }, { 0, 1, false })
  expect(witness.state.via, "Channel")
end)

zone "Spark" { radius = 3, duration = 0.1, OnContact = event.unit:damage(1) }
item "Sparker" { OnHit = self.owner:spawn("Spark", { at = hit.target }) }

scenario("a zone keeps its spawner's chain", function()
  local me, u = at(0), at(1)
  me:give "Sparker"
  u:damage(10, { source = me })
  advance(1)
  expect(u.Health, 89)
end)

zone "Trap" { radius = 1, limit = 2, OnRemove = { when = same(event.reason, "limit"), self.owner:change("Ended", 1) } }
unit "Turret" {
  limit = 2,
  duration = 30,
  attributes = { Power = self.source.Power / 2 },
  OnRemove = { when = same(event.reason, "limit"), self.source:change("Ended", 1) },
}

scenario("one spawn too many removes that spawner's oldest", function()
  for _, name in ipairs { "Trap", "Turret" } do
    local me, other = at(0), at(1)
    other:spawn(name)
    me:spawn(name)
    local second, third = me:spawn(name), me:spawn(name)
    expect(listed(me:spawned(name)), { second, third }, name)
    expect({ me.Ended, other.Ended, #other:spawned(name) }, { 1, 0, 1 }, name)
  end
end)

scenario("a spawn that has ended frees its place", function()
  local me = at(0)
  local trap, turret = me:spawn "Trap", me:spawn "Turret"
  me:spawn("Trap"):remove()
  me:spawn("Turret"):damage(100)
  me:spawn "Trap"
  me:spawn "Turret"
  expect({ trap.active, turret.alive, me.Ended }, { true, true, 0 })
end)

scenario("a spawned unit takes the team, reads its spawner as source, and lasts its duration", function()
  local me = at(0, "Red")
  local turret = me:spawn("Turret", { level = 5 })
  expect({ turret.team, turret.source, turret.level, turret.Power }, { "Red", me, 5, 50 })
  me:change("Power", 100)
  expect(turret.Power, 100)
  me:despawn()
  advance(29)
  expect(turret.alive, true)
  advance(1)
  expect(turret.exists, false)
end)

scenario("a summon of a unit without a team is an enemy of all, as its spawner is", function()
  local me = at(0)
  expect(me:spawn("Dummy").team, nil)
end)

item "Sharp" { ModifyOutgoingDamage = hit:add(self.stacks) }
item "Personal" { inherit = false }
unit "Cannon" { period = 1, OnTick = self.owner:enemies({ nearest = 1 }):damage(10) }

scenario("a summon owns its hits, and copies its spawner's items once", function()
  local me, foe = at(0, "Red"), at(1, "Blue")
  me:give("Sharp", 3)
  me:give "Personal"
  local bare, armed = me:spawn "Cannon", me:spawn("Cannon", { items = me })
  me:give "Sharp"
  expect({ bare:stacks "Sharp", armed:stacks "Sharp", armed:stacks "Personal" }, { 0, 3, 0 })
  advance(1)
  expect(foe.Health, 77)
  expect({ raised("OnHit", armed), raised("OnHit", me) }, { 1, 0 })
end)

scenario("only an encounter's spawns may name a team", function()
  checks.refused([[item "I" { OnApply = self.owner:spawn("Dummy", { team = "Blue" }) }]], "team", "encounter")
  at(0):spawn("Dummy", { team = "Blue" })
  checks.one_error("team", "encounter")
end)

effect "Blessed" { duration = 1, stacking = {}, modifiers = { { "Power", add = 10 * self.stacks } } }
zone "Well" { radius = 5, affects = "allies", aura = "Blessed" }
zone "WarmWell" { extends = "Well", linger = 2 }

scenario("an aura is held while inside, whatever its own duration", function()
  local me = at(0)
  local well = me:spawn "Well"
  advance(100)
  expect({ me.Power, me:find("Blessed").source }, { 110, me })
  me:move { 6, 0, 0 }
  expect(me.Power, 100)
  me:move { 0, 0, 0 }
  expect(me.Power, 110)
  well:remove()
  expect(me.Power, 100)
end)

scenario("an aura never stacks, and goes with the last zone", function()
  local me = at(0)
  local first, second = me:spawn "Well", me:spawn "Well"
  expect(me.Power, 110)
  first:remove()
  expect(me.Power, 110)
  second:remove()
  expect(me.Power, 100)
  expect(raised "OnEffectApplied", 1)
end)

scenario("an aura lingers, and coming back in time keeps it", function()
  local me = at(0)
  me:spawn("WarmWell", { duration = 10 })
  me:move { 9, 0, 0 }
  advance(1)
  me:move { 0, 0, 0 }
  advance(3)
  me:move { 9, 0, 0 }
  advance(1.9)
  expect({ me.Power, raised "OnEffectApplied" }, { 110, 1 })
  advance(0.1)
  expect(me.Power, 100)
  me:move { 0, 0, 0 }
  advance(5.9)
  expect(me.Power, 110)
  advance(0.1)
  expect(me.Power, 100)
end)

scenario("an aura outlasts a timed copy that was there first, and leaves it its time", function()
  local me = at(0)
  me:apply "Blessed"
  local well = me:spawn "Well"
  advance(5)
  expect(me.Power, 110)
  well:remove()
  expect(me.Power, 100)
  me:apply "Blessed"
  me:spawn("Well"):remove()
  expect(me.Power, 110)
  advance(1)
  expect(me.Power, 100)
end)

scenario("a copy applied inside an aura lasts its own time after leaving, and the aura's while inside", function()
  local me = at(0)
  me:spawn "Well"
  me:apply "Blessed"
  advance(5)
  expect(me:stacks "Blessed" > 0, true)
  me:apply "Blessed"
  me:move { 9, 0, 0 }
  expect(me:stacks "Blessed" > 0, true)
  advance(1)
  expect(me:stacks "Blessed", 0)
end)

scenario("the dead lose an aura", function()
  local me, friend = at(0, "Red"), at(1, "Red")
  me:spawn "WarmWell"
  friend:damage(100)
  expect(friend.Power, 100)
end)

zone "Bubble" { radius = 3, barrier = "in" }
zone "Cage" { radius = 3, barrier = "out" }
zone "Dome" { radius = 3, barrier = "both" }
projectile "Bolt" {
  speed = 60,
  state = { ended = false },
  OnContact = event.unit:damage(10),
  OnImpact = self.owner:set("Ended", event.point.x),
}

for _, case in ipairs { { "Bubble", 0, 1 }, { "Cage", 1, 0 }, { "Dome", 0, 0 } } do
  local name, inward, outward = table.unpack(case)
  scenario("the barrier of a " .. name .. " stops rays, blasts and projectiles that cross it its way", function()
    local inner, outer = at(0), at(10)
    inner:spawn(name)
    expect(#outer:enemies { ray = 20, toward = inner }, inward)
    expect(#inner:enemies { ray = 20, toward = outer }, outward)
    expect(#outer:enemies { within = 20 }, inward)
    expect(#inner:enemies { within = 20 }, outward)
    expect(#outer:enemies { within = 20, through = true }, 1)
    outer:spawn("Bolt", { toward = inner })
    inner:spawn("Bolt", { toward = outer })
    advance(1)
    expect({ inner.Health, outer.Health }, { 100 - 10 * inward, 100 - 10 * outward })
    expect(rounded { outer.Ended, inner.Ended, 0 }, { 3 - 3 * inward, 3 + 7 * outward, 0 })
  end)
end

scenario("a barrier stops its own side's shots too, and nothing that stays on one side", function()
  local me, foe, near = at(10, "Red"), at(0, "Blue"), at(6, "Blue")
  me:spawn("Bubble", { at = foe })
  expect(listed(me:enemies { within = 20 }), { near })
  expect(listed(me:enemies { within = 20, of = { 1, 0, 0 } }), { foe, near })
end)

zone "Fire" { radius = 9, period = 1, OnTick = self.inside:damage(10) }

scenario("zones, auras and who is inside survive a snapshot and a reload", function()
  local me, u = at(0), at(1)
  me:spawn "Fire"
  me:spawn "WarmWell"
  me:spawn "Field"
  local start = snapshot()
  u:move { 50, 0, 0 }
  me:move { 50, 0, 0 }
  restore(start)
  expect(reload [[zone "Fire" { radius = 9, period = 1, OnTick = self.inside:damage(20) }]], true)
  advance(1)
  expect({ u.Health, u.Entered, u.Left, me.Power }, { 80, 1, 0, 110 })
  u:move { 50, 0, 0 }
  expect(u.Left, 1)
end)

scenario("a reload gives a live zone its new radius and aura", function()
  local me, friend = at(0, "Red"), at(8, "Red")
  me:spawn "Well"
  expect(reload [[zone "Well" { radius = 9, affects = "allies", aura = "Blessed" }]], true)
  expect(friend.Power, 110)
  expect(reload [[zone "Well" { radius = 9, affects = "allies" } zone "WarmWell" { extends = "Well" }]], true)
  expect({ me.Power, friend.Power }, { 100, 100 })
end)

scenario("a jump over a zone is no entry", function()
  local me, jumper = at(0), at(-9)
  me:spawn "Field"
  jumper:move { 9, 0, 0 }
  advance(1)
  expect(jumper.Entered, 0)
end)

tags { "Gas", "Undead" }
effect "Choking" { tags = { "Gas" }, duration = forever }
effect "Masked" { duration = 2, immune_to = { "Gas" } }
effect "Seared" { duration = forever, requires = self.owner:has "Undead", ends_when = none(self.owner:has "Undead") }
zone "Fumes" { radius = 5, duration = 10, aura = "Choking" }
zone "Sunlight" { radius = 5, duration = 10, aura = "Seared" }
projectile "Cloud" { radius = 5, speed = 0.1, pierce = forever, aura = "Choking" }

for _, name in ipairs { "Fumes", "Cloud" } do
  scenario("a dispelled aura returns to a unit that is still in " .. name, function()
    local caster, victim = at(0), at(1)
    local zone = caster:spawn(name, { offset = { 0, 0, 1 } })
    advance(0.1)
    victim:dispel "Gas"
    advance(0.2)
    expect(victim:stacks "Choking", 0)
    expect(reload "", true)
    advance(0.05)
    expect(victim:stacks "Choking", 1)
    zone:remove()
    expect(victim:stacks "Choking", 0)
  end)
end

scenario("a refused aura arrives once the immunity is over, but not after the unit has left", function()
  local caster, staying, leaving = at(0), at(1), at(2)
  staying:apply "Masked"
  leaving:apply "Masked"
  caster:spawn "Fumes"
  advance(1.9)
  expect(staying:stacks "Choking", 0)
  leaving:move { 20, 0, 0 }
  advance(0.35)
  expect({ staying:stacks "Choking", leaving:stacks "Choking" }, { 1, 0 })
end)

scenario("an aura follows its effect's conditions in both directions", function()
  local caster, victim = at(0), at(1)
  caster:spawn "Sunlight"
  for _ = 1, 2 do
    advance(1)
    expect(victim:stacks "Seared", 0)
    victim:add_tag "Undead"
    advance(0.25)
    expect(victim:stacks "Seared", 1)
    victim:remove_tag "Undead"
  end
end)

zone "Shell" { radius = 0.5, barrier = "both" }
zone "Haze" { radius = 1 }
effect "Damp" { duration = forever }
item "Hygrometer" { ReceiveEffect = self.owner:change("Entered", 1) }
effect "Wary" {
  duration = forever,
  active_while = above(self.owner:enemies({ within = 9 }).size, 0),
  modifiers = { { "Power", add = 1 } },
}

scenario("a barrier that a reload makes larger shelters from live selections at once", function()
  local watcher, hidden = at(0, "Red"), at(5, "Blue")
  watcher:apply "Wary"
  hidden:give "Hygrometer"
  watcher:spawn("Haze", { at = { 5, 0, 0 } })
  hidden:spawn("Shell", { at = { 7, 0, 0 } })
  expect(watcher.Power, 101)
  -- The new aura sets off a rule, which settles Wary before the barrier has grown.
  expect(reload 'zone "Haze" { radius = 1, aura = "Damp" } zone "Shell" { radius = 3, barrier = "both" }', true)
  expect(watcher.Power, 100)
end)
