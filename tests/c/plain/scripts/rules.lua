-- Rules that take the engine's short ways, and neighbours that must push them onto the long ones.

attribute "MaxHealth" { base = 60 }
attribute "MaxShield" { base = 0 }
attribute "Attack" { base = 10 }
attribute "Speed" { base = 1, min = 0, max = 4 }
attribute "Tally" { base = 0 }
attribute "Reach" { base = 2 * self.owner.Attack }
pool "Shield" { max = self.owner.MaxShield }
pool "Health" { max = self.owner.MaxHealth }
tags { "Fire", "Marked" }
bucket "Weaken" { keep = "highest" }

unit "Plain" { pools = { "Health" } }
unit "Shielded" { pools = { "Shield", "Health" }, attributes = { MaxShield = 9 } }

local function tally(amount)
  return self.owner:set("Tally", self.owner.Tally * 1.01 + amount)
end

local attack = { { "Attack", add = 0.1 * self.stacks } }
effect "Effect0" { duration = 1, modifiers = { { "Attack", add = 5 } } }
effect "Effect1" { duration = 2, stacking = { limit = 3 }, modifiers = attack }
effect "Effect2" { duration = 0.5, stacking = "separate", modifiers = attack }
effect "Effect3" { duration = 3, period = 0.25, OnTick = self.owner:damage(2, { tags = { "Fire" } }) }
effect "Effect4" { duration = 1, modifiers = { { "Speed", add = 9 }, { "MaxHealth", add = 5 }, { "Attack", multiply = 1.1 } } }
effect "Effect5" { duration = 1, tags = { "Fire" }, grants = { "Marked" }, ModifyIncomingDamage = hit:add(-3) }
effect "Effect6" { duration = 1, stacking = { limit = 2 }, OnApply = tally(1), OnStack = tally(2), OnRemove = tally(3) }
effect "Effect7" { duration = 2, period = 0.5, OnTick = self.owner:heal(4), OnDamaged = self.owner:remove "Effect7" }

item "Item0" { OnHit = self.owner:heal(0.5 * hit.amount) }
item "Item1" { OnDamaged = hit.source:damage(3, { proc = 0 }) }
item "Item2" { OnDamaged = { self.owner:apply "Effect1", self.owner:apply "Effect7" } }
item "Item3" { ModifyIncomingDamage = hit:scale(2), ModifyOutgoingDamage = hit:add(self.stacks) }
item "Item4" { OnHit = { chance = 0.5, hit.target:damage(0.2 * self.owner.Attack), hit.target:apply "Effect3" } }
item "Item5" { modifiers = { { "Speed", add = 0.01 * self.owner.Health, when = self.owner:has "Marked" } } }
item "Item6" { OnHealed = tally(4), OnKill = tally(5), OnShieldBroken = tally(6) }
item "Item7" { immune_to = { "Fire" }, OnDamaged = { when = hit:is "Fire", hit.source:apply "Effect6" } }

effect "Effect8" { duration = 2, ModifyIncomingDamage = hit:scale(1.15, "Weaken") }
effect "Effect9" { duration = 1, ModifyIncomingDamage = { hit:scale(1.3, "Weaken") }, OnDamaged = tally(hit.outgoing) }
item "Item8" { ResolveDamage = { unless = hit.crit, hit:set { amount = math.min(hit.amount, 7) } } }
item "Item9" { BeforeDamage = { when = hit:is "Fire", hit:scale(1 / (hit.target.Attack - 15)) } }

-- Nothing follows these attributes until Item14 comes, so their effects are quiet.
attribute "Armor" { base = 2 }
attribute "Luck" { base = 0.3 }
attribute "Guile" { base = 1, max = 2 }
effect "Effect10" { duration = 1, modifiers = { { "Armor", add = 0.7 } } }
effect "Effect11" {
  duration = 2,
  stacking = { limit = 3 },
  modifiers = { { "Luck", add = 0.1 * self.stacks }, { "Armor", add = 0.1 }, { "Armor", add = 0.3 * self.stacks } },
}
effect "Effect12" {
  duration = forever,
  stacking = { limit = 2, overflow = "refuse" },
  modifiers = { { "Guile", add = 0.7 * self.stacks }, { "Luck", multiply = 1.1 } },
}
effect "Effect13" { duration = 1.1, period = 0.25, stacking = { limit = 4 }, OnTick = self.owner:damage(self.stacks) }
effect "Effect14" { duration = 1, period = 0.5, stacking = "separate", OnTick = self.owner:heal(self.owner.Luck) }
effect "Effect15" { duration = 1, modifiers = { { "Armor", add = -9 } }, OnRemove = self.owner:apply "Effect11" }

item "Item10" { OnDamaged = self.owner:apply "Effect11", OnHit = hit.target:apply "Effect10" }
item "Item11" { OnDamaged = { when = hit:is "Fire", hit.source:apply "Effect12" } }
item "Item12" { OnHit = hit.target:damage(self.owner.Armor), OnDamaged = hit.source:damage(0.5 * hit.amount) }
item "Item13" { OnHit = { repeats = true, when = above(hit.amount, 2), hit.target:damage(0.5 * hit.amount) } }
item "Item14" { modifiers = { { "Tally", add = self.owner.Luck } } }
item "Item15" { OnDamaged = self.owner:heal(self.stacks, { pool = "Shield" }), period = 1, OnTick = self.owner:damage(1) }
