ability "Leap" {
  description = "Jump 4 m toward your aim.",
  tags = { "Ability.Move" },
  cost = { Stamina = 10 },
  cooldown = 2,
  requires = none(self.owner:has "State.Swimming"),
  grants = { "State.Airborne" },
  steps = {
    self.owner:face(self.at),
    self.owner:knockback { direction = self.owner.facing, distance = 4, height = 1, duration = 0.6, kind = "Step" },
    wait(0.6),
  },
}
