-- `procs` and `dots` without an engine. Runs under Lua 5.4 and LuaJIT, and prints seconds, operations and checksum.

---@class BaselineUnit
---@field health number
---@field max_health number
---@field base_attack number
---@field attack number
---@field effects table[]
---@field on_hit function[]
---@field on_damaged function[]

local FRAME, SECOND = 1, 60 -- Whole frames, so that ticks fall where the engine's do.

---@return BaselineUnit
local function new_unit()
  return { health = 1e6, max_health = 1e6, base_attack = 10, attack = 10, effects = {}, on_hit = {}, on_damaged = {} }
end

---@param unit BaselineUnit
local function refresh(unit)
  local attack = unit.base_attack
  for _, effect in ipairs(unit.effects) do
    attack = attack + (effect.def.attack or 0) * effect.stacks
  end
  unit.attack = attack
end

---@param unit BaselineUnit
---@param def table
---@param source BaselineUnit
local function apply(unit, def, source)
  for _, effect in ipairs(unit.effects) do
    if effect.def == def then
      effect.stacks, effect.left = math.min(effect.stacks + 1, def.limit), def.duration
      return refresh(unit)
    end
  end
  table.insert(unit.effects, { def = def, source = source, stacks = 1, left = def.duration, until_tick = def.period })
  refresh(unit)
end

---@param target BaselineUnit
---@param hit { source: BaselineUnit, amount: number, procs: boolean }
local function damage(target, hit)
  target.health = math.max(0, target.health - hit.amount)
  for _, rule in ipairs(target.on_damaged) do
    rule(target, hit)
  end
  if hit.procs then
    for _, rule in ipairs(hit.source.on_hit) do
      rule(hit.source, hit)
    end
  end
end

---@param units BaselineUnit[]
local function update(units)
  for _, unit in ipairs(units) do
    for i = #unit.effects, 1, -1 do
      local effect = unit.effects[i]
      effect.left, effect.until_tick = effect.left - FRAME, effect.until_tick - FRAME
      if effect.until_tick <= 0 then
        effect.until_tick = effect.def.period
        damage(unit, { source = effect.source, amount = effect.def.damage, procs = false })
      end
      if effect.left <= 0 then
        table.remove(unit.effects, i)
        refresh(unit)
      end
    end
  end
end

local rage = { attack = 1, limit = 1000, duration = 10 * SECOND }
local dot = { damage = 2, limit = 1, period = SECOND, duration = 100000 * SECOND }

---@alias BaselineRule fun(unit: BaselineUnit, hit: table)

---@type BaselineRule
local function lifesteal(unit, hit)
  unit.health = math.min(unit.max_health, unit.health + 0.5 * hit.amount)
end

---@type BaselineRule
local function thorns(unit, hit)
  damage(hit.source, { source = unit, amount = 3, procs = false })
end

---@type BaselineRule
local function temper(unit)
  apply(unit, rage, unit)
end

---@type table<string, fun(): number, number, number>
local workloads = {}

function workloads.procs()
  local attackers, defenders = {}, {}
  for i = 1, 1000 do
    attackers[i], defenders[i] = new_unit(), new_unit()
    attackers[i].health, attackers[i].on_hit, defenders[i].on_damaged = 500000, { lifesteal }, { thorns, temper }
  end
  local began = os.clock()
  for _ = 1, 100 do
    for i, attacker in ipairs(attackers) do
      damage(defenders[i], { source = attacker, amount = attacker.attack, procs = true })
    end
  end
  local seconds, checksum = os.clock() - began, 0
  for i, attacker in ipairs(attackers) do
    checksum = checksum + attacker.health + 3 * defenders[i].health + 7 * defenders[i].attack
  end
  return seconds, 100000, checksum
end

function workloads.dots()
  local units, source = {}, new_unit()
  for frame = 1, 60 do
    update(units)
    for i = #units + 1, math.floor(10000 * frame / 60) do
      units[i] = new_unit()
      apply(units[i], dot, source)
    end
  end
  local began = os.clock()
  for _ = 1, 60 do
    update(units)
  end
  local seconds, checksum = os.clock() - began, 0
  for _, unit in ipairs(units) do
    checksum = checksum + unit.health
  end
  return seconds, 60, checksum
end

local workload = workloads[arg[1]]
workload() -- The warm-up.
print(("%.9f %d %.0f"):format(workload()))
