local arena = require "helpers.arena"

encounter "Ordeal" {
  description = "Elements and statuses: a Knight burns, poisons and shocks a way to the Scavenger.",
  duration = 180,
  state = { wave = 0 },
  lost_when = arena.fallen { "Knight" },
  steps = {
    self.owner:spawn("Knight", { team = "Heroes" }),
    arena.wave { Thrall = 3, Acolyte = 1 },
    wait(3),
    arena.wave { Thrall = 2, Acolyte = 2, Scavenger = 1 },
  },
}
