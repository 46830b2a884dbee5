-- A pool never starts above its maximum in silence.
local checks = require "checks"

attribute "MaxHealth" { base = 100 }
pool "Health" { max = self.owner.MaxHealth }
item "Heart" { modifiers = { { "MaxHealth", add = 100 } } }
unit "Dummy" {}
unit "Hearty" { items = { Heart = 1 }, attributes = { Health = 150 * self.level } }

scenario("a kind that is sure to start too full does not load", function()
  checks.refused([[unit "Boss" { attributes = { Health = 500 } }]], "'Health' would start at 500", "maximum of 100")
  expect(reload [[unit "Boss" { attributes = { Health = 500, MaxHealth = 500 } }]], true)
end)

scenario("a spawn that starts too full is an error, and the unit is full", function()
  expect(spawn("Dummy", { attributes = { Health = 500 } }).Health, 100)
  checks.mentions(errors()[1], "'Health' would start at 500", "bad-value")
  expect(spawn("Hearty", { level = 2 }).Health, 200)
  checks.mentions(errors()[1], "300", "maximum of 200")
end)

scenario("items count toward the maximum, and a spawn's start replaces its kind's", function()
  expect(spawn("Hearty").Health, 150)
  expect(spawn("Hearty", { level = 2, attributes = { Health = 10 } }).Health, 10)
end)
