local footwork = require "helpers.footwork"

ability "Dodge" {
  description = "Roll 3 m toward your aim. For 0.3 s nothing can hit or push you.",
  tags = { "Ability.Move" },
  cost = { Stamina = 15 },
  cooldown = 1.5,
  grants = { "Status.Dodging" },
  cancels = { "Ability.Attack" },
  blocks = { "Ability.Attack" },
  steps = footwork(3, 0, 0.3),
  ReceiveHit = { priority = 20, unless = hit:is "Damage.OverTime", hit:cancel() },
  ReceiveKnockback = { unless = same(event.kind, "Step"), event:cancel() },
}
