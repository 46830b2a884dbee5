ability "FighterMove" {
  description = "What the fighter's attacks start from: one at a time, with a cue for each way of ending.",
  tags = { "Ability.Attack.Melee" },
  cost = { Stamina = 5 },
  grants = { "State.Attacking" },
  blocks = { "Ability.Attack" },
  OnComplete = self.owner:cue "MoveCompleted",
  OnCancel = self.owner:cue "MoveCancelled",
}
