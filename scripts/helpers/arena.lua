-- Steps and conditions for encounters. The heroes start around the origin.
local arena = {}

local FARTHEST, NEAREST = 26, 16

--- A condition: none of the encounter's units of these kinds is alive.
---@param kinds string[]
---@return boolean
function arena.none_left(kinds)
  local alive = 0
  for _, kind in ipairs(kinds) do
    alive = alive + self.owner:spawned(kind).size
  end
  return same(alive, 0)
end

--- A condition for `lost_when`: the fight has begun, and the heroes of these kinds are all dead.
---@param kinds string[]
---@return boolean
function arena.fallen(kinds)
  return all(above(self.state.wave, 0), arena.none_left(kinds))
end

--- Steps that bring monsters in from random directions, then wait until they are all dead.
---@param counts table<string, integer> how many of each kind
---@return table
function arena.wave(counts)
  local kinds = {}
  for kind in pairs(counts) do
    kinds[#kinds + 1] = kind
  end
  local function bring_in(self)
    for kind, count in pairs(counts) do
      for _ = 1, count do
        local turn = 2 * math.pi * math.random()
        local metres = NEAREST + (FARTHEST - NEAREST) * math.random()
        local at = { metres * math.cos(turn), metres * math.sin(turn), 0 }
        self.owner:spawn(kind, { team = "Monsters", at = at, toward = { 0, 0, 0 } })
      end
    end
  end
  return { self:set { wave = self.state.wave + 1 }, bring_in, wait_until(arena.none_left(kinds)) }
end

--- A step that drops one of these items, at random, at the feet of each living hero of a kind.
---@param kind string
---@param items string[]
---@return function
function arena.loot(kind, items)
  return function(self)
    for _, hero in ipairs(self.owner:spawned(kind)) do
      self.owner:spawn("Pickup", { at = hero.at, state = { item = items[math.random(#items)] } })
    end
  end
end

return arena
