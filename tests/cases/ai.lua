-- AI choices and encounters.
local checks = require "checks"

tags { "Ability.Ranged", "Status.Cloaked", "Status.Cursed" }
attribute "Pace" { base = 2 }
attribute "Reading" {}
attribute "Fires" {}
attribute "Frosts" {}
pool "Health" { max = 100 }
slot "Primary" {}
unit "Dummy" {}

ability "Punch" { targeting = { pick = "enemy", within = 1 }, steps = { self.target:damage(10) } }
ability "Zap" { cooldown = 2.5, steps = { self.target:damage(1) } }
ability "Cleanse" { steps = { self.owner:remove_tag "Status.Cursed" } }
ability "Fire" { tags = { "Ability.Ranged" }, steps = { self.owner:change("Fires", 1) } }
ability "Frost" { tags = { "Ability.Ranged" }, steps = { self.owner:change("Frosts", 1) } }
ability "Meteor" {
  tags = { "Ability.Ranged" },
  requires = self.owner:has "Status.Cursed",
  steps = { self.target:damage(50) },
}
ability "Draw" { steps = { wait_until(none(self.held)), self.owner:set("Reading", self.elapsed) } }
ability "Place" { targeting = { pick = "ground", confirm = true }, steps = { self.owner:set("Reading", self.at.x) } }

unit "Brute" {
  speed = self.owner.Pace,
  abilities = { Primary = "Punch", "Cleanse" },
  ai = {
    every = 1,
    sees = { within = 20, hidden = "Status.Cloaked" },
    { use = "Cleanse", when = self.owner:has "Status.Cursed" },
    { use = "Primary" },
    { approach = 1 },
  },
}
unit "Sniper" { abilities = { "Zap", "Fire" }, ai = { every = 1, { use = "Zap" }, { use = "Fire" } } }
unit "Mage" { abilities = { "Fire", "Frost", "Meteor" }, ai = { every = 0.1, { use = "Ability.Ranged" } } }
unit "Archer" { abilities = { "Draw" }, ai = { every = 1, { use = "Draw", hold = 0.75 } } }
unit "Builder" { abilities = { "Place" }, ai = { every = 1, { use = "Place", hold = 0.5 } } }
unit "Judge" {
  abilities = { "Zap" },
  ai = {
    every = 1,
    {
      use = "Zap",
      when = function(self)
        return self.target ~= nil and self.target.Health < 100
      end,
    },
  },
}

local function at(x, kind, team)
  return spawn(kind or "Dummy", { at = { x, 0, 0 }, team = team })
end

scenario("an AI decides once in each interval, against the nearest that it sees", function()
  at(0, "Brute", "Red")
  local cloaked, near, far, friend = at(0.1), at(0.5), at(0.9), at(0.2, "Dummy", "Red")
  cloaked:add_tag "Status.Cloaked"
  advance(3)
  expect({ cloaked.Health, near.Health, far.Health, friend.Health }, { 100, 70, 100, 100 })
end)

scenario("an AI takes the first choice that holds and is not refused", function()
  local brute, u = at(0, "Brute"), at(1)
  brute:add_tag "Status.Cursed"
  advance(1)
  expect({ brute:has "Status.Cursed", u.Health }, { false, 100 })
  brute:despawn()
  local sniper = at(0, "Sniper")
  advance(4)
  expect({ u.Health, sniper.Fires }, { 98, 2 })
end)

scenario("a choice's condition may be a function of self.target", function()
  at(0, "Judge")
  local u = at(1)
  advance(2)
  u:damage(10)
  advance(1)
  expect(u.Health, 89)
end)

scenario("an AI that sees nobody does nothing", function()
  local brute = at(0, "Brute")
  at(21)
  advance(5)
  expect({ brute.at, raised "OnAbilityActivated" }, { { 0, 0, 0 }, 0 })
end)

scenario("approach moves at the unit's live speed until it is that near", function()
  local brute, u = at(0, "Brute"), at(10)
  advance(2)
  expect(brute.at, { 2, 0, 0 })
  brute:set("Pace", 5)
  advance(1)
  expect(brute.at, { 7, 0, 0 })
  advance(0.9)
  expect({ brute.at, u.Health }, { { 9, 0, 0 }, 100 })
  advance(0.1)
  expect(u.Health, 90)
end)

scenario("the dead neither decide nor move", function()
  local brute = at(0, "Brute")
  at(10)
  advance(2)
  brute:damage(100)
  advance(2)
  expect(brute.at, { 2, 0, 0 })
  brute:revive()
  advance(2)
  expect(brute.at, { 4, 0, 0 })
end)

scenario("a tag draws at random among the abilities that are ready", function()
  local mage, u = at(0, "Mage"), at(5)
  advance(20)
  expect({ mage.Fires + mage.Frosts, u.Health }, { 200, 100 })
  expect(math.abs(mage.Fires - 100) < 35, true, mage.Fires)
end)

scenario("an AI releases after hold, and confirms", function()
  local archer, builder = at(0, "Archer", "Red"), at(1, "Builder", "Red")
  at(7)
  advance(1.4)
  expect(builder.Reading, 0)
  advance(0.5)
  expect({ archer.Reading, builder.Reading }, { 0.75, 7 })
end)

unit "Sapper" { abilities = { "Place" }, ai = { every = 1, { use = "Place", at = self.owner:offset { 3, 0, 0 } } } }

scenario("a choice may aim at a place", function()
  local sapper = at(1, "Sapper")
  at(9)
  advance(1)
  expect(sapper.Reading, 4)
end)

effect "Taunted" {
  duration = 2.5,
  ai = { every = 1, sees = { where = same(candidate, self.source) }, { use = "Primary" } },
}
effect "Dazed" { duration = forever, active_while = self.owner:has "Status.Cloaked", ai = { every = 1 } }

scenario("the newest active AI decides, so a taunt is an effect", function()
  local brute, near, taunter = at(0, "Brute"), at(0.5), at(1)
  brute:apply("Taunted", { source = taunter })
  brute:apply "Dazed"
  advance(3)
  expect({ near.Health, taunter.Health }, { 90, 80 })
  brute:add_tag "Status.Cloaked"
  advance(3)
  expect(near.Health, 90)
end)

scenario("an AI that stops deciding stops approaching", function()
  local brute = at(0, "Brute")
  at(15)
  advance(2)
  brute:apply "Dazed"
  brute:add_tag "Status.Cloaked"
  advance(1)
  local stopped = brute.at
  advance(2)
  expect(brute.at, stopped)
end)

effect "Enraged" { duration = 1.5, ai = { every = 1, { use = "Primary" } } }
item "Temper" { OnHit = self.owner:apply "Enraged" }

scenario("each decision starts a new chain", function()
  local u, target = at(0), at(1)
  u:grant("Punch", "Primary")
  u:give "Temper"
  target:damage(1, { source = u })
  advance(4)
  expect(target.Health, 59)
end)

scenario("an impossible AI is a load error", function()
  checks.refused([[unit "U" { ai = { { use = "Zap" } } }]], "every")
  checks.refused([[unit "U" { ai = { every = 0, { use = "Zap" } } }]], "every")
  checks.refused([[unit "U" { ai = { every = 1, { use = "Zapp" } } }]], "'Zap'")
  checks.refused([[unit "U" { ai = { every = 1, { hold = 1 } } }]], "use", "approach")
end)

local function cleared(name)
  return same(self.owner:spawned(name).size, 0)
end

encounter "Ambush" {
  state = { hero = false, wave = 0 },
  steps = {
    function(self)
      self.state.hero = self.owner:spawn("Sniper", { team = "Heroes", at = { -50, 0, 0 } })
    end,
    times(2, {
      self:set { wave = self.state.wave + 1 },
      self.owner:spawn("Dummy", { team = "Foes", at = { self.state.wave, 0, 0 } }),
      wait_until(cleared "Dummy"),
    }),
  },
  lost_when = all(above(self.state.wave, 0), cleared "Sniper"),
  OnRemove = function(self, event)
    self.state.hero:set("Reading", event.reason == "won" and 1 or -1)
  end,
}
encounter "Duel" {
  state = { a = required, b = required },
  won_when = none(self.state.b.alive),
  lost_when = none(self.state.a.alive),
}

scenario("an encounter runs its waves, and is won after the last", function()
  local ambush = start "Ambush"
  local hero = ambush.state.hero
  expect({ hero.team, #hero:enemies {}, outcome() }, { "Heroes", 1 })
  hero:enemies({}):damage(100)
  expect({ ambush.state.wave, hero:enemies({}).first.at }, { 2, { 2, 0, 0 } })
  hero:enemies({}):damage(100)
  expect({ outcome(), hero.Reading, ambush.active }, { "won", 1, false })
end)

scenario("an encounter is lost when its condition says so", function()
  local hero = start("Ambush").state.hero
  hero:damage(100)
  expect({ outcome(), hero.Reading }, { "lost", -1 })
end)

scenario("an encounter's owner has no body", function()
  local u = at(0)
  local owner = start("Duel", { state = { a = u, b = at(99) } }).owner
  expect(u:enemies({}):contains(owner), false)
end)

scenario("an encounter is lost if both conditions hold", function()
  local a, b = at(0), at(1)
  b:damage(100)
  a:damage(100)
  start("Duel", { state = { a = a, b = b } })
  expect(outcome(), "lost")
  a:revive()
  b:revive()
  start("Duel", { state = { a = a, b = b } })
  expect(outcome(), nil)
  b:damage(100)
  expect(outcome(), "won")
end)

scenario("an encounter plays the same across a snapshot and a reload", function()
  start "Ambush"
  advance(100)
  local middle = snapshot()
  advance(600)
  expect(outcome(), "won")
  local ended = state_hash()
  restore(middle)
  expect(outcome(), nil)
  expect(reload "", true)
  advance(600)
  expect(state_hash(), ended)
end)

encounter "Siege" { duration = 5, steps = { wait(6) } }

scenario("an encounter is lost when its time runs out", function()
  start "Siege"
  advance(5)
  expect(outcome(), "lost")
end)
