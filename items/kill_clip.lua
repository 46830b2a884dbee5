item "KillClip" {
  description = "Reloading within 3.6 s of a weapon kill gives 25% more weapon damage for 5 s.",
  OnKill = { when = hit:is "Damage.Weapon", self.owner:apply("KillClipReady", { bound = true }) },
  Reloaded = {
    when = above(self.owner:stacks "KillClipReady", 0),
    self.owner:remove "KillClipReady",
    self.owner:apply("KillClipBuff", { bound = true }),
  },
}

effect "KillClipReady" { duration = 3.6 }

effect "KillClipBuff" {
  duration = 5,
  ModifyOutgoingDamage = { when = hit:is "Damage.Weapon", hit:scale(1.25) },
}
