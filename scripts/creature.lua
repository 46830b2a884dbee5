unit "Creature" {
  description = "What heroes and monsters start from.",
  pools = { "Shield", "Health" },
  radius = 0.5,
  items = { HitReactions = 1 },
  speed = self.owner.MoveSpeed,
}
