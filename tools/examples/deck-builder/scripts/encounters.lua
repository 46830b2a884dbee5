local hero = self.state.hero

encounter "Ambush" {
  description = "The hero against two wolves and a witch.",
  state = { hero = false },
  steps = {
    self.owner:spawn("Hero", { team = "Heroes" }),
    self.owner:spawn("Wolf", { team = "Pack", at = { 4, -2, 0 } }),
    self.owner:spawn("Wolf", { team = "Pack", at = { 4, 2, 0 } }),
    self.owner:spawn("Witch", { team = "Pack", at = { 6, 0, 0 } }),
    self:set { hero = self.owner:spawned("Hero").first },
    times(forever, {
      hero:send "TurnStart",
      wait_until(none(hero:has "Turn")),
      hero:enemies():send "TurnStart",
      hero:enemies():send "TurnEnd",
    }),
  },
  won_when = all(hero, same(hero:enemies().size, 0)),
  lost_when = all(hero, none(hero.alive)),
}
