item "Ukulele" {
  description = "25% chance on hit for lightning to jump through 3 more enemies (+2 per stack) for 80% of the hit.",
  OnHit = {
    chance = 0.25,
    luck = self.owner.Rerolls,
    self.owner
      :enemies({ of = hit.target, except = hit.target, within = 20, hops = 1 + 2 * self.stacks })
      :damage(0.8 * hit.outgoing, { tags = { "Damage.Item" }, proc = 0.2, bonuses = false }),
  },
}
