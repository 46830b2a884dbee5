ability "SerratedDagger" {
  description = "Slash for 360% damage. A crit also causes Hemorrhage.",
  tags = { "Ability.Attack.Melee" },
  cooldown = 4,
  grants = { "State.Attacking" },
  steps = {
    self.owner:face(self.at),
    wait(0.1),
    strike({ "ReachRight", "Reach" }, 0.1),
    strike({ "Reach", "ReachLeft" }, 0.1),
    wait(0.2),
  },
  OnContact = event.unit:damage(3.6 * self.owner.Damage, { tags = { "Damage.Melee", "Reaction.Light" } }),
  OnHit = { when = hit.crit, hit.target:apply "Hemorrhage" },
}
