ability "VoidBolt" {
  description = "Fire a slow bolt for 100% damage.",
  tags = { "Ability.Attack.Ranged" },
  cooldown = 2,
  steps = { wait(0.3), self.owner:spawn("VoidOrb", { toward = self.at }) },
}

projectile "VoidOrb" {
  speed = 14,
  radius = 0.2,
  duration = 2,
  OnContact = event.unit:damage(self.owner.Damage, { tags = { "Damage.Element.Void", "Reaction.Light" } }),
}
