-- A big game's worth of names: 100 attributes and 500 tags.

attribute "MaxHealth" { base = 1000000 }
attribute "Attack" { base = 0 }
for number = 4, 100 do
  attribute("Stat" .. number) { base = number }
end
pool "Health" { max = self.owner.MaxHealth }
for number = 1, 500 do
  tags { "Tag" .. number }
end
unit "Unit" {}

local sharpens = { { "Attack", add = self.stacks } }
effect "Stacks" { duration = 10, stacking = { limit = 1000000 }, modifiers = sharpens }
effect "Timers" { duration = 10, stacking = { limit = 1000000, expire = "each" }, modifiers = sharpens }
effect "Instances" { duration = 10, stacking = "separate", modifiers = sharpens }
effect "Ticking" { extends = "Instances", period = 4, OnTick = self.owner:damage(1) }

local function crowd(name, keys)
  keys.extends = "Instances"
  effect(name)(keys)
end

bucket "Best" { keep = "highest" }
event "Poke" {}
crowd("Operations", {
  modifiers = {
    { "Attack", add = 1 },
    { "Stat4", increase = 0.01 },
    { "Stat5", multiply = 1.0001 },
    { "Stat6", override = self.level },
    { "Stat7", add = self.level, bucket = "Best" },
  },
})
crowd("Live", { modifiers = { { "Attack", add = self.owner.Stat4 / 4, when = above(self.owner.Stat5, 0) } } })
crowd("Conditional", { active_while = above(self.owner.Stat5, 0) })
crowd("Listening", { OnHealed = self.owner:change("Stat4", 1), Poke = self.owner:change("Stat5", 1) })
crowd("Granting", { tags = { "Tag1" }, grants = { "Tag2" }, immune_to = { "Tag3" } })
crowd("Counting", { requires = below(self.owner:stacks "Counting", 1000000) })
crowd("BySource", { stacking = { per = "source" } })
crowd("Lending", { abilities = { "Shout" } })
ability "Shout" { steps = { self.owner:change("Stat4", 1) } }
effect "Passing" { duration = 10, tags = { "Tag4" }, modifiers = { { "Attack", multiply = 2 } } }
item "Binder" { Poke = self.owner:apply("Instances", { bound = true }) }

effect "Inspired" {
  duration = forever,
  modifiers = { { "Attack", add = self.source.Stat4 / 4 }, { "Stat5", add = self.source.Stat4 } },
  active_while = above(self.source.Stat4, 0),
}
effect "Warm" { duration = forever, modifiers = { { "Attack", add = 1 } } }
zone "Hearth" { radius = 1000000, affects = "all", aura = "Warm" }
unit "Minion" { limit = 1000000 }
item "Summoner" {
  Poke = self.owner:spawn "Minion",
  modifiers = { { "Attack", add = self.owner:spawned("Minion").size } },
}
effect "Wet" { duration = forever, modifiers = { { "Stat4", add = 1 } } }
zone "Puddle" { radius = 1, affects = "all", aura = "Wet" }
