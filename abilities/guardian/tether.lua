ability "Tether" {
  description = "Plant an anchor for 6 s. Enemies within 6 m of it take 30% more damage and move at half speed.",
  tags = { "Ability.Support" },
  cooldown = 45,
  targeting = { pick = "ground", within = 30 },
  steps = { self.owner:spawn("TetherAnchor", { at = self.at }) },
}

zone "TetherAnchor" { radius = 6, duration = 6, aura = "Tethered", linger = 1 }

effect "Tethered" {
  duration = forever,
  grants = { "Status.Weakened" },
  modifiers = { { "MoveSpeed", multiply = 0.5 } },
  ModifyIncomingDamage = hit:scale(1.3, "Weaken"),
}
