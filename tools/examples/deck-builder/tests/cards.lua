---A hero in mid-turn with just these cards in hand, and a wolf.
local function holding(...)
  local hero, wolf = spawn("Hero", { team = "Heroes" }), spawn("Wolf", { team = "Pack" })
  local piles = hero:find("Deck").state
  hero:send "TurnStart"
  piles.hand:clear()
  for _, name in ipairs { ... } do
    piles.hand:push(name)
  end
  return hero, wolf, piles
end

scenario("a card needs to be in the hand, and to be paid for", function()
  local hero, wolf, piles = holding("Crack", "Crack", "Jab")
  expect({ hero:activate "Guard" }, { false, "requires" })
  expect(hero:activate("Crack", { target = wolf }), true)
  expect({ hero:activate("Crack", { target = wolf }) }, { false, "cost" })
  expect({ piles.hand, piles.discard, hero.Energy }, { { "Crack", "Jab" }, { "Crack" }, 1 })
end)

scenario("strength adds to each hit of a flurry, before Exposed scales it and it is rounded down", function()
  local hero, wolf = holding "Flurry"
  hero:apply "Tempered"
  wolf:apply "Exposed"
  hero:activate("Flurry", { target = wolf })
  expect(wolf.Health, 36 - 4 * 4)
end)

scenario("whirl spends all the energy, and hits everyone once for each point", function()
  local hero, wolf = holding "Whirl"
  local witch = spawn("Witch", { team = "Pack" })
  hero:activate "Whirl"
  expect({ hero.Energy, wolf.Health, witch.Health }, { 0, 36 - 15, 28 - 15 })
end)

scenario("block feeds a barge, takes a bite, and is gone by the next turn", function()
  local hero, wolf = holding("Guard", "Guard", "Barge")
  hero:activate "Guard"
  hero:activate "Guard"
  hero:activate("Barge", { target = wolf })
  wolf:activate "Bite"
  expect({ wolf.Health, hero.Block, hero.Health }, { 26, 1, 90 })
  hero:send "TurnStart"
  expect(hero.Block, 0)
end)

scenario("venom and powers leave the deck, and a ward turns one debuff away", function()
  local hero, _, piles = holding("Venom", "Venom", "Temper")
  local witch = spawn("Witch", { team = "Pack" })
  hero:activate("Venom", { target = witch })
  expect({ witch:stacks "Poisoned", witch:stacks "Warded" }, { 0, 0 })
  hero:activate("Venom", { target = witch })
  hero:activate "Temper"
  expect({ witch:stacks "Poisoned", hero.Strength, piles.hand, piles.discard }, { 5, 2, {}, {} })
end)

scenario("a sidestep cannot draw itself, and a sling answers the shuffle", function()
  local hero, wolf, piles = holding "Sidestep"
  hero:give "Sling"
  piles.draw:clear()
  for _ = 1, 4 do
    piles.discard:push "Jab"
  end
  hero:activate "Sidestep"
  expect({ piles.hand, piles.discard, wolf.Health }, { { "Jab", "Jab", "Jab" }, { "Sidestep" }, 32 })
end)

scenario("a metronome refunds the third attack, and brambles do not answer brambles", function()
  local hero, wolf = holding("Jab", "Jab", "Jab")
  hero:give "Metronome"
  hero:give "Bramble"
  wolf:give "Bramble"
  for _ = 1, 3 do
    hero:activate("Jab", { target = wolf })
  end
  expect({ hero.Energy, hero.Health, wolf.Health }, { 1, 90 - 9, 36 - 18 })
end)
