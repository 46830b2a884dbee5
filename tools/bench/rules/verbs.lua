-- Each verb as a compiled rule and as a Lua function. Every one leaves its mark on Health or Score, for the checksum.

attribute "MaxHealth" { base = 1000000 }
attribute "Score" { base = 0 }
pool "Health" { max = self.owner.MaxHealth }
tags { "Marked" }
event "Poke" {}
event "Echo" {}

local scores = { { "Score", add = 1 } }
effect "Buff" { tags = { "Marked" }, duration = 10, modifiers = scores }
effect "Pile" { duration = 10, stacking = { limit = 1000 }, modifiers = { { "Score", add = self.stacks } } }
item "Coin" { modifiers = { { "Score", add = self.stacks } } }
item "Ears" { Echo = self.owner:change("Score", 1), ReceiveKnockback = self.owner:change("Score", 1) }
ability "Shout" { steps = { self.owner:change("Score", 1) } }
zone "Puddle" { radius = 0.1, duration = 10, OnApply = self.owner:change("Score", 1) }
unit "Unit" { items = { Ears = 1 }, abilities = { "Shout" } }

-- Called with the stand-in, each of these makes the compiled form of itself.
---@type table<string, function>
local verbs = {
  change = function(self)
    return self.owner:change("Score", 1)
  end,
  damage = function(self)
    return self.owner:damage(1)
  end,
  heal = function(self)
    return { self.owner:damage(2), self.owner:heal(1) }
  end,
  apply = function(self)
    return self.owner:apply "Pile"
  end,
  remove = function(self)
    return { self.owner:apply "Buff", self.owner:change("Score", 1), self.owner:remove "Buff" }
  end,
  dispel = function(self)
    return { self.owner:apply "Buff", self.owner:change("Score", 1), self.owner:dispel "Marked" }
  end,
  give = function(self)
    return { self.owner:give("Coin", 2), self.owner:take("Coin", 1) }
  end,
  tag = function(self)
    local owner = self.owner
    return { owner:add_tag "Marked", owner:change("Score", owner:count "Marked"), owner:remove_tag "Marked" }
  end,
  send = function(self)
    return self.owner:send "Echo"
  end,
  activate = function(self)
    return self.owner:activate "Shout"
  end,
  knockback = function(self)
    return self.owner:knockback { distance = 0 }
  end,
  select = function(self)
    return self.owner:change("Score", self.owner:enemies({ within = 1.5 }).size)
  end,
  place = function(self)
    return { self.owner:spawn "Puddle", self.owner:remove "Puddle" }
  end,
}

for name, verb in pairs(verbs) do
  item("compiled-" .. name) { Poke = verb(self) }
  item("lua-" .. name) { Poke = verb }
end
