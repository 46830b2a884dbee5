local function ambush()
  local hero = start("Ambush").state.hero
  return hero, hero:find("Deck").state, hero:enemies().first
end

scenario("a round passes with no time, and the monsters do what they showed", function()
  local hero, piles = ambush()
  expect({ #piles.hand, #piles.draw, hero.Energy }, { 5, 9, 3 })
  hero:activate "EndTurn"
  expect({ now(), hero.Health, hero:stacks "Feeble" }, { 0, 90 - 9 - 9 - 4, 2 })
  expect({ #piles.hand, #piles.draw, #piles.discard }, { 5, 4, 5 })
end)

scenario("no card is lost or made in a hundred rounds", function()
  local hero, piles = ambush()
  hero:set("MaxHealth", 1e6)
  hero:set("Health", 1e6)
  for _ = 1, 100 do
    expect(hero:activate "EndTurn", true)
    expect({ #piles.hand, #piles.draw + #piles.discard }, { 5, 9 })
  end
end)

scenario("poison goes through block, and kills a wolf before it bites", function()
  local hero, _, wolf = ambush()
  wolf:set("Health", 5)
  wolf:apply("Poisoned", { stacks = 5, source = hero })
  hero:activate "EndTurn"
  expect({ wolf.alive, hero.Health }, { false, 90 - 9 - 4 })
end)

scenario("a countdown loses a stack with each of its holder's turns", function()
  local hero, _, wolf = ambush()
  wolf:apply("Exposed", { stacks = 2 })
  hero:activate "EndTurn"
  expect(wolf:stacks "Exposed", 1)
end)

scenario("undoing a turn deals the same cards again", function()
  local hero = ambush()
  hero:activate "EndTurn"
  local before = snapshot()
  hero:activate "EndTurn"
  local shuffled = state_hash()
  restore(before)
  hero:activate "EndTurn"
  expect({ raised "Shuffled", state_hash() }, { 1, shuffled })
end)

scenario("the fight is won with the last monster, and lost with the hero", function()
  local hero = ambush()
  local before = snapshot()
  hero:enemies():damage(99)
  expect(outcome(), "won")
  restore(before)
  hero:damage(99)
  expect(outcome(), "lost")
end)
