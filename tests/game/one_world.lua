-- onhit run tests/game/one_world.lua --explain
local stage = require "stage"

scenario("A Bandit with Rampage and an AtG backstabs a weakened knight", function()
  local bandit = stage.puppet("Bandit", { items = { Rampage = 1, AtG = 1 }, attributes = { CritChance = 0 } })
  local knight = stage.puppet("Knight", { team = "Rivals", at = { 5, 0, 0 }, attributes = { Armor = 25 } })
  local shot = { source = bandit, tags = { "Damage.Weapon" } }
  force_rolls(false)
  for _ = 1, 3 do
    stage.puppet("Thrall", { at = { 0, 10, 0 } }):damage(50, shot)
  end
  knight:apply "Weakened"

  force_rolls(true)
  local hit = knight:damage(bandit.Damage, shot)
  local outgoing = 12 * 1.33 * 2
  expect(hit.amount, outgoing * 0.8 * 1.15)

  local shown = {}
  for _, term in ipairs(terms(hit)) do
    if term.file and term.kind ~= "skip" then
      local file = term.file:match "[%w_]+%.lua"
      shown[#shown + 1] = string.format("%s %g %s %s", term.kind, term.value, term.origin, file)
    end
  end
  expect(shown, {
    "crit 1 Backstab backstab.lua",
    "multiply 1.33 RampageBuff rampage.lua",
    "multiply 2 CriticalStrikes critical_strikes.lua",
    "multiply 0.8 Armored armor.lua",
    "multiply 1.15 Weakened weakened.lua",
  })

  -- The missile carries the attacker's terms, and meets the knight's afresh.
  advance(1)
  expect(250 - knight.Shield - knight.Health, (1 + 3) * outgoing * 0.8 * 1.15)
end)
