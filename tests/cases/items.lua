-- Items, what an instance lends, and effects that are bound to one.
local refusal = require("checks").refusal

tags { "Status.Ready" }
attribute "Power" { base = 100 }
attribute "Ticks" {}
attribute "Reading" {}
pool "Health" { max = 100 }
unit "Dummy" {}
effect "Curse" { duration = forever }

local count_tick = self.owner:change("Ticks", 1)

for _, name in ipairs { "Ring", "Amulet" } do
  item(name) { OnApply = self.owner:apply("Curse", { bound = true }) }
end
effect "Spell" { duration = 1, OnApply = self.owner:apply("Curse", { bound = true }) }

scenario("a bound effect ends with the last of those that applied it", function()
  local u = spawn("Dummy", { items = { Ring = 2, Amulet = 1 } })
  u:apply "Spell"
  u:take "Amulet"
  advance(1)
  u:take "Ring"
  expect(u:stacks "Curse", 1)
  u:take "Ring"
  expect(u:stacks "Curse", 0)
end)

scenario("an unbound application frees an effect, before or after the bound one", function()
  local before, after = spawn "Dummy", spawn("Dummy", { items = { Ring = 1 } })
  before:apply "Curse"
  before:give "Ring"
  after:apply "Curse"
  before:take "Ring"
  after:take "Ring"
  expect({ before:stacks "Curse", after:stacks "Curse" }, { 1, 1 })
end)

ability "Shoot" { steps = { self.owner:change("Reading", 1) } }
item "Perk" { modifiers = { { "Power", add = self.stacks } } }
item "Rifle" { items = { Perk = 2 }, abilities = { "Shoot" }, grants = { "Status.Ready" } }
effect "Armed" { duration = 1, abilities = { "Shoot" }, steps = { wait(0.5), count_tick, wait(1), count_tick } }

scenario("give adds stacks and take removes them, down to none", function()
  local u = spawn "Dummy"
  expect(u:give("Perk", 3), u:give "Perk")
  u:take "Perk"
  expect({ u.Power, u:find("Perk").source, u:find("Perk").remaining }, { 103, u, forever })
  u:take("Perk", 99)
  u:take "Perk"
  expect({ u.Power, u:find "Perk" }, { 100 })
end)

scenario("an item lends its items, abilities and tags while it is on", function()
  local u = spawn("Dummy", { items = { Perk = 1, Rifle = 1 } })
  expect({ u.Power, u:has "Status.Ready", u:activate "Shoot" }, { 103, true, true })
  u:find("Rifle"):enable(false)
  expect({ u.Power, u:has "Status.Ready", u:stacks "Rifle" }, { 101, false, 1 })
  refusal("unknown", u:activate "Shoot")
  u:find("Rifle"):enable(true)
  expect(u.Power, 103)
  u:take "Rifle"
  expect(u.Power, 101)
end)

scenario("an effect lends abilities, and its steps stop when it ends", function()
  local u = spawn "Dummy"
  u:apply "Armed"
  expect(u:activate "Shoot", true)
  advance(5)
  refusal("unknown", u:activate "Shoot")
  expect(u.Ticks, 1)
end)

scenario("everyone = true gives an item to every unit, summons too", function()
  expect(reload [[item "Armor" { everyone = true, ResolveDamage = hit:set { amount = hit.amount / 2 } }]], true)
  local u = spawn "Dummy"
  expect({ u:damage(10).amount, u:spawn("Dummy", { items = u }):stacks "Armor" }, { 5, 1 })
end)
