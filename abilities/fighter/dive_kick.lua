ability "DiveKick" {
  description = "In the air: come down on everyone within 2.5 m for 150% damage.",
  extends = "FighterMove",
  cue = "DiveKickWindUp",
  requires = self.owner:has "State.Airborne",
  fallback = "Attack.Water",
  steps = {
    wait(0.2),
    self.owner
      :enemies({ within = 2.5 })
      :damage(1.5 * self.owner.Damage, { tags = { "Damage.Melee", "Reaction.Heavy" } }),
    wait(0.3),
  },
}
