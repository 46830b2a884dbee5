local blast = self.owner:enemies({ within = 5 }):damage(2 * self.owner.Damage, { tags = { "Damage.Ability" } })

ability "SmokeBomb" {
  description = "Deal 200% damage around you, vanish for 3 s, then deal 200% again.",
  tags = { "Ability.Move" },
  cooldown = 6,
  steps = {
    blast,
    self.owner:apply("Cloak", { bound = true }),
    self.owner:spawn("Decoy", { bound = true }),
    wait(3),
    blast,
  },
}

effect "Cloak" {
  description = "Cannot be targeted, and moves 40% faster.",
  duration = forever,
  grants = { "Status.Invisible" },
  hides = true,
  modifiers = { { "MoveSpeed", increase = 0.4 } },
}

unit "Decoy" {
  description = "Where enemies think the Bandit is. It catches up every 2 s.",
  tags = { "Unit.Summon" },
  items = { Invulnerable = 1, Steadfast = 1 },
  period = 2,
  OnTick = self.owner:move(self.owner.source),
}
