local stage = require "stage"
local puppet, dummy, lost, use = stage.puppet, stage.dummy, stage.lost, stage.use

local function builder(items)
  force_rolls(false)
  return puppet("Engineer", { items = items })
end

scenario("Bouncing Grenades: holding loads up to 8, and each deals 100% within 2 m", function()
  for held, grenades in pairs { [0] = 1, [0.5] = 3, [1.75] = 8, [5] = 8 } do
    local engineer, target, beside, apart = builder(), dummy(10), dummy(10, 1.5), dummy(10, 4)
    use(engineer, "Primary", { at = target.at }, held)
    expect(engineer:spawned("BouncingGrenade").size, 0)
    engineer:release "Primary"
    advance(3)
    expect({ lost(target), lost(beside), lost(apart) }, { 14 * grenades, 14 * grenades, 0 })
    engineer:enemies({}):despawn()
  end
end)

scenario("Bouncing Grenades: one that misses bounces on", function()
  local engineer = builder()
  use(engineer, "Primary", { at = { 5, 0, 0 } })
  engineer:release "Primary"
  advance(0.45)
  local grenade = engineer:spawned("BouncingGrenade").first
  expect({ grenade.at.x > 6, grenade.at.z > 0 }, { true, true })
end)

scenario("Pressure Mines: 300%, or 900% once armed", function()
  for waited, damage in pairs { [2.9] = 42, [3] = 126 } do
    local engineer, victim = builder(), dummy(30)
    use(engineer, "Secondary", { at = { 6, 0, 0 } }, waited)
    victim:move { 7, 0, 0 }
    expect({ lost(victim), engineer:spawned("Mine").size }, { damage, 0 })
    victim:despawn()
  end
end)

scenario("Pressure Mines: a fifth removes the oldest, and one that exploded frees its place", function()
  local engineer, victim = builder { BackupMagazine = 2 }, dummy(30)
  local function lay(x, y)
    use(engineer, "Secondary", { at = { x, y, 0 } }, 1)
    local mines = engineer:spawned "Mine"
    return mines[#mines]
  end
  local mines = { lay(6, 0), lay(0, 6), lay(-6, 0), lay(0, -6), lay(6, 6) }
  expect({ engineer:spawned("Mine").size, engineer:spawned("Mine").first }, { 4, mines[2] })
  expect(raised "OnImpact", 0)
  victim:move(mines[3].at)
  lay(-6, -6)
  expect({ engineer:spawned("Mine").size, engineer:spawned("Mine").first }, { 4, mines[2] })
end)

scenario("Bubble Shield: it stops shots, projectiles and blasts from outside", function()
  for _, attack in ipairs {
    { "Guardian", "HandCannonShot" },
    { "Guardian", "VortexGrenade" },
    { "Acolyte", "VoidBolt" },
    { "Knight", "FireSpell" },
    { "Bandit", "SmokeBomb" },
  } do
    for _, bubble in ipairs { false, true } do
      local engineer = builder()
      local enemy = puppet(attack[1], { team = "Monsters", at = { 8, 0, 0 } })
      if bubble then
        use(engineer, "Utility")
      end
      engineer:move { 4, 0, 0 }
      use(enemy, attack[2], { target = engineer }, 4)
      expect(lost(engineer) == 0, bubble, attack[2])
      engineer:remove "Bubble"
      engineer:despawn()
      enemy:despawn()
    end
  end
end)

scenario("Bubble Shield: it lets shots out", function()
  local engineer, target = builder(), dummy(10)
  use(engineer, "Utility")
  use(engineer, "Primary", { target = target })
  engineer:release "Primary"
  advance(2)
  use(puppet "Guardian", "Primary", { target = target })
  expect(lost(target), 14 + 30)
end)

local function build(engineer, x, y)
  use(engineer, "Special", { at = { x, y, 0 } })
  expect(engineer:confirm "Special", true)
end

-- Slopes need the game's own ground, so host.c has that refusal.
scenario("TR12 turret: it is aimed, then confirmed where range and room allow", function()
  local engineer, obstacle = builder(), dummy(5)
  use(engineer, "Special", { at = { 11, 0, 0 } })
  expect({ engineer:confirm "Special" }, { false, "range" })
  engineer:aim("Special", { at = obstacle.at })
  expect({ engineer:confirm "Special" }, { false, "room" })
  engineer:aim("Special", { at = { 5, 3, 0 } })
  expect({ engineer:charges "Special", engineer:spawned("Turret").size }, { 2, 0 })
  expect(engineer:confirm "Special", true)
  expect({ engineer:charges "Special", engineer:spawned("Turret").first.at.y }, { 1, 3 })
end)

scenario("TR12 turret: it fires its own 100% cannon, with the owner's items", function()
  local engineer, target = builder { Crowbar = 1 }, dummy(15)
  build(engineer, 3, 0)
  advance(0.25)
  expect(lost(target), 14 * 1.75)
  expect({ raised("OnHit", engineer:spawned("Turret").first), raised("OnHit", engineer) }, { 1, 0 })
end)

scenario("TR12 turret: a third removes the oldest", function()
  local engineer = builder()
  build(engineer, 2, 0)
  build(engineer, 4, 0)
  advance(30)
  build(engineer, 6, 0)
  local turrets = engineer:spawned "Turret"
  expect({ #turrets, turrets[1].at.x, turrets[2].at.x }, { 2, 4, 6 })
end)
