local arena = require "helpers.arena"

encounter "Dojo" {
  description = "Gating and combos: a Fighter on the ground, in the air and in the pond.",
  duration = 180,
  state = { wave = 0 },
  lost_when = arena.fallen { "Fighter" },
  steps = {
    self.owner:spawn("Pond", { at = { 8, 0, 0 } }),
    self.owner:spawn("Fighter", { team = "Heroes" }),
    arena.wave { Thrall = 4 },
    wait(3),
    arena.wave { Thrall = 3, Acolyte = 2 },
    wait(3),
    arena.wave { Thrall = 8, Acolyte = 5 },
  },
}
