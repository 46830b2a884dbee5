item "TriTipDagger" {
  description = "10% chance per stack on hit to make the target bleed for 240% base damage over 3 s.",
  OnHit = { chance = math.min(1, 0.1 * self.stacks), luck = self.owner.Rerolls, hit.target:apply "Bleed" },
}

effect "Bleed" {
  tags = { "Debuff" },
  grants = { "Debuff", "Status.Bleeding" },
  duration = 3,
  period = 0.5,
  stacking = { per = "source" },
  OnTick = self.owner:damage(0.4 * self.source.Damage * self.stacks, { tags = { "Damage.OverTime" }, bonuses = false }),
}
