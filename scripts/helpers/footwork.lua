--- Steps that turn the caster to its aim and carry it along the ground, or over it in an arc, then wait for it to land.
--- The push is of the kind "Step", which immunity to knockback lets through.
---@param metres number
---@param height number
---@param seconds number
---@return table
return function(metres, height, seconds)
  local level = { self.owner.facing.x, self.owner.facing.y, 0 }
  return {
    self.owner:face(self.at),
    self.owner:knockback { direction = level, distance = metres, height = height, duration = seconds, kind = "Step" },
    wait(seconds),
  }
end
