ability "Jab" {
  description = "Punch for 100% damage. Attack again within 0.5 s for the Cross.",
  extends = "FighterMove",
  cue = "JabWindUp",
  requires = none(self.owner:has "State.Combo", self.owner:has "State.Airborne", self.owner:has "State.Swimming"),
  fallback = "Cross",
  steps = { self.owner:face(self.at), wait(0.1), strike("Reach", 0.1), wait(0.1), self.owner:apply "CrossWindow" },
  OnContact = event.unit:damage(self.owner.Damage, { tags = { "Damage.Melee", "Reaction.Light" } }),
}
