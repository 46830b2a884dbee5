unit "Survivor" {
  description = "What the Bandit and the Engineer start from.",
  extends = "Creature",
  tags = { "Unit.Hero" },
  team = "Heroes",
  attributes = { CritChance = 0.01, MoveSpeed = 7 },
  items = { CriticalStrikes = 1 },
}
