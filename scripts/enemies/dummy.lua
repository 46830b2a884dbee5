unit "Dummy" {
  description = "Stands there and takes it.",
  tags = { "Unit.Monster" },
  team = "Monsters",
  pools = { "Shield", "Health" },
  radius = 0.5,
  attributes = { MaxHealth = 10000 },
}
