encounter "Duel" {
  description = "One on one, won if the hero outlives the rival. Start it with other kinds in its state to change sides.",
  duration = 90,
  state = { hero = "Knight", rival = "Fighter", begun = false, left = false, right = false },
  steps = {
    function(self)
      local state = self.state
      -- A random start keeps two AIs from playing the same fight each time.
      local x, y = 6 + 4 * math.random(), 6 * math.random() - 3
      state.left = self.owner:spawn(state.hero, { team = "Heroes", at = { -x, -y, 0 }, toward = { x, y, 0 } })
      state.right = self.owner:spawn(state.rival, { team = "Rivals", at = { x, y, 0 }, toward = state.left })
      state.begun = true
    end,
  },
  won_when = all(self.state.begun, none(self.state.right.alive)),
  lost_when = all(self.state.begun, none(self.state.left.alive)),
}
