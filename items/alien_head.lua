item "AlienHead" {
  description = "Each stack takes 25% off what is left of your skills' cooldowns.",
  modifiers = { { "CooldownScale", multiply = 0.75 ^ self.stacks } },
}
