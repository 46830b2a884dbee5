-- Sets the stage for the sample game's scenarios.
local stage = {}

--- Spawns a unit that does only what the scenario tells it to.
---@param kind string
---@param options? table as for spawn
---@return oh.Unit
function stage.puppet(kind, options)
  options = options or {}
  options.items = options.items or {}
  options.items.Puppet = 1
  return spawn(kind, options)
end

--- Spawns a Dummy that faces back along x, toward a hero at the origin.
---@param x number
---@param y? number
---@param attributes? table<string, number>
---@return oh.Unit
function stage.dummy(x, y, attributes)
  return spawn("Dummy", { at = { x, y or 0, 0 }, facing = { -1, 0, 0 }, attributes = attributes })
end

--- The health that a unit is missing.
---@param unit oh.Unit
---@return number
function stage.lost(unit)
  return unit.MaxHealth - unit.Health
end

--- Activates a skill that must not be refused, then lets time pass.
---@param unit oh.Unit
---@param skill string
---@param aim? table
---@param seconds? number
function stage.use(unit, skill, aim, seconds)
  local started, reason = unit:activate(skill, aim)
  expect(started, true, skill .. " was refused: " .. tostring(reason))
  advance(seconds or 0)
end

--- Why a skill is refused, or nil if it starts.
---@param unit oh.Unit
---@param skill string
---@param aim? table
---@return string?
function stage.refusal(unit, skill, aim)
  return (select(2, unit:activate(skill, aim)))
end

--- The chance of the roll that this definition failed on a hit.
---@param hit oh.Hit
---@param origin string
---@return number?
function stage.failed_chance(hit, origin)
  for _, term in ipairs(terms(hit)) do
    if term.origin == origin and term.reason == "roll" then
      return term.value
    end
  end
end

--- Expects that a trial comes out true this often, to within four standard deviations.
---@param chance number
---@param trial fun(): boolean
function stage.expect_rate(chance, trial)
  local tries, successes = 1500, 0
  for _ = 1, tries do
    successes = successes + (trial() and 1 or 0)
  end
  local margin = 4 * math.sqrt(chance * (1 - chance) / tries)
  expect(math.abs(successes / tries - chance) <= margin, true, successes .. " of " .. tries .. " at " .. chance)
end

return stage
