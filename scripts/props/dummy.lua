unit "Dummy" {
  description = "Stands there and takes it.",
  tags = { "Unit.Prop" },
  team = "Monsters",
  pools = { "Shield", "Health" },
  radius = 0.5,
  attributes = { MaxHealth = 10000 },
}
