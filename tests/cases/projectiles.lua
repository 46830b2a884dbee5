-- Projectiles: flight, homing, piercing, bouncing and the ways that they end.
local checks = require "checks"
local rounded = checks.rounded

attribute "Impacts" {}
pool "Health" { max = 100 }
unit "Dummy" {}
unit "Giant" { radius = 2, hitboxes = { Head = { offset = { 0, 0, 3 }, radius = 0.5, part = true } } }
item "Notes" {
  everyone = true,
  state = { struck = false, point = false, time = false, part = false, via = false },
  OnDamaged = self:set { point = hit.point, part = hit.part, via = hit.via },
}

projectile "Bolt" {
  speed = 10,
  OnContact = event.unit:damage(10),
  OnImpact = function(self, event)
    self.owner:change("Impacts", 1)
    local notes = self.owner:find "Notes"
    if notes then
      notes:set { struck = event.unit or false, point = event.point, time = now() }
    end
  end,
}
projectile "Bullet" { extends = "Bolt", speed = 100000 }
projectile "Boulder" { extends = "Bolt", radius = 1 }
projectile "Lance" { extends = "Bolt", pierce = 1 }
projectile "Wave" { extends = "Bolt", pierce = forever, radius = 2 }
projectile "Missile" { extends = "Bolt", homing = true }
projectile "Stone" { extends = "Bolt", gravity = 10 }
projectile "Ball" { extends = "Stone", bounces = 1 }
projectile "Dart" { extends = "Stone", sticks = true, radius = 1 }
projectile "Mortar" { extends = "Stone", lob = true, speed = 20 }
projectile "Only" { extends = "Bolt", limit = 1 }

local function at(x, y, team, kind)
  return spawn(kind or "Dummy", { at = { x, y or 0, 0 }, team = team })
end

local function notes(unit)
  return unit:find("Notes").state
end

scenario("a projectile flies as its spawner faces, and ends after ten seconds", function()
  local me = at(0)
  local bolt = me:spawn "Bolt"
  advance(1)
  expect(bolt.at, { 10, 0, 0 })
  advance(8.99)
  expect(me.Impacts, 0)
  advance(0.01)
  expect({ me.Impacts, notes(me).struck, notes(me).point, #me:spawned "Bolt" }, { 1, false, { 100, 0, 0 }, 0 })
end)

scenario("a duration off the grid still covers its whole distance", function()
  local me, u = at(0), at(1.04)
  me:spawn("Bolt", { duration = 0.105 })
  advance(1)
  expect(u.Health, 90)
end)

scenario("the first enemy on its path ends it, and allies do not", function()
  local me, friend, first, second = at(0, 0, "Red"), at(2, 0, "Red"), at(5), at(6)
  me:spawn "Bolt"
  advance(0.48)
  expect(first.Health, 100)
  advance(0.02)
  expect(first.Health, 90)
  advance(20)
  expect({ me.Health, friend.Health, second.Health, me.Impacts }, { 100, 100, 100, 1 })
  expect({ notes(me).struck, rounded(notes(me).point) }, { first, { 5, 0, 0 } })
end)

scenario("a path is swept, so no speed skips a unit", function()
  local me, far, near = at(0), at(900), at(500)
  me:spawn "Bullet"
  advance(1 / 60)
  expect({ near.Health, far.Health }, { 90, 100 })
end)

scenario("a projectile's radius widens its path", function()
  local me, beside = at(0), at(5, 0.9)
  me:spawn "Bolt"
  advance(1)
  expect(beside.Health, 100)
  me:spawn "Boulder"
  advance(1)
  expect(beside.Health, 90)
end)

scenario("its hit carries the point and the part that it struck", function()
  local me, giant = at(0), at(10, 0, nil, "Giant")
  me:spawn "Bolt"
  advance(2)
  expect({ rounded(notes(giant).point), notes(giant).part or false }, { { 8, 0, 0 }, false })
  me:spawn("Bolt", { offset = { 0, 0, 3 } })
  advance(2)
  expect({ rounded(notes(giant).point), notes(giant).part }, { { 9.5, 0, 3 }, "Head" })
end)

scenario("pierce counts the units passed through, and each is touched once", function()
  local me, a, b, c = at(0), at(3), at(4), at(5)
  me:spawn "Lance"
  advance(1)
  expect({ a.Health, b.Health, c.Health, notes(me).struck }, { 90, 90, 100, b })
  me:spawn "Wave"
  advance(0.6)
  a:move { 9, 0, 0 }
  advance(1)
  expect({ a.Health, b.Health, c.Health, me.Impacts }, { 80, 80, 90, 1 })
end)

scenario("a homing projectile steers to its target", function()
  local me, u = at(0), at(10)
  me:spawn("Missile", { target = u })
  me:spawn("Bolt", { target = u })
  advance(0.5)
  u:move { 5, 10, 0 }
  advance(1)
  expect({ u.Health, me.Impacts }, { 90, 1 })
end)

scenario("a homing projectile flies straight on when its target is gone", function()
  for _, lose in ipairs { "despawn", "damage" } do
    local me, u = at(0), at(0, 10)
    local missile = me:spawn("Missile", { target = u })
    advance(0.5)
    if lose == "despawn" then
      u:despawn()
    else
      u:damage(100)
    end
    advance(1)
    expect(rounded(missile.at), { 0, 15, 0 }, lose)
    missile:remove()
    me:despawn()
  end
end)

scenario("a homing projectile with no target flies straight", function()
  local missile = at(0):spawn "Missile"
  advance(1)
  expect(missile.at, { 10, 0, 0 })
end)

scenario("a projectile still lands when its shooter has gone", function()
  local me, u = at(0), at(5)
  me:spawn "Bolt"
  me:despawn()
  at(100)
  advance(1)
  expect(u.Health, 90)
end)

scenario("a projectile aimed at its own position hits whoever is there", function()
  local me, u = at(0), at(0)
  local missile = me:spawn("Missile", { target = u })
  expect(missile.facing, { 1, 0, 0 })
  advance(0.1)
  expect(u.Health, 90)
end)

scenario("gravity brings it down on the flat floor, which ends it", function()
  local me = at(0)
  local stone = me:spawn("Stone", { offset = { 0, 0, 5 } })
  advance(0.5)
  expect(stone.at, { 5, 0, 3.75 })
  advance(1)
  expect({ me.Impacts, notes(me).struck, rounded(notes(me).point) }, { 1, false, { 10, 0, 0 } })
end)

scenario("a lobbed projectile comes down on its mark", function()
  local me = at(0)
  me:spawn("Mortar", { toward = { 0, 20, 0 } })
  advance(3)
  expect(distance(notes(me).point, { 0, 20, 0 }) < 0.01, true)
end)

scenario("bounces count the landings that it survives", function()
  local me = at(0)
  local ball = me:spawn("Ball", { offset = { 0, 0, 5 } })
  advance(1.5)
  expect({ me.Impacts, ball.at[3] > 1 }, { 0, true })
  advance(1)
  expect(me.Impacts, 1)
end)

scenario("a projectile that sticks rests where it lands, and still touches", function()
  local me, u = at(0), at(50)
  local dart = me:spawn("Dart", { offset = { 0, 0, 5 } })
  advance(3)
  expect({ me.Impacts, rounded(dart.at) }, { 0, { 10, 0, 0 } })
  u:move { 10.5, 0, 0 }
  expect({ u.Health, me.Impacts, notes(me).struck }, { 90, 1, u })
end)

scenario("OnImpact never comes for a limit, a removal or a reload", function()
  local me = at(0)
  me:spawn "Only"
  me:spawn("Only"):remove()
  me:spawn "Bolt"
  me:remove "Bolt"
  expect(reload [[projectile "Extra" { speed = 1, OnImpact = self.owner:change("Impacts", 1) }]], true)
  advance(20)
  expect({ me.Impacts, raised "OnImpact", raised "OnRemove" }, { 0, 0, 3 })
end)

effect "Chilled" { duration = forever }
projectile "Comet" { speed = 10, radius = 1, pierce = forever, aura = "Chilled", OnLeave = event.unit:damage(1) }

scenario("a projectile is a zone that moves", function()
  local me, u = at(0), at(5)
  local comet = me:spawn "Comet"
  advance(0.5)
  expect({ u:stacks "Chilled", comet.inside.first }, { 1, u })
  advance(0.5)
  expect({ u:stacks "Chilled", u.Health }, { 0, 99 })
end)

item "Launcher" { OnHit = self.owner:spawn("Missile", { target = hit.target }) }

scenario("a projectile keeps its spawner's chain and via", function()
  local me, u = at(0), at(5)
  me:give "Launcher"
  u:damage(1, { source = me })
  advance(5)
  expect({ u.Health, notes(u).via }, { 89, "Launcher" })
end)

scenario("flight is the same at any step, and across a snapshot or a reload", function()
  local me, u = at(0), at(20, 3)
  u:knockback { distance = 6, direction = { 0, 1, 0 }, duration = 2 }
  advance(0.004)
  me:spawn("Missile", { target = u })
  me:spawn("Ball", { offset = { 0, 0, 5 } })
  advance(0.496)
  local start = snapshot()
  advance(3)
  local whole = state_hash()
  expect(u.Health, 90)
  for _, rate in ipairs { 30, 144 } do
    restore(start)
    for step = 1, 3 * rate do
      advance(1 / rate)
      if step == 7 then
        expect(reload "", true)
      end
    end
    expect(state_hash(), whole, rate)
  end
end)

scenario("impossible projectiles are load errors that name the key", function()
  checks.refused([[projectile "P" { speed = -1 }]], "speed")
  checks.refused([[projectile "P" { speed = 1, aura = "Nothing" }]], "Nothing")
  checks.refused([[projectile "P" { speed = 1, affects = "enemy" }]], "affects", "enemies")
  checks.refused([[zone "Z" { speed = 1 }]], "speed", "projectile")
  checks.refused([[zone "Z" { radius = 1, linger = 1 }]], "linger", "aura")
  checks.refused(
    [[effect "Flash" { OnApply = self.owner:heal(1) } zone "Z" { radius = 1, aura = "Flash" }]],
    "aura",
    "duration"
  )
end)

projectile "Veil" { speed = 1, radius = 3, pierce = forever, OnLeave = self.owner:change("Impacts", 1) }

for _, reloads in ipairs { false, true } do
  scenario("a unit that is despawned inside a projectile leaves it at once" .. (reloads and ", after a reload" or ""),
    function()
      local shooter, victim = at(0), at(2)
      local veil = shooter:spawn("Veil", { offset = { 0, 0, 1 } })
      advance(0.1)
      expect(not reloads or reload "", true)
      expect(#veil.inside, 1)
      victim:despawn()
      expect({ shooter.Impacts, #veil.inside }, { 1, 0 })
      advance(0.1)
      expect(shooter.Impacts, 1)
    end)
end

attribute "Glow" { base = -1 }
effect "Lit" { duration = forever }
projectile "Flare" { speed = 600, pierce = 1, aura = "Lit", OnContact = event.unit:damage(100) }
unit "Hunter" { OnKill = self.owner:set("Glow", hit.target:stacks "Lit") }

scenario("what a projectile does in the middle of a step is the same after a rewind", function()
  local hunter = spawn "Hunter"
  hunter:spawn("Flare", { toward = { 5, 0, 0 } })
  spawn("Dummy", { at = { 5, 0, 0 } })
  local before = snapshot()
  advance(0.1)
  expect(hunter.Glow, 0)
  restore(before)
  advance(0.1)
  expect(hunter.Glow, 0)
end)
