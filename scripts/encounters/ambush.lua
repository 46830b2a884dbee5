local arena = require "helpers.arena"

encounter "Ambush" {
  description = "Messages and operators: a Knight and a Fighter dodge Ogres among barrels and crates.",
  duration = 180,
  state = { wave = 0 },
  lost_when = arena.fallen { "Knight", "Fighter" },
  steps = {
    self.owner:spawn("Barrel", { at = { 6, 3, 0 } }),
    self.owner:spawn("Barrel", { at = { -5, -5, 0 } }),
    self.owner:spawn("Crate", { at = { 3, -6, 0 } }),
    self.owner:spawn("Crate", { at = { -6, 4, 0 } }),
    self.owner:spawn("Boulder", { at = { 0, 8, 0 } }),
    self.owner:spawn("Knight", { team = "Heroes", at = { 0, -1, 0 } }),
    self.owner:spawn("Fighter", { team = "Heroes", at = { 0, 1, 0 } }),
    arena.wave { Thrall = 6 },
    wait(3),
    arena.wave { Thrall = 7, Acolyte = 2, Ogre = 2 },
  },
}
