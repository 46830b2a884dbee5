-- onhit run tests/demo.lua            plays this fight
-- onhit run tests/demo.lua --explain  shows where each number comes from
scenario("A Guardian clears the pack, weakens the Ogre and lets the items loose", function()
  local loadout = { Rampage = 1, EchoOfUndermining = 1, AtG = 1, Ukulele = 1, TriTipDagger = 1, Puppet = 1 }
  local guardian = spawn("Guardian", { items = loadout })
  local function monster(kind, x, y, health)
    return spawn(kind, { at = { x, y, 0 }, attributes = { MaxHealth = health }, items = { Puppet = 1 } })
  end
  local function use(slot, target, seconds)
    guardian:activate(slot, { target = target })
    advance(seconds)
  end
  local pack = { monster("Thrall", 6, -3, 30), monster("Thrall", 6, 3, 30), monster("Thrall", 8, -6, 30) }
  local straggler = monster("Thrall", 12, 7, 30)
  local ogre = monster("Ogre", 12, 0, 280)

  -- Three kills build Rampage. No item procs yet.
  force_rolls(false)
  for _, thrall in ipairs(pack) do
    use("Primary", thrall, 0.5)
  end
  expect(guardian:stacks "RampageBuff", 3)

  -- The vortex weakens the Ogre.
  use("Secondary", ogre, 1.2)
  expect(ogre:has "Status.Weakened", true)

  -- One lucky shot: a missile, lightning and a bleed, and items that set each other off.
  force_rolls(true)
  use("Primary", ogre, 0)
  force_rolls(false)
  advance(2)
  expect(straggler.alive, false)
  expect(ogre.alive, false)
end)
