-- Lists as piles: dealing, shuffling and drawing at random.
local checks = require "checks"

pool "Health" { max = 100 }
event "Deal" { count = 1 }
event "Zap" {}
unit "Dummy" {}

item "Piles" {
  state = { draw = list(8), hand = list(3) },
  modifiers = { { "Held", add = self.state.hand.size } },
  Deal = self.state.draw:deal(self.state.hand, event.count),
  Zap = self.owner:enemies().random:damage(1),
}
attribute "Held" {}

local function piles(...)
  local unit = spawn "Dummy"
  local state = unit:give("Piles").state
  for _, value in ipairs { ... } do
    state.draw:push(value)
  end
  return state, unit
end

scenario("deal moves the first members, as many as there are and as fit", function()
  local state, unit = piles("a", 2, true, "d", "e")
  unit:send("Deal", { count = 2 })
  expect({ state.draw, state.hand, unit.Held }, { { true, "d", "e" }, { "a", 2 }, 2 })
  state.draw:deal(state.hand)
  expect({ state.draw, state.hand }, { { "d", "e" }, { "a", 2, true } })
  state.hand:deal(state.draw, 99)
  expect({ state.draw, state.hand, unit.Held }, { { "d", "e", "a", 2, true }, {}, 0 })
end)

scenario("dealing a list to itself cuts it, and a dealt unit outlasts a reload", function()
  local other = spawn "Dummy"
  local state = piles(other, 2, 3, 4, 5, 6, 7, 8)
  state.draw:deal(state.draw, 3)
  other:despawn()
  expect(reload "", true)
  expect(state.draw, { 4, 5, 6, 7, 8, other, 2, 3 })
end)

scenario("shuffle gives every order about equally often", function()
  local state = piles(1, 2, 3)
  local seen = {}
  for _ = 1, 1200 do
    state.draw:shuffle()
    local order = ("%d%d%d"):format(state.draw[1], state.draw[2], state.draw[3])
    seen[order] = (seen[order] or 0) + 1
  end
  for _, order in ipairs { "123", "132", "213", "231", "312", "321" } do
    expect(math.abs(seen[order] - 200) < 60, true, order)
  end
end)

scenario("random reaches every member, and is nil when there is none", function()
  local state, unit = piles()
  unit:send "Zap"
  expect(state.draw.random, nil)
  local a, b = spawn "Dummy", spawn "Dummy"
  for _ = 1, 60 do
    unit:send "Zap"
  end
  expect({ a.Health + b.Health, a.Health < 90, b.Health < 90 }, { 140, true, true })
  expect(unit:enemies(), { a, b })
end)

scenario("a live formula cannot follow a random member, and deal takes only a list", function()
  checks.refused([[item "I" { active_while = self.owner:enemies().random.alive }]], "random")
  checks.refused([[item "I" { state = { a = list(1) }, Zap = self.state.a:deal(self.owner) }]], "takes a list")
end)
