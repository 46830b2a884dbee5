ability "LeftSlash" {
  description = "Slash from the left for 25 physical damage.",
  tags = { "Ability.Attack.Melee", "Swing.Left" },
  cost = { Stamina = 8 },
  grants = { "State.Attacking" },
  blocks = { "Ability.Attack" },
  steps = { self.owner:face(self.at), self.owner:cue "Swing", wait(0.2), strike("Reach", 0.15), wait(0.15) },
  -- Raised by the hitbox, or by a game that traces the blade itself and calls contact.
  OnContact = event.unit:damage(25, { tags = { "Damage.Type.Physical", "Damage.Melee", "Reaction.Light" } }),
}
