effect "Weakened" {
  description = "Takes 15% more damage for 5 s.",
  tags = { "Debuff" },
  duration = 5,
  grants = { "Debuff", "Status.Weakened" },
  ModifyIncomingDamage = hit:scale(1.15, "Weaken"),
}
