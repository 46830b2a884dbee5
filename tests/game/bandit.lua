local stage = require "stage"
local puppet, dummy, lost, use = stage.puppet, stage.dummy, stage.lost, stage.use

local function outlaw(items)
  return puppet("Bandit", { items = items, attributes = { CritChance = 0 } })
end

scenario("Melee: hitboxes come on for their windows, and each target is hit once a swing", function()
  local bandit = outlaw()
  local ahead, left, right, behind = dummy(2), dummy(1, -2), dummy(1, 2), dummy(-2)
  local function losses()
    return { lost(left), lost(ahead), lost(right), lost(behind) }
  end
  use(bandit, "Secondary", { at = { 5, 0, 0 } }, 0.09)
  expect(losses(), { 0, 0, 0, 0 })
  advance(0.06)
  expect(losses(), { 0, 43.2, 43.2, 0 })
  advance(0.2)
  expect(losses(), { 43.2, 43.2, 43.2, 0 })
  behind:move { 2, 0, 0 }
  advance(1)
  expect(lost(behind), 0)
end)

scenario("Backstab: every attack from behind is a crit", function()
  local bandit, target = outlaw(), dummy(10)
  local function amount_when_facing(place)
    target:face(place)
    return target:damage(100, { source = bandit }).amount
  end
  expect(amount_when_facing { 0, 0, 0 }, 100)
  expect(amount_when_facing { 10, 5, 0 }, 100)
  expect(amount_when_facing { 20, 5, 0 }, 200)
  bandit:move(target)
  expect(amount_when_facing { 20, 0, 0 }, 100, "at the very same point, nobody is behind")
end)

item "PelletMeter" { state = { procs = 0 }, OnDamaged = self:set { procs = self.state.procs + hit.proc } }

scenario("Burst: 5 pellets of 100% at a coefficient of 0.5, from 4 shells", function()
  local bandit, target, covered = outlaw(), dummy(10), dummy(12)
  local meter = target:give "PelletMeter"
  use(bandit, "Primary", { at = { 5, 0, 0 } })
  expect({ raised("OnDamaged", target), lost(target), meter.state.procs, lost(covered) }, { 5, 60, 2.5, 0 })
  for _ = 1, 3 do
    advance(0.5)
    use(bandit, "Primary", { target = target })
  end
  advance(0.5)
  expect(stage.refusal(bandit, "Primary"), "cooldown")
end)

scenario("Burst: the reload starts sooner the fewer shells are left", function()
  for left, pause in pairs { [3] = 1.1, [2] = 0.9, [1] = 0.7, [0] = 0.5 } do
    local bandit = outlaw()
    for shot = 1, 4 - left do
      advance(shot > 1 and 0.5 or 0)
      use(bandit, "Primary")
    end
    advance(pause + 0.8 - 0.001)
    expect(bandit:charges "Primary", left)
    advance(0.001)
    expect(bandit:charges "Primary", left + 1)
  end
end)

scenario("Burst: the reload pauses during other skills, but for Smoke Bomb", function()
  for skill, pause in pairs { SerratedDagger = 0.5, LightsOut = 0.5, SmokeBomb = 0 } do
    local bandit = outlaw()
    use(bandit, "Primary", nil, 1.2)
    use(bandit, skill, nil, 0.7 + pause - 0.001)
    expect(bandit:charges "Primary", 3, skill)
    advance(0.001)
    expect(bandit:charges "Primary", 4, skill)
  end
end)

scenario("Serrated Dagger: 360%, and no Hemorrhage without a crit", function()
  local bandit, target = outlaw(), dummy(2)
  use(bandit, "Secondary", { target = target }, 5)
  expect({ lost(target), target:stacks "Hemorrhage" }, { 43.2, 0 })
end)

scenario("Serrated Dagger: each crit adds 2000% base damage over 15 s, ignoring armor", function()
  local bandit, target = outlaw { BackupMagazine = 1 }, dummy(2, 0, { Armor = 100 })
  target:face { 10, 0, 0 }
  use(bandit, "Secondary", { target = target }, 0.5)
  use(bandit, "Secondary", { target = target }, 0.5)
  expect({ lost(target), target:stacks "Hemorrhage" }, { 2 * 43.2, 2 })
  advance(14.6)
  expect({ lost(target), target:stacks "Hemorrhage" }, { 2 * 43.2 + 2 * 240, 0 })
end)

scenario("Smoke Bomb: 200% around, 3 s invisible and faster, then 200% again", function()
  local bandit, near, far = outlaw(), dummy(4), dummy(8)
  use(bandit, "Utility", nil, 2.999)
  expect({ lost(near), bandit:has "Status.Invisible", bandit.MoveSpeed }, { 24, true, 7 * 1.4 })
  advance(0.001)
  expect({ lost(near), bandit:has "Status.Invisible", bandit.MoveSpeed }, { 48, false, 7 })
  expect({ lost(far), bandit:spawned("Decoy").size }, { 0, 0 })
end)

scenario("Smoke Bomb: enemies go for a decoy, which moves to the Bandit every 2 s", function()
  local bandit = outlaw()
  use(bandit, "Utility")
  local decoy = bandit:spawned("Decoy").first
  local thrall = spawn("Thrall", { at = { 8, 0, 0 } })
  bandit:move { 8, 3, 0 }
  advance(1.999)
  expect({ decoy.at.x, decoy.at.y, thrall.at.x, thrall.at.y }, { 0, 0, 1, 0 })
  advance(0.001)
  expect({ decoy.at.x, decoy.at.y, lost(bandit), lost(decoy) }, { 8, 3, 0, 0 })
end)

scenario("Lights Out: 600%, and its kill resets every cooldown", function()
  local bandit, target = outlaw(), dummy(10, 0, { MaxHealth = 100 })
  local function charges()
    return { bandit:charges "Primary", bandit:charges "Secondary", bandit:charges "Utility", bandit:charges "Special" }
  end
  use(bandit, "Special", { target = target }, 0.5)
  expect({ lost(target), bandit:charges "Special" }, { 72, 0 })
  advance(4)
  for _, slot in ipairs { "Primary", "Secondary", "Utility" } do
    use(bandit, slot, { at = { -5, 0, 0 } })
  end
  use(bandit, "Special", { target = target })
  dummy(30):damage(1e6, { source = bandit })
  expect(charges(), { 3, 0, 0, 0 }, "another kill resets nothing")
  advance(0.5)
  expect(charges(), { 4, 1, 1, 1 })
end)
