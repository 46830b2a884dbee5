event "Reloaded" {}

ability "Reload" {
  description = "Refill your weapon in 1.5 s.",
  tags = { "Ability.Reload" },
  blocks = { "Ability.Attack" },
  steps = { wait(1.5), self.owner:recharge "Primary", self.owner:send "Reloaded" },
}
