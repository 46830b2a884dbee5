item "HitReactions" {
  description = "Heavy hits stagger. Light ones only make it flinch.",
  inherit = false,
  OnDamaged = {
    { when = hit:is "Reaction.Heavy", self.owner:apply("Staggered", { source = hit.source }) },
    { when = hit:is "Reaction.Light", self.owner:cue("Flinch", { at = hit.point }) },
  },
}

effect "Staggered" {
  description = "Interrupted, and unable to move or act for 0.6 s.",
  duration = 0.6,
  cue = "Stagger",
  grants = { "Status.Staggered" },
  cancels = { "Ability" },
  blocks = { "Ability" },
  modifiers = { { "MoveSpeed", multiply = 0 } },
}
