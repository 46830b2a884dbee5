item "Sturdy" {
  description = "No hit takes more than half of its maximum health.",
  ResolveDamage = { priority = -10, hit:set { amount = math.min(hit.amount, self.owner.MaxHealth / 2) } },
}
