--- The game sends this once it has made up its mind: after a puzzle, say, or a vote.
event "Verdict" { allowed = true }

item "Warded" {
  description = "Hits wait until the game gives its verdict on them.",
  ReceiveHit = hit:hold(forever),
  Verdict = function(self, event)
    if event.allowed then
      self:release_held()
    else
      self:cancel_held()
    end
  end,
}
