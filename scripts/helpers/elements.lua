-- The arithmetic of physical, fire, poison and lightning damage.
-- Each helper gives a formula when it is given the stand-in `hit`, and a number when it is given a real one.
local settings = require "settings"

local elements = {}

--- The part of a hit that its target's resistance lets through.
---@param hit oh.Hit
---@return number
function elements.let_through(hit)
  return 1
    - choose(hit:is "Damage.Type.Fire", hit.target.FireResistance, 0)
    - choose(hit:is "Damage.Type.Poison", hit.target.PoisonResistance, 0)
    - choose(hit:is "Damage.Type.Lightning", hit.target.LightningResistance, 0)
end

--- What a hit is multiplied by for being a crit, or 1.
---@param hit oh.Hit
---@return number
function elements.crit_factor(hit)
  return choose(hit.crit, 1 + settings.crit_bonus, 1)
end

--- The stamina that a hit costs its target.
---@param hit oh.Hit
---@return number
function elements.stamina_damage(hit)
  return hit.data.stamina * hit.data.power * hit.falloff * elements.let_through(hit) * elements.crit_factor(hit)
end

--- A status chance: the damage that got past shield and resistance, over the damage before falloff.
---@param hit oh.Hit
---@return number
function elements.share_dealt(hit)
  local full = (hit.base + hit.data.stamina) * hit.data.power
  return math.min(1, (hit.amount + elements.stamina_damage(hit)) / math.max(full, 1e-9))
end

return elements
