local arena = require "helpers.arena"

encounter "Nightfall" {
  description = "Buckets and perks: a Guardian keeps Rampage going through three waves.",
  duration = 180,
  state = { wave = 0 },
  lost_when = arena.fallen { "Guardian" },
  steps = {
    self.owner:spawn("Guardian", {
      team = "Heroes",
      items = { HandCannon = 0, Warpath = 1, EchoOfUndermining = 1, SolarSurge = 3 },
    }),
    arena.wave { Thrall = 5 },
    wait(3),
    self.owner:spawned("Guardian"):apply "Radiant",
    arena.wave { Thrall = 4, Acolyte = 3 },
    wait(3),
    arena.wave { Thrall = 5, Acolyte = 2, Ogre = 1 },
  },
}
