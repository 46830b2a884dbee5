-- One vocabulary, two speeds: each verb, written once as text, is loaded as a compiled rule and as a function.
local checks = require "checks"

tags { "Status.Stun", "Damage.Fire", "Debuff", "Ability.Spell" }
bucket "Weaken" { keep = "highest" }
hit_fields { stamina = 0 }
attribute "Power" { base = 100 }
attribute "Reading" {}
pool "Health" { max = 100 }
pool "Shield" { max = 10 }
slot "Primary" {}
event "Ping" { size = 0 }
unit "Dummy" {
  speed = 2,
  pools = { "Health" },
  hitboxes = { Fist = { radius = 0 } },
  Ping = self.owner:set("Reading", event.size),
  OnDamaged = { when = above(hit.data.stamina, 0), self.owner:change("Shield", -hit.data.stamina) },
}
effect "Buff" {
  duration = 5,
  stacking = {},
  tags = { "Debuff" },
  state = { n = 0 },
  modifiers = { { "Power", add = self.level } },
}
item "Ring" {}
zone "Field" { radius = 3 }
ability "Bolt" {
  cooldown = 4,
  tags = { "Ability.Spell" },
  steps = { wait_until(none(self.held)), self.target:damage(7) },
}
ability "Place" { targeting = { pick = "ground", confirm = true }, steps = { self.owner:move(self.at) } }
ability "Swing" { steps = { strike("Fist", 9) }, OnContact = event.unit:damage(3) }

local function reading(formula) return "self.owner:set('Reading', " .. formula .. ")" end

local function flags(...)
  local terms = {}
  for place, condition in ipairs { ... } do
    terms[place] = ("choose(%s, %d, 0)"):format(condition, math.floor(10 ^ (place - 1)))
  end
  return reading(table.concat(terms, " + "))
end

local function own(field)
  return function(me) return me[field] end
end

local function theirs(field)
  return function(_, foe) return foe[field] end
end

local function amount(_, _, blow) return blow.amount end

local function probe(me) return me:find "Probe" end

local apply, cast =
  "hit.target:apply('Buff', { stacks = 3, level = 2 })", "self.owner:activate('Bolt', { target = hit.target })"
local result = own "Reading"

-- The holder of the rule hits a foe 2 m ahead for 10, then is hit for 20, healed, pushed and buffed. A second passes.
-- Each case is its event, its actions, what to look at, and the value that must be there.
local cases = {
  base = { "OnHit", { apply, reading "hit.target:base 'Power' + hit.target.Power" }, result, 202 },
  change = { "OnHit", { "hit.target:change('Power', -hit.amount)" }, theirs "Power", 90 },
  tags = {
    "OnHit",
    { "self.owner:add_tag 'Status.Stun'", flags("self.owner:has 'Status'", "self.owner:has_exact 'Status'") },
    result,
    1,
  },
  count = {
    "OnHit",
    {
      "self.owner:add_tag 'Status'",
      "self.owner:add_tag 'Status'",
      "self.owner:add_tag 'Status.Stun'",
      "self.owner:remove_tag 'Status'",
      reading "self.owner:count 'Status'",
    },
    result,
    2,
  },
  damage = {
    "OnHit",
    { "hit.target:damage(hit.amount / 2, { tags = hit.tags, crit = hit.crit, data = hit.data, proc = 0 })" },
    function(_, foe) return { foe.Health, foe.Shield } end,
    { 85, 6 },
  },
  heal = { "OnHit", { "hit.target:heal(4, { pool = 'Health' })" }, theirs "Health", 94 },
  knockback = { "OnHit", { "hit.target:knockback { distance = 3 }" }, theirs "at", { 5, 0, 0 } },
  send = { "OnHit", { "hit.target:send('Ping', { size = hit.dealt }, { delay = 1 })" }, theirs "Reading", 10 },
  cue = { "OnHit", { "self.owner:cue('Flash', { tags = { 'Debuff' } })", reading "1" }, result, 1 },
  apply = {
    "OnHit",
    { apply },
    function(me, foe) return { foe.Power, foe:find("Buff").source == me } end,
    { 102, true },
  },
  remove = { "OnHit", { apply, "hit.target:remove('Buff', 1)", reading "hit.target:stacks 'Buff'" }, result, 2 },
  dispel = { "OnHit", { apply, "hit.target:dispel 'Debuff'" }, theirs "Power", 100 },
  items = {
    "OnHit",
    { "self.owner:give('Ring', 5)", "self.owner:take('Ring', 2)", reading "self.owner:find('Ring').stacks" },
    result,
    3,
  },
  instance = {
    "OnHit",
    {
      apply,
      "hit.target:find('Buff'):extend(2)",
      "hit.target:find('Buff'):set_level(9)",
      "hit.target:find('Buff'):set { n = 4 }",
      "hit.target:find('Buff'):remove(1)",
    },
    function(_, foe)
      local buff = foe:find "Buff"
      return { buff.remaining, foe.Power, buff.state.n, buff.stacks }
    end,
    { 6, 109, 4, 2 },
  },
  enable = { "OnHit", { "self:enable(false)", flags("self.active", "self:is 'Probe'") }, result, 10 },
  list = {
    "OnHit",
    {
      "self.state.seen:push(1)",
      "self.state.seen:clear()",
      "self.state.seen:push(hit.target)",
      "self.state.seen:push(5)",
      "self.state.seen:push(6)",
      "self.state.seen:remove(5)",
      flags(
        "self.state.seen:contains(6)",
        "same(#self.state.seen, 2)",
        "same(self.state.seen.first, hit.target)",
        "same(self.state.seen[2], 6)"
      ),
    },
    result,
    1111,
  },
  grant = {
    "OnHit",
    {
      "hit.target:grant('Bolt', 'Primary')",
      "self.owner:revoke 'Bolt'",
      flags("hit.target:can_activate 'Primary'", "self.owner:can_activate 'Bolt'"),
    },
    result,
    1,
  },
  release = { "OnHit", { cast, "self.owner:release 'Bolt'" }, theirs "Health", 83 },
  cancel = {
    "OnHit",
    { cast, "self.owner:cancel 'Ability'", flags("self.owner:casting()", "same(self.owner:charges 'Bolt', 0)") },
    result,
    10,
  },
  casts = { "OnHit", { cast, "self.owner.casts:cancel()" }, function() return raised "OnCancel" end, 1 },
  recharge = {
    "OnHit",
    { cast, "self.owner:recharge('Bolt', 0.25)", reading "self.owner:cooldown_left 'Bolt'" },
    result,
    3,
  },
  confirm = {
    "OnHit",
    {
      "self.owner:activate 'Place'",
      "self.owner:aim('Place', { at = { 2, 5, 0 } })",
      flags "self.owner:can_confirm 'Place'",
      "self.owner:confirm 'Place'",
    },
    function(me) return { me.Reading, me.at } end,
    { 1, { 2, 5, 1 } },
  },
  contact = { "OnHit", { "self.owner:contact(hit.target)" }, theirs "Health", 87 },
  revive = { "OnHit", { "hit.target:set('Health', 0)", "hit.target:revive(0.5)" }, theirs "Health", 50 },
  despawn = { "OnHit", { "hit.target:despawn()", flags("hit.target.exists", "none(hit.target.alive)") }, result, 10 },
  spawn = {
    "OnHit",
    {
      "self.owner:spawn('Field', { at = hit.target, offset = { 1, 0, 0 } })",
      reading "self.owner:spawned('Field').first.at.x + 10 * #self.owner:spawned('Field').first.inside",
    },
    result,
    13,
  },
  select = {
    "OnHit",
    { "self.owner:enemies({ within = 2, cone = 10 }):change('Power', #self.owner:allies {} + 1)" },
    theirs "Power",
    101,
  },
  move = {
    "OnHit",
    {
      "hit.target:move(self.owner:offset { 0, 4, 0 })",
      "hit.target:face(self.owner)",
      reading "distance(self.owner, hit.target) + angle(self.owner, hit.target) + hit.target.facing.y",
    },
    result,
    93,
  },
  walk = { "OnHit", { "hit.target:walk { 1, 0, 0 }" }, theirs "at", { 4, 0, 0 } },
  chance = { "OnHit", { flags("roll(1)", "roll(0)", "same(math.random(3, 3), 3)", "same(now(), 0)") }, result, 1101 },
  dice = { "OnHit", { "self.owner:change('Power', math.random())" }, function(me) return math.floor(me.Power) end, 101 },
  scale = { "ModifyOutgoingDamage", { "hit:scale(2, 'Weaken')", "hit:scale(3, 'Weaken')", "hit:add(1)" }, amount, 33 },
  mark = {
    "BeforeDamage",
    { "hit:set { crit = true, proc = 0.5, data = { stamina = 5 } }", "hit:tag 'Debuff'" },
    function(_, foe, blow) return { blow.crit, blow.proc, blow:is "Debuff", foe.Shield } end,
    { true, 0.5, true, 5 },
  },
  stop = { "BeforeDamage", { "hit:cancel()" }, theirs "Health", 100 },
  hold = { "ReceiveHit", { "hit:hold(2)" }, own "Health", 100 },
  release_held = { "ReceiveHit", { "hit:hold(0.5)", "self:release_held()" }, own "Health", 80 },
  cancel_held = { "ReceiveHit", { "hit:hold(0.5)", "self:cancel_held()" }, own "Health", 80 },
  defer = {
    "ReceiveHit",
    { "hit:defer()", "self.owner:change('Reading', 1)" },
    function(me) return { me.Health, me.Reading } end,
    { 85, 1 },
  },
  redirect = { "ReceiveHit", { "hit:redirect(hit.source)" }, theirs "Health", 70 },
  absorb = { "ResolveDamage", { "hit:absorb 'Shield'", "hit:set { amount = hit.amount + 1 }" }, own "Health", 94 },
  edit_heal = {
    "ReceiveHeal",
    { "event:scale(2)", "event:add(1)", "event:set { amount = event.amount + 1 }" },
    own "Health",
    92,
  },
  edit_push = { "ReceiveKnockback", { "event:set { distance = 3 * event.distance }" }, own "at", { 0, 0, 3 } },
  edit_effect = {
    "ReceiveEffect",
    { "event:set { duration = event.duration * 2 }", flags "event:is 'Debuff'" },
    function(me) return { me:find("Buff").remaining, me.Reading } end,
    { 9, 1 },
  },
  own_remove = { "OnHit", { "self:remove()" }, probe, nil },
}

local function fight()
  local me, foe = spawn("Dummy", { items = { Probe = 1 } }), spawn("Dummy", { at = { 2, 0, 0 } })
  for _, name in ipairs { "Bolt", "Place", "Swing" } do
    me:grant(name)
  end
  return me, foe
end

for name, case in pairs(cases) do
  local key, actions, look, expected = table.unpack(case, 1, 4)
  scenario(name .. " gives the same world, compiled or in a function", function()
    local start, hashes = snapshot(), {}
    local compiled = "{ " .. table.concat(actions, ", ") .. " }"
    local scripted = "function(self, hit) local event = hit; " .. table.concat(actions, "; ") .. " end"
    for form, rule in ipairs { compiled, scripted } do
      restore(start)
      local ok, message = reload(('item "Probe" { state = { seen = list(4) }, %s = %s }'):format(key, rule))
      expect(ok, true, message)
      local me, foe = fight()
      if name == "contact" then
        me:activate "Swing"
      end
      local blow = foe:damage(10, { source = me, tags = { "Damage.Fire" }, data = { stamina = 2 } })
      me:damage(20, { source = foe })
      me:heal(5)
      me:knockback { distance = 1, direction = { 0, 0, 1 } }
      me:apply "Buff"
      advance(1)
      expect(look(me, foe, blow), expected, rule)
      hashes[form] = state_hash()
    end
    expect(hashes[1], hashes[2])
  end)
end

item "Assigner" {
  state = { count = 0 },
  BeforeDamage = function(self, hit)
    self.state.count = self.state.count + 1
    hit.crit = true
  end,
  ResolveDamage = function(_, hit)
    hit.amount = hit.amount - 3
    hit.pools = { "Shield", "Health" }
  end,
  ReceiveEffect = function(_, event) event.duration = 1 end,
}

scenario("in a function, fields are assigned", function()
  local u = spawn("Dummy", { items = { Assigner = 1 } })
  expect(u:damage(20, { source = u }).crit, true)
  expect({ u.Health, u.Shield, u:find("Assigner").state.count, u:apply("Buff").remaining }, { 93, 0, 1, 1 })
end)

scenario("groups walk with pairs, units join into text, and equal positions are equal", function()
  local me, foe = spawn "Dummy", spawn "Dummy"
  local names = {}
  for place, unit in pairs(me:enemies {}) do
    names[place] = "foe " .. unit .. " at " .. unit.at
  end
  expect(names, { "foe Dummy#2 at { 0, 0, 0 }" })
  expect({ me.at == foe.at, me.at == me.facing }, { true, false })
  expect(checks.listed(me:allies {}), {})
end)
