item "WeakSpots" {
  description = "Precision shots to the head are crits, multiplied by the weapon's crit modifier.",
  BeforeDamage = {
    when = all(hit:is "Damage.Weapon.Precision", same(hit.part, "Head")),
    hit:set { crit = true },
    hit:scale(self.owner.CritModifier),
  },
}
