local arena = require "helpers.arena"

local common = { "TriTipDagger", "Crowbar", "LensMakersGlasses", "TougherTimes", "PersonalShieldGenerator" }
local rare = { "AtG", "Ukulele", "WillOTheWisp", "Clover", "BackupMagazine", "AlienHead", "DiosBestFriend" }

encounter "Monsoon" {
  description = "Procs and charges: the Bandit and the Engineer live on what each wave drops.",
  duration = 180,
  state = { wave = 0 },
  lost_when = arena.fallen { "Bandit", "Engineer" },
  steps = {
    self.owner:spawn("Bandit", { team = "Heroes", at = { 0, -2, 0 } }),
    self.owner:spawn("Engineer", { team = "Heroes", at = { 0, 2, 0 } }),
    arena.wave { Thrall = 6, Acolyte = 2 },
    times(2, { arena.loot("Bandit", common), arena.loot("Engineer", common) }),
    wait(3),
    arena.wave { Thrall = 6, Acolyte = 3, Scavenger = 1 },
    times(2, { arena.loot("Bandit", rare), arena.loot("Engineer", rare) }),
    wait(3),
    arena.wave { Thrall = 6, Acolyte = 2, Scavenger = 1, Ogre = 1 },
  },
}
