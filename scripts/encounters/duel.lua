encounter "Duel" {
  description = "One on one, won if the hero outlives the rival. Its state names the two kinds.",
  duration = 90,
  state = { hero = "Knight", rival = "Fighter", left = false, right = false, begun = false },
  steps = {
    function(self)
      local state = self.state
      local function enter(kind, team, x, y)
        return self.owner:spawn(kind, { team = team, at = { x, y, 0 }, toward = { 0, 0, 0 }, items = { Duelist = 1 } })
      end
      local x, y = 6 + 4 * math.random(), 6 * math.random() - 3
      -- The older unit acts first in a tie, so a coin decides who enters first.
      local rival = roll(0.5) and enter(state.rival, "Rivals", x, y)
      state.left = enter(state.hero, "Heroes", -x, -y)
      state.right = rival or enter(state.rival, "Rivals", x, y)
      state.begun = true
    end,
  },
  won_when = all(self.state.begun, none(self.state.right.alive)),
  lost_when = all(self.state.begun, none(self.state.left.alive)),
}
