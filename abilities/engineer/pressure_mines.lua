ability "PressureMines" {
  description = "Toss a mine that deals 300% damage, or 900% once it has had 3 s to arm. Up to 4 can be out.",
  tags = { "Ability.Trap" },
  charges = 4,
  cooldown = 8,
  steps = { self.owner:spawn("Mine", { offset = { 0, 0, 1 }, toward = self.at }), wait(0.5) },
}

projectile "Mine" {
  speed = 12,
  gravity = 15,
  lob = true,
  sticks = true,
  radius = 1.5,
  duration = forever,
  limit = 4,
  state = { armed = false },
  steps = { wait(3), self:set { armed = true } },
  OnImpact = self.owner
    :enemies({ of = event.point, within = 3 })
    :damage(choose(self.state.armed, 9, 3) * self.owner.Damage, { tags = { "Damage.Ability" } }),
}
