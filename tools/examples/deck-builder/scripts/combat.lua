-- The game's numbers, and what a turn does to everyone.

tags { "Card.Attack", "Card.Skill", "Card.Exhaust", "Card.Power", "Damage.Attack", "Damage.Poison", "Debuff", "Turn" }

attribute "MaxHealth" { base = 50 }
attribute "EnergyEachTurn" { base = 3 }
attribute "HandSize" { base = 5 }
attribute "Strength" {}
pool "Health" { max = self.owner.MaxHealth }
pool "Block" { max = 999, start = 0 }
pool "Energy" { max = 99, start = 0 }

event "TurnStart" {}
event "TurnEnd" {}
event "Draw" { cards = 1 }
event "Shuffled" {}

item "CombatRules" {
  description = "Block lasts until your next turn, Strength adds to each attack, and damage is rounded down.",
  everyone = true,
  TurnStart = { priority = 1, self.owner:add_tag "Turn", self.owner:set("Block", 0) },
  TurnEnd = self.owner:remove_tag "Turn",
  ModifyOutgoingDamage = { when = hit:is "Damage.Attack", hit:add(self.owner.Strength) },
  ResolveDamage = hit:set { amount = math.floor(hit.amount) },
}
