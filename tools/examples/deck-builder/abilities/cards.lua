-- A card is an ability that can be used while its name is in the hand.
local cards = sheet "data/cards.csv"
local attack = { tags = { "Damage.Attack" } }
local aimed = { pick = "enemy" }

ability "InHand" {
  requires = all(self.owner:has "Turn", self.owner:find("Deck").state.hand:contains(self.name)),
}

---@param name string A row of the sheet, which gives the card's kind and cost.
---@param keys oh.keys.ability
local function card(name, keys)
  keys.extends = "InHand"
  keys.tags = { "Card." .. cards[name].Kind }
  keys.cost = keys.cost or { Energy = cards[name].Energy }
  ability(name)(keys)
end

card("Jab", { targeting = aimed, steps = { self.target:damage(cards.Jab.Damage, attack) } })

card("Crack", {
  targeting = aimed,
  steps = {
    self.target:damage(cards.Crack.Damage, attack),
    self.target:apply("Exposed", { stacks = cards.Crack.Stacks }),
  },
})

card("Flurry", {
  targeting = aimed,
  steps = { times(cards.Flurry.Hits, { self.target:damage(cards.Flurry.Damage, attack) }) },
})

card("Whirl", {
  description = "Spend all your energy. For each point, deal {damage} damage to every enemy.",
  state = { energy = self.owner.Energy },
  cost = { Energy = self.state.energy },
  steps = { times(self.state.energy, { self.owner:enemies():damage(cards.Whirl.Damage, attack) }) },
})

card("Barge", { targeting = aimed, steps = { self.target:damage(self.owner.Block, attack) } })

card("Guard", { steps = { self.owner:change("Block", cards.Guard.Block) } })

card("Sidestep", {
  steps = {
    self.owner:change("Block", cards.Sidestep.Block),
    self.owner:send("Draw", { cards = cards.Sidestep.Draw }),
  },
})

card("Venom", { targeting = aimed, steps = { self.target:apply("Poisoned", { stacks = cards.Venom.Stacks }) } })

card("Temper", { steps = { self.owner:apply("Tempered", { stacks = cards.Temper.Stacks }) } })

ability "EndTurn" { requires = self.owner:has "Turn", steps = { self.owner:send "TurnEnd" } }
