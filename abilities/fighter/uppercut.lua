ability "Uppercut" {
  description = "The combo's last hit, for 250% damage. It staggers and launches.",
  extends = "FighterMove",
  cue = "UppercutWindUp",
  cost = { Stamina = 10 },
  requires = self.owner:has "State.Combo.Third",
  fallback = "Attack.Air",
  steps = { self.owner:remove "UppercutWindow", self.owner:face(self.at), wait(0.2), strike("Reach", 0.1), wait(0.3) },
  OnContact = event.unit:damage(2.5 * self.owner.Damage, {
    tags = { "Damage.Melee", "Reaction.Heavy" },
    knockback = { distance = 2, height = 1.5, duration = 0.5, kind = "Launch" },
  }),
}

effect "UppercutWindow" { extends = "CrossWindow", grants = { "State.Combo.Third" } }
