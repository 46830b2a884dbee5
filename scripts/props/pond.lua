zone "Pond" { description = "Deep enough to swim in.", radius = 4, affects = "all", aura = "Swimming" }

effect "Swimming" {
  description = "Moves 40% slower.",
  duration = forever,
  grants = { "State.Swimming" },
  modifiers = { { "MoveSpeed", multiply = 0.6 } },
}
