local stage = require "stage"
local puppet, dummy, lost, use = stage.puppet, stage.dummy, stage.lost, stage.use

local function bandit_with(items)
  return puppet("Bandit", { items = items, attributes = { CritChance = 0 } })
end

scenario("Skill sets: a skill works in any slot, and takes on that slot's charges", function()
  local bandit, target = bandit_with { BackupMagazine = 2 }, dummy(10)
  expect({ bandit:charges "Secondary", bandit:charges "Special" }, { 3, 1 })
  local engineer = puppet("Engineer", { items = { BackupMagazine = 2 }, attributes = { CritChance = 0 } })
  engineer:grant("LightsOut", "Secondary")
  expect(engineer:charges "Secondary", 3)
  use(engineer, "Secondary", { target = target }, 0.5)
  expect({ lost(target), engineer:charges "Secondary" }, { 6 * 14, 2 })
end)

scenario("Alien Head: each stack takes a quarter off the cooldowns", function()
  local bandit = bandit_with { AlienHead = 2 }
  use(bandit, "Utility")
  expect(bandit:cooldown_left "Utility", 6 * 0.75 * 0.75)
end)

scenario("Rules: crits double", function()
  local bandit, target = puppet "Bandit", dummy(10)
  force_rolls(true)
  local lucky = target:damage(100, { source = bandit })
  force_rolls(false)
  expect({ lucky.crit, lucky.amount, target:damage(100, { source = bandit }).amount }, { true, 200, 100 })
end)

scenario("Rules: armor gives 100/(100+a), and 2 - 100/(100-a) below 0", function()
  for armor, taken in pairs { [0] = 100, [25] = 80, [100] = 50, [-25] = 120, [-100] = 150 } do
    expect(dummy(10, 0, { Armor = armor }):damage(100).amount, taken)
  end
end)

scenario("Rules: the heroes' health and damage grow with their level", function()
  local function stats(kind, level)
    local hero = puppet(kind, { level = level })
    return { hero.Health, hero.Damage }
  end
  expect({ stats("Bandit", 1), stats("Bandit", 3) }, { { 110, 12 }, { 176, 16.8 } })
  expect({ stats("Engineer", 1), stats("Engineer", 3) }, { { 130, 14 }, { 208, 19.6 } })
end)

scenario("Inventory: a pickup gives its item once, to a hero, and the change raises an event", function()
  local bandit, monster = bandit_with { LensMakersGlasses = 1 }, dummy(10)
  monster:spawn("Pickup", { state = { item = "LensMakersGlasses" } })
  local changes = raised("OnItemChanged", bandit)
  bandit:move(monster)
  expect({ bandit:stacks "LensMakersGlasses", monster:stacks "LensMakersGlasses" }, { 2, 0 })
  expect({ raised("OnItemChanged", bandit) - changes, monster:spawned("Pickup").size }, { 1, 0 })
end)

scenario("Procs: a 20% chance at a coefficient of 0.5 is 10%", function()
  local bandit, target = bandit_with { TriTipDagger = 2 }, dummy(10)
  stage.expect_rate(0.1, function()
    target:remove "Bleed"
    target:damage(1, { source = bandit, proc = 0.5 })
    return target:has "Status.Bleeding"
  end)
end)

scenario("Procs: items proc items, each once on a branch", function()
  local bandit, first, second = bandit_with { AtG = 1, Ukulele = 1 }, dummy(10), dummy(0, 10)
  second:face(bandit)
  force_rolls(true)
  first:damage(100, { source = bandit })
  advance(5)
  -- The hit, its missile; its lightning, that missile's lightning, and that lightning's missile.
  expect(lost(first), 100 + 300)
  expect(lost(second), 80 + 0.8 * 300 + 3 * 80)
end)

scenario("AtG: one hit in ten fires a missile", function()
  local bandit, target = bandit_with { AtG = 1 }, dummy(10)
  stage.expect_rate(0.1, function()
    bandit:remove "AtGMissile"
    target:damage(1, { source = bandit })
    return bandit:spawned("AtGMissile").size == 1
  end)
end)

scenario("AtG: the missile homes, for 300% of the total per stack, and bonuses count once", function()
  local bandit, target = bandit_with { AtG = 2, Crowbar = 1 }, dummy(20)
  force_rolls(true)
  target:damage(100, { source = bandit, crit = true })
  target:move { 0, 20, 0 }
  expect(lost(target), 350)
  advance(2)
  expect(lost(target), 350 + 6 * 350)
end)

scenario("AtG: a missile whose shooter has gone still lands", function()
  local bandit, target = bandit_with { AtG = 1 }, dummy(20)
  force_rolls(true)
  target:damage(100, { source = bandit })
  bandit:despawn()
  advance(2)
  expect(lost(target), 400)
end)

scenario("Personal Shield Generator: 8% of maximum health per stack, full on pickup", function()
  local bandit = bandit_with { PersonalShieldGenerator = 1 }
  expect(bandit.Shield, 8.8)
  bandit:damage(5)
  bandit:give "PersonalShieldGenerator"
  expect({ bandit.Shield, bandit.Health }, { 17.6, 110 })
  bandit:take("PersonalShieldGenerator", 2)
  expect(bandit.Shield, 0)
end)

scenario("Personal Shield Generator: it waits for 7 s without damage, then fills in 2 s", function()
  local bandit = bandit_with { PersonalShieldGenerator = 1 }
  bandit:damage(20)
  advance(5)
  bandit:damage(1)
  advance(6.999)
  expect({ bandit:has "Status.RecentlyDamaged", bandit.Shield }, { true, 0 })
  advance(1.001)
  expect({ bandit:has "Status.RecentlyDamaged", bandit.Shield }, { false, 4.4 })
  advance(1)
  expect(bandit.Shield, 8.8)
end)

scenario("Ukulele: 80% jumps from enemy to enemy, three times", function()
  local bandit, row = bandit_with { Ukulele = 1 }, {}
  for i = 1, 5 do
    row[i] = dummy(15 * i)
  end
  force_rolls(true)
  row[1]:damage(100, { source = bandit })
  expect({ lost(row[1]), lost(row[2]), lost(row[3]), lost(row[4]), lost(row[5]) }, { 100, 80, 80, 80, 0 })
end)

item "ProcMeter" { state = { last = 0 }, OnDamaged = self:set { last = hit.proc } }

scenario("Ukulele: it goes off on a quarter of hits, with a coefficient of 0.2", function()
  local bandit, first, second = bandit_with { Ukulele = 1 }, dummy(10), dummy(15)
  local meter = second:give "ProcMeter"
  stage.expect_rate(0.25, function()
    local before = second.Health
    first:damage(1, { source = bandit })
    return second.Health < before
  end)
  expect(meter.state.last, 0.2)
end)

scenario("Tri-Tip Dagger: each bleed deals 240% base damage over 3 s", function()
  local bandit, target = bandit_with { TriTipDagger = 10 }, dummy(10)
  target:damage(0, { source = bandit })
  target:damage(0, { source = bandit })
  advance(3)
  expect({ lost(target), target:has "Status.Bleeding" }, { 2 * 2.4 * 12, false })
end)

scenario("Crowbar: 75% more per stack while the target is above 90% health", function()
  local bandit, target = bandit_with { Crowbar = 2 }, dummy(10)
  expect(target:damage(400, { source = bandit }).amount, 1000)
  expect(target:damage(400, { source = bandit }).amount, 400)
end)

scenario("Lens-Maker's Glasses: 10% crit chance per stack", function()
  local bandit, target = bandit_with { LensMakersGlasses = 3 }, dummy(10)
  stage.expect_rate(0.3, function()
    return target:damage(1, { source = bandit }).crit
  end)
  bandit:give("LensMakersGlasses", 9)
  expect(bandit.CritChance, 1)
end)

scenario("Tougher Times: blocks 0.15n/(1+0.15n) of hits", function()
  local target = dummy(10)
  target:give("TougherTimes", 4)
  force_rolls(false)
  expect(stage.failed_chance(target:damage(10), "TougherTimes"), 0.6 / 1.6)
  force_rolls(true)
  expect({ target:damage(10).cancelled, lost(target) }, { true, 10 })
end)

scenario("Will-o'-the-wisp: a kill explodes for 350% within 12 m, and more with stacks", function()
  local bandit, near, far = bandit_with { WillOTheWisp = 1 }, dummy(22), dummy(24)
  dummy(10):damage(1e6, { source = bandit })
  expect({ lost(near), lost(far) }, { 42, 0 })
  bandit:give "WillOTheWisp"
  dummy(10):damage(1e6, { source = bandit })
  expect(lost(far), 6.3 * 12)
end)

scenario("57 Leaf Clover: a failed chance is rolled again", function()
  local bandit, target = bandit_with { TriTipDagger = 5, Clover = 1 }, dummy(10)
  stage.expect_rate(0.75, function()
    target:remove "Bleed"
    target:damage(1, { source = bandit })
    return target:has "Status.Bleeding"
  end)
end)

scenario("Dio's Best Friend: each one undoes a death", function()
  local bandit = bandit_with { DiosBestFriend = 2 }
  for left = 1, 0, -1 do
    bandit:damage(1000)
    expect({ bandit.alive, bandit.Health, bandit:stacks "DiosBestFriend" }, { true, 110, left })
    expect(bandit:damage(1000).cancelled, true)
    advance(3)
  end
  bandit:damage(1000)
  expect(bandit.alive, false)
end)
