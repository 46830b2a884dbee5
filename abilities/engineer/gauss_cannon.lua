ability "GaussCannon" {
  description = "Fire for 100% damage.",
  tags = { "Ability.Attack.Ranged" },
  cooldown = 0.75,
  steps = {
    self.owner
      :enemies({ ray = 30, toward = self.at, nearest = 1 })
      :damage(self.owner.Damage, { tags = { "Damage.Weapon" } }),
  },
}
