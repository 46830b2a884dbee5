effect "Burning" {
  description = "Takes fire damage each second for 4 s.",
  tags = { "Debuff" },
  grants = { "Debuff", "Status.Burning" },
  duration = 4,
  period = 1,
  state = { health = required },
  stacking = { limit = 1, strength = self.state.health },
  OnTick = self.owner:damage(self.state.health, { tags = { "Damage.Type.Fire", "Damage.OverTime" } }),
}
