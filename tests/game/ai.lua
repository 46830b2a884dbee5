local stage = require "stage"
local puppet, dummy, lost = stage.puppet, stage.dummy, stage.lost

item "CastLog" { state = { names = list(8) }, OnAbilityActivated = self.state.names:push(event.name) }

--- A Scavenger's first choice with a hero this far away.
local function first_choice(metres, debuff)
  local hero = puppet("Bandit", { at = { metres, 0, 0 } })
  local scavenger = spawn "Scavenger"
  local log = scavenger:give "CastLog"
  if debuff then
    scavenger:apply(debuff)
  end
  advance(0.4)
  local choice = log.state.names.first
  hero:despawn()
  scavenger:despawn()
  return choice
end

scenario("AI: melee if near, or else a ranged skill at random", function()
  expect(first_choice(2), "Claw")
  local drawn = {}
  for _ = 1, 20 do
    drawn[first_choice(10)] = true
  end
  expect(drawn, { BouncingGrenades = true, VoidBolt = true })
  expect(first_choice(30), nil)
end)

scenario("AI: it cleanses itself when debuffed", function()
  expect(first_choice(2, "Weakened"), "SecondWind")
  local scavenger = spawn "Scavenger"
  scavenger:apply "Weakened"
  advance(0.4)
  expect(scavenger:has "Status.Weakened", false)
end)

scenario("AI: it picks by slot, so it uses any hero's skills and items", function()
  local thrall = spawn("Thrall", { items = { AtG = 1 } })
  local target = spawn("Dummy", { team = "Heroes", at = { 1.5, 0, 0 } })
  thrall:grant("LightsOut", "Primary")
  force_rolls(true)
  advance(1.5)
  expect(lost(target), 60 + 180)
end)

scenario("AI: the Engineer builds both turrets beside itself", function()
  local engineer = spawn "Engineer"
  dummy(20)
  advance(0.5)
  local turrets = engineer:spawned "Turret"
  expect({ turrets[1].at.x, turrets[1].at.y, turrets[2].at.y }, { 1, 2, -2 })
end)

local heroes = { "Guardian", "Bandit", "Engineer", "Knight", "Fighter" }

for _, kind in ipairs(heroes) do
  scenario("AI: the " .. kind .. " closes in and kills a Thrall", function()
    local hero, thrall = spawn(kind), puppet("Thrall", { at = { 40, 10, 0 } })
    advance(12)
    expect({ hero.alive, thrall.alive }, { true, false })
  end)
end

for _, attack in ipairs {
  { "Guardian", "Primary", "Secondary" },
  { "Bandit", "Primary", "Secondary", "Utility", "Special" },
  { "Engineer", "Primary", "Secondary" },
  { "Knight", "Primary", "Secondary", "Attack.Right", "Special", "Spell.Poison", "Spell.Lightning" },
  { "Fighter", "Primary" },
} do
  scenario("Input: the " .. attack[1] .. "'s attacks work from a point alone, or from a target alone", function()
    for i = 2, #attack do
      for _, by_point in ipairs { true, false } do
        local hero, target = puppet(attack[1]), dummy(0, 2)
        stage.use(hero, attack[i], by_point and { at = target.at } or { target = target })
        hero:release(attack[i])
        advance(4)
        expect(lost(target) > 0, true, attack[i])
        hero:despawn()
        target:despawn()
      end
    end
  end)
end

scenario("Duel: any two heroes can be set against each other", function()
  for i, hero in ipairs(heroes) do
    local rival = heroes[i % #heroes + 1]
    local before = snapshot()
    local duel = start("Duel", { state = { hero = hero, rival = rival } })
    local left, right = duel.state.left, duel.state.right
    expect({ left.name, right.name }, { hero, rival })
    while not outcome() do
      advance(0.25)
    end
    expect(outcome(), left.alive and not right.alive and "won" or "lost")
    restore(before)
  end
end)

scenario("Encounters: a hero who comes back from the dead has not lost", function()
  local dojo = start "Dojo"
  local fighter = dojo.owner:spawned("Fighter").first
  fighter:give "DiosBestFriend"
  fighter:damage(1000)
  expect(outcome(), nil)
  fighter:remove "Reborn"
  fighter:damage(1000)
  expect(outcome(), "lost")
end)

scenario("Encounters: a duelist who comes back from the dead has not lost", function()
  local duel = start "Duel"
  local hero = duel.state.left
  hero:give "DiosBestFriend"
  hero:set("Health", 0)
  expect({ hero.alive, outcome() }, { true })
  hero:remove "Reborn"
  hero:set("Health", 0)
  expect(outcome(), "lost")
end)
