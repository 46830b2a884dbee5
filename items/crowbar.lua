item "Crowbar" {
  description = "Deal 75% more damage per stack to enemies above 90% health.",
  BeforeDamage = { when = above(hit.target.Health, 0.9 * hit.target.MaxHealth), hit:scale(1 + 0.75 * self.stacks) },
}
