ability "Slam" {
  description = "Wind up for 0.8 s, then smash for 100% damage, staggering and throwing back whoever is in front.",
  tags = { "Ability.Attack.Melee" },
  cooldown = 3,
  modifiers = { { "MoveSpeed", multiply = 0 } },
  steps = { self.owner:face(self.at), wait(0.8), strike("Reach", 0.1), wait(0.4) },
  OnContact = event.unit:damage(self.owner.Damage, {
    tags = { "Damage.Melee", "Reaction.Heavy" },
    knockback = { distance = 4, height = 1, duration = 0.4, kind = "Launch" },
  }),
}
