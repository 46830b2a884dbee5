ability "HandCannonShot" {
  description = "Fire one of 8 rounds for 150% damage. An empty gun reloads.",
  tags = { "Ability.Attack.Ranged" },
  charges = 8,
  cooldown = forever,
  fallback = "Weapon.Reload",
  steps = {
    self.owner
      :enemies({ ray = 40, toward = self.at, nearest = 1 })
      :damage(1.5 * self.owner.Damage, { tags = { "Damage.Weapon.Precision", "Damage.Element.Solar" } }),
    wait(0.45),
  },
}
