item "AtG" {
  description = "AtG Missile Mk. 1: 10% chance on hit to fire a missile for 300% of the hit's damage, per stack.",
  OnHit = {
    chance = 0.1,
    luck = self.owner.Rerolls,
    self.owner:spawn("AtGMissile", { target = hit.target, state = { damage = 3 * self.stacks * hit.outgoing } }),
  },
}

projectile "AtGMissile" {
  speed = 25,
  homing = true,
  duration = 3,
  state = { damage = required },
  -- The damage already includes the attacker's bonuses.
  OnContact = event.unit:damage(self.state.damage, { tags = { "Damage.Item" }, bonuses = false }),
}
