item "Duelist" {
  description = "Three times the health, so that a duel lasts.",
  inherit = false,
  modifiers = { { "MaxHealth", multiply = 3 } },
}
