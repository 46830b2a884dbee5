local reach = 4

ability "VortexGrenade" {
  description = "Throw a grenade whose vortex deals 75% damage twice a second for 3 s.",
  tags = { "Ability.Attack.Ranged" },
  cooldown = 20,
  steps = { self.owner:spawn("VortexCanister", { offset = { 0, 0, 1 }, toward = self.at }) },
}

projectile "VortexCanister" {
  speed = 20,
  gravity = 10,
  lob = true,
  radius = 0.2,
  OnImpact = self.owner:spawn("Vortex", { at = event.point }),
}

zone "Vortex" {
  radius = reach,
  duration = 3,
  period = 0.5,
  -- A selection, unlike self.inside, leaves out those behind a barrier.
  OnTick = self.owner:enemies({ of = self, within = reach }):damage(0.75 * self.owner.Damage, {
    tags = { "Damage.Ability.Grenade", "Damage.Element.Void" },
    proc = 0.2,
  }),
}
