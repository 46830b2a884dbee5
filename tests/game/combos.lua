local stage = require "stage"
local puppet, dummy, lost, use, refusal = stage.puppet, stage.dummy, stage.lost, stage.use, stage.refusal

local function running(unit)
  local names = {}
  for i, cast in ipairs(unit.casts) do
    names[i] = cast.name
  end
  table.sort(names)
  return names
end

--- Presses the attack key, and gives the move that came out.
local function attack(fighter, seconds)
  use(fighter, "Attack.Melee")
  local move
  for _, cast in ipairs(fighter.casts) do
    move = cast:is "Ability.Attack" and cast.name or move
  end
  advance(seconds or 0)
  return move
end

scenario("Binding: input asks by name, and any ability can be bound to it", function()
  local fighter = puppet "Fighter"
  expect(attack(fighter, 1), "Jab")
  expect(refusal(fighter, "Spell.Poison"), "unknown")
  fighter:grant("Claw", "Attack.Melee")
  expect(attack(fighter), "Claw")
end)

scenario("Gating: required tags, blocking tags and tags held while running", function()
  local fighter = puppet "Fighter"
  expect(refusal(fighter, "Undertow"), "requires")
  fighter:add_tag "State.Swimming"
  expect(refusal(fighter, "Leap"), "requires")
  use(fighter, "Undertow")
  expect({ fighter:has "State.Attacking", refusal(fighter, "Jab") }, { true, "running" })
  advance(0.5)
  expect(fighter:has "State.Attacking", false)
  use(fighter, "Dodge")
  expect(refusal(fighter, "Undertow"), "blocked")
end)

scenario("Gating: a move costs stamina, and a refusal costs nothing", function()
  local fighter = puppet "Fighter"
  fighter:set("Stamina", 14)
  expect({ refusal(fighter, "Dodge"), fighter.Stamina }, { "cost", 14 })
  attack(fighter)
  expect(fighter.Stamina, 9)
end)

scenario("Control: running abilities are listed, and cancelled by name or all at once", function()
  local fighter = puppet "Fighter"
  use(fighter, "Leap")
  attack(fighter)
  expect(running(fighter), { "DiveKick", "Leap" })
  fighter:cancel "DiveKick"
  expect(running(fighter), { "Leap" })
  attack(fighter)
  fighter:cancel()
  expect(running(fighter), {})
end)

scenario("Combos: one key gives Jab, Cross and Uppercut, then starts again", function()
  local fighter, target = puppet "Fighter", dummy(1.5)
  expect({ attack(fighter, 0.4), lost(target) }, { "Jab", 20 })
  expect({ attack(fighter, 0.4), lost(target) }, { "Cross", 45 })
  expect({ attack(fighter, 0.8), lost(target) }, { "Uppercut", 95 })
  expect({ attack(fighter), target.at.x }, { "Jab", 3.5 })
end)

scenario("Combos: the window opens when a move ends, and lasts 0.5 s", function()
  local fighter = puppet "Fighter"
  attack(fighter, 0.29)
  expect(refusal(fighter, "Attack.Melee"), "running")
  advance(0.509)
  expect(attack(fighter, 0.8), "Cross")
  expect(attack(fighter), "Jab")
end)

scenario("Combos: the same key does other moves in the air and in water, even in mid-combo", function()
  local fighter, target = puppet "Fighter", dummy(4)
  attack(fighter, 0.3)
  use(fighter, "Leap", { target = target }, 0.1)
  expect({ attack(fighter, 0.6), lost(target) }, { "DiveKick", 30 })
  fighter:move { 2, 0, 0 }
  fighter:spawn "Pond"
  expect({ attack(fighter, 1), lost(target), target.at.x }, { "Undertow", 45, 3.5 })
end)

-- Only a game hears cues, so host.c has their order.
scenario("Life cycle: a move completes or is cancelled, and its tags come off either way", function()
  local fighter = puppet "Fighter"
  attack(fighter, 1)
  expect({ raised "OnComplete", raised "OnCancel", fighter:has "State" }, { 1, 0, false })
  attack(fighter, 0.05)
  fighter:cancel "Jab"
  expect({ raised "OnComplete", raised "OnCancel", fighter:has "State" }, { 1, 1, false })
end)
