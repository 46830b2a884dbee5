ability "Undertow" {
  description = "In water: sweep everyone in front for 75% damage, and drag them in.",
  extends = "FighterMove",
  cue = "UndertowWindUp",
  requires = self.owner:has "State.Swimming",
  steps = {
    wait(0.3),
    self.owner:enemies({ within = 3, cone = 120, toward = self.at }):damage(0.75 * self.owner.Damage, {
      tags = { "Damage.Melee", "Reaction.Light" },
      knockback = { distance = -0.5, duration = 0.2, kind = "Drag" },
    }),
    wait(0.2),
  },
}
