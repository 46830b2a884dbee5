item "Private" { ModifyOutgoingDamage = hit:scale(3) }

scenario("the three folders load, to any depth, and share helpers by require", function()
  local hero, foe = spawn("Hero", { items = { Private = 1 } }), spawn "Hero"
  hero:activate("Jab", { target = foe })
  expect(foe.Health, 40)
end)
