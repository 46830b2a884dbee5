local stage = require "stage"
local puppet, dummy, lost, use = stage.puppet, stage.dummy, stage.lost, stage.use

item "Witness" {
  state = { hit = false, point = false, push = false, order = list(4) },
  OnDamaged = function(self, hit)
    self.state.hit = hit.source and hit.source.name .. " " .. tostring(hit.via) .. " " .. table.concat(hit.tags, " ")
    self.state.point = hit.point
    self.state.order:push(hit.base)
  end,
  OnKnockback = function(self, push)
    self.state.push =
      string.format("%s %g %g %g %g", push.kind, push.direction.x, push.distance, push.height, push.duration)
  end,
}

local function shove(source)
  return { source = source, knockback = { distance = 2 } }
end

local melee = { tags = { "Damage.Melee" }, knockback = { distance = 2, direction = { 0, 1, 0 } } }

scenario("Messages: a hit and its knockback each say all about themselves", function()
  local ogre, target = puppet("Ogre", { team = "Heroes" }), dummy(3)
  local seen = target:give("Witness").state
  use(ogre, "Slam", { target = target }, 1)
  expect({ seen.hit, seen.point.x }, { "Ogre Slam Damage.Melee Reaction.Heavy", 2.5 })
  expect({ seen.push, target.at.x, target.at.z }, { "Launch 1 4 1 0.4", 5, 1 })
  advance(0.2)
  expect({ target.at.x, target.at.z }, { 7, 0 })
end)

scenario("Messages: immunity to damage or to knockback leaves the other", function()
  local fighter = puppet "Fighter"
  local boulder, barrel = spawn("Boulder", { at = { 3, 0, 0 } }), spawn("Barrel", { at = { 3, 0, 0 } })
  boulder:damage(10, shove(fighter))
  barrel:damage(10, shove(fighter))
  expect({ lost(boulder), boulder.at.x }, { 0, 5 })
  expect({ lost(barrel), barrel.at.x }, { 10, 3 })
end)

scenario("Operators: they edit or invalidate, and are switched on and off for each receiver", function()
  local crate, other = spawn "Crate", spawn "Crate"
  local ward = crate:give "Invulnerable"
  expect({ crate:damage(100).cancelled, other:damage(100).amount }, { true, 20 })
  ward:enable(false)
  crate:find("Sturdy"):enable(false)
  expect(crate:damage(30).amount, 30)
  ward:enable(true)
  expect(crate:damage(30).cancelled, true)
end)

scenario("Operators: they run in order, so one that invalidates spares the later ones", function()
  local fighter = puppet("Fighter", { items = { Invulnerable = 1 } })
  expect({ fighter:damage(10, melee).cancelled, fighter:has "Status.Threatened" }, { true, false })
end)

effect "OneTwo" {
  OnApply = { self.owner:damage(1), self.owner:damage(2, { tags = { "Reaction.Heavy" } }) },
}

scenario("Operators: one defers light hits until the heavy ones have landed", function()
  local crate, target = spawn "Crate", dummy(2)
  local on_crate, on_target = crate:give("Witness").state.order, target:give("Witness").state.order
  crate:apply "OneTwo"
  target:apply "OneTwo"
  expect({ on_crate.first, on_target.first, lost(crate) }, { 2, 1, 3 })
end)

scenario("Operators: one holds hits until the game answers", function()
  local crate = spawn("Crate", { items = { Warded = 1 } })
  crate:damage(5)
  advance(60)
  expect(lost(crate), 0)
  crate:send("Verdict", { allowed = true })
  expect(lost(crate), 5)
  crate:damage(7)
  crate:send("Verdict", { allowed = false })
  crate:send("Verdict", { allowed = true })
  expect(lost(crate), 5)
end)

scenario("Operators: a barrel receives hits, and its blast reaches both sides", function()
  local barrel, fighter, monster = spawn "Barrel", puppet("Fighter", { at = { 1.5, 0, 0 } }), dummy(-3)
  barrel:damage(20)
  expect({ lost(fighter), lost(monster) }, { 60, 37.5 })
end)

scenario("Coyote damage: a melee hit lands after 6 frames, and others at once", function()
  local fighter = puppet "Fighter"
  expect(fighter:damage(3).dealt, 3)
  fighter:damage(10, melee)
  advance(5 / 60)
  expect({ lost(fighter), fighter.at.y }, { 3, 0 })
  advance(1 / 60)
  expect({ lost(fighter), fighter.at.y }, { 13, 2 })
end)

scenario("Coyote damage: a dodge in that time cancels the hit and its knockback", function()
  local knight = puppet "Knight"
  knight:damage(10, melee)
  advance(5 / 60)
  use(knight, "Dodge", nil, 1)
  expect({ knight.Shield, knight.at.x, knight.at.y }, { 50, 3, 0 })
end)

scenario("Reactions: a heavy hit interrupts, and blocks actions and movement for 0.6 s", function()
  local bandit, target = puppet "Bandit", dummy(10)
  use(bandit, "LightsOut", { target = target }, 0.2)
  bandit:damage(1, { tags = { "Reaction.Heavy" } })
  advance(0.599)
  expect({ lost(target), stage.refusal(bandit, "Primary"), bandit.MoveSpeed }, { 0, "blocked", 0 })
  advance(0.001)
  use(bandit, "Primary")
end)

-- Only a game hears cues, so host.c has those of both reactions.
scenario("Reactions: a light hit stops nothing", function()
  local bandit, target = puppet "Bandit", dummy(10)
  force_rolls(false)
  use(bandit, "LightsOut", { target = target }, 0.2)
  bandit:damage(1, { tags = { "Reaction.Light" } })
  use(bandit, "Primary", { target = target }, 0.3)
  expect({ lost(target), bandit.MoveSpeed }, { 72 + 60, 7 })
end)

scenario("Dodge: a roll toward someone in the air stays on the ground", function()
  local fighter = puppet "Fighter"
  use(fighter, "Dodge", { at = { 0, 2, 2 } }, 1)
  expect({ fighter.at.y, fighter.at.z }, { 3, 0 })
end)

scenario("Messages: a push from the very same point is level, even if the pusher looks up", function()
  local fighter, target = puppet "Fighter", dummy(0)
  fighter:face { 0, 1, 1 }
  target:damage(1, shove(fighter))
  expect({ target.at.y, target.at.z }, { 2, 0 })
end)
