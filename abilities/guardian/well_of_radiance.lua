ability "WellOfRadiance" {
  description = "For 10 s, allies within 5 m of this spot deal 25% more weapon damage and heal 8 a second.",
  tags = { "Ability.Support" },
  cooldown = 40,
  steps = { self.owner:spawn "Well" },
}

zone "Well" { radius = 5, duration = 10, affects = "allies", aura = "InTheWell" }

effect "InTheWell" {
  duration = forever,
  period = 1,
  OnTick = self.owner:heal(8),
  ModifyOutgoingDamage = { when = hit:is "Damage.Weapon", hit:scale(1.25, "Empower") },
}
