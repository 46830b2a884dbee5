effect "Radiant" {
  description = "Weapons deal 20% more damage for 10 s.",
  duration = 10,
  ModifyOutgoingDamage = { when = hit:is "Damage.Weapon", hit:scale(1.2, "Empower") },
}
