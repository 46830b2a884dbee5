local seconds = 15

effect "Hemorrhage" {
  description = "Each stack deals 2000% base damage over 15 s, ignoring armor.",
  tags = { "Debuff" },
  grants = { "Debuff", "Status.Bleeding" },
  duration = seconds,
  period = 1,
  stacking = "separate",
  state = { total = 20 * self.source.Damage },
  OnTick = self.owner:damage(self.state.total / seconds, {
    tags = { "Damage.OverTime", "Damage.IgnoresArmor" },
    bonuses = false,
  }),
}
