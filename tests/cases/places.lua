-- Positions, selections, falloff, movement and knockback.
local checks = require "checks"
local listed = checks.listed

tags { "Status.Cloaked", "Status.Marked" }
attribute "Reading" {}
pool "Health" { max = 100 }
unit "Dummy" { speed = 2 }
unit "Giant" { radius = 2, hitboxes = { Head = { offset = { 0, 0, 3 }, radius = 0.5, part = true } } }

local function at(x, y, team, kind)
  return spawn(kind or "Dummy", { at = { x, y, 0 }, team = team })
end

scenario("a unit starts at the origin, facing along x, with no radius", function()
  local u = spawn "Dummy"
  expect(u.at, { 0, 0, 0 })
  expect(u.facing, { 1, 0, 0 })
  expect(u.radius, 0)
  expect(spawn("Dummy", { facing = { 0, 5, 0 } }).facing, { 0, 1, 0 })
end)

scenario("an offset is forward, right and up", function()
  local u = at(10, 20)
  expect(u:offset { 1, 2, 3 }, { 11, 22, 3 })
  u:face { 10, 30, 0 }
  expect(u:offset { 1, 2, 3 }, { 8, 21, 3 })
end)

scenario("distance reaches a unit's edge, and a unit stands for its position", function()
  local a, giant = at(0, 0), at(3, 4, nil, "Giant")
  expect(distance(a, giant), 3)
  expect(distance(a, giant.at), 5)
  expect(distance(a.at, { 0, 0, 7 }), 7)
  expect(distance({ 3, 3, 0 }, giant), 0)
end)

scenario("angle is 0 ahead and 180 behind", function()
  local u = at(0, 0)
  expect(angle(u, { 5, 0, 0 }), 0)
  expect(angle(u, at(0, -5)), 90)
  expect(angle(u, { -5, 5, 0 }), 135)
  expect(angle(u, { -5, 0, 0 }), 180)
end)

effect "Leash" {
  duration = forever,
  modifiers = { { "Reading", add = distance(self.owner, self.source) + angle(self.owner, self.source) } },
  ends_when = above(distance(self.owner, self.source), 10),
}

scenario("distance and angle are live formulas, on either unit", function()
  local a, b = at(0, 0), at(4, 0)
  a:apply("Leash", { source = b })
  expect(a.Reading, 4)
  b:move { 6, 0, 0 }
  expect(a.Reading, 6)
  a:face { -1, 0, 0 }
  expect(a.Reading, 186)
  a:move { -5, 0, 0 }
  expect(a:stacks "Leash", 0)
end)

scenario("units at the very same point have a defined distance, angle, cone, ray and push", function()
  local a, b = at(1, 1), at(1, 1)
  expect(distance(a, b), 0)
  expect(angle(a, b), 0)
  expect(#a:enemies { within = 0 }, 1)
  expect(#a:enemies { within = 1, cone = 10 }, 1)
  expect(#a:enemies { ray = 5 }, 1)
  expect(#a:enemies { ray = 0, toward = b }, 1)
  b:knockback { distance = 2, source = a }
  expect(b.at, { 3, 1, 0 })
end)

scenario("a direction of no length leaves the usual one", function()
  local a, b = spawn("Dummy", { facing = { 0, 0, 0 } }), at(0, 3)
  expect(a.facing, { 1, 0, 0 })
  a:face(a)
  expect(a.facing, { 1, 0, 0 })
  b:knockback { distance = 1, direction = { 0, 0, 0 }, source = a }
  expect(b.at, { 0, 4, 0 })
  a:walk { 0, 0, 0 }
  advance(1)
  expect(a.at, { 0, 0, 0 })
end)

scenario("a selection is nearest first, with ties by age", function()
  local me = at(0, 0)
  local far, older, younger, near = at(9, 0), at(0, 5), at(-5, 0), at(1, 0)
  expect(listed(me:enemies {}), { near, older, younger, far })
  expect(listed(me:enemies { within = 5 }), { near, older, younger })
  expect(listed(me:enemies { nearest = 2 }), { near, older })
  expect(listed(me:enemies { except = older }), { near, younger, far })
  expect(listed(me:enemies { of = far, within = 8 }), { far, near })
  expect(listed(me:enemies { of = { -5, 1, 0 }, within = 1 }), { younger })
  expect(me:enemies({}).first, near)
  expect(me:enemies({ within = 0.5 }).first, nil)
  expect(me:enemies({}).size, 4)
end)

scenario("within reaches a large unit's edge", function()
  local me, small, giant = at(0, 0), at(4, 0), at(5, 0, nil, "Giant")
  expect(listed(me:enemies { within = 3 }), { giant })
  expect(listed(me:enemies { within = 4 }), { giant, small })
end)

scenario("allies leave out the asker, and units without a team are enemies of all", function()
  local me, friend, foe, loner, other = at(0, 0, "Red"), at(1, 0, "Red"), at(2, 0, "Blue"), at(3, 0), at(4, 0)
  expect(listed(me:allies {}), { friend })
  expect(listed(me:enemies {}), { foe, loner, other })
  expect(listed(loner:allies {}), {})
  expect(loner:enemies({}):contains(other), true)
  expect(loner:enemies({}):contains(loner), false)
end)

scenario("a selection holds only the living", function()
  local me, dead, gone = at(0, 0), at(1, 0), at(2, 0)
  dead:damage(100)
  gone:despawn()
  expect(#me:enemies {}, 0)
  dead:revive()
  expect(listed(me:enemies {}), { dead })
end)

scenario("a cone is a full width, about the facing or toward a place", function()
  local me = at(0, 0)
  local ahead, edge, side, behind = at(2, 0), at(3, 3), at(0, 5), at(-6, 0)
  expect(listed(me:enemies { cone = 89 }), { ahead })
  expect(listed(me:enemies { cone = 90 }), { ahead, edge })
  expect(listed(me:enemies { cone = 180 }), { ahead, edge, side })
  expect(listed(me:enemies { cone = 180, within = 3 }), { ahead })
  expect(listed(me:enemies { cone = 10, toward = behind }), { behind })
end)

scenario("a ray meets what lies on it, in order, up to its length", function()
  local me = at(0, 0)
  local second, first, beside = at(8, 0), at(3, 0), at(5, 1)
  at(-1, 0)
  expect(listed(me:enemies { ray = 10 }), { first, second })
  expect(listed(me:enemies { ray = 7 }), { first })
  expect(listed(me:enemies { ray = 10, nearest = 1 }), { first })
  expect(listed(me:enemies { ray = 10, width = 2.5 }), { first, beside, second })
  expect(listed(me:enemies { ray = 7, width = 2.5 }), { first, beside })
  expect(listed(me:enemies { ray = 10, toward = beside }), { beside })
end)

scenario("a ray gives its hit the point and the part that it struck", function()
  local me, giant = at(0, 0), at(10, 0, nil, "Giant")
  local body = me:enemies({ ray = 20 }):damage(1)[1]
  expect(body.target, giant)
  expect(checks.rounded(body.point), { 8, 0, 0 })
  expect(body.part, nil)
  expect(me:enemies({ ray = 20, toward = giant:offset { 0, 0, 3 } }):damage(1)[1].part, "Head")
end)

scenario("hops go from each unit to the nearest that is left", function()
  local me = at(0, 0)
  local a, other_way, b, c = at(2, 0), at(-3, 0), at(5, 0), at(9, 0)
  expect(listed(me:enemies { hops = 3 }), { a, b, c })
  expect(listed(me:enemies { hops = 9 }), { a, b, c, other_way })
  expect(listed(me:enemies { hops = 9, within = 3 }), { a, b })
  expect(listed(me:enemies { hops = 2, of = b, except = b }), { a, other_way })
end)

item "Cull" { OnApply = self.owner:enemies({ where = candidate:has "Status.Marked", nearest = 1 }):damage(5) }
item "CullInLua" {
  OnApply = function(self)
    local function marked(unit)
      return unit:has "Status.Marked"
    end
    self.owner:enemies({ where = marked, nearest = 1 }):damage(5)
  end,
}

scenario("hidden and where leave units out before nearest counts", function()
  local me, cloaked, marked, other = at(0, 0), at(1, 0), at(2, 0), at(3, 0)
  cloaked:add_tag "Status.Cloaked"
  marked:add_tag "Status.Marked"
  other:add_tag "Status.Marked"
  expect(listed(me:enemies { hidden = "Status.Cloaked", nearest = 1 }), { marked })
  expect(#me:enemies { hidden = "Status" }, 0)
  me:give "Cull"
  me:give "CullInLua"
  expect({ cloaked.Health, marked.Health, other.Health }, { 100, 90, 100 })
end)

scenario("a group has a unit's verbs", function()
  local me, a, b = at(0, 0), at(1, 0), at(2, 0)
  local group = me:enemies {}
  group:damage(30)
  group:heal(10)
  group:add_tag "Status.Marked"
  group:change("Reading", 2)
  group:knockback { distance = 1, source = me }
  expect({ a.Health, b.Health, a.Reading, b:has "Status.Marked", b.at }, { 80, 80, 2, true, { 3, 0, 0 } })
  group:despawn()
  expect({ a.exists, b.exists }, { false, false })
end)

item "Sniper" { OnApply = { self.owner:enemies({ within = 5 }).first:damage(5), self.owner:change("Reading", 1) } }

scenario("a compiled action on nil does not run, and the next one does", function()
  local me, far = at(0, 0), at(9, 0)
  me:give "Sniper"
  expect({ far.Health, me.Reading }, { 100, 1 })
end)

item "Outnumbered" {
  modifiers = { { "Reading", add = self.owner:enemies({ within = 5 }).size } },
}

scenario("a selection in a live formula follows who comes, goes and dies", function()
  local me = spawn("Dummy", { items = { Outnumbered = 1 } })
  local a = at(3, 0)
  expect(me.Reading, 1)
  local b = at(9, 0)
  b:move { 4, 0, 0 }
  expect(me.Reading, 2)
  a:damage(100)
  expect(me.Reading, 1)
  me:move { 50, 0, 0 }
  expect(me.Reading, 0)
end)

local fading = curve { [0] = 1, [10] = 0 }
item "Blast" {
  OnApply = self.owner:enemies({ of = { 10, 0, 0 }, within = 10 }):damage(50, { falloff = { by = fading } }),
}

scenario("falloff reads metres to each target's edge", function()
  local me, near, giant = at(0, 0), at(2, 0), at(7, 0, nil, "Giant")
  local shot = near:damage(50, { source = me, falloff = { by = fading } })
  expect({ shot.falloff, shot.outgoing, shot.amount }, { 0.8, 40, 40 })
  expect(giant:damage(50, { falloff = { from = me, by = fading } }).amount, 25)
  expect(near:damage(50, { falloff = { from = { 2, 9, 0 }, by = fading } }).amount, 5)
end)

scenario("falloff starts at a selection's centre", function()
  local me, near, far = at(0, 0), at(9, 0), at(2, 0)
  me:give "Blast"
  expect({ near.Health, far.Health }, { 55, 90 })
end)

scenario("a falloff with no curve is a load error that names the key", function()
  checks.refused([[item "I" { OnHit = hit.target:damage(1, { falloff = { from = self.owner } }) }]], "falloff", "'by'")
  checks.refused([[item "I" { OnHit = hit.target:damage(1, { falloff = { by = 0.5 } }) }]], "'by'", "curve")
end)

scenario("a knockback moves its target away from the source, at once or over its duration", function()
  local me, u = at(0, 0), at(0, 2)
  u:knockback { distance = 3, source = me }
  expect(u.at, { 0, 5, 0 })
  u:knockback { distance = 4, direction = { -2, 0, 0 }, height = 1, duration = 1 }
  advance(0.5)
  expect(u.at, { -2, 5, 1 })
  advance(0.5)
  expect(u.at, { -4, 5, 0 })
  expect(raised("OnKnockback", u), 2)
end)

scenario("a unit walks at its speed until it is stopped, however time is sliced", function()
  local u = at(0, 0)
  u:walk { 0, 3, 0 }
  local start = snapshot()
  advance(2)
  expect(u.at, { 0, 4, 0 })
  local whole = state_hash()
  restore(start)
  for _ = 1, 288 do
    advance(1 / 144)
  end
  expect(state_hash(), whole)
  u:walk()
  advance(1)
  expect(u.at, { 0, 4, 0 })
end)

scenario("a position that is not finite is an error, and moves nothing", function()
  local u = at(1, 0)
  u:move { 0 / 0, 0, 0 }
  checks.one_error "coordinate"
  u:knockback { distance = 1, direction = { math.huge, 0, 0 } }
  checks.one_error "coordinate"
  expect(u.at, { 1, 0, 0 })
end)
