item "GrenadeEnergy" {
  description = "Weapon kills return 20% of your grenade's cooldown.",
  OnKill = { when = hit:is "Damage.Weapon", self.owner:recharge("VortexGrenade", 0.2) },
}
