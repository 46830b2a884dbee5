local footwork = require "helpers.footwork"

ability "Leap" {
  description = "Jump 4 m toward your aim.",
  tags = { "Ability.Move" },
  cost = { Stamina = 10 },
  cooldown = 2,
  requires = none(self.owner:has "State.Swimming"),
  grants = { "State.Airborne" },
  steps = footwork(4, 1, 0.6),
}
