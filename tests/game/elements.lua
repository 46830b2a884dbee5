local elements = require "helpers.elements"
local stage = require "stage"
local puppet, dummy, lost, use = stage.puppet, stage.dummy, stage.lost, stage.use

local function knight_with(strength, luck)
  return puppet("Knight", { attributes = { Strength = strength or 0, Luck = luck or 0 } })
end

local function typed(name, options)
  options = options or {}
  options.tags = { "Damage.Type." .. name }
  return options
end

local function pools(unit)
  return { shield = unit.Shield, health = lost(unit), stamina = unit.MaxStamina - unit.Stamina }
end

scenario("Attributes: Vitality, Endurance, Strength and Luck", function()
  local knight = puppet("Knight", { attributes = { Vitality = 4, Endurance = 6, Strength = 15, Luck = 7 } })
  expect({ knight.Health, knight.Stamina, knight.AttackPower, knight.CritChance }, { 120, 130, 0.3, 0.07 })
  knight:change("Vitality", 1)
  expect(knight.MaxHealth, 125)
end)

scenario("Attributes: stamina regains 2% of its maximum each interval", function()
  local knight = knight_with()
  knight:set("Stamina", 0)
  advance(0.25)
  expect(knight.Stamina, 3)
  advance(20)
  expect(knight.Stamina, 150)
end)

scenario("Attributes: heavy attacks double, on top of attack power", function()
  local heavy = { source = knight_with(10), tags = { "Damage.Type.Physical", "Swing.Heavy" } }
  expect(dummy(2):damage(10, heavy).amount, 24)
end)

scenario("Damage types: a shield absorbs physical damage", function()
  local target = dummy(2, 0, { MaxShield = 30 })
  target:damage(50, typed "Physical")
  expect(pools(target), { shield = 0, health = 20, stamina = 0 })
  expect(raised "OnShieldBroken", 1)
end)

scenario("Damage types: fire, poison and lightning pass shields, and each has its resistance", function()
  local function pools_after(options)
    local target =
      dummy(2, 0, { MaxShield = 30, FireResistance = 0.1, PoisonResistance = 0.2, LightningResistance = 0.5 })
    target:damage(50, options)
    return pools(target)
  end
  expect(pools_after(typed "Fire"), { shield = 30, health = 45, stamina = 0 })
  expect(pools_after(typed("Poison", { data = { stamina = 20 } })), { shield = 30, health = 40, stamina = 16 })
  expect(pools_after(typed "Lightning"), { shield = 30, health = 25, stamina = 0 })
  expect(pools_after(typed("Lightning", { data = { stamina = 20 } })), { shield = 30, health = 25, stamina = 10 })
end)

scenario("Damage types: 10 Shocks discharge", function()
  local knight, target = knight_with(), dummy(2)
  local bolt = typed("Lightning", { source = knight, data = { shocks = 3, discharge = 7 } })
  for _ = 1, 3 do
    target:damage(0, bolt)
  end
  expect({ target:stacks "Shocks", target:has "Status.Shocked" }, { 9, false })
  target:damage(0, bolt)
  expect({ target:stacks "Shocks", target:has "Status.Shocked" }, { 0, true })
  advance(1.5)
  expect({ lost(target), target:has "Status.Shocked" }, { 21, false })
end)

local half = { by = curve { [0] = 0.5, [1] = 0.5 } }

scenario("Order: attack power, falloff, shield, and only then the crit", function()
  local target = dummy(2, 0, { MaxShield = 20 })
  target:damage(100, typed("Physical", { source = knight_with(10, 100), falloff = half }))
  expect(pools(target), { shield = 0, health = (100 * 1.2 * 0.5 - 20) * 1.5, stamina = 0 })
end)

scenario("Order: stamina damage takes the same steps as health", function()
  local target = dummy(2, 0, { PoisonResistance = 0.25 })
  target:damage(100, typed("Poison", { source = knight_with(10, 100), falloff = half, data = { stamina = 40 } }))
  local factor = 1.2 * 0.5 * 0.75 * 1.5
  expect(pools(target), { shield = 0, health = 100 * factor, stamina = 40 * factor })
end)

scenario("Order: Shocks skip attack power and falloff, are truncated, and are rounded after a crit", function()
  for luck, shocks in pairs { [0] = 3, [100] = 5 } do
    local target = dummy(2, 0, { LightningResistance = 0.25 })
    target:damage(1, typed("Lightning", { source = knight_with(50, luck), falloff = half, data = { shocks = 5 } }))
    expect(target:stacks "Shocks", shocks)
  end
end)

scenario("Order: status ticks never crit", function()
  local target = dummy(2)
  target:apply("Burning", { source = knight_with(0, 100), state = { health = 10 } })
  advance(4)
  expect(lost(target), 40)
end)

scenario("Amounts: a spell's damage comes from a curve, by its level", function()
  for level, damage in pairs { [1] = 35, [3] = 55, [9] = 75 } do
    local knight, target = knight_with(), dummy(10)
    knight:find("LightningSpell"):set_level(level)
    use(knight, "Spell.Lightning", { target = target }, 1.1)
    expect(lost(target), damage)
    target:despawn()
  end
end)

scenario("Amounts: a parry's damage comes from the event that set it off", function()
  local knight, attacker = knight_with(), dummy(2)
  use(knight, "Defend.Parry")
  knight:damage(37, { source = attacker, tags = { "Damage.Melee" } })
  advance(0.1)
  expect({ lost(attacker), lost(knight), knight.Shield }, { 37, 0, 50 })
end)

scenario("Application: one target, radial, or radial with falloff", function()
  force_rolls(false)
  local damages = { LightningSpell = { 35, 0, 0 }, PoisonSpell = { 10, 10, 0 }, FireSpell = { 30, 18.75, 0 } }
  for spell, damage in pairs(damages) do
    local knight, near, far = knight_with(), dummy(10, 3), dummy(10, 6)
    -- On bare ground the blast's centre is the mark itself.
    local centre = dummy(10, spell == "LightningSpell" and 0 or -1)
    use(knight, spell, { at = { 10, 0, 0 } }, 1.1)
    expect({ lost(centre), lost(near), lost(far) }, damage, spell)
    knight:enemies({}):despawn()
  end
end)

scenario("Status chance: never, a set chance, always, or on a crit", function()
  local function afflicts(skill, status, luck)
    local knight, target = knight_with(0, luck), dummy(2)
    use(knight, skill, { target = target }, 1.1)
    local afflicted = target:has(status)
    target:despawn()
    return afflicted
  end
  force_rolls(true)
  expect({ afflicts("LeftSlash", "Debuff"), afflicts("UpwardSlash", "Status.Poisoned") }, { false, true })
  force_rolls(false)
  expect({ afflicts("UpwardSlash", "Status.Poisoned"), afflicts("PoisonSpell", "Status.Poisoned") }, { false, true })
  expect(afflicts("LightningSpell", "Status.Shocked", 0), false)
  expect(afflicts("LightningSpell", "Status.Shocked", 100), true)
end)

scenario("Status chance: 10 base, 6 after falloff and 25% resistance is 45%, whatever the attack power", function()
  local target = dummy(2, 0, { FireResistance = 0.25 })
  for _, strength in ipairs { 0, 40 } do
    local blast = typed("Fire", { source = knight_with(strength), falloff = { by = curve { 0.6, 0.6 } } })
    expect(elements.share_dealt(target:damage(10, blast)), 0.45)
  end
end)

scenario("Status chance: it counts the crit and stamina, but not what the shield took", function()
  local shielded = dummy(2, 0, { MaxShield = 6 })
  expect(elements.share_dealt(shielded:damage(10, typed("Physical", { source = knight_with(0, 100) }))), 0.6)
  local weakened = dummy(2, 0, { PoisonResistance = 0.5 })
  weakened:apply "Weakened"
  local venom = typed("Poison", { source = knight_with(), data = { stamina = 30 } })
  expect(elements.share_dealt(weakened:damage(10, venom)), (5.75 + 15) / 40)
end)

scenario("Status chance: fire burns as often as its share of the damage", function()
  local knight, target = knight_with(), dummy(10, 0, { MaxHealth = 1e6, FireResistance = 0.55 })
  stage.expect_rate(0.45, function()
    target:remove "Burning"
    knight:recharge()
    knight:set("Stamina", 150)
    use(knight, "FireSpell", { target = target })
    knight:send "SpellReleased"
    advance(0.4)
    return target:has "Status.Burning"
  end)
end)

scenario("Statuses: the ability that applies one sets its damage", function()
  force_rolls(true)
  for skill, over_time in pairs { FireSpell = { 16, 0 }, PoisonSpell = { 18, 18 }, UpwardSlash = { 6, 6 } } do
    local knight, target = knight_with(), dummy(2)
    use(knight, skill, { target = target }, 1)
    local health, stamina = target.Health, target.Stamina
    advance(10)
    expect({ health - target.Health, stamina - target.Stamina }, over_time, skill)
    target:despawn()
  end
end)

scenario("Statuses: the Shocked cannot attack", function()
  local knight = knight_with()
  knight:apply("Shocked", { state = { health = 0 } })
  expect(stage.refusal(knight, "Primary"), "blocked")
  advance(1.5)
  use(knight, "Primary")
end)

scenario("Sword: left and right deal a fixed 25, and only upward adds a second, elemental hit", function()
  force_rolls(false)
  local results = { Primary = { 1, 25, 100 }, ["Attack.Right"] = { 1, 25, 100 }, Secondary = { 2, 60, 95 } }
  for slot, result in pairs(results) do
    local knight, target = knight_with(), dummy(2)
    use(knight, slot, { target = target }, 1)
    expect({ raised("OnDamaged", target), lost(target), target.Stamina }, result, slot)
    target:despawn()
  end
end)

scenario("Sword: the attacks are told apart by tags, and upward cannot be parried", function()
  force_rolls(false)
  for swing, parried in pairs { Left = true, Right = true, Upward = false } do
    local knight, rival = knight_with(), puppet("Knight", { team = "Rivals", at = { 2, 0, 0 } })
    use(knight, swing .. "Slash", { target = rival }, 0.15)
    expect(knight:casting("Swing." .. swing), true)
    use(rival, "Parry", nil, 0.49)
    expect({ raised("Parried", rival), rival.Shield }, parried and { 1, 50 } or { 0, 0 }, swing)
    knight:despawn()
    rival:despawn()
  end
end)

scenario("Sword: the weapon picks the most specific cue whose tags are all present", function()
  local knight = knight_with()
  local function animation(tag)
    return knight:cue("Swing", { tags = { tag } })
  end
  expect({ animation "Swing.Left", animation "Swing.Upward" }, { "SwordLeft", "SwordUpward" })
  knight:add_tag "State.Airborne"
  expect({ animation "Swing.Right", animation "Swing.Upward" }, { "SwordRight", "SwordUpwardInAir" })
  knight:take "Sword"
  expect(animation "Swing.Left", "Swing")
end)

scenario("Sword: a game may report the hit itself, once a swing", function()
  local knight, distant = knight_with(), dummy(30)
  use(knight, "Primary", nil, 0.25)
  knight:contact(distant)
  knight:contact(distant)
  expect(lost(distant), 25)
end)

scenario("Spells: each waits for its event, then drops a projectile of its level on the target", function()
  local projectiles = { FireSpell = "Fireball", PoisonSpell = "VenomGlob", LightningSpell = "LightningBolt" }
  for spell, projectile in pairs(projectiles) do
    local knight, target = knight_with(), dummy(10)
    knight:find(spell):set_level(5)
    use(knight, spell, { target = target }, 0.3)
    expect(knight:spawned(projectile).size, 0)
    knight:send "SpellReleased"
    local falling = knight:spawned(projectile).first
    expect({ falling.at.x, falling.at.z, falling.level }, { 10, 8, 5 })
    advance(0.5)
    expect(lost(target), ({ FireSpell = 70, PoisonSpell = 30, LightningSpell = 75 })[spell])
    target:despawn()
  end
end)

scenario("Validation: a falloff with no curve, or a status with no effect, does not load", function()
  local function expect_mistake(rule, words)
    local loaded, message = reload('ability "Broken" { OnHit = ' .. rule .. " }")
    expect(loaded, false)
    expect(message:find(words, 1, true) ~= nil, true, message)
  end
  expect_mistake("hit.target:damage(1, { falloff = { from = self.owner } })", "'by'")
  expect_mistake("{ chance = 0.5 }", "OnHit")
  expect_mistake('{ chance = 0.5, hit.target:apply "Frozen" }', "'Frozen'")
  expect_mistake('hit.target:apply "Burning"', "'health'")
end)

scenario("Log: an application can be told in full", function()
  local target = dummy(2, 0, { MaxShield = 20 })
  local told = {}
  local hit = target:damage(100, typed("Physical", { source = knight_with(10, 100), falloff = half }))
  for i, term in ipairs(terms(hit)) do
    told[i] = term.kind .. " " .. string.format("%g", term.total)
  end
  expect(told, { "base 100", "crit 100", "multiply 120", "falloff 60", "absorb 40", "set 60", "drain 60" })
end)
