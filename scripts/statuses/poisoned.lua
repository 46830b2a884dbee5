effect "Poisoned" {
  description = "Loses health and stamina to poison each second for 6 s.",
  tags = { "Debuff" },
  grants = { "Debuff", "Status.Poisoned" },
  duration = 6,
  period = 1,
  state = { health = required, stamina = required },
  stacking = { limit = 1, strength = self.state.health },
  OnTick = self.owner:damage(self.state.health, {
    tags = { "Damage.Type.Poison", "Damage.OverTime" },
    data = { stamina = self.state.stamina },
  }),
}
