item "LensMakersGlasses" {
  description = "10% more crit chance per stack.",
  modifiers = { { "CritChance", add = 0.1 * self.stacks } },
}
