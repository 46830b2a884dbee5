local bonus = curve { 1.10, 1.21, 1.33 }

item "Rampage" {
  description = "Weapon kills raise weapon damage for 4.5 s. Stacks 3 times.",
  OnKill = { when = hit:is "Damage.Weapon", self.owner:apply("RampageBuff", { bound = true }) },
}

effect "RampageBuff" {
  duration = 4.5,
  stacking = { limit = 3 },
  ModifyOutgoingDamage = { when = hit:is "Damage.Weapon", hit:scale(bonus(self.stacks)) },
}
