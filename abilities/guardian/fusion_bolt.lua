ability "FusionBolt" {
  description = "Charge for 0.7 s, then fire one of 5 bolts for 400% damage.",
  tags = { "Ability.Attack.Ranged" },
  charges = 5,
  cooldown = forever,
  fallback = "Weapon.Reload",
  steps = {
    wait(0.7),
    self.owner
      :enemies({ ray = 20, toward = self.at, nearest = 1 })
      :damage(4 * self.owner.Damage, { tags = { "Damage.Weapon", "Damage.Element.Void" } }),
    wait(0.3),
  },
}
