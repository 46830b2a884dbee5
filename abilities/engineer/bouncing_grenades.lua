ability "BouncingGrenades" {
  description = "Hold to load up to 8 grenades, one each 0.25 s, and let go to throw them. Each deals 100% within 2 m.",
  tags = { "Ability.Attack.Ranged" },
  grants = { "State.Attacking" },
  steps = {
    wait_until(none(self.held)),
    times(math.min(8, 1 + self.elapsed // 0.25), {
      self.owner:spawn("BouncingGrenade", { offset = { 0, 0, 1 }, toward = self.at }),
      wait(0.1),
    }),
    wait(0.4),
  },
}

projectile "BouncingGrenade" {
  speed = 20,
  gravity = 15,
  lob = true,
  bounces = 2,
  radius = 0.3,
  duration = 2,
  OnImpact = self.owner
    :enemies({ of = event.point, within = 2 })
    :damage(self.owner.Damage, { tags = { "Damage.Ability.Grenade" } }),
}
