-- Fights whose results can be worked out by hand. A Hero swings for 10 once a second, from the first second on.
attribute "MaxHealth" { base = 100 }
attribute "Damage" { base = 10 }
pool "Health" { max = self.owner.MaxHealth }

ability "Swing" { steps = { self.target:damage(self.owner.Damage) } }
ability "Shout" { cooldown = 4, steps = { self.owner:apply "Proud", self.owner:apply "Echo" } }
effect "Proud" { duration = 1.5 }
effect "Echo" { OnApply = self.owner:heal(0) }
effect "Scratched" { duration = 1.5, stacking = "separate" }

item "Mortal" { everyone = true }
item "Lucky" { OnHit = { chance = 0.1, hit.target:damage(3 * hit.amount, { proc = 0 }) } }
item "Keen" { ModifyOutgoingDamage = { chance = 0.25, hit:set { crit = true } } }
item "Whetstone" { modifiers = { { "Damage", add = 5 * self.stacks } } }
item "Claws" { OnHit = hit.target:apply "Scratched" }
item "Trinket" {}
item "Cursed" {
  OnHit = {
    chance = 0.05,
    function()
      error "the curse strikes"
    end,
  },
}

unit "Hero" { abilities = { "Swing" }, ai = { every = 1, { use = "Swing" } } }
unit "Bard" {
  abilities = { "Shout", "Swing" },
  ai = { every = 1, { use = "Shout" }, { use = "Swing" }, { approach = 1 } },
}
unit "Post" { attributes = { MaxHealth = 1e6 } }
unit "Barrel" {}
unit "Brute" { extends = "Hero", attributes = { Damage = 13 } }

-- The gamble is a Lua function, so that threads need a VM each.
item "Wild" {
  ModifyOutgoingDamage = function(_, hit)
    hit:scale(0.5 + math.random())
  end,
}

local function practice(kind, options)
  options.team = "Us"
  return {
    steps = { self.owner:spawn(kind, options), self.owner:spawn("Post", { team = "Them" }), wait(10) },
  }
end

encounter("Practice", practice("Hero", {}))
encounter("Concert", practice("Bard", {}))
encounter("Armed", practice("Hero", { items = { Whetstone = 2 }, attributes = { Damage = 20 } }))

encounter "Brawl" {
  state = { begun = false },
  steps = {
    self.owner:spawn "Barrel",
    self.owner:spawn("Brute", { team = "Them", at = { 101, 0, 0 }, items = { Wild = 1 } }),
    self.owner:spawn("Hero", { team = "Us", at = { 100, 0, 0 }, items = { Wild = 1, Lucky = 1 } }),
    self:set { begun = true },
  },
  won_when = all(self.state.begun, same(self.owner:spawned("Brute").size, 0)),
  lost_when = all(self.state.begun, same(self.owner:spawned("Hero").size, 0)),
}
