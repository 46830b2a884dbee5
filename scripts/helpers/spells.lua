-- What the knight's spells share.
local spells = {}

--- The game's casting animation sends this on the frame where the spell leaves the hand.
event "SpellReleased" {}

--- Steps that wait for the animation, or 0.6 s without one, then drop a projectile on the target from 8 m up.
--- The projectile takes the spell's level.
---@param name string the projectile
---@return table
function spells.call_down(name)
  return {
    self.owner:cue "CastSpell",
    wait_for("SpellReleased", { timeout = 0.6 }),
    self.owner:spawn(name, { at = self.at, offset = { 0, 0, 8 }, toward = self.at, target = self.target }),
  }
end

ability "Spell" {
  description = "What the three spells start from.",
  tags = { "Ability.Attack.Ranged" },
  cost = { Stamina = 20 },
  cooldown = 6,
  grants = { "State.Attacking" },
  blocks = { "Ability.Attack" },
  targeting = { pick = "ground", within = 20 },
}

projectile "FallingSpell" { speed = 20, radius = 0.3, homing = true, duration = 2 }

return spells
