ability "Cross" {
  description = "The combo's second hit, for 125% damage. Attack again within 0.5 s for the Uppercut.",
  extends = "FighterMove",
  cue = "CrossWindUp",
  requires = self.owner:has "State.Combo.Second",
  fallback = "Uppercut",
  steps = {
    self.owner:remove "CrossWindow",
    self.owner:face(self.at),
    wait(0.1),
    strike("Reach", 0.1),
    wait(0.1),
    self.owner:apply "UppercutWindow",
  },
  OnContact = event.unit:damage(1.25 * self.owner.Damage, { tags = { "Damage.Melee", "Reaction.Light" } }),
}

effect "CrossWindow" {
  duration = 0.5,
  grants = { "State.Combo.Second" },
  ends_when = any(self.owner:has "State.Airborne", self.owner:has "State.Swimming"),
}
