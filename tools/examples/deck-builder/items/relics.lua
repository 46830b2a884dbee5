item "Bramble" {
  description = "Whoever attacks you takes {damage} damage.",
  OnDamaged = { when = hit:is "Damage.Attack", hit.source:damage(3 * self.stacks, { bonuses = false }) },
}

item "Metronome" {
  description = "Every third attack card gives an energy back.",
  state = { attacks = 0 },
  OnAbilityEnded = {
    { when = event:is "Card.Attack", self:set { attacks = (self.state.attacks + 1) % 3 } },
    { when = all(event:is "Card.Attack", same(self.state.attacks, 0)), self.owner:change("Energy", 1) },
  },
}

item "Sling" {
  description = "When you shuffle, a random enemy takes {damage} damage and you draw a card.",
  Shuffled = { self.owner:enemies().random:damage(4), self.owner:send "Draw" },
}
