ability "Claw" {
  description = "Rear up for 0.3 s, then rake for 100% damage.",
  tags = { "Ability.Attack.Melee" },
  cooldown = 1.2,
  steps = { self.owner:face(self.at), wait(0.3), strike("Reach", 0.1) },
  OnContact = event.unit:damage(self.owner.Damage, { tags = { "Damage.Melee", "Reaction.Light" } }),
}
