local stage = require "stage"
local puppet, dummy, lost, use = stage.puppet, stage.dummy, stage.lost, stage.use

local function shot(source, element)
  return { source = source, tags = { "Damage.Weapon", "Damage.Element." .. (element or "Solar") } }
end

local function grenade(source)
  return { source = source, tags = { "Damage.Ability.Grenade", "Damage.Element.Solar" } }
end

local function kill(options)
  dummy(50):damage(1e6, options)
end

scenario("Buckets: every bonus at once is 100 x 1.33 x 1.25 x 1.22 x 1.3", function()
  local guardian = puppet("Guardian", { items = { Rampage = 1, SolarSurge = 3 } })
  local target = dummy(10)
  for _ = 1, 3 do
    kill(shot(guardian))
  end
  guardian:apply "Radiant"
  use(guardian, "WellOfRadiance")
  use(guardian, "Tether", { target = target })
  target:apply "Weakened"
  expect(target:damage(100, shot(guardian)).amount, 100 * 1.33 * 1.25 * 1.22 * 1.3)
end)

scenario("Buckets: Empower and Surge are for weapons, and Weaken is for every source", function()
  local guardian = puppet("Guardian", { items = { SolarSurge = 1 } })
  local target = dummy(10)
  guardian:apply "Radiant"
  target:apply "Weakened"
  expect(target:damage(100, shot(guardian)).amount, 100 * 1.2 * 1.1 * 1.15)
  expect(target:damage(100, grenade(guardian)).amount, 115)
  expect(target:damage(100).amount, 115)
end)

scenario("Buckets: surges give 10, 17, 22 and 25% to their own element, and only the highest counts", function()
  local target = dummy(10)
  for _, element in ipairs { "Arc", "Solar", "Void" } do
    local guardian = puppet "Guardian"
    for _, amount in ipairs { 110, 117, 122, 125, 125 } do
      guardian:give(element .. "Surge")
      expect(target:damage(100, shot(guardian, element)).amount, amount)
    end
    expect(target:damage(100, shot(guardian, element == "Arc" and "Void" or "Arc")).amount, 100)
  end
  local guardian = puppet("Guardian", { items = { ArcSurge = 2, VoidSurge = 1 } })
  local both = { source = guardian, tags = { "Damage.Weapon", "Damage.Element.Arc", "Damage.Element.Void" } }
  expect(target:damage(100, both).amount, 117)
end)

scenario("Buckets: resistances multiply", function()
  local target = dummy(10, 0, { Armor = 100, FireResistance = 0.25 })
  target:apply "Weakened"
  expect(target:damage(100, { tags = { "Damage.Type.Fire" } }).amount, 100 * 0.5 * 0.75 * 1.15)
end)

scenario("Weak spots: a hand cannon deals its crit modifier to the head, and only there", function()
  local guardian = puppet "Guardian"
  local facing = puppet("Ogre", { at = { 10, 0, 0 }, facing = { -1, 0, 0 } })
  local side_on = puppet("Ogre", { at = { 0, 10, 0 } })
  use(guardian, "Primary", { at = facing.at }, 0.5)
  use(guardian, "Primary", { at = side_on.at })
  expect({ lost(facing), lost(side_on) }, { 30 * 1.5, 30 })
end)

scenario("Weak spots: grenades and fusion rifles gain nothing", function()
  local guardian = puppet("Guardian", { items = { HandCannon = 0, FusionRifle = 1, WeakSpots = 1 } })
  guardian:set("CritModifier", 2)
  local ogre = puppet("Ogre", { at = { 10, 0, 0 }, facing = { -1, 0, 0 } })
  use(guardian, "Primary", { target = ogre }, 1)
  expect(lost(ogre), 80)
  local blast = ogre:damage(100, { source = guardian, tags = { "Damage.Ability.Grenade" }, part = "Head" })
  expect({ blast.amount, blast.crit }, { 100, false })
end)

item "StageLog" {
  state = { heard = list(4) },
  ReceiveHit = self.state.heard:push "ReceiveHit",
  BeforeDamage = self.state.heard:push "BeforeDamage",
}

scenario("Stages: the target hears ReceiveHit, and the attacker BeforeDamage", function()
  local guardian, target = puppet "Guardian", dummy(10)
  local attacker_heard, target_heard = guardian:give("StageLog").state.heard, target:give("StageLog").state.heard
  target:damage(10, shot(guardian))
  expect({ attacker_heard.size, attacker_heard.first }, { 1, "BeforeDamage" })
  expect({ target_heard.size, target_heard.first }, { 1, "ReceiveHit" })
end)

scenario("Shields: they drain first, and breaking, dying and killing each raise an event", function()
  local guardian, killer = puppet "Guardian", dummy(10)
  local function events()
    return { raised("OnShieldBroken", guardian), raised("OnDeath", guardian), raised("OnKill", killer) }
  end
  guardian:damage(60, { source = killer })
  expect({ guardian.Shield, guardian.Health, events() }, { 40, 100, { 0, 0, 0 } })
  guardian:damage(60, { source = killer })
  expect({ guardian.Shield, guardian.Health, events() }, { 0, 80, { 1, 0, 0 } })
  guardian:damage(80, { source = killer })
  expect(events(), { 1, 1, 1 })
end)

scenario("Rampage: weapon kills give 10, 21 and 33% weapon damage", function()
  local guardian, target = puppet("Guardian", { items = { Rampage = 1 } }), dummy(10)
  kill(grenade(guardian))
  expect(target:damage(100, shot(guardian)).amount, 100)
  for _, amount in ipairs { 110, 121, 133, 133 } do
    kill(shot(guardian))
    expect(target:damage(100, shot(guardian)).amount, amount)
  end
  expect(target:damage(100, grenade(guardian)).amount, 100)
end)

scenario("Rampage: all stacks go 4.5 s after the last kill", function()
  local guardian = puppet("Guardian", { items = { Rampage = 1 } })
  kill(shot(guardian))
  advance(4)
  kill(shot(guardian))
  advance(4.499)
  expect(guardian:stacks "RampageBuff", 2)
  advance(0.001)
  expect(guardian:stacks "RampageBuff", 0)
end)

scenario("Rampage: unequipping the weapon removes the stacks", function()
  local guardian = puppet("Guardian", { items = { HandCannon = 0, Warpath = 1 } })
  kill(shot(guardian))
  expect(guardian:stacks "RampageBuff", 1)
  guardian:take "Warpath"
  expect(guardian:stacks "RampageBuff", 0)
end)

scenario("Echo of Undermining: a grenade weakens by 15% for 5 s, that hit included", function()
  local guardian, target = puppet("Guardian", { items = { EchoOfUndermining = 1 } }), dummy(10)
  expect(target:damage(100, shot(guardian)).amount, 100)
  expect(target:damage(100, grenade(guardian)).amount, 115)
  advance(4.999)
  expect({ target:has "Status.Weakened", target:damage(100).amount }, { true, 115 })
  advance(0.001)
  expect({ target:has "Status.Weakened", target:damage(100).amount }, { false, 100 })
end)

scenario("Echo of Undermining: the thrower is spared", function()
  local guardian = puppet("Guardian", { items = { EchoOfUndermining = 1 } })
  expect(guardian:damage(10, grenade(guardian)).amount, 10)
  expect(guardian:has "Status.Weakened", false)
end)

scenario("Vortex grenade: it flies to its mark and leaves a zone that deals 15 six times", function()
  local guardian, inside, outside = puppet "Guardian", dummy(12, 3), dummy(12, 6)
  use(guardian, "Secondary", { at = { 12, 0, 0 } }, 0.2)
  expect({ guardian:spawned("VortexCanister").size, guardian:spawned("Vortex").size }, { 1, 0 })
  advance(0.6)
  expect(distance(guardian:spawned("Vortex").first, { 12, 0, 0 }) < 0.1, true)
  advance(4)
  expect({ lost(inside), lost(outside), guardian:spawned("Vortex").size }, { 90, 0, 0 })
end)

scenario("Grenade energy: a weapon kill returns 20% of the cooldown", function()
  local guardian = puppet "Guardian"
  use(guardian, "VortexGrenade", { at = { 12, 0, 0 } })
  kill(grenade(guardian))
  expect(guardian:cooldown_left "VortexGrenade", 20)
  kill(shot(guardian))
  expect(guardian:cooldown_left "VortexGrenade", 16)
end)

scenario("Well of Radiance: 25% to allies who stand in it, in place of Radiant's 20%", function()
  local guardian, ally, target = puppet "Guardian", puppet("Guardian", { at = { 3, 0, 0 } }), dummy(4)
  ally:apply "Radiant"
  use(guardian, "Utility")
  expect(target:damage(100, shot(ally)).amount, 125)
  expect(guardian:damage(100, shot(target)).amount, 100)
  ally:move { 8, 0, 0 }
  expect(target:damage(100, shot(ally)).amount, 120)
  advance(10)
  expect(target:damage(100, shot(guardian)).amount, 100)
end)

scenario("Tether: 30% more from every source, until 1 s after the anchor goes", function()
  local guardian, near, far = puppet "Guardian", dummy(15), dummy(25)
  use(guardian, "Special", { at = { 12, 0, 0 } }, 6.9)
  expect({ near:damage(100).amount, far:damage(100).amount }, { 130, 100 })
  advance(0.1)
  expect(near:damage(100).amount, 100)
end)

scenario("Kill Clip: a reload within 3.6 s of a kill gives 25% for 5 s", function()
  local guardian, target = puppet("Guardian", { items = { KillClip = 1 } }), dummy(10)
  kill(shot(guardian))
  advance(2.11)
  use(guardian, "Reload", nil, 1.5)
  expect(target:damage(100, shot(guardian)).amount, 100)
  kill(shot(guardian))
  advance(2.09)
  use(guardian, "Reload", nil, 1.5 + 4.999)
  expect(target:damage(100, shot(guardian)).amount, 125)
  advance(0.001)
  expect(target:damage(100, shot(guardian)).amount, 100)
end)

scenario("Hand cannon: the ninth press reloads", function()
  local guardian, target = puppet "Guardian", dummy(10)
  for _ = 1, 9 do
    use(guardian, "Primary", { target = target }, 0.5)
  end
  expect({ lost(target), guardian:casting "Reload" }, { 8 * 30, true })
  advance(1)
  expect(guardian:charges "Primary", 8)
end)
