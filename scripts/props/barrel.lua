unit "Barrel" {
  description = "Bolted down, and full of something that explodes. It is on nobody's side.",
  tags = { "Unit.Prop" },
  radius = 0.5,
  attributes = { MaxHealth = 20 },
  items = { Steadfast = 1 },
  OnDeath = self.owner:enemies({ within = 4 }):damage(60, {
    tags = { "Damage.Type.Fire", "Reaction.Heavy" },
    falloff = { by = curve { [1] = 1, [4] = 0.25 } },
    knockback = { distance = 3, height = 1, duration = 0.4, kind = "Blast" },
  }),
}
