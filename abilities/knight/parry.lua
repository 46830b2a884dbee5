event "Parried" { damage = 0 }

ability "Parry" {
  description = "For 0.5 s, catch one melee hit and return its damage.",
  tags = { "Ability.Defend" },
  cost = { Stamina = 10 },
  cooldown = 3,
  requires = none(self.owner:has "State.Attacking"),
  blocks = { "Ability.Attack" },
  ReceiveHit = {
    when = hit:is "Damage.Melee",
    unless = hit:is "Swing.Uncounterable",
    self.owner:send("Parried", { damage = hit.amount }, { source = hit.source }),
    hit:cancel(),
  },
  steps = {
    wait_for("Parried", { timeout = 0.5, otherwise = self:cancel() }),
    event.source:damage(event.damage, { tags = { "Damage.Type.Physical", "Reaction.Heavy" } }),
  },
}
