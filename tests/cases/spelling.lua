-- Names inside Lua functions are checked at load, wherever it is sure what they are used on.
local checks = require "checks"

tags { "Status.Marked", "Damage.Fire" }
attribute "Armor" {}
pool "Health" { max = 100 }
bucket "Mark" {}
hit_fields { stagger = 0 }
event "Reloaded" { rounds = 0 }
effect "Burning" { duration = 1, state = { power = 1 } }
item "Torch" {}
unit "Dummy" {}

local function rule(body, before)
  return (before or "") .. '\nitem "I" { state = { kills = 0, seen = list(2) }, OnHit = function(self, hit)\n' .. body .. "\nend }"
end

for body, meant in pairs {
  ['hit.target:apply "Burnign"'] = "Burning",
  ['return hit.target:has "Status.Makred"'] = "Status.Marked",
  ['if hit:is "Damage.Fier" then return end'] = "Damage.Fire",
  ['self.owner:remove "Burnign"'] = "Burning",
  ['local burn = self.owner:find "Burnign"'] = "Burning",
  ['self.owner:set("Armr", 1)'] = "Armor",
  ['hit:scale(2, "Mrak")'] = "Mark",
  ['hit.target:damge(1)'] = "damage",
  ['hit.target:damage(self.owner.Armr)'] = "Armor",
  ['local foe = hit.target if hit.crit then foe:heal(foe.Helth) end'] = "Health",
  ['hit.target:damage(hit.amuont)'] = "amount",
  ['hit.crti = true'] = "crit",
  ['self.state.kils = 1'] = "kills",
  ['self:set { kils = 1 }'] = "kills",
  ['local x = hit.data.stager'] = "stagger",
  ['hit.target:damage(1, { tags = { "Damage.Fire", "Damage.Fier" } })'] = "Damage.Fire",
  ['hit.target:damage(1, { porc = 0 })'] = "proc",
  ['hit.target:damage(1, { knockback = { distnace = 1 } })'] = "distance",
  ['hit.target:apply("Burning", { state = { powr = 1 } })'] = "power",
  ['self.owner:send("Reloaded", { ronds = 1 })'] = "rounds",
  ['self.owner:spawn("Dummy", { items = { Troch = 1 } })'] = "Torch",
  ['self.owner:enemies({}):aply "Burning"'] = "apply",
  ['for _, foe in ipairs(self.owner:enemies {}) do foe:heal(foe.Armr) end'] = "Armor",
  ['self.owner:enemies { where = function(foe) return foe:has "Status.Makred" end }'] = "Status.Marked",
  ['hit.target:damage(clmap(1, 2, 3))'] = "clamp",
} do
  scenario("a function does not load with " .. body, function()
    checks.refused(rule(body), ":3: error", "did you mean '" .. meant .. "'")
  end)
end

scenario("a helper that a rule reaches is checked too, and every slip is reported", function()
  local helper = 'local function burn(unit) unit:apply "Burnign" end'
  checks.refused(rule('burn(hit.target) self.owner:give "Troch"', helper), ":1: error", "Burning", ":3: error", "Torch")
end)

for body, before in pairs {
  ['local x = hit.target if hit.crit then x = { own = 1 } end return x.own'] = "",
  ['local x = hit.target for i = 1, 2 do if i > 1 then return x.own end x = { own = 1 } end'] = "",
  ['local x, n = hit.target, 0 while n < 2 do if n > 0 then return x.own end x, n = { own = 1 }, 1 end'] = "",
  ['local x = hit.target local function swap() x = { own = 1 } end swap() return x.own'] = "",
  ['local x = hit.target for _ = 1, 0 do x = self.state end return x.Armor'] = "",
  ['hit.target:apply("Burn" .. "ing") hit.target:apply(({ Burn = "Burning" }).Burn)'] = "",
  ['hit.target:damage(1, ({ fire = { proc = 0 } }).fire)'] = "",
  ['self.state.seen:remove "anything" return hit.via:find "anything"'] = "",
  ['return words:has "anything"'] = "local words = { has = function() end }",
  ['local words = {} function words:has() end return (words or 1):has "anything"'] = "",
  ['return shared(1)'] = "function shared(x) return x end",
  ['self.owner:spawn("Dummy"):heal(1) self:remove(1) self:cancel() return self:is "Torch"'] = "",
} do
  scenario("a function loads with " .. body, function()
    local ok, message = reload(rule(body, before))
    expect(ok, true, message)
  end)
end

scenario("a name that is worked out in play is an error then", function()
  expect(reload(rule 'hit.target:apply("Burn" .. self.stacks)'), true)
  spawn("Dummy"):damage(1, { source = spawn("Dummy", { items = { I = 1 } }) })
  checks.one_error("Burn1", "unknown-name")
end)
