unit "Fighter" { pools = { "Block", "Health" } }

unit "Hero" {
  extends = "Fighter",
  attributes = { MaxHealth = 90 },
  items = { "Deck" },
  abilities = { "EndTurn" },
  -- Plays whatever it can at random, for `onhit run` and `onhit sim`. A game takes control, and asks the player.
  ai = { every = 0.5, { use = "Card" }, { use = "EndTurn" } },
}

---A monster shows its next move as `intent`, and makes it at the end of its turn, once poison has had its say.
---@param name string
---@param moves [string, string] The usual move, and the one that comes three times in ten.
---@param keys oh.keys.unit
local function monster(name, moves, keys)
  keys.extends = "Fighter"
  keys.abilities = moves
  keys.state = { intent = moves[1] }
  keys.TurnEnd = {
    priority = 1,
    self.owner:activate(self.state.intent),
    self:set { intent = choose(roll(0.3), moves[2], moves[1]) },
  }
  unit(name)(keys)
end

monster("Wolf", { "Bite", "Howl" }, { attributes = { MaxHealth = 36 } })
monster("Witch", { "Hex", "Bite" }, { attributes = { MaxHealth = 28 }, OnApply = self.owner:apply "Warded" })
