ability "SecondWind" {
  description = "Shake off every debuff and heal a fifth of your health.",
  tags = { "Ability.Cleanse" },
  cooldown = 20,
  steps = { self.owner:dispel "Debuff", self.owner:heal(0.2 * self.owner.MaxHealth) },
}
