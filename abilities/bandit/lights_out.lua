ability "LightsOut" {
  description = "Fire a revolver for 600% damage. A kill resets all your cooldowns.",
  tags = { "Ability.Attack.Ranged" },
  cooldown = 4,
  grants = { "State.Attacking" },
  steps = {
    wait(0.5),
    self.owner
      :enemies({ ray = 50, toward = self.at, nearest = 1 })
      :damage(6 * self.owner.Damage, { tags = { "Damage.Weapon" } }),
  },
  OnKill = self.owner:recharge(),
}
