local arena = require "helpers.arena"

encounter "Gauntlet" {
  description = "All five systems in one world: every hero, against three waves of everything.",
  duration = 180,
  state = { wave = 0 },
  lost_when = arena.fallen { "Guardian", "Bandit", "Engineer", "Knight", "Fighter" },
  steps = {
    self.owner:spawn("Barrel", { at = { 9, 6, 0 } }),
    self.owner:spawn("Barrel", { at = { -8, -8, 0 } }),
    self.owner:spawn("Pond", { at = { -10, 8, 0 } }),
    self.owner:spawn("Guardian", { team = "Heroes", items = { Rampage = 1, EchoOfUndermining = 1, SolarSurge = 2 } }),
    self.owner:spawn("Bandit", { team = "Heroes", at = { 0, 3, 0 }, items = { Rampage = 1, AtG = 1, Crowbar = 1 } }),
    self.owner:spawn("Engineer", { team = "Heroes", at = { 0, -3, 0 }, items = { Ukulele = 1, TriTipDagger = 1 } }),
    self.owner:spawn("Knight", { team = "Heroes", at = { 3, 0, 0 }, items = { TougherTimes = 1 } }),
    self.owner:spawn("Fighter", { team = "Heroes", at = { -3, 0, 0 }, items = { DiosBestFriend = 1 } }),
    arena.wave { Thrall = 12, Acolyte = 4 },
    wait(3),
    arena.wave { Thrall = 10, Acolyte = 5, Scavenger = 2 },
    wait(3),
    arena.wave { Thrall = 14, Acolyte = 7, Scavenger = 2, Ogre = 3 },
  },
}
