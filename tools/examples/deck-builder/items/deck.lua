local cards = sheet "data/cards.csv"

item "Deck" {
  description = "Draws a hand each turn. Played cards and the rest of the hand go to the discard pile.",
  state = { draw = list(60), hand = list(10), discard = list(60) },

  OnApply = function(self)
    for name, card in pairs(cards) do
      self.owner:grant(name)
      for _ = 1, card.Copies do
        self.state.draw:push(name)
      end
    end
    self.state.draw:shuffle()
  end,

  TurnStart = {
    self.owner:set("Energy", self.owner.EnergyEachTurn),
    self.owner:send("Draw", { cards = self.owner.HandSize }),
  },
  TurnEnd = self.state.hand:deal(self.state.discard),

  Draw = {
    repeats = true, -- A relic may draw in answer to a draw.
    function(self, event)
      local piles = self.state
      if #piles.draw < event.cards and #piles.discard > 0 then
        piles.discard:shuffle()
        piles.discard:deal(piles.draw)
        self.owner:send "Shuffled"
      end
      piles.draw:deal(piles.hand, event.cards)
    end,
  },

  OnAbilityActivated = { when = event:is "Card", self.state.hand:remove(event.name) },
  OnAbilityEnded = {
    when = any(event:is "Card.Attack", event:is "Card.Skill"),
    self.state.discard:push(event.name),
  },
}
