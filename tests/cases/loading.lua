-- Load errors: each names its line, its cause and its fix, and all come in one run.
local checks = require "checks"
local refused = checks.refused

tags { "Status.Stun", "Damage.Fire" }
bucket "Weaken" { keep = "highest" }
hit_fields { stamina = 0 }
attribute "Power" { base = 100 }
pool "Health" { max = 100 }
event "Reloaded" { rounds = 0 }
unit "Dummy" { hitboxes = { Head = { radius = 1, part = true } } }
effect "Haste" { duration = 1, state = { count = 0 } }
ability "Fireball" {}

local function rule(text)
  return 'item "I" { ' .. text .. " }"
end

scenario("an unknown name of any sort gets a suggestion", function()
  for text, meant in pairs {
    [ [[OnHit = { when = hit:is "Damage.Fier", self:remove() }]] ] = "Damage.Fire",
    [ [[OnHit = { when = hit:is "Fire", self:remove() }]] ] = "Damage.Fire",
    [ [[OnHit = hit.target:damage(self.owner.Pwoer)]] ] = "Power",
    [ [[BeforeDamage = hit:scale(2, "weaken")]] ] = "Weaken",
    [ [[OnHit = hit.target:damage(hit.data.stamna)]] ] = "stamina",
    [ [[OnHit = hit.target:damage(1, { data = { stamna = 1 } })]] ] = "stamina",
    [ [[OnHit = hit.target:damage(1, { pools = { "Helth" } })]] ] = "Health",
    [ [[OnHit = hit.target:send "Reloded"]] ] = "Reloaded",
    [ [[Reloded = self:remove()]] ] = "Reloaded",
    [ [[Reloaded = self.owner:heal(event.round)]] ] = "rounds",
    [ [[OnHit = hit.target:apply("Haste", { state = { cont = 1 } })]] ] = "count",
    [ [[OnHit = hit.target:apply("Haste", { durtion = 1 })]] ] = "duration",
    [ [[OnHit = hit.target:aply "Haste"]] ] = "apply",
    [ [[OnHit = { chanse = 1, self:remove() }]] ] = "chance",
    [ [[OnHit = hit.target:apply(choose(hit.crit, "Haste", "Hast"))]] ] = "Haste",
    [ [[OnHit = { when = same(hit.via, "Firebal"), self:remove() }]] ] = "Fireball",
    [ [[OnHit = { when = same("Haed", hit.part), self:remove() }]] ] = "Head",
    [ [[OnHit = { when = same(hit.target.name, "Dumy"), self:remove() }]] ] = "Dummy",
    [ [[OnRemove = { when = same(event.reason, "expire"), self:remove() }]] ] = "expired",
  } do
    refused(rule(text), "did you mean '" .. meant .. "'")
  end
end)

scenario("a word from another engine leads to the word used here", function()
  for text, meant in pairs {
    [ [[OnHit = hit.attacker:heal(1)]] ] = "source",
    [ [[OnHit = hit.target:heal(hit.damage)]] ] = "amount",
    [ [[OnHit = { when = hit:has "Damage", self:remove() }]] ] = "is",
    [ [[BeforeDamage = hit:multiply(2)]] ] = "scale",
    [ [[OnHit = self.owner:enemies { radius = 5 }:damage(1)]] ] = "within",
    [ [[OnEquip = self.owner:heal(1)]] ] = "OnApply",
  } do
    refused(rule(text), "did you mean '" .. meant .. "'")
  end
  refused([[effect "E" { duration = 1, limit = 3 }]], "did you mean 'stacking'")
end)

scenario("a key in the wrong place is told where it goes", function()
  refused(rule "chance = 0.5, OnHit = self:remove()", "option of a rule")
  refused(rule "duration = 5", "effect")
  refused([[unit "U" { Power = 5 }]], "'attributes'")
  refused(rule "OnHit = self:heal(1)", "self.owner")
  refused(rule "OnHit = owner:heal(1)", "self.")
  refused(rule "OnHit = { wait(1) }", "'steps'")
  refused(rule "OnApply = hit.target:heal(1)", "'event'")
  refused(rule "OnHit = hit.target.heal(1)", "colon")
  refused([[project "P" {}]], "onhit.lua")
end)

scenario("what could never run or hold is an error", function()
  refused(rule "OnHit = self.target:damage(1)", "self.target", "hit.target")
  refused(rule "OnHit = self.inside:damage(1)", "zone")
  refused(rule "OnTick = self:remove()", "period")
  refused(rule "OnHit = { when = hit.crit }", "no action")
  refused([[ability "A" { steps = { commit } }]], "commit()")
  refused([[ability "A" { targeting = { pick = "enemy", slope = 5 } }]], "slope", "ground")
  refused([[ability "A" { targeting = { pick = "ground", hidden = "Status" } }]], "hidden", "unit")
  refused(rule "modifiers = { { 'Power', add = self.elapsed } }", "elapsed", "state")
end)

scenario("a wrong type names the key, and what it takes", function()
  refused([[effect "E" { duration = "forever" }]], "'duration' takes a number", "without quotes")
  refused([[effect "E" { duration = 1, requires = "Status.Stun" }]], "'requires' takes a condition", ":has")
  refused([[effect "E" { duration = 1, stacking = { refresh = "restrat" } }]], "'refresh'", "'restart'")
  refused([[effect "E" { duration = 0 / 0 }]], "duration", "nan")
  refused(rule "OnHit = { chance = 10, self:remove() }", "'chance'", "0 to 1")
  refused(rule "OnHit = { when = hit.amount, self:remove() }", "above")
  refused(rule "OnHit = { when = { hit.crit, hit.killed }, self:remove() }", "all(a, b)")
  refused(rule "OnHit = hit.target:damage(-1)", "negative")
  refused(rule "OnHit = hit.target:damage(curve { 1, 2 })", "call it")
  refused(rule "OnHit = hit.target:give 'Haste'", "effect")
  refused(rule "modifiers = { Power = 5 }", [[{ "Power", add = 5 }]])
  refused([[local c = curve {}]], "at least one")
end)

scenario("a name or key defined twice is an error, across the kinds that share names", function()
  for _, kind in ipairs { "effect", "item", "ability", "zone", "projectile" } do
    refused(('item "Twice" {}\n%s "Twice" {}'):format(kind), "defined twice", "reload:1", "reload:2")
  end
  refused([[attribute "Twice" {} pool "Twice" { max = 1 }]], "defined twice")
  refused(
    'item "I" {\n  OnHit = function() end,\n  OnHit = function() end,\n}',
    "reload:3",
    "'OnHit' is written twice",
    "line 2"
  )
end)

scenario("a cycle is an error", function()
  refused([[attribute "A" { base = 1, max = self.owner.B } attribute "B" { base = self.owner.A }]], "cycle")
  refused([[unit "U" { attributes = { Power = self.owner.Power + 1 } }]], "cycle")
  refused([[effect "A" { extends = "B" } effect "B" { extends = "A" }]], "cycle")
  refused([[item "A" { items = { "B" } } item "B" { items = { "A" } }]], "cycle")
  refused(rule "state = { a = self.state.b, b = self.state.a }", "cycle")
end)

scenario("Lua's own operators on a stand-in name the helper to use", function()
  for condition, helper in pairs {
    [ [[hit:is "Damage" or hit:is "Status"]] ] = "any(",
    [ [[hit.crit and hit.killed]] ] = "all(",
    [ [[not hit.crit]] ] = "none(",
    [ [[self.stacks == 1]] ] = "same(",
    [ [[hit.target ~= self.owner]] ] = "same(",
    [ [[hit.amount >= 5]] ] = "at_least(",
    [ [[all { hit.crit, hit.killed }]] ] = "all(a, b)",
  } do
    refused(rule("OnHit = { when = " .. condition .. ", self:remove() }"), helper)
  end
  refused([[if self.owner.alive then item "I" {} end]], "choose(")
  refused(
    [[local function pick(x) return x and 2 or 1 end ]] .. rule "OnHit = self.owner:heal(pick(hit.crit))",
    "choose"
  )
  refused([[hit.crit = true]], "hit:set")
  refused(rule "OnHit = self.owner:heal(math.log(self.stacks))", "curve")
end)

scenario("a slip in Lua's syntax is told its fix", function()
  refused('item "I" {\n  period = 1\n  OnTick = self:remove(),\n}', "reload:3", "comma")
  refused("if 1 != 2 then end", "~=")
  refused("local n = 1 n += 1", "x = x + 1")
end)

scenario("every mistake is reported in one run, each at its own line", function()
  local message = refused [[
effect "One" {
  durration = 1,
  grants = {
    "Status.Stun",
    "Status.Stunn",
  },
}
item "Two" {
  OnHit = {
    when = not hit.crit,
    hit.target:apply "Hast",
  },
  modifiers = { { "Power", add = missing } },
}
unit "Three" { items = { Too = 1 } }
]]
  local lines = {}
  for line in message:gmatch "reload:(%d+)" do
    lines[#lines + 1] = tonumber(line)
  end
  expect(lines, { 2, 5, 10, 11, 13, 15 }, message)
end)

scenario("the order of definitions changes nothing", function()
  local parts = {
    [[item "A" { extends = "B", OnDamaged = { chance = 0.5, self.owner:apply "C" } }]],
    [[item "B" { modifiers = { { "Extra", add = 1 } }, OnDamaged = { chance = 0.5, self.owner:heal(1) } }]],
    [[effect "C" { duration = 9, stacking = {}, grants = { "Fresh.Tag" } }]],
    [[attribute "Extra" {} tags { "Fresh.Tag" }]],
  }
  local start, hashes = snapshot(), {}
  for _, order in ipairs { { 1, 2, 3, 4 }, { 4, 3, 2, 1 } } do
    local lines = {}
    for place, part in ipairs(order) do
      lines[place] = parts[part]
    end
    expect(reload(table.concat(lines, "\n")), true)
    restore(start)
    local u = spawn("Dummy", { items = { A = 1, B = 1 } })
    for _ = 1, 30 do
      u:damage(2)
    end
    hashes[#hashes + 1] = state_hash()
  end
  expect(hashes[1], hashes[2])
end)

scenario("a file with a byte-order mark and CRLF loads, and counts its lines", function()
  expect(reload '\xEF\xBB\xBFitem "I" {\r\n  period = 1,\r\n}\r\n', true)
  refused('\xEF\xBB\xBFitem "I" {\r\n  period = 1,\r\n  OnTik = self:remove(),\r\n}\r\n', "reload:3")
end)
