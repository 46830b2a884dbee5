-- What AIs have in common.
local senses = {}

--- The selection that an AI picks its target from. It pays no heed to props.
senses.sight = { within = 80, hidden = "Status.Invisible", where = none(candidate:has "Unit.Prop") }

--- A condition: the AI's target is this near.
---@param metres number
---@return boolean
function senses.within(metres)
  return at_most(distance(self.owner, self.target), metres)
end

--- A condition: the AI's health is under this part of its maximum.
---@param fraction number
---@return boolean
function senses.hurt(fraction)
  return below(self.owner.Health, fraction * self.owner.MaxHealth)
end

return senses
