-- No status has a clock. Stacks count turns, or points.

effect "Status" { duration = forever, stacking = {} }
effect "Countdown" { extends = "Status", tags = { "Debuff" }, TurnEnd = self:remove(1) }

effect "Exposed" {
  extends = "Countdown",
  description = "Takes {scale%} damage from attacks.",
  ModifyIncomingDamage = { when = hit:is "Damage.Attack", hit:scale(1.5) },
}

effect "Feeble" {
  extends = "Countdown",
  description = "Attacks deal {scale%} damage.",
  ModifyOutgoingDamage = { when = hit:is "Damage.Attack", hit:scale(0.75) },
}

effect "Poisoned" {
  extends = "Status",
  description = "Loses {damage} health at the start of its turn, and then one stack.",
  tags = { "Debuff" },
  TurnStart = {
    self.owner:damage(self.stacks, { tags = { "Damage.Poison" }, pools = { "Health" }, bonuses = false }),
    self:remove(1),
  },
}

effect "Tempered" { extends = "Status", modifiers = { { "Strength", add = self.stacks } } }

effect "Warded" {
  extends = "Status",
  description = "Each stack turns one debuff away.",
  ReceiveEffect = { when = event:is "Debuff", event:cancel(), self:remove(1) },
}
