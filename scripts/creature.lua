unit "Creature" {
  description = "What heroes and monsters start from.",
  pools = { "Shield", "Health" },
  radius = 0.5,
  speed = self.owner.MoveSpeed,
}
