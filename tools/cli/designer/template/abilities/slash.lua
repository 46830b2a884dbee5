ability "Slash" {
  description = "Strike an enemy within {within} m, every {cooldown} s.",
  cooldown = 1,
  targeting = { pick = "enemy", within = 2 },
  steps = { self.target:damage(self.owner.Damage, { tags = { "Damage.Weapon" } }) },
}
