item "Backstab" {
  description = "Every attack from behind is a crit.",
  BeforeDamage = {
    when = above(angle(hit.target, self.owner), 120),
    unless = hit:is "Damage.OverTime",
    hit:set { crit = true },
  },
}
