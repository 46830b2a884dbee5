item "Clover" {
  description = "57 Leaf Clover: a failed crit or on-hit chance is rolled once more per stack.",
  modifiers = { { "Rerolls", add = self.stacks } },
}
