-- Hitboxes, slots, holding and releasing, aiming and confirming.
local checks = require "checks"
local refusal = checks.refusal

tags { "Ability.Attack.Melee", "Ability.Spell", "Status.Cloaked", "Status.Marked" }
attribute "Magazines" {}
attribute "CooldownScale" { base = 1 }
attribute "Reading" {}
pool "Health" { max = 100 }
pool "Mana" { max = 100 }
slot "Primary" {}
slot "Secondary" { charges = self.owner.Magazines, cooldown = self.owner.CooldownScale }
event "Rang" { times = 0 }

unit "Dummy" {}
unit "Knight" {
  hitboxes = {
    Blade = { offset = { 2, 0, 0 }, radius = 1 },
    Tip = { offset = { 3, 0, 0 }, radius = 1 },
    Head = { offset = { 0, 0, 2 }, radius = 0.5, part = true },
  },
}
item "Notes" { state = { point = false, part = false }, OnDamaged = self:set { point = hit.point, part = hit.part } }

local function at(x, y, team, kind)
  return spawn(kind or "Dummy", { at = { x, y or 0, 0 }, team = team })
end

local function holder(ability, slot, kind)
  local unit = at(0, 0, "Red", kind)
  unit:grant(ability, slot)
  return unit
end

ability "Slash" {
  tags = { "Ability.Attack.Melee" },
  cost = { Mana = 10 },
  steps = { wait(1), strike({ "Blade", "Tip" }, 1), wait(1), strike("Blade", 1) },
  OnContact = event.unit:damage(10),
}
ability "Flurry" { extends = "Slash", steps = { strike("Blade", 1), strike("Blade", 1, { again = true }) } }

scenario("hitboxes strike only in their window, and each enemy once in a cast", function()
  local me = holder("Slash", nil, "Knight")
  local both, tip, far, friend, late = at(2.5), at(3.9), at(4.1), at(2, 0, "Red"), at(50)
  me:activate "Slash"
  advance(0.9)
  expect(both.Health, 100)
  advance(0.1)
  expect({ both.Health, tip.Health, far.Health, friend.Health }, { 90, 90, 100, 100 })
  advance(1.5)
  late:move { 2, 0, 0 }
  advance(0.4)
  expect(late.Health, 100)
  advance(2)
  expect({ both.Health, late.Health }, { 90, 90 })
  me:activate "Slash"
  advance(4)
  expect(both.Health, 80)
end)

scenario("a hitbox turns with its unit while it is on, and again forgets whom it touched", function()
  local me, ahead, beside = holder("Flurry", nil, "Knight"), at(2), at(0, 2)
  me:activate "Flurry"
  advance(1.5)
  me:face(beside)
  advance(1)
  expect({ ahead.Health, beside.Health }, { 80, 90 })
end)

scenario("a cancelled cast strikes no more", function()
  local me, u = holder("Flurry", nil, "Knight"), at(50)
  me:activate "Flurry"
  me:cancel()
  u:move { 2, 0, 0 }
  advance(2)
  expect(u.Health, 100)
end)

scenario("a strike names the part that it meets", function()
  local me = holder("Flurry", nil, "Knight")
  local sunk = spawn("Knight", { at = { 2, 0, -2 }, items = { Notes = 1 } })
  me:activate "Flurry"
  expect(sunk:find("Notes").state.part, "Head")
end)

scenario("a caster that lacks a hitbox is refused, and pays nothing", function()
  local me = holder "Slash"
  refusal("hitbox", me:activate "Slash")
  expect(me.Mana, 100)
end)

scenario("a host's contact counts as a strike's own", function()
  local me, u = holder("Slash", nil, "Knight"), at(50)
  local notes = u:give "Notes"
  me:activate "Slash"
  me:contact(u, { 1, 2, 3 })
  expect(u.Health, 100)
  advance(1)
  me:contact(u, { 1, 2, 3 })
  me:contact(u, { 4, 5, 6 })
  expect({ u.Health, notes.state.point }, { 90, { 1, 2, 3 } })
end)

scenario("an unknown hitbox or slot, or a cycle of fallbacks, is a load error", function()
  checks.refused([[ability "A" { steps = { strike("Blad", 1) } }]], "hitbox", "'Blade'")
  checks.refused([[unit "U" { abilities = { Primery = "Slash" } }]], "slot", "'Primary'")
  checks.refused([[unit "U" { hitboxes = { Fist = { offset = { 1, 0, 0 } } } }]], "Fist", "radius")
  checks.refused([[ability "A" { fallback = "B" } ability "B" { fallback = "A" }]], "fallback", "cycle")
  checks.refused([[ability "A" { fallback = "A" }]], "fallback")
  checks.refused([[ability "A" { fallback = "Primery" }]], "'Primary'")
  checks.refused([[effect "E" { duration = 1, steps = { strike("Blade", 1) } }]], "strike", "ability")
end)

ability "Dagger" { cooldown = 4, steps = { self.owner:change("Reading", 1) } }

scenario("a slot goes wherever an ability's name goes", function()
  local me = holder("Dagger", "Secondary")
  expect(me:activate "Secondary", true)
  refusal("cooldown", me:can_activate "Dagger")
  expect({ me:charges "Secondary", me:cooldown_left "Secondary" }, { 0, 4 })
  me:recharge "Secondary"
  expect(me:charges "Dagger", 1)
  refusal("unknown", me:activate "Primary")
  me:revoke "Secondary"
  refusal("unknown", me:activate "Dagger")
end)

scenario("a slot adds charges and multiplies the cooldown", function()
  local me = spawn("Dummy", { attributes = { Magazines = 2, CooldownScale = 0.5 } })
  me:grant("Dagger", "Secondary")
  expect(me:charges "Secondary", 3)
  me:activate "Secondary"
  expect(me:cooldown_left "Secondary", 2)
  local other = spawn("Dummy", { attributes = { Magazines = 2, CooldownScale = 0.5 } })
  other:grant("Dagger", "Primary")
  other:activate "Primary"
  expect({ other:charges "Primary", other:cooldown_left "Primary" }, { 0, 4 })
end)

scenario("a running cooldown keeps its fraction when its length moves", function()
  local me = holder("Dagger", "Secondary")
  me:activate "Secondary"
  advance(1)
  me:set("CooldownScale", 0.5)
  expect(me:cooldown_left "Secondary", 1.5)
  me:set("CooldownScale", 2)
  expect(me:cooldown_left "Secondary", 6)
end)

scenario("recharge returns part of one charge, or all charges", function()
  local me = spawn("Dummy", { attributes = { Magazines = 2 } })
  me:grant("Dagger", "Secondary")
  for _ = 1, 3 do
    me:activate "Secondary"
  end
  me:recharge("Secondary", 0.25)
  expect({ me:charges "Secondary", me:cooldown_left "Secondary" }, { 0, 3 })
  me:recharge("Secondary", 0.75)
  expect({ me:charges "Secondary", me:cooldown_left "Secondary" }, { 1, 4 })
  me:recharge "Secondary"
  expect({ me:charges "Secondary", me:cooldown_left "Secondary" }, { 3, 0 })
end)

effect "Transformed" { duration = 1, abilities = { Primary = "Draw" } }
ability "Draw" {
  tags = { "Ability.Spell" },
  steps = { wait(0.5), wait_until(none(self.held), { timeout = 2 }), self.owner:set("Reading", self.elapsed) },
}
item "Focus" { active_while = self.owner:casting "Ability.Spell", grants = { "Status.Marked" } }

scenario("the newest binding has the slot, and the one before returns", function()
  local me = holder("Dagger", "Primary")
  me:apply "Transformed"
  me:activate "Primary"
  expect(me:casting "Draw", true)
  advance(1)
  me:activate "Primary"
  expect({ me:casting "Draw", me.Reading }, { false, 1 })
end)

scenario("casting is a live condition on a name, slot or tag, and casts is a list", function()
  local me = holder("Draw", "Primary", "Knight")
  me:grant "Slash"
  me:give "Focus"
  expect({ me:casting(), #me.casts, me:has "Status.Marked" }, { false, 0, false })
  me:activate "Draw"
  expect(
    { me:casting "Draw", me:casting "Primary", me:casting "Ability", me:casting "Slash" },
    { true, true, true, false }
  )
  expect(me:has "Status.Marked", true)
  me:activate "Slash"
  expect({ #me.casts, me.casts[1].name, me.casts[2].name }, { 2, "Draw", "Slash" })
  me:cancel "Primary"
  expect({ #me.casts, me:has "Status.Marked" }, { 1, false })
end)

scenario("a cast is held until its release, and an early release is not lost", function()
  local me = holder("Draw", "Primary")
  for _, case in ipairs { { 1.25, 1.25 }, { 0.1, 0.5 }, { 4, 2.5 } } do
    me:activate "Primary"
    advance(case[1])
    me:release "Primary"
    advance(5)
    expect(me.Reading, case[2])
  end
end)

ability "Beam" { steps = { times(2, { wait(1), self.target:damage(10) }), self.owner:move(self.at) } }

scenario("aim moves a running cast's target and point", function()
  local me, a, b = holder("Beam", "Primary"), at(1), at(2)
  me:activate("Primary", { target = a, at = { 5, 0, 0 } })
  advance(1)
  me:aim("Primary", { target = b, at = { 7, 0, 0 } })
  advance(1)
  expect({ a.Health, b.Health, me.at }, { 90, 90, { 7, 0, 0 } })
end)

scenario("aiming at only a point lets go of the target", function()
  local me, a = holder("Beam", "Primary"), at(1)
  me:activate("Primary", { target = a })
  me:aim("Primary", { at = { 7, 0, 0 } })
  advance(2)
  expect({ a.Health, me.at }, { 100, { 7, 0, 0 } })
end)

ability "Listen" {
  steps = {
    wait_for("Rang", { timeout = 1, otherwise = self:cancel() }),
    self.owner:set("Reading", event.times),
    { when = above(self.owner.Reading, 5), wait(1), self.owner:damage(1) },
    self.owner:damage(10),
  },
}
ability "Brace" {
  steps = {
    wait_until(self.owner:has "Status.Marked", { timeout = 1, otherwise = self.owner:damage(1) }),
    self.owner:damage(10),
  },
}

scenario("after wait_for, event is what arrived, and a step may depend on a condition", function()
  local me = holder "Listen"
  me:activate "Listen"
  me:send("Rang", { times = 3 })
  expect({ me.Reading, me.Health }, { 3, 90 })
  me:activate "Listen"
  me:send("Rang", { times = 6 })
  expect(me.Health, 90)
  advance(1)
  expect(me.Health, 79)
end)

scenario("otherwise runs only when the time is up, and may stop the cast", function()
  local me = holder "Listen"
  me:activate "Listen"
  advance(1)
  expect({ me.Health, raised "OnCancel", raised "OnComplete" }, { 100, 1, 0 })
  me:grant "Brace"
  me:activate "Brace"
  advance(1)
  expect(me.Health, 89)
  me:activate "Brace"
  me:add_tag "Status.Marked"
  advance(1)
  expect(me.Health, 79)
end)

ability "Smite" {
  cost = { Mana = 10 },
  cooldown = 5,
  targeting = { pick = "enemy", within = 10, hidden = "Status.Cloaked", where = above(candidate.Health, 50) },
  steps = { self.target:damage(10) },
}
ability "Mend" { targeting = { pick = "ally" }, steps = { self.target:heal(10) } }
ability "Build" {
  cost = { Mana = 10 },
  cooldown = 5,
  targeting = { pick = "ground", within = 10, room = { radius = 1, height = 2 }, slope = 30, confirm = true },
  steps = { self.owner:spawn("Dummy", { at = self.at }) },
}

scenario("targeting refuses the wrong target or range, and pays nothing", function()
  local me = holder "Smite"
  local cloaked, weak, dead = at(1), at(2), at(3)
  cloaked:add_tag "Status.Cloaked"
  weak:damage(50)
  dead:damage(100)
  refusal("target", me:activate "Smite")
  for _, target in ipairs { me, at(1, 0, "Red"), cloaked, weak, dead } do
    refusal("target", me:activate("Smite", { target = target }))
  end
  refusal("range", me:activate("Smite", { target = at(10.1) }))
  expect({ me.Mana, me:charges "Smite" }, { 100, 1 })
  expect(me:activate("Smite", { target = at(10) }), true)
end)

scenario("an ability for allies takes a friend or the caster", function()
  local me = holder "Mend"
  refusal("target", me:activate("Mend", { target = at(1, 0, "Blue") }))
  expect(me:activate("Mend", { target = at(1, 0, "Red") }), true)
  expect(me:activate("Mend", { target = me }), true)
end)

scenario("confirm moves the check, the payment and the steps, and a refusal keeps aiming", function()
  local me = holder("Build", "Primary")
  at(5)
  refusal("unknown", me:confirm "Primary")
  expect(me:activate "Primary", true)
  refusal("target", me:confirm "Primary")
  me:aim("Primary", { at = { 11, 0, 0 } })
  refusal("range", me:confirm "Primary")
  me:aim("Primary", { at = { 5.5, 0, 0 } })
  refusal("room", me:can_confirm "Primary")
  refusal("room", me:confirm "Primary")
  me:aim("Primary", { at = { 7, 0, 0 } })
  expect(me:can_confirm "Primary", true)
  expect({ me.Mana, me:charges "Primary", me:casting "Build", #me:spawned "Dummy" }, { 100, 1, true, 0 })
  expect(me:confirm "Primary", true)
  expect({ me.Mana, me:charges "Primary", me:casting "Build" }, { 90, 0, false })
  expect(me:spawned("Dummy").first.at, { 7, 0, 0 })
end)

scenario("giving up while aiming costs nothing, and confirm checks the cost again", function()
  local me = holder("Build", "Primary")
  me:activate("Primary", { at = { 5, 0, 0 } })
  me:set("Mana", 5)
  refusal("cost", me:confirm "Primary")
  me:cancel "Primary"
  expect({ me.Mana, me:charges "Primary", raised "OnCancel" }, { 5, 1, 1 })
end)

item "Sword" {
  cues = {
    { "Swing", play = "Any", tags = { "Ability" } },
    { "Swing", play = "Melee", tags = { "Ability.Attack.Melee" } },
    { "Swing", play = "MarkedMelee", tags = { "Ability.Attack", "Status.Marked" } },
  },
}

scenario("a cue takes the most specific variant whose tags are all present", function()
  local me = at(0)
  local melee = { tags = { "Ability.Attack.Melee" } }
  expect(me:cue("Swing", melee), "Swing")
  me:give "Sword"
  expect(
    { me:cue "Swing", me:cue("Swing", { tags = { "Ability.Spell" } }), me:cue("Swing", melee) },
    { "Swing", "Any", "Melee" }
  )
  me:add_tag "Status.Marked"
  expect(me:cue("Swing", melee), "MarkedMelee")
end)

ability "Lunge" { steps = { wait(1) }, OnContact = event.unit:damage(10) }

scenario("an ability with no strike takes a host's contact during any wait", function()
  local me, u = holder "Lunge", at(50)
  me:contact(u)
  me:activate "Lunge"
  me:contact(u)
  expect(u.Health, 90)
end)
