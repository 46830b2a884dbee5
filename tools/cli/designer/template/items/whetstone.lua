item "Whetstone" {
  description = "Deal {Damage%} more damage.",
  modifiers = { { "Damage", increase = 0.1 * self.stacks } },
}
