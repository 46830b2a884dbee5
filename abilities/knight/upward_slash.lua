ability "UpwardSlash" {
  description = "A heavy cut that cannot be parried. The blade's venom follows it, and poisons half the time.",
  extends = "LeftSlash",
  tags = { "Ability.Attack.Melee", "Swing.Upward", "Swing.Heavy", "Swing.Uncounterable" },
  cost = { Stamina = 25 },
  steps = { self.owner:face(self.at), self.owner:cue "Swing", wait(0.5), strike("Reach", 0.15), wait(0.35) },
  OnContact = event.unit:damage(25, {
    tags = { "Damage.Type.Physical", "Damage.Melee", "Swing.Heavy", "Swing.Uncounterable", "Reaction.Heavy" },
  }),
  OnHit = {
    {
      when = hit:is "Swing.Uncounterable",
      hit.target:damage(10, { tags = { "Damage.Type.Poison" }, data = { stamina = 5 } }),
    },
    {
      when = hit:is "Damage.Type.Poison",
      chance = 0.5,
      hit.target:apply("Poisoned", { state = { health = 1, stamina = 1 } }),
    },
  },
}
