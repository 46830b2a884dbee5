scenario("A whetstone adds a tenth to a slash", function()
  force_rolls(false)
  local hero = spawn "Hero"
  local goblin = spawn("Goblin", { at = { 1, 0, 0 } })

  hero:activate("Slash", { target = goblin })
  expect(goblin.Health, 100 - 22)
end)

scenario("A crit doubles a hit, and armor takes a fifth of it", function()
  force_rolls(true)
  local hero = spawn "Hero"
  local goblin = spawn "Goblin"

  expect(hero:damage(10, { source = goblin, tags = { "Damage.Weapon" } }).amount, 16)
end)
