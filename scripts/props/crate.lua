unit "Crate" {
  description = "Takes at least two hits, the heavy ones first.",
  tags = { "Unit.Prop" },
  radius = 0.5,
  attributes = { MaxHealth = 40 },
  items = { Sturdy = 1, HeavyFirst = 1 },
}
