encounter "Skirmish" {
  description = "The hero against three goblins.",
  duration = 120,
  steps = {
    self.owner:spawn("Hero", { team = "Heroes" }),
    self.owner:spawn("Goblin", { team = "Goblins", at = { 6, -2, 0 } }),
    self.owner:spawn("Goblin", { team = "Goblins", at = { 8, 0, 0 } }),
    self.owner:spawn("Goblin", { team = "Goblins", at = { 10, 2, 0 } }),
  },
  won_when = all(self.finished, same(self.owner:spawned("Goblin").size, 0)),
  lost_when = all(self.finished, same(self.owner:spawned("Hero").size, 0)),
}
