ability "BubbleShield" {
  description = "Raise a bubble for 15 s that stops every shot and blast from outside, and lets yours out.",
  tags = { "Ability.Defend" },
  cooldown = 25,
  steps = { self.owner:spawn "Bubble" },
}

zone "Bubble" { radius = 5, duration = 15, affects = "allies", barrier = "in" }
