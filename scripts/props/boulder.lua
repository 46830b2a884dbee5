unit "Boulder" {
  description = "Cannot be broken, only shoved.",
  tags = { "Unit.Prop" },
  radius = 1,
  items = { Invulnerable = 1 },
}
