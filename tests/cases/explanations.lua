-- The terms behind a hit and an attribute.
local checks = require "checks"
local with = checks.holding

tags { "Status" }
attribute "Power" { base = 100, max = 500 }
pool "Health" { max = 1000 }
pool "Shield" { max = 7 }
unit "Dummy" {}

for name, keep in pairs { Best = "highest", Worst = "lowest", Together = "sum" } do
  bucket(name) { keep = keep }
  item(name) {
    ModifyOutgoingDamage = hit:scale(1.2, name),
    BeforeDamage = hit:scale(1.5, name),
    ModifyIncomingDamage = { hit:scale(2, name), hit:scale(0.75, name) },
  }
end
item "Early" { ModifyOutgoingDamage = { hit:scale(2), hit:add(10) } }
item "Late" { BeforeDamage = { hit:add(-20), hit:scale(3) } }
item "Frail" { ModifyIncomingDamage = { hit:scale(0.5), hit:add(10) } }
item "Tough" { ModifyIncomingDamage = hit:add(-50) }
item "Absorber" { ResolveDamage = { hit:absorb "Shield", hit:set { amount = hit.amount / 2 } } }
local half = { by = curve { 0.5 } }

-- Works a hit out again from nothing but its terms' kinds, states and values.
local function recomputed(list)
  local total, stage, adds, factor, summed = 0, nil, 0, 1, {}
  local function close()
    for _, sum in pairs(summed) do
      factor = factor * (1 + sum)
    end
    total, adds, factor, summed = math.max(0, (total + adds) * factor), 0, 1, {}
  end
  for _, term in ipairs(list) do
    local late = (term.stage == "ModifyIncomingDamage" or term.stage == "ResolveDamage") and term.stage or stage
    if late ~= stage then
      close()
      stage = late
    end
    if term.kind == "base" or term.kind == "set" then
      total = term.value
    elseif term.kind == "absorb" then
      total = total - term.value
    elseif term.kind == "add" and term.state ~= "lost" then
      adds = adds + term.value
    elseif term.kind == "multiply" and term.state == "summed" then
      summed[term.subject] = (summed[term.subject] or 0) + term.value - 1
    elseif (term.kind == "multiply" or term.kind == "falloff") and term.state ~= "lost" then
      factor = factor * term.value
    end
  end
  close()
  return total
end

scenario("the terms of a hit multiply out to it, for every mix of eight items", function()
  local names = { "Early", "Late", "Frail", "Tough", "Best", "Worst", "Together", "Absorber" }
  for mix = 0, 255 do
    local items = {}
    for place, name in ipairs(names) do
      items[name] = math.floor(mix / 2 ^ (place - 1)) % 2
    end
    local u = spawn("Dummy", { items = items })
    local blow = u:damage(mix % 3 * 20, { source = u, falloff = mix % 5 == 0 and half or nil })
    local list = terms(blow)
    expect({ recomputed(list), list[#list].total }, { blow.amount, blow.amount }, explain(blow))
  end
end)

item "Gamble" { BeforeDamage = { chance = 0.1, hit:scale(9) } }
item "Scripted" {
  BeforeDamage = function(_, hit)
    hit:scale(4)
  end,
}

scenario("an explanation names each item and line, with what lost its bucket or failed its roll", function()
  force_rolls(false)
  local attacker = with("Best", "Gamble", "Scripted")
  local blow = with():damage(10, { source = attacker })
  checks.mentions(
    explain(blow),
    "base 10",
    "lost in Best",
    "Gamble BeforeDamage (failed its 10% roll)",
    "Scripted",
    "explanations.lua:",
    "= 60"
  )
  local lines = {}
  for _, term in ipairs(terms(blow)) do
    lines[term.origin or ""] = term.line
  end
  expect(lines.Scripted - lines.Gamble, 3)
end)

item "Might" { modifiers = { { "Power", add = 50 } } }
item "Gear" {
  modifiers = {
    { "Power", increase = 0.5 },
    { "Power", divisor = 1 },
    { "Power", multiply = 3, bucket = "Best" },
    { "Power", multiply = 2, bucket = "Best" },
    { "Power", add_final = 200 },
    { "Power", add = 9, when = self.owner:has "Status" },
  },
}

scenario("an attribute explains itself in the order of its formula", function()
  local u = with("Gear", "Might")
  local steps = {}
  for _, term in ipairs(terms(u, "Power")) do
    if term.state == "counted" then
      steps[#steps + 1] = ("%s %g"):format(term.kind, term.total)
    end
  end
  expect(
    table.concat(steps, ", "),
    "base 100, add 150, increase 225, divisor 112.5, multiply 337.5, add_final 537.5, bound 500"
  )
  checks.mentions(explain(u, "Power"), "Might", "lost in Best", "(off)", "explanations.lua:", "= 500")
end)
